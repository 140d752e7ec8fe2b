"""From files of translations to a comparison, its report, its plots and its LaTeX tables."""

from collections.abc import Sequence
from pathlib import Path

from factorize.corpus.lines import name_of, read_aligned
from factorize.errors import FactorizeError
from factorize.evaluation.comparison import Comparison, compare
from factorize.evaluation.report import tables
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.texts import Text, Translations
from factorize.files import STANDARD_STREAM, refuse_overwriting, safe_outputs
from factorize.workflows.labelling.labeller import LabelSettings
from factorize.workflows.labelling.source_verbs import label_source

__all__ = ["CompareSettings", "compare_files"]


def compare_files(
    *,
    references: Sequence[Path],
    baselines: Sequence[Path],
    systems: Sequence[Path],
    source: Path | None = None,
    report: Path | None = None,
    title: str | None = None,
    latex: Path | None = None,
    plots: Path | None = None,
    plot_format: str = "pdf",
    settings: CompareSettings | None = None,
    labelling: LabelSettings | None = None,
) -> Comparison:
    """`baselines` and `systems` hold one file for each tuning run. `plots` is a folder."""
    inputs = [*references, *baselines, *systems, source]
    _refuse_bad_outputs(report, latex, plots)
    refuse_overwriting([report, latex], inputs)
    texts = read_translations(references, baselines, systems, source, labelling)
    comparison = compare(texts, settings or CompareSettings())

    # matplotlib is slow to import, so these wait until they are wanted.
    contents: dict[Path, bytes] = {}
    if report:
        from factorize.evaluation.report.page import render_report

        contents[report] = render_report(comparison, title).encode(errors="replace")
    if plots:
        from factorize.evaluation.report.plots import draw_plots

        for plot in draw_plots(comparison, plot_format):
            contents[plots / f"{plot.name}.{plot_format}"] = plot.image
    if latex:
        contents[latex] = tables.latex(comparison).encode()
    with safe_outputs(*contents) as streams:
        for stream, content in zip(streams, contents.values(), strict=True):
            stream.write(content)
    return comparison


def _refuse_bad_outputs(report: Path | None, latex: Path | None, plots: Path | None) -> None:
    for path in filter(None, (report, latex)):
        if path == STANDARD_STREAM or path.is_dir():
            raise FactorizeError(f"{path}: name a file for the report or the LaTeX tables.")
    if report and report.suffix.lower() == ".pdf":
        raise FactorizeError(f"{report}: the report is HTML. Name it .html, and print it to PDF.")
    if report and latex and report.resolve() == latex.resolve():
        raise FactorizeError(f"{report}: --report and --latex need a file each.")
    if plots and plots.exists() and not plots.is_dir():
        raise FactorizeError(f"{plots}: this is a file. Name a folder for --plots.")


def read_translations(
    references: Sequence[Path],
    baselines: Sequence[Path],
    systems: Sequence[Path],
    source: Path | None = None,
    labelling: LabelSettings | None = None,
) -> Translations:
    if not (references and baselines and systems):
        raise FactorizeError("a comparison needs a reference, a baseline and a system.")
    paths = [*references, *baselines, *systems, *filter(None, [source])]
    columns = list(zip(*read_aligned(*paths), strict=True))
    if not columns:
        raise FactorizeError(f"{name_of(paths[0])}: the files are empty. Give one sentence a line.")
    texts = map(Text, map(name_of, paths), columns)
    sides = [[next(texts) for _ in side] for side in (references, baselines, systems)]
    english = next(texts, None)
    labelled = label_source(english.lines, english.name, labelling) if english else ()
    return Translations(sides[0], sides[1], sides[2], english, labelled)
