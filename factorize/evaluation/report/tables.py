"""A comparison's tables, for the terminal, the report and LaTeX alike."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from factorize.evaluation import failures, resampling
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.metrics import Scale
from factorize.evaluation.report.frame import split_mark
from factorize.evaluation.report.verdict import percent
from factorize.evaluation.resampling import Difference, Measure, Score
from factorize.evaluation.subsets import DOMAIN, Subset
from factorize.evaluation.texts import BASELINE, SYSTEM, in_prose
from factorize.evaluation.verb_outcomes import BROKEN, MISSING
from factorize.formats.printing import NO_VALUE, Table, bracketed, p_text, signed

_SIGNIFICANT = "*"
_CAVEAT_MARKS = {
    resampling.FEW_SENTENCES: "†",
    resampling.TUNING_NOISE: "‡",
    resampling.BORDERLINE: "§",
    resampling.OTHER_TEST: "¶",
    resampling.TYPOGRAPHY: "#",
}
BROKEN_VERBS = "Broken verbs"
FAILED_LINES = "Failed lines"


def heading(name: str) -> str:
    """Write a system's name for a table or a plot."""
    return name.capitalize() if name in (BASELINE, SYSTEM) else name


def title_of(scale: Scale) -> str:
    """Write a measure's name for a table or a plot. A user's name keeps its case."""
    return scale.title.capitalize() if " " in scale.title else scale.title


def long_title(scale: Scale) -> str:
    return title_of(scale) + (" (lower is better)" if scale.lower_is_better else "")


def in_order(results: Measurements) -> list[str]:
    """List the systems: a pair with the baseline first, and others with the best first."""
    return list(results.texts.systems) if results.texts.comparisons == 1 else results.ranking.order


def mark_of(difference: Difference | None) -> str:
    if difference is None:
        return ""
    if difference.caveat:
        return _CAVEAT_MARKS[difference.caveat]
    return "" if difference.outcome == "unclear" else _SIGNIFICANT


def footnotes(results: Measurements, *tables: Table) -> list[str]:
    """Explain the marks that these tables use."""
    used = {split_mark(cell)[1] for table in tables for row in table.rows for cell in row[1:]}
    baseline = in_prose(results.texts.baseline or "")
    notes = {_SIGNIFICANT: f"Significantly different from {baseline}."}
    for caveat, mark in _CAVEAT_MARKS.items():
        notes[mark] = f"Not significant, whatever its interval suggests: {caveat}."
    notes[_CAVEAT_MARKS[resampling.TYPOGRAPHY]] = (
        f"This change is misleading: {resampling.TYPOGRAPHY}."
    )
    return [f"{mark} {note}" for mark, note in notes.items() if mark in used]


def _change(difference: Difference | None, digits: int) -> str:
    return signed(difference.delta, digits) + mark_of(difference) if difference else NO_VALUE


def _test_header(results: Measurements) -> list[str]:
    return ["Change", f"{percent(results.resampling.level)} interval", "p"]


def _test_cells(difference: Difference | None, digits: int) -> list[str]:
    if difference is None:
        return [NO_VALUE] * 3
    interval = bracketed(difference.interval, digits)
    return [_change(difference, digits), interval, p_text(difference.p_value)]


def _with_margin(score: Score, digits: int) -> str:
    low, high = score.interval
    return f"{score.score:.{digits}f} ± {(high - low) / 2:.{digits}f}"


class Part(NamedTuple):
    """One measure on some sentences or verbs."""

    title: str
    size: str
    scale: Scale
    measure: Measure | None


def _pair_by_part(results: Measurements, title: str, header: list[str], parts: list[Part]) -> Table:
    """Lay out the baseline and one system in full, with a row for each part."""
    systems, rows = list(results.texts.systems), []
    for name, size, scale, measure in parts:
        scores = [_score(measure, system, scale) for system in systems]
        difference = measure.differences[systems[1]] if measure else None
        rows.append([name, size, *scores, *_test_cells(difference, scale.digits)])
    return Table(title, [*header, *map(heading, systems), *_test_header(results)], rows)


def _score(measure: Measure | None, system: str, scale: Scale) -> str:
    return f"{measure.scores[system].score:.{scale.digits}f}" if measure else NO_VALUE


