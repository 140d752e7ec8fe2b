"""A comparison's tables, for the terminal, the report and LaTeX alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from factorize.evaluation import resampling
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.metrics import MEASURE_NAMES
from factorize.evaluation.report import verdict
from factorize.evaluation.report.verdict import digits_of, in_prose, percent
from factorize.evaluation.resampling import Difference, Measure, Score
from factorize.evaluation.tense_accuracy import UNMATCHED, TenseAccuracy, tense_of
from factorize.evaluation.texts import BASELINE, SYSTEM
from factorize.formats.printing import NO_VALUE, Table, bracketed, p_text, print_table, signed

_SIGNIFICANT = "*"
_CAVEAT_MARKS = {
    resampling.FEW_SENTENCES: "†",
    resampling.TUNING_NOISE: "‡",
    resampling.BORDERLINE: "§",
    resampling.OTHER_TEST: "¶",
    resampling.FEW_SAMPLES: "#",
}
_MARKS = _SIGNIFICANT + "".join(_CAVEAT_MARKS.values())
_LEMMAS_SHOWN = 15


def heading(name: str) -> str:
    """Write a system's name for a table or a plot."""
    return name.capitalize() if name in (BASELINE, SYSTEM) else name


def title_of(measure: str) -> str:
    return "Tense accuracy (%)" if measure == "tense" else MEASURE_NAMES[measure]


def _long_title(measure: str) -> str:
    return title_of(measure) + (" (lower is better)" if measure == "ter" else "")


def mark_of(difference: Difference | None) -> str:
    if difference is None:
        return ""
    if difference.caveat:
        return _CAVEAT_MARKS[difference.caveat]
    return "" if difference.outcome == "unclear" else _SIGNIFICANT


def split_mark(cell: str) -> tuple[str, str]:
    """Part a figure from the footnote mark after it."""
    figure = cell.rstrip(_MARKS)
    return figure, cell[len(figure) :]


def footnotes(found: Measurements, *tables: Table) -> list[str]:
    """Explain the marks that these tables use."""
    used = {split_mark(cell)[1] for table in tables for row in table.rows for cell in row[1:]}
    baseline = in_prose(found.texts.baseline or "")
    notes = {_SIGNIFICANT: f"Significantly different from {baseline}."}
    for caveat, mark in _CAVEAT_MARKS.items():
        notes[mark] = f"Not significant, whatever its interval suggests: {caveat}."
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


def overview(found: Measurements) -> Table:
    """Lay out every system by every measure: the table for a paper."""
    texts, header = found.texts, ["System"]
    rows = {name: [heading(name)] for name in texts.systems}
    for name, measure in found.measures.items():
        header += ["Tense (%)" if name == "tense" else MEASURE_NAMES[name]]
        header += ["Change"] if texts.baseline else []
        for system, row in rows.items():
            row.append(_with_margin(measure.scores[system], digits_of(name)))
            if texts.baseline:
                row.append(_change(measure.differences.get(system), digits_of(name)))
    table = list(rows.values())
    if found.tense and (overall := found.tense.overall).scored:
        before = [NO_VALUE] * (header.index("Tense (%)") - 1)
        after = [NO_VALUE] if texts.baseline else []
        share = f"{overall.commonest_share:.1f}"
        table.append([f"Always {overall.commonest_tense}", *before, share, *after])
    title = (
        f"Scores on {found.subsets['all'].sentences:,} sentences, "
        f"with {percent(found.resampling.level)} intervals"
    )
    if texts.baseline:
        title += f" and the change from {in_prose(texts.baseline)}"
    return Table(title, header, table)


def _by_system(found: Measurements, name: str) -> Table:
    """Lay out one measure in full, with a row for each system."""
    measure, digits = found.measures[name], digits_of(name)
    header = ["System", "Score", f"{percent(found.resampling.level)} interval"]
    rows = []
    for system, score in measure.scores.items():
        low, high = score.interval
        row = [
            heading(system),
            f"{score.score:.{digits}f}",
            f"[{low:.{digits}f}, {high:.{digits}f}]",
        ]
        if found.texts.baseline:
            row += _test_cells(measure.differences.get(system), digits)
        rows.append(row)
    header += _test_header(found) if found.texts.baseline else []
    return Table(_long_title(name), header, rows)


# Parts of the test set, by title: the size of each, and its figures unless it is empty.
Parts = Mapping[str, tuple[str, Measure | None]]


def _subsets(found: Measurements, metric: str) -> Parts:
    return {
        subset.title + ("" if subset.sentences else " (empty)"): (
            f"{subset.sentences:,}",
            subset.metrics.get(metric),
        )
        for subset in found.subsets.values()
    }


def _labels(tense: TenseAccuracy) -> Parts:
    return {
        "All verbs" if label == "all" else label: (
            f"{len(score.scored):,}/{score.verbs:,}",
            score.accuracy,
        )
        for label, score in tense.by_label.items()
    }


