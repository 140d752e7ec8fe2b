"""A comparison's tables, for the terminal, the report and LaTeX alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from factorize.evaluation import aspect, failures, resampling
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.metrics import Scale
from factorize.evaluation.report import verdict
from factorize.evaluation.report.frame import split_mark
from factorize.evaluation.report.verdict import in_prose, percent
from factorize.evaluation.resampling import Difference, Measure, Score
from factorize.evaluation.subsets import DOMAIN, Subset
from factorize.evaluation.tense_accuracy import UNMATCHED, TenseAccuracy, tense_of
from factorize.evaluation.texts import BASELINE, SYSTEM
from factorize.formats.printing import NO_VALUE, Table, bracketed, p_text, print_table, signed

_SIGNIFICANT = "*"
_CAVEAT_MARKS = {
    resampling.FEW_SENTENCES: "†",
    resampling.TUNING_NOISE: "‡",
    resampling.BORDERLINE: "§",
    resampling.OTHER_TEST: "¶",
    resampling.TYPOGRAPHY: "#",
}
_LEMMAS_SHOWN = 15
FAILED_LINES = "Failed lines"


def heading(name: str) -> str:
    """Write a system's name for a table or a plot."""
    return name.capitalize() if name in (BASELINE, SYSTEM) else name


def title_of(scale: Scale) -> str:
    """Write a measure's name for a table or a plot. A user's name keeps its case."""
    return scale.title.capitalize() if " " in scale.title else scale.title


def long_title(scale: Scale) -> str:
    return title_of(scale) + (" (lower is better)" if scale.lower_is_better else "")


def in_order(found: Measurements) -> list[str]:
    """List the systems: a pair with the baseline first, and others with the best first."""
    return list(found.texts.systems) if found.texts.comparisons == 1 else found.ranking.order


def mark_of(difference: Difference | None) -> str:
    if difference is None:
        return ""
    if difference.caveat:
        return _CAVEAT_MARKS[difference.caveat]
    return "" if difference.outcome == "unclear" else _SIGNIFICANT


def footnotes(found: Measurements, *tables: Table) -> list[str]:
    """Explain the marks that these tables use."""
    used = {split_mark(cell)[1] for table in tables for row in table.rows for cell in row[1:]}
    baseline = in_prose(found.texts.baseline or "")
    notes = {_SIGNIFICANT: f"Significantly different from {baseline}."}
    for caveat, mark in _CAVEAT_MARKS.items():
        notes[mark] = f"Not significant, whatever its interval suggests: {caveat}."
    notes[_CAVEAT_MARKS[resampling.TYPOGRAPHY]] = f"Misleading: {resampling.TYPOGRAPHY}."
    return [f"{mark} {note}" for mark, note in notes.items() if mark in used]


def _change(difference: Difference | None, digits: int) -> str:
    return signed(difference.delta, digits) + mark_of(difference) if difference else NO_VALUE


def _test_header(found: Measurements) -> list[str]:
    return ["Change", f"{percent(found.resampling.level)} interval", "p"]


def _test_cells(difference: Difference | None, digits: int) -> list[str]:
    if difference is None:
        return [NO_VALUE] * 3
    interval = bracketed(difference.interval, digits)
    return [_change(difference, digits), interval, p_text(difference.p_value)]


def _with_margin(score: Score, digits: int) -> str:
    low, high = score.interval
    return f"{score.score:.{digits}f} ± {(high - low) / 2:.{digits}f}"


class _Part(NamedTuple):
    """One measure on some sentences or verbs."""

    title: str
    size: str
    scale: Scale
    measure: Measure | None


def _pair_by_part(found: Measurements, title: str, header: list[str], parts: list[_Part]) -> Table:
    """Lay out the baseline and one system in full, with a row for each part."""
    systems, rows = list(found.texts.systems), []
    for name, size, scale, measure in parts:
        scores = [_score(measure, system, scale) for system in systems]
        difference = measure.differences[systems[1]] if measure else None
        rows.append([name, size, *scores, *_test_cells(difference, scale.digits)])
    return Table(title, [*header, *map(heading, systems), *_test_header(found)], rows)


