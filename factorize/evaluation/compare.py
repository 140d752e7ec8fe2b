"""From translations, in files or in lists, to a comparison and the files that show it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from factorize.errors import FactorizeError, reporting_to_python
from factorize.evaluation.comparison import Comparison
from factorize.evaluation.measuring import (
    CompareSettings,
    Measurements,
    Preset,
    Tokenizer,
    measure_systems,
)
from factorize.evaluation.report import exports
from factorize.evaluation.resampling import Test
from factorize.evaluation.tense_accuracy import Unmatched
from factorize.evaluation.texts import BASELINE, SYSTEM, Text, Translations
from factorize.formats.files import STANDARD_STREAM, refuse_overwriting, safe_outputs
from factorize.formats.lines import name_of, require_same_length
from factorize.formats.sentences import read_parallel
from factorize.formats.wmt import Role
from factorize.jobs.workers import local_workers
from factorize.labelling.labeller import LabelSettings
from factorize.labelling.source_verbs import label_source
from factorize.text.normalizer import base_language

__all__ = ["CompareSettings", "Comparison", "compare", "compare_files"]

MAX_SYSTEMS = 50
MAX_NAME_LENGTH = 60
_RESERVED_NAMES = ("reference", "source")  # they head columns and rows beside the systems

PlotFormat = Literal["pdf", "svg", "png"]
File: TypeAlias = str | os.PathLike[str]
# What Python callers give: a file, its sentences, or several of either for references and runs.
Sentences: TypeAlias = File | Iterable[str]
Several: TypeAlias = Sentences | Iterable[os.PathLike[str] | Iterable[str]]
Input: TypeAlias = Path | Text


def compare(
    *,
    reference: Several,
    baseline: Several | Mapping[str, Several] | None = None,
    system: Several | None = None,
    candidate: Mapping[str, Several] | None = None,
    source: Sentences | None = None,
    language: str = "fr",
    report: File | None = None,
    verbs: File | None = None,
    latex: File | None = None,
    plots: File | None = None,
    plot_format: PlotFormat = "pdf",
    ter: bool = False,
    lowercase: bool = False,
    normalize: bool = False,
    detokenize: bool = False,
    tokenize: Tokenizer | None = None,
    tense: bool | None = None,
    unmatched: Unmatched | None = None,
    fail_if_worse: str | Iterable[str] = (),
    preset: Preset | None = None,
    test: Test | None = None,
    paired_runs: bool = False,
    samples: int | None = None,
    sample_size: int | None = None,
    level: float | None = None,
    seed: int = 1,
    tagger: str = "builtin",
    tagger_model: str | None = None,
    models: Iterable[File] = (),
    jobs: int = 1,
) -> Comparison:
    """Score translations against a reference, and test each system against the baseline.

    A text is a path or a list of sentences. Several references, or the tuning runs of a system,
    are a list of `Path`s or of lists. `candidate` maps names to texts, and `baseline` may map one
    name to its text. The other keywords are the options of `factorize compare`.
    """
    if isinstance(models, str | os.PathLike):
        raise TypeError("`models` is a list: write models=[name].")
    if not isinstance(candidate, Mapping | None):
        raise TypeError("`candidate` is a dictionary from each system's name to its text.")
    named = baseline if isinstance(baseline, Mapping) else {BASELINE: baseline}
    if len(named) != 1:
        raise TypeError("`baseline` can have only one name.")
    ((baseline_name, baseline_runs),) = named.items()
    sources = _inputs(source, "source")
    if len(sources) > 1:
        raise TypeError("`source` is one text: a path, or a list of sentences.")

    with reporting_to_python() as warn:
        comparison = compare_files(
            references=_inputs(reference, "reference"),
            baselines=_inputs(baseline_runs, baseline_name),
            baseline_name=baseline_name,
            systems=_inputs(system, SYSTEM),
            candidates={name: _inputs(runs, name) for name, runs in (candidate or {}).items()},
            source=sources[0] if sources else None,
            report=Path(report) if report else None,
            verbs=Path(verbs) if verbs else None,
            latex=Path(latex) if latex else None,
            plots=Path(plots) if plots else None,
            plot_format=plot_format,
            settings=CompareSettings(
                ter=ter,
                lowercase=lowercase,
                tokenize=tokenize,
                detokenize=detokenize,
                normalize=normalize,
                language=language,
                tense=tense,
                unmatched=unmatched,
                preset=preset,
                test=test,
                paired_runs=paired_runs,
                samples=samples,
                sample_size=sample_size,
                level=level,
                seed=seed,
                fail_if_worse=measures_named(fail_if_worse),
            ),
            labelling=LabelSettings(tagger, tagger_model, tuple(map(Path, models))),
            jobs=jobs,
        )
        for warning in comparison.warnings:
            warn(warning)
    return comparison


def measures_named(lists: str | Iterable[str]) -> tuple[str, ...]:
    """Read the names in one or several lists such as `bleu,tense`."""
    joined = [lists] if isinstance(lists, str) else lists
    return tuple(name.strip().lower() for names in joined for name in names.split(","))


def _inputs(given: Any, name: str) -> list[Input]:
    """Tell the texts in one of `compare`'s arguments."""
    if given is None:
        return []
    if isinstance(given, str | os.PathLike):
        return [Path(given)]
    items = _items(given, name)
    if not items or isinstance(items[0], str):
        return [_text(items, name)]
    return [
        Path(item) if isinstance(item, str | os.PathLike) else _text(item, f"{name}[{number}]")
        for number, item in enumerate(items)
    ]