def _marked_scores(system: str, parts: Sequence[Part]) -> Iterator[str]:
    for _, _, scale, measure in parts:
        mark = mark_of(measure.differences.get(system)) if measure else ""
        yield _score(measure, system, scale) + mark


def by_part(results: Measurements, name: str, header: list[str], parts: list[Part]) -> Table:
    """Lay out one measure by part: in full for a pair, or else with a row for each system."""
    title = f"{long_title(results.scales[name])} by {header[0].lower()}"
    if results.texts.comparisons == 1:
        return _pair_by_part(results, title, header, parts)
    rows = [[heading(system), *_marked_scores(system, parts)] for system in in_order(results)]
    rows.append([header[1], *(part.size for part in parts)])
    return Table(title, ["System", *(p.title for p in parts)], rows)


def _group_of(results: Measurements, system: str) -> str:
    return next(str(n) for n, group in enumerate(results.ranking.groups, 1) if system in group)


def _fault_counts(results: Measurements) -> dict[str, dict[str, int]]:
    """Count each system's broken verbs, as far as they could be told, and its failed lines."""
    counts = {}
    if outcomes := results.verb_outcomes:
        with_tenses = {BROKEN_VERBS: BROKEN, "Verbs not found": [MISSING]}
        for title, kinds in (
            with_tenses if results.tense else {"Verbs left in English": BROKEN}
        ).items():
            counts[title] = {name: outcomes.count(name, kinds) for name in results.texts.systems}
    failed = {name: failures.total(kinds) for name, (_, kinds) in results.failed_lines.items()}
    return counts | {FAILED_LINES: failed}


def summary(results: Measurements) -> Table:
    """Lay out every system by every measure, in few enough columns for a terminal."""
    title, systems = f"{results.subsets['all'].sentences:,} sentences", in_order(results)
    if results.verb_outcomes:
        title += f" with {len(results.verb_outcomes.lines):,} Simple Past verbs"
    parts = [
        Part(long_title(results.scales[name]), "", results.scales[name], measure)
        for name, measure in results.measures.items()
        # Several systems need a column for each measure, and this one matters least.
        if name != "tense" or results.texts.comparisons == 1
    ]
    faults = _fault_counts(results)
    if results.texts.comparisons == 1:
        table = _pair_by_part(results, title, ["Measure", ""], parts)
        header, *rows = ([name, *rest] for name, _, *rest in (table.header, *table.rows))
        for fault, counts in faults.items():
            rows.append([fault, *(f"{counts[name]:,}" for name in systems), "", "", ""])
        return Table(title, header, rows)
    if len(systems) > 1:
        title += f", grouped by {results.scales[results.ranking.measure].title}"
    rows = [
        [
            heading(name),
            _group_of(results, name),
            *_marked_scores(name, parts),
            *(f"{counts[name]:,}" for counts in faults.values()),
        ]
        for name in systems
    ]
    return Table(title, ["System", "Group", *(part.title for part in parts), *faults], rows)


def overview(results: Measurements) -> Table:
    """Lay out every system by every measure, with intervals and changes: the table for a paper."""
    texts, header = results.texts, ["System"]
    rows = {name: [heading(name)] for name in in_order(results)}
    for name, measure in results.measures.items():
        digits = results.scales[name].digits
        header += [title_of(results.scales[name]), *(["Change"] if texts.baseline else [])]
        for system, row in rows.items():
            row.append(_with_margin(measure.scores[system], digits))
            if texts.baseline:
                row.append(_change(measure.differences.get(system), digits))
    table = list(rows.values())
    if results.tense and results.aspect and (overall := results.tense.overall).scored:
        constants = {"aspect": results.aspect.constant, "tense": overall.commonest_share}
        cells = {
            title_of(results.scales[name]): f"{score:.1f}" for name, score in constants.items()
        }
        table.append(["Best constant choice", *(cells.get(name, NO_VALUE) for name in header[1:])])
    title = (
        f"Scores on {results.subsets['all'].sentences:,} sentences, "
        f"with {percent(results.resampling.level)} intervals"
    )
    if texts.baseline:
        title += f" and the change from {in_prose(texts.baseline)}"
    return Table(title, header, table)


def domains_of(results: Measurements) -> list[Subset]:
    return [subset for name, subset in results.subsets.items() if name.startswith(DOMAIN)]