def _score(measure: Measure | None, system: str, scale: Scale) -> str:
    return f"{measure.scores[system].score:.{scale.digits}f}" if measure else NO_VALUE


def _marked_scores(system: str, parts: Sequence[_Part]) -> Iterator[str]:
    for _, _, scale, measure in parts:
        mark = mark_of(measure.differences.get(system)) if measure else ""
        yield _score(measure, system, scale) + mark


def _by_part(found: Measurements, name: str, header: list[str], parts: list[_Part]) -> Table:
    """Lay out one measure by part: in full for a pair, or else with a row for each system."""
    title = long_title(found.scales[name])
    if found.texts.comparisons == 1:
        return _pair_by_part(found, title, header, parts)
    rows = [[heading(system), *_marked_scores(system, parts)] for system in in_order(found)]
    rows.append([header[1], *(part.size for part in parts)])
    return Table(f"{title} by {header[0].lower()}", ["System", *(p.title for p in parts)], rows)


def _group_of(found: Measurements, system: str) -> str:
    return next(str(n) for n, group in enumerate(found.ranking.groups, 1) if system in group)


def _failed_total(found: Measurements, system: str) -> str:
    return f"{failures.total(found.failed_lines[system][1]):,}"


def summary(found: Measurements) -> Table:
    """Lay out every system by every measure, in few enough columns to stand beside a plot."""
    title, systems = f"{found.subsets['all'].sentences:,} sentences", in_order(found)
    parts = [
        _Part(long_title(found.scales[name]), "", found.scales[name], measure)
        for name, measure in found.measures.items()
    ]
    if found.texts.comparisons == 1:
        table = _pair_by_part(found, title, ["Measure", ""], parts)
        header, *rows = ([name, *rest] for name, _, *rest in (table.header, *table.rows))
        failed = [FAILED_LINES, *(_failed_total(found, name) for name in systems), "", "", ""]
        return Table(title, header, [*rows, failed])
    rows = [
        [heading(name), _group_of(found, name), *_marked_scores(name, parts)] for name in systems
    ]
    return Table(
        f"{title}; a group is tied in {found.scales[found.ranking.measure].title}",
        ["System", "Group", *(part.title for part in parts), FAILED_LINES],
        [[*row, _failed_total(found, name)] for row, name in zip(rows, systems, strict=True)],
    )


def overview(found: Measurements) -> Table:
    """Lay out every system by every measure, with intervals and changes: the table for a paper."""
    texts, header = found.texts, ["System"]
    rows = {name: [heading(name)] for name in in_order(found)}
    for name, measure in found.measures.items():
        digits = found.scales[name].digits
        header += [title_of(found.scales[name]), *(["Change"] if texts.baseline else [])]
        for system, row in rows.items():
            row.append(_with_margin(measure.scores[system], digits))
            if texts.baseline:
                row.append(_change(measure.differences.get(system), digits))
    table = list(rows.values())
    if found.tense and found.aspect and (overall := found.tense.overall).scored:
        constants = {"aspect": found.aspect.constant, "tense": overall.commonest_share}
        cells = {title_of(found.scales[name]): f"{score:.1f}" for name, score in constants.items()}
        table.append(["A constant", *(cells.get(name, NO_VALUE) for name in header[1:])])
    title = (
        f"Scores on {found.subsets['all'].sentences:,} sentences, "
        f"with {percent(found.resampling.level)} intervals"
    )
    if texts.baseline:
        title += f" and the change from {in_prose(texts.baseline)}"
    return Table(title, header, table)