def _items(given: Any, name: str) -> list[Any]:
    # Iterating over a dictionary or a DataFrame would give its keys.
    is_table = isinstance(given, Mapping) or hasattr(given, "columns")
    if is_table or isinstance(given, set | bytes) or not isinstance(given, Iterable):
        raise TypeError(
            f"{name} must be a path or a list of sentences, not {type(given).__name__}."
        )
    return list(given)


def _text(given: Any, name: str) -> Text:
    lines = _items(given, name)
    for number, line in enumerate(lines):
        if not isinstance(line, str):
            raise TypeError(f"{name}[{number}] must be a str, not {type(line).__name__}.")
    if lines and all(map(os.path.isfile, lines)):
        raise TypeError(f"{name} is a list of file names, not of sentences. Make each a Path.")
    # `open` leaves the line ends, and a byte-order mark.
    cleaned = [line.removeprefix("\ufeff").rstrip("\r\n").replace("\n", " ") for line in lines]
    return Text(name, cleaned)


def compare_files(
    *,
    references: Sequence[Input],
    baselines: Sequence[Input] = (),
    baseline_name: str = BASELINE,
    systems: Sequence[Input] = (),
    name: str = SYSTEM,
    candidates: Mapping[str, Sequence[Input]] | None = None,
    source: Input | None = None,
    report: Path | None = None,
    title: str | None = None,
    verbs: Path | None = None,
    latex: Path | None = None,
    plots: Path | None = None,
    plot_format: PlotFormat = "pdf",
    settings: CompareSettings | None = None,
    labelling: LabelSettings | None = None,
    jobs: int = 1,
) -> Comparison:
    """Compare translations, and write the files that are asked for. `plots` is a folder.

    `baselines` holds one text for each tuning run. So does `systems`, for the one system `name`;
    or else `candidates` holds those of any number of systems.
    """
    settings = settings or CompareSettings()
    if verbs and settings.tense is False:
        raise FactorizeError("--verbs lists the tenses, but tense accuracy is turned off.")
    if verbs:
        settings = replace(settings, tense=True)
    if systems and candidates:
        raise FactorizeError("give --system for one system or --candidate for each, not both.")
    others = {name: systems} if systems else candidates or {}
    runs = _named_runs(baseline_name, baselines, others)
    inputs = [*references, *chain.from_iterable(runs.values()), source]
    _refuse_bad_outputs(report, verbs, latex, plots, plot_format)
    refuse_overwriting([report, verbs, latex], [each for each in inputs if isinstance(each, Path)])

    warnings: list[str] = []
    with local_workers(jobs) as workers:
        texts = _read(references, runs, source, settings.language, warnings.append)
        texts = replace(
            texts,
            baseline=baseline_name if baselines and others else None,
            are_candidates=bool(candidates),
        )
        if texts.source:
            labelled = label_source(texts.source.lines, texts.source.name, labelling)
            texts = replace(texts, labelled=labelled)
        found = measure_systems(texts, settings, workers.map)
    found = replace(found, warnings=[*warnings, *found.warnings])

    contents = _plot_files(found, plots, plot_format) if plots else {}
    if report:
        from factorize.evaluation.report.page import render_report

        contents[report] = render_report(found, title).encode(errors="replace")
    if verbs:
        contents[verbs] = exports.verbs_tsv(found).encode(errors="replace")
    if latex:
        contents[latex] = exports.latex(found).encode()
    with safe_outputs(*contents) as streams:
        for stream, content in zip(streams, contents.values(), strict=True):
            stream.write(content)
    return Comparison(found)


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


def _refuse_bad_outputs(
    report: Path | None,
    verbs: Path | None,
    latex: Path | None,
    plots: Path | None,
    plot_format: str,
) -> None:
    files = list(filter(None, (report, verbs, latex)))
    for path in files:
        if path == STANDARD_STREAM or path.is_dir():
            raise FactorizeError(f"{path}: name a file for --report, --verbs or --latex.")
    if report and report.suffix.lower() == ".pdf":
        raise FactorizeError(f"{report}: the report is HTML. Name it .html, and print it to PDF.")
    if verbs and verbs.suffix.lower() in (".csv", ".xlsx"):
        raise FactorizeError(f"{verbs}: the verbs are tab-separated text. Name the file .tsv.")
    if len(set(map(os.path.realpath, files))) < len(files):
        raise FactorizeError("--report, --verbs and --latex need a file each.")
    if plots and plots.exists() and not plots.is_dir():
        raise FactorizeError(f"{plots}: this is a file. Name a folder for --plots.")
    if plot_format not in get_args(PlotFormat):
        raise FactorizeError(f"--plot-format takes {', '.join(get_args(PlotFormat))}.")


def _read(
    references: Sequence[Input],
    runs: Mapping[str, Sequence[Input]],
    source: Input | None,
    language: str,
    warn: Callable[[str], None],
) -> Translations:
    if not references:
        raise FactorizeError("there is nothing to score against. Give a --reference.")
    inputs: list[tuple[Input, Role]] = [(each, "reference") for each in references]
    inputs += [(each, "translation") for each in chain.from_iterable(runs.values())]
    inputs += [(source, "source")] if source else []
    # Files are read together, since the documents of WMT's formats are matched by their ids.
    files = [(each, role) for each, role in inputs if isinstance(each, Path)]
    rows = list(read_parallel(files, language=base_language(language), warn=warn))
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


def _plot_files(found: Measurements, folder: Path, plot_format: str) -> dict[Path, bytes]:
    from factorize.evaluation.report.plots import draw_plots  # matplotlib is slow to import

    plots = draw_plots(found, plot_format, histograms=True)
    return {folder / f"{plot.name}.{plot_format}": plot.image for plot in plots}