def by_subset(results: Measurements, name: str, subsets: Iterable[Subset]) -> Table:
    scale = results.scales[name]
    parts = [
        Part(
            subset.title + ("" if subset.sentences else " (empty)"),
            f"{subset.sentences:,}",
            scale,
            subset.metrics.get(name),
        )
        for subset in subsets
    ]
    return by_part(results, name, ["Subset", "Sentences"], parts)


def measure_tables(results: Measurements, name: str, subsets: Sequence[Subset]) -> Iterator[Table]:
    """Give one table of what the summary leaves out of a measure, if it leaves out anything.

    That is the subsets after the first, and for several systems their intervals and tests.
    """
    if results.texts.comparisons == 1:
        if len(subsets) > 1:
            yield by_subset(results, name, subsets)
        return
    measure, digits = results.measures[name], results.scales[name].digits
    subset_table = by_subset(results, name, subsets[1:])
    header = [
        "System",
        subsets[0].title,
        *(_test_header(results) if results.texts.baseline else []),
    ]
    starts = []
    for system in in_order(results):
        tests = (
            _test_cells(measure.differences.get(system), digits) if results.texts.baseline else []
        )
        starts.append([_with_margin(measure.scores[system], digits), *tests])
    starts.append([f"{subsets[0].sentences:,}", *[""] * (len(header) - 2)])
    rows = [
        [row[0], *start, *row[1:]] for row, start in zip(subset_table.rows, starts, strict=True)
    ]
    yield Table(long_title(results.scales[name]), [*header, *subset_table.header[1:]], rows)


def metric_tables(results: Measurements) -> list[Table]:
    names, subsets = (
        [*results.texts.segment_scores, *results.signatures],
        list(results.subsets.values()),
    )
    tables = [table for name in names for table in measure_tables(results, name, subsets)]
    return [*tables, *_runs(results), *small_sample_tables(results)]


def failure_tables(results: Measurements) -> Iterator[Table]:
    failed = {name: results.failed_lines[name][1] for name in in_order(results)}
    kinds = {kind: kind.replace("_", " ").capitalize() for kind in failures.KINDS}
    kinds["too_long"] += " or looping"
    if not results.texts.source:
        del kinds["copied"]
    yield Table(
        FAILED_LINES,
        ["System", *kinds.values(), "Length ratio", "Brevity penalty"],
        [
            [
                heading(name),
                *(f"{len(by_kind[kind]):,}" for kind in kinds),
                *(f"{figure:.3f}" for figure in results.lengths(name)),
            ]
            for name, by_kind in failed.items()
        ],
    )
    if domains := domains_of(results):
        lines = {name: list(chain(*by_kind.values())) for name, by_kind in failed.items()}
        yield Table(
            f"{FAILED_LINES} by subset",
            ["System", *(subset.title for subset in domains)],
            [[heading(s), *(f"{d.lines[lines[s]].sum():,}" for d in domains)] for s in lines],
        )


def _runs(results: Measurements) -> Iterator[Table]:
    if not results.texts.has_several_runs:
        return
    bleu, rows = results.measures["bleu"], []
    for name, score in bleu.scores.items():
        difference = bleu.differences.get(name)
        rows.append(
            [
                heading(name),
                f"{score.score:.2f}",
                f"{score.test_set_sd:.2f}",
                NO_VALUE if score.tuning_sd is None else f"{score.tuning_sd:.2f}",
                p_text(difference.p_value_of_runs if difference else None),
                ", ".join(f"{run:.2f}" for run in score.runs),
            ]
        )
    test = "Paired p" if results.resampling.paired_runs else "Welch's p"
    header = ["System", "Mean", "SD over resamples", "SD over runs", test, "Runs"]
    yield Table("BLEU by tuning run", header, rows)


def small_sample_tables(results: Measurements) -> Iterator[Table]:
    if not results.small_samples:
        return
    first = next(iter(results.small_samples.values()))
    kind = "Simple Past sentences" if results.texts.source else "sentences"
    yield Table(
        f"{len(first.deltas):,} samples of {first.size:,} {kind}",
        ["System", "Mean BLEU change", f"{percent(first.level)} interval", "Won", "Tied", "Lost"],
        [
            [
                heading(name),
                signed(fmean(samples.deltas)),
                bracketed(samples.interval),
                *(
                    f"{fmean(shares):.1%}"
                    for shares in (samples.wins, samples.ties, samples.losses)
                ),
            ]
            for name, samples in results.small_samples.items()
        ],
    )