def _by_system(found: Measurements, name: str) -> Table:
    """Lay out one measure in full, with a row for each system."""
    measure, scale, rows = found.measures[name], found.scales[name], []
    for system in in_order(found):
        interval = ", ".join(f"{end:.{scale.digits}f}" for end in measure.scores[system].interval)
        row = [heading(system), _score(measure, system, scale), f"[{interval}]"]
        if found.texts.baseline:
            row += _test_cells(measure.differences.get(system), scale.digits)
        rows.append(row)
    header = ["System", "Score", f"{percent(found.resampling.level)} interval"]
    header += _test_header(found) if found.texts.baseline else []
    return Table(long_title(scale), header, rows)


def _domains(found: Measurements) -> list[Subset]:
    return [subset for name, subset in found.subsets.items() if name.startswith(DOMAIN)]


def _by_subset(found: Measurements, name: str, subsets: Sequence[Subset]) -> Iterator[Table]:
    if found.texts.comparisons != 1:
        yield _by_system(found, name)
    if len(subsets) > 1:
        parts = [
            _Part(
                subset.title + ("" if subset.sentences else " (empty)"),
                f"{subset.sentences:,}",
                found.scales[name],
                subset.metrics.get(name),
            )
            for subset in subsets
        ]
        yield _by_part(found, name, ["Subset", "Sentences"], parts)


def metric_tables(found: Measurements) -> list[Table]:
    names, subsets = [*found.texts.segment_scores, *found.signatures], list(found.subsets.values())
    tables = [table for name in names for table in _by_subset(found, name, subsets)]
    return [*tables, *_runs(found), *_small_samples(found)]


def failure_tables(found: Measurements) -> Iterator[Table]:
    failed = {name: found.failed_lines[name][1] for name in in_order(found)}
    kinds = {kind: kind.replace("_", " ").capitalize() for kind in failures.KINDS}
    kinds["too_long"] += " or looping"
    if not found.texts.source:
        del kinds["copied"]
    yield Table(
        FAILED_LINES,
        ["System", *kinds.values(), "Length ratio", "Brevity penalty"],
        [
            [
                heading(name),
                *(f"{len(of_kinds[kind]):,}" for kind in kinds),
                *(f"{figure:.3f}" for figure in found.lengths(name)),
            ]
            for name, of_kinds in failed.items()
        ],
    )
    if domains := _domains(found):
        lines = {name: list(chain(*of_kinds.values())) for name, of_kinds in failed.items()}
        yield Table(
            f"{FAILED_LINES} by subset",
            ["System", *(subset.title for subset in domains)],
            [[heading(s), *(f"{d.lines[lines[s]].sum():,}" for d in domains)] for s in lines],
        )


def _runs(found: Measurements) -> Iterator[Table]:
    if not found.texts.has_several_runs:
        return
    bleu, rows = found.measures["bleu"], []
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
    test = "Paired p" if found.resampling.paired_runs else "Welch's p"
    header = ["System", "Mean", "SD, test sets", "SD, runs", test, "Runs"]
    yield Table("BLEU by tuning run", header, rows)


def _small_samples(found: Measurements) -> Iterator[Table]:
    if not found.small_samples:
        return
    first = next(iter(found.small_samples.values()))
    kind = "Simple Past sentences" if found.texts.source else "sentences"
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
            for name, samples in found.small_samples.items()
        ],
    )


def tense_tables(found: Measurements) -> Iterator[Table]:
    if not (found.tense and found.aspect):
        return
    subsets = [found.subsets["all"], *_domains(found)]
    if found.aspect.score:
        yield from _by_subset(found, "aspect", subsets)
    yield _fates(found, found.aspect)
    if found.tense.overall.accuracy:
        yield from _by_subset(found, "tense", subsets)
    labels = [
        _Part(label, f"{len(each.scored):,}/{each.verbs:,}", found.scales["tense"], each.accuracy)
        for label, each in found.tense.by_label.items()
        if label != "all"
    ]
    yield _by_part(found, "tense", ["Label", "Verbs scored"], labels)
    yield _verb_counts(found, found.tense)


