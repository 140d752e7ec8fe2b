"""From translations, in files or in lists, to a comparison and the files that show it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.evaluation.comparison import Comparison
from factorize.evaluation.given import Input
from factorize.evaluation.measuring import Measurements, measure_systems
from factorize.evaluation.report import exports
from factorize.evaluation.settings import CompareSettings
from factorize.evaluation.texts import BASELINE, SYSTEM, Text, Translations
from factorize.formats.files import refuse_overwriting, safe_outputs
from factorize.formats.lines import name_of, require_same_length
from factorize.formats.sentences import read_parallel
from factorize.formats.wmt import Role
from factorize.jobs.workers import local_workers
from factorize.labelling.labeller import LabelSettings
from factorize.labelling.source_verbs import label_source
from factorize.options import Warn, with_keywords_of

MAX_SYSTEMS = 50
MAX_NAME_LENGTH = 60
_RESERVED_NAMES = ("reference", "source")  # they head columns and rows beside the systems


@with_keywords_of(CompareSettings)
def compare(settings: CompareSettings, warn: Warn) -> Comparison:
    """Score translations against a reference, rank them, and test each against the baseline.

    A text is a path or a list of sentences. Several references, or the tuning runs of a system,
    are a list of `Path`s or of lists. `candidate` maps names to texts, and `baseline` may map one
    name to its text.
    """
    return run_comparison(settings, warn)


def run_comparison(
    settings: CompareSettings, warn: Warn, *, name: str = SYSTEM, title: str | None = None
) -> Comparison:
    """Compare, and write the files asked for. `name` is the system's, and `title` the report's."""
    others = {name: settings.system} if settings.system else settings.candidate
    baseline_name, baselines = next(iter(settings.baseline.items()), (BASELINE, ()))
    runs = _named_runs(baseline_name, baselines, others)
    inputs = [*settings.reference, *chain.from_iterable(runs.values()), settings.source]
    refuse_overwriting(settings.output_files, [each for each in inputs if isinstance(each, Path)])

    warnings: list[str] = []
    with local_workers(settings.jobs) as workers:
        texts = _read(settings.reference, runs, settings.source, settings.language, warnings.append)
        texts = replace(
            texts,
            baseline=baseline_name if baselines and others else None,
            are_candidates=bool(settings.candidate),
        )
        if texts.source:
            labelling = LabelSettings(settings.tagger, settings.tagger_model, settings.models)
            labelled = label_source(texts.source.lines, texts.source.name, labelling)
            texts = replace(texts, labelled=labelled)
        found = measure_systems(texts, settings, workers.map)
    found = replace(found, warnings=[*warnings, *found.warnings])
    for warning in found.warnings:
        warn(warning)
    _write_files(found, title)
    return Comparison(found)


def _write_files(found: Measurements, title: str | None) -> None:
    settings, contents = found.settings, {}
    if settings.plots:
        from factorize.evaluation.report.plots import draw_plots  # matplotlib is slow to import

        for plot in draw_plots(found, settings.plot_format, histograms=True):
            contents[settings.plots / f"{plot.name}.{settings.plot_format}"] = plot.image
    if settings.report:
        from factorize.evaluation.report.page import render_report

        contents[settings.report] = render_report(found, title).encode(errors="replace")
    if settings.verbs:
        contents[settings.verbs] = exports.verbs_tsv(found).encode(errors="replace")
    if settings.latex:
        contents[settings.latex] = exports.latex(found).encode()
    with safe_outputs(*contents) as streams:
        for stream, content in zip(streams, contents.values(), strict=True):
            stream.write(content)


def _named_runs(
    baseline_name: str, baselines: Sequence[Input], others: Mapping[str, Sequence[Input]]
) -> dict[str, Sequence[Input]]:
    """Check the systems' names, and put the baseline first."""
    if baselines and baseline_name in others:
        raise FactorizeError(
            f"the baseline is called {baseline_name}. Give the other another name."
        )
    runs = ({baseline_name: baselines} if baselines else {}) | dict(others)
    if not runs or not all(runs.values()):
        raise FactorizeError("there is nothing to score. Give --system or --candidate.")
    if len(runs) > MAX_SYSTEMS:
        raise FactorizeError(f"{len(runs):,} systems are above the limit of {MAX_SYSTEMS}.")
    for name in runs:
        is_short_text = isinstance(name, str) and 0 < len(name.strip()) <= MAX_NAME_LENGTH
        if not (is_short_text and name.isprintable()) or name.lower() in _RESERVED_NAMES:
            raise FactorizeError(
                f"{name!r} cannot name a system. A name has 1 to {MAX_NAME_LENGTH} printable "
                f"characters, and is not {' or '.join(_RESERVED_NAMES)}."
            )
    return runs


def _read(
    references: Sequence[Input],
    runs: Mapping[str, Sequence[Input]],
    source: Input | None,
    language: str,
    warn: Warn,
) -> Translations:
    if not references:
        raise FactorizeError("there is nothing to score against. Give a --reference.")
    inputs: list[tuple[Input, Role]] = [(each, "reference") for each in references]
    inputs += [(each, "translation") for each in chain.from_iterable(runs.values())]
    inputs += [(source, "source")] if source else []
    # Files are read together, since the documents of WMT's formats are matched by their ids.
    files = [(each, role) for each, role in inputs if isinstance(each, Path)]
    rows = list(read_parallel(files, language=language, warn=warn))
    columns = ([row[number] for row in rows] for number in range(len(files)))
    texts = [
        Text(name_of(each), next(columns)) if isinstance(each, Path) else each for each, _ in inputs
    ]
    require_same_length((text.name, len(text.lines)) for text in texts)
    if not texts[0].lines:
        raise FactorizeError(f"{texts[0].name}: the files are empty. Give one sentence a line.")

    in_order = iter(texts)
    return Translations(
        references=[next(in_order) for _ in references],
        systems={name: [next(in_order) for _ in of_name] for name, of_name in runs.items()},
        source=next(in_order, None),
    )
