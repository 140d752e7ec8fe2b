"""From translations, in files or in lists, to a comparison and the files that show it."""

from dataclasses import replace

from factorize.evaluation.comparison import Comparison
from factorize.evaluation.measuring import Measurements, measure_systems
from factorize.evaluation.reading import read_translations
from factorize.evaluation.report import exports
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.texts import SYSTEM
from factorize.formats.files import refuse_overwriting, safe_outputs
from factorize.formats.lines import require_one_stdin
from factorize.jobs.workers import local_workers
from factorize.options import Warn, with_keywords_of


@with_keywords_of(CompareSettings)
def compare(settings: CompareSettings, warn: Warn) -> Comparison:
    """Score translations against a reference, rank them, and test each against the baseline.

    A text is a path or a list of sentences. Several references, or the tuning runs of a system,
    are a list of `Path`s or of lists. `candidate` maps names to texts, and `baseline` may map one
    name to its text. `scores` maps a measure's name to a path or list of numbers for each output.
    """
    return run_comparison(settings, warn)


def run_comparison(
    settings: CompareSettings,
    warn: Warn,
    *,
    name: str = SYSTEM,
    title: str | None = None,
    rivals: int = 0,
) -> Comparison:
    """Compare, and write the files asked for. `name` is the system's, and `title` the report's.

    An experiment gives `rivals`: how many systems it tests against this baseline, one a call.
    """
    warnings: list[str] = []

    def keep_and_warn(warning: str) -> None:
        warnings.append(warning)
        warn(warning)

    refuse_overwriting(settings.output_files, settings.input_files)
    require_one_stdin(settings.input_files)
    with local_workers(settings.jobs) as workers:
        texts = replace(
            read_translations(settings, keep_and_warn, name), systems_in_experiment=rivals
        )
        results = measure_systems(texts, settings, keep_and_warn, workers.map)
    _write_files(results, warnings, title)
    return Comparison(results, warnings)


def _write_files(results: Measurements, warnings: list[str], title: str | None) -> None:
    settings, contents = results.settings, {}
    if settings.plots:
        from factorize.evaluation.report.plots import draw_plots  # matplotlib is slow to import

        for plot in draw_plots(results, settings.plot_format, for_papers=True):
            contents[settings.plots / f"{plot.name}.{settings.plot_format}"] = plot.image
    if settings.report:
        from factorize.evaluation.report.page import render_report

        contents[settings.report] = render_report(results, warnings, title).encode(errors="replace")
    if settings.verbs:
        contents[settings.verbs] = exports.verbs_tsv(results).encode(errors="replace")
    if settings.latex:
        contents[settings.latex] = exports.latex(results).encode()
    with safe_outputs(*contents) as streams:
        for stream, content in zip(streams, contents.values(), strict=True):
            stream.write(content)