def _fates(found: Measurements, score: aspect.AspectScore) -> Table:
    runs = found.shown_runs
    rows = [
        [heading(name), kind, *map("{:,}".format, score.fates(name, runs[name], kind).values())]
        for name in in_order(found)
        for kind in aspect.ASPECTS
    ]
    header = ["System", "Reference", "Right aspect", "Wrong aspect", "Another form", "Not found"]
    return Table("What became of the verbs", header, rows)


def _verb_counts(found: Measurements, tense: TenseAccuracy) -> Table:
    baseline, rows = found.texts.baseline, []
    for name in in_order(found):
        right = sum(tense.is_right(verb, name) for verb in tense.overall.scored)
        missing = sum(not tense.shown(verb, name) for verb in tense.overall.scored)
        wrong = len(tense.overall.scored) - right - missing
        row = [heading(name), f"{right:,}", f"{wrong:,}", f"{missing:,}"]
        if baseline:
            changed = tense.mended(name, baseline), tense.mended(baseline, name)
            row += [NO_VALUE if name == baseline else f"{len(verbs):,}" for verbs in changed]
        rows.append(row)
    title, header = "Verbs by tense", ["System", "The reference's", "Another", "Not found"]
    if baseline:
        title += "; only one that is found in both outputs can be mended or spoiled"
        header += ["Mended", "Spoiled"]
    return Table(title, header, rows)


def _short(tense: TenseAccuracy, name: str) -> str:
    return tense.language.abbreviations.get(name, name)


def confusion_table(tense: TenseAccuracy, system: str) -> Table:
    rows = tense.confusion(system)
    return Table(
        f"Tenses of {in_prose(system)}",
        ["Reference", *(_short(tense, name) for name in (*rows, UNMATCHED))],
        [[wanted, *(f"{count:,}" for count in row.values())] for wanted, row in rows.items()],
    )


def lemma_table(tense: TenseAccuracy) -> Table:
    """List the English lemmas with most wrong tenses, over all systems."""
    verbs = Counter(verb.english.lemma for verb in tense.overall.scored)
    wrong: Counter[tuple[str, str]] = Counter()
    errors: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for verb in tense.overall.scored:
        for system in verb.outputs:
            if tense.shown(verb, system) and not tense.is_right(verb, system):
                lemma = verb.english.lemma
                wrong[lemma, system] += 1
                errors[lemma][tense_of(verb.reference), tense_of(tense.shown(verb, system))] += 1
    rows = []
    for lemma in sorted(errors, key=lambda lemma: (-errors[lemma].total(), lemma))[:_LEMMAS_SHOWN]:
        (((wanted, given), _),) = errors[lemma].most_common(1)
        counts = [verbs[lemma], *(wrong[lemma, system] for system in tense.shown_runs)]
        error = f"{_short(tense, given)} for {_short(tense, wanted)}"
        rows.append([lemma, *(f"{count:,}" for count in counts), error])
    header = ["Lemma", "Verbs", *map(heading, tense.shown_runs), "Usual error of all"]
    return Table("Lemmas most often in another tense, by system", header, rows)


def detailed_tables(found: Measurements) -> list[Table]:
    tables = [*metric_tables(found), *tense_tables(found)]
    if found.tense and len(found.texts.systems) <= 2:
        tables += [confusion_table(found.tense, name) for name in found.texts.systems]
    return [*tables, *failure_tables(found)]


def print_comparison(found: Measurements) -> None:
    """Print the tables on stdout. The summary comes last, and the verdict after it."""
    is_pair = found.texts.comparisons == 1
    tables = [*detailed_tables(found), summary(found)]
    for table in tables:
        print_table(table)
    paragraphs = [
        footnotes(found, *tables),
        [verdict.tense_summary(found)],
        [*verdict.signatures(found), verdict.method(found), *found.notes],
        list(verdict.verdicts(found).values()),
        [] if is_pair else [verdict.choice(found)],
    ]
    print("\n\n".join("\n".join(lines) for lines in paragraphs if any(lines)))
