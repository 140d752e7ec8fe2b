"""A comparison's tables of verbs: what became of them, and their aspects and tenses."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from factorize.evaluation.aspect import ASPECTS, SAME_ASPECT, AspectScore
from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report.tables import (
    Part,
    by_part,
    domains_of,
    heading,
    in_order,
    measure_tables,
)
from factorize.evaluation.tense_accuracy import UNMATCHED, TenseAccuracy, tense_of
from factorize.evaluation.texts import in_prose
from factorize.evaluation.verb_outcomes import OTHER_ASPECT, OTHER_TENSE, TITLES
from factorize.formats.printing import Table

_LEMMAS_SHOWN = 15


def verb_tables(results: Measurements) -> list[Table]:
    return [outcome_table(results), *tense_tables(results)] if results.tense else []


def outcome_table(results: Measurements) -> Table:
    outcomes = results.verb_outcomes
    assert outcomes
    rows = [
        [heading(name), *(f"{count:,}" for count in outcomes.counts(name).values())]
        for name in in_order(results)
    ]
    header = ["System", *(TITLES[kind] for kind in outcomes.kinds)]
    return Table(
        f"How the {len(outcomes.lines):,} Simple Past verbs compare with the reference",
        header,
        rows,
    )


def tense_tables(results: Measurements) -> Iterator[Table]:
    if not (results.tense and results.aspect):
        return
    subsets = [results.subsets["all"], *domains_of(results)]
    if results.aspect.score:
        yield from measure_tables(results, "aspect", subsets)
        yield _by_aspect(results, results.aspect)
    if results.tense.overall.accuracy:
        yield from measure_tables(results, "tense", subsets)
    labels = [
        Part(label, f"{len(each.scored):,}/{each.verbs:,}", results.scales["tense"], each.accuracy)
        for label, each in results.tense.by_label.items()
        if label != "all"
    ]
    yield by_part(results, "tense", ["Label", "Verbs scored"], labels)


def _by_aspect(results: Measurements, score: AspectScore) -> Table:
    def share(system: str, aspect: str) -> str:
        counts = score.agreement_counts(system, results.median_runs[system], aspect)
        return f"{counts[SAME_ASPECT] / score.verb_counts[aspect]:.1%}"

    return Table(
        "How often a system has the reference's aspect",
        ["System", *(f"Of {score.verb_counts[aspect]:,} {aspect} verbs" for aspect in ASPECTS)],
        [
            [heading(name), *(share(name, aspect) for aspect in ASPECTS)]
            for name in in_order(results)
        ],
    )


def _short(tense: TenseAccuracy, name: str) -> str:
    return tense.language.abbreviations.get(name, name)


def confusion_tables(results: Measurements) -> Iterator[Table]:
    if not (tense := results.tense):
        return
    for system in results.texts.systems:
        rows = tense.confusion(system)
        yield Table(
            f"Tenses of {in_prose(system)}",
            ["Reference", *(_short(tense, name) for name in (*rows, UNMATCHED))],
            [
                [expected, *(f"{count:,}" for count in row.values())]
                for expected, row in rows.items()
            ],
        )


def lemma_table(results: Measurements) -> Table:
    """List the English lemmas that most often differ from the reference, over all systems."""
    tense, outcomes = results.tense, results.verb_outcomes
    assert tense
    assert outcomes
    verbs = Counter(verb.english.lemma for verb in tense.overall.scored)
    differing: Counter[tuple[str, str]] = Counter()
    changes: dict[str, Counter[str]] = defaultdict(Counter)
    for system, own in outcomes.by_system.items():
        for verb, outcome in zip(tense.verbs, own, strict=True):
            if outcome in (OTHER_ASPECT, OTHER_TENSE) and verb.is_scored(tense.unmatched):
                written, expected = tense_of(tense.shown(verb, system)), tense_of(verb.reference)
                change = f"{_short(tense, written)} for {_short(tense, expected)}"
                differing[verb.english.lemma, system] += 1
                changes[verb.english.lemma][change] += 1
    rows = []
    for lemma in sorted(changes, key=lambda each: (-changes[each].total(), each))[:_LEMMAS_SHOWN]:
        counts = [verbs[lemma], *(differing[lemma, system] for system in outcomes.by_system)]
        ((commonest, _),) = changes[lemma].most_common(1)
        rows.append([lemma, *(f"{count:,}" for count in counts), commonest])
    header = ["Lemma", "Verbs", *map(heading, outcomes.by_system), "Commonest difference"]
    return Table("The verbs that most often get another aspect or tense", header, rows)
