"""The commands that take a system out of an experiment, and put new text through one."""

from factorize.cli.common import say, warn
from factorize.formats.table_options import describe_columns
from factorize.preparation.input_settings import InputSettings
from factorize.systems.settings import ExportSettings, MosesConfigSettings, TranslateSettings


def prepare_input(settings: InputSettings) -> None:
    """Prepare new English text for decoding, with a prepared folder's truecaser and settings."""
    from factorize.preparation.new_text import prepare_new_text

    prepare_new_text(settings, warn)


def moses_config(settings: MosesConfigSettings) -> None:
    """Write Moses configurations for a prepared corpus, and its word alignment.

    They train the systems baseline, aspect and backoff without factorize, either by a shell script
    or by Moses' experiment manager, EMS.
    """
    from factorize.systems.experiment.moses_config import write_configs

    folder = write_configs(settings, say)
    say(f"Wrote the configurations to {folder}. To train a system: bash {folder}/run.sh aspect")


def export(settings: ExportSettings) -> None:
    """Write one system of an experiment as a folder that can translate any text.

    The folder can be moved, and needs neither the experiment nor the prepared corpus.
    """
    from factorize.systems.experiment.export import export_system

    name = export_system(settings, say, warn).name
    say(f"Wrote the system {name} to {settings.output}. Use it with `factorize translate`.")


def translate(settings: TranslateSettings) -> None:
    """Translate plain English with an exported system, writing one line for each line."""
    from factorize.systems.translate import translate_file

    columns = translate_file(settings, say, warn)
    for sentence in describe_columns(columns):
        say(sentence)
