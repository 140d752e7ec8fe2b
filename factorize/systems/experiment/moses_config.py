"""Configurations for a prepared corpus, which then run without factorize."""

from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import write_text
from factorize.formats.languages import base_language
from factorize.options import Say
from factorize.preparation.manifest import SOURCE_LANGUAGE
from factorize.systems.experiment.plan import read_prepared
from factorize.systems.moses import installation
from factorize.systems.moses.installation import find_moses, path_for_moses
from factorize.systems.settings import MosesConfigSettings
from factorize.systems.texts import align_corpus, concatenate, copy_links, count_factors
from factorize.systems.word_classes import CLASSES, cluster_words


def write_configs(settings: MosesConfigSettings, say: Say) -> Path:
    """Write the configurations, word links and word classes. Return the real folder."""
    prepared, output = settings.prepared, settings.output
    manifest, layout = read_prepared(prepared)
    folder, moses = path_for_moses(output), find_moses(settings.moses_home)
    values = {
        "moses": str(path_for_moses(moses.home)),
        "work": str(folder),
        "prepared": str(path_for_moses(prepared)),
        "language": layout.target_language,
        "detokenizer_language": base_language(layout.target_language),
    }
    moses.require_complete()
    labelled = layout.factored("train", SOURCE_LANGUAGE)
    if not labelled.is_file() or count_factors(labelled) != 2:
        raise FactorizeError(
            f"{prepared}: the configurations need one label a token, as in word|LABEL. "
            "Run `factorize prepare` with one model, in the Moses format."
        )
    if folder.exists() and any(folder.iterdir()):
        raise FactorizeError(
            f"{output}: this folder is not empty. Moses reuses what an earlier training left, "
            "even after the corpus has changed, so name a new one."
        )
    source, target = (layout.plain("train", language) for language in layout.languages)
    links = str(folder / "aligned.grow-diag-final-and")
    if settings.alignment:
        copy_links(settings.alignment, source, target, links)
    else:
        say(f"Aligning the words of {manifest.splits['train'].pairs:,} pairs.")
        align_corpus(source, target, links)
    if manifest.monolingual:
        values["lm_text"] = str(folder / f"lm-text.{layout.target_language}")
        concatenate([target, layout.monolingual], values["lm_text"])
    cluster_words(target, str(folder / CLASSES))
    for name in installation.NAMES:
        write_text(folder / name, installation.filled(name, values))
    for system in installation.EMS_SYSTEMS:
        (folder / f"ems-{system}").mkdir()
    return folder
