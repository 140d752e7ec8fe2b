"""`factorize prepare`."""

from factorize.cli.common import JsonOption, print_json, progress, say, warn
from factorize.formats.table_options import describe_columns
from factorize.preparation.settings import PrepareSettings


def prepare(settings: PrepareSettings, as_json: JsonOption = False) -> None:
    """Turn parallel corpora into train, tune and test files, plain and factored.

    Give --corpus, or --source and --target, once for each corpus. If a run is stopped, the same
    command resumes it.
    """
    from factorize.formats.printing import print_table
    from factorize.preparation import report
    from factorize.preparation.run import open_workers, prepare_folder
    from factorize.tenses import has_tenses

    with open_workers(settings) as workers:
        done = prepare_folder(settings, workers=workers, progress=progress, warn=warn)
    if done.reused_batches:
        say(f"Resumed: {done.reused_batches:,} finished batches were reused.")
    if done.tense_summary:
        say(done.tense_summary)
    if not has_tenses(settings.language):
        say(
            f"Tenses cannot be read in the language '{settings.language}', so `compare` and "
            "`experiment` will give no tense or aspect score."
        )
    if as_json:
        print_json(done.manifest.as_json())
        return
    for sentence in describe_columns(done.manifest.columns):
        say(sentence)
    for table in report.tables(done.manifest):
        print_table(table, stderr=True)
    say(f"Wrote {settings.output}.")