def _pair_by_part(found: Measurements, name: str, header: list[str], parts: Parts) -> Table:
    """Lay out the baseline and one system in full, with a row for each part."""
    systems, digits, rows = list(found.texts.systems), digits_of(name), []
    for title, (size, measure) in parts.items():
        scores = [f"{measure.scores[s].score:.{digits}f}" if measure else NO_VALUE for s in systems]
        difference = measure.differences[systems[1]] if measure else None
        rows.append([title, size, *scores, *_test_cells(difference, digits)])
    return Table(_long_title(name), [*header, *map(heading, systems), *_test_header(found)], rows)


def _systems_by_part(found: Measurements, name: str, title: str, unit: str, parts: Parts) -> Table:
    """Lay out the scores alone, with a row for each system and a column for each part."""

    def cell(system: str, measure: Measure | None) -> str:
        if measure is None:
            return NO_VALUE
        mark = mark_of(measure.differences.get(system))
        return f"{measure.scores[system].score:.{digits_of(name)}f}{mark}"

    rows = [
        [heading(system), *(cell(system, measure) for _, measure in parts.values())]
        for system in found.texts.systems
    ]
    return Table(title, ["System", *parts], [*rows, [unit, *(size for size, _ in parts.values())]])


def metric_tables(found: Measurements) -> list[Table]:
    if found.texts.comparisons == 1:
        header = ["Subset", "Sentences"]
        tables = [_pair_by_part(found, m, header, _subsets(found, m)) for m in found.signatures]
    else:
        tables = [_by_system(found, metric) for metric in found.signatures]
        if found.texts.source:
            parts = _subsets(found, "bleu")
            tables.append(_systems_by_part(found, "bleu", "BLEU by subset", "Sentences", parts))
    return [*tables, *_runs(found), *_small_samples(found)]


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


def tense_tables(found: Measurements) -> list[Table]:
    if not (tense := found.tense):
        return []
    if found.texts.comparisons == 1:
        tables = [_pair_by_part(found, "tense", ["Label", "Scored"], _labels(tense))]
    else:
        tables = [_by_system(found, "tense")] if tense.overall.scored else []
        title = "Tense accuracy by label (%)"
        tables.append(_systems_by_part(found, "tense", title, "Verbs scored", _labels(tense)))
    return [*tables, _verb_counts(found, tense)]


def _verb_counts(found: Measurements, tense: TenseAccuracy) -> Table:
    baseline, rows = found.texts.baseline, []
    for name in found.texts.systems:
        right = sum(tense.is_right(verb, name) for verb in tense.overall.scored)
        wrong = len(tense.overall.scored) - right
        row = [heading(name), f"{tense.matched_share(name):.0%}", f"{right:,}", f"{wrong:,}"]
        if baseline:
            changed = tense.right_only_in(name, baseline), tense.right_only_in(baseline, name)
            row += [NO_VALUE if name == baseline else f"{len(verbs):,}" for verbs in changed]
        rows.append(row)
    header = ["System", "Matched", "Right", "Wrong", *(["Mended", "Spoiled"] if baseline else [])]
    return Table("Verbs", header, rows)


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
            if not tense.is_right(verb, system):
                lemma = verb.english.lemma
                wrong[lemma, system] += 1
                errors[lemma][tense_of(verb.reference), tense_of(tense.shown(verb, system))] += 1
    rows = []
    for lemma in sorted(errors, key=lambda lemma: (-errors[lemma].total(), lemma))[:_LEMMAS_SHOWN]:
        # A wrong tense tells more than a verb that was not found.
        wanted, given = max(errors[lemma], key=lambda e: (e[1] != UNMATCHED, errors[lemma][e]))
        counts = [verbs[lemma], *(wrong[lemma, system] for system in tense.shown_runs)]
        error = f"{_short(tense, given)} for {_short(tense, wanted)}"
        rows.append([lemma, *(f"{count:,}" for count in counts), error])
    header = ["Lemma", "Verbs", *map(heading, tense.shown_runs), "Usual error"]
    return Table("Lemmas most often wrong: errors of each system", header, rows)


def detailed_tables(found: Measurements) -> list[Table]:
    tables = [*metric_tables(found), *tense_tables(found)]
    if found.tense and len(found.texts.systems) <= 2:
        tables += [confusion_table(found.tense, name) for name in found.texts.systems]
    return tables


def print_comparison(found: Measurements) -> None:
    """Print the tables on stdout. The overview comes last, and the verdict after it."""
    tables = [*detailed_tables(found), overview(found)]
    for table in tables:
        print_table(table)
    paragraphs = [
        footnotes(found, *tables),
        [verdict.tense_summary(found)] if found.tense else [],
        [*verdict.signatures(found), verdict.method(found), *found.notes],
        list(verdict.verdicts(found).values()),
    ]
    print("\n\n".join("\n".join(lines) for lines in paragraphs if lines))
