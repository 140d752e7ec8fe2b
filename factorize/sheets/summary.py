"""The scores of a sheet with the paper's questions as tables, and as one sentence."""

from collections.abc import Iterator

from factorize.evaluation.marking import readable
from factorize.formats.printing import NO_VALUE, SIGNIFICANCE_LEVEL, Table, p_phrase, p_text
from factorize.sheets.layout import IDENTIFIED, IMPROVED, WORSENED
from factorize.sheets.scoring import Accuracy, Outcomes, PaperScores, Tally
from factorize.sheets.tables import (
    FORCED_REMARK,
    agreement_table,
    around_verb,
    count_text,
    interval_text,
    with_share,
)

_OUTCOME_HEADINGS = ("Improved", "Unchanged", "Worsened", "Total")
_RATE_NAMES = {
    "identification": "Whole verb identified",
    IMPROVED: "Translation improved",
    WORSENED: "Translation worsened",
    "label": "Label right, among the verbs drawn",
    "label_in_running_text": "Label right, in running text",
}


def score_tables(scores: PaperScores) -> list[Table]:
    tables = [
        _comments(scores),  # these two come first, as they may be long
        _disputes(scores),
        classification_table(scores),
        _right_labels(scores.overall),
        translation_table(scores),
        _differences(scores.overall),
        rates_table(scores.overall),
        evaluators_table(scores),
        agreement_table(scores.agreement, "Verbs"),
    ]
    return [table for table in tables if table.rows]


def verdict(scores: PaperScores) -> str:
    outcomes, p_value = scores.overall.translation, scores.overall.p_value
    if not outcomes.improved + outcomes.unchanged + outcomes.worsened:
        return "No verdict: no correctly identified verb has a judgement of its translation."
    if p_value >= SIGNIFICANCE_LEVEL:
        finding = "The judgements do not show that either system translates the verbs better"
    else:
        direction = "better" if outcomes.improved > outcomes.worsened else "worse"
        finding = f"The system translates the verbs {direction} than the baseline"
    counts = f"{count_text(outcomes.improved)} improved, {count_text(outcomes.worsened)} worsened"
    forced = f" {FORCED_REMARK}" if scores.forced else ""
    return f"{finding}: {counts} (sign test, {p_phrase(p_value)}).{forced}"


def uncounted_answers(scores: PaperScores) -> Iterator[str]:
    for name, items in scores.uncounted_items.items():
        if items:
            yield (
                f"{name}: answers count only where '{IDENTIFIED.title}' is yes. Rows that have "
                f"answers but leave it empty: {len(items):,}, the first being item {items[0]}."
            )


def _cells(counts: Accuracy | Outcomes) -> list[str]:
    """Write each answer with its share, then their total, the unanswered and the disputed."""
    *answered, unanswered, disputed = vars(counts).values()
    total = sum(answered)
    return [
        *(with_share(n, total) for n in answered),
        *map(count_text, (total, unanswered, disputed)),
    ]


def _table(title: str, header: tuple[str, ...], rows: dict[str, Accuracy | Outcomes]) -> Table:
    cells = [[name, *_cells(counts)][: len(header)] for name, counts in rows.items()]
    return Table(title, header, cells)


def _last_headings(scores: PaperScores) -> tuple[str, ...]:
    return ("Unanswered", "Disputed") if len(scores.evaluators) > 1 else ("Unanswered",)


def classification_table(scores: PaperScores) -> Table:
    tally = scores.overall
    rows: dict[str, Accuracy | Outcomes] = {
        "Verb identification": tally.identification,
        "Predicted label": tally.label,
        **{f"  {label}": accuracy for label, accuracy in tally.label_by_prediction.items()},
    }
    if (trivial := tally.commonest_label_correct) is not None:
        label = tally.label
        missed = label.correct + label.incorrect - trivial
        commonest = "commoner" if len(tally.label_by_prediction) == 2 else "commonest"
        rows[f"Always the {commonest} label"] = Accuracy(
            trivial, missed, label.unanswered, label.disputed
        )
    title = "Classification (labels are judged on correctly identified verbs)"
    return _table(title, ("", "Correct", "Incorrect", "Total", *_last_headings(scores)), rows)


def translation_table(scores: PaperScores) -> Table:
    tally = scores.overall
    rows: dict[str, Accuracy | Outcomes] = {
        group.replace("_", " ").capitalize(): outcomes
        for group, outcomes in tally.translation_by_label.items()
        if group != "not_judged" or any(vars(outcomes).values())
    }
    title = "Translation of the correctly identified verbs, system against baseline"
    header = ("Label", *_OUTCOME_HEADINGS, *_last_headings(scores))
    return _table(title, header, rows | {"Total": tally.translation})


def _differences(tally: Tally) -> Table:
    rows = [
        [difference.capitalize(), count_text(outcomes.improved), count_text(outcomes.worsened)]
        for difference, outcomes in tally.translation_by_difference.items()
        if outcomes.improved or outcomes.worsened
    ]
    return Table("What made the difference", ("", "Improved", "Worsened"), rows)


def rates_table(tally: Tally) -> Table:
    rows = [
        [name, f"{found.rate:.1f}", interval_text(found.interval)]
        for key, name in _RATE_NAMES.items()
        if (found := tally.rates[key])
    ]
    if (trivial := tally.commonest_label_in_running_text) is not None:
        rows.append(["Always the commonest label, in running text", f"{trivial:.1f}", NO_VALUE])
    return Table("Rates", ("", "Per cent", "95% interval"), rows)


def evaluators_table(scores: PaperScores) -> Table:
    rows = [
        [
            name,
            _cells(tally.identification)[0],
            _cells(tally.label)[0],
            str(tally.translation.improved),
            str(tally.translation.worsened),
            p_text(tally.p_value),
            str(tally.identification.unanswered),
        ]
        for name, tally in scores.evaluators.items()
        if len(scores.evaluators) > 1
    ]
    header = ("Sheet", "Identified", "Label right", "Improved", "Worsened", "p", "Unanswered")
    return Table("Each evaluator (the tables above follow their mean)", header, rows)


def _right_labels(tally: Tally) -> Table:
    """Tabulate what the wrong labels should have been. With two labels, that is plain."""
    rows = [
        [wrong, right, count_text(count)]
        for wrong, counts in tally.right_labels.items()
        for right, count in counts.items()
        if len(tally.label_by_prediction) > 2
    ]
    return Table("What the wrong labels should be", ("Predicted", "Right", "Verbs"), rows)


def _comments(scores: PaperScores) -> Table:
    rows = [
        [str(c.item), around_verb(c.sentence), c.a, c.evaluator, readable(c.comment)]
        for c in scores.comments
    ]
    return Table("Comments", ("Item", "Verb", "Author of A", "Sheet", "Comment"), rows)


def _disputes(scores: PaperScores) -> Table:
    rows = [
        [
            str(each.item),
            around_verb(each.sentence),
            each.label,
            each.question.replace("_", " "),
            *(each.answers.get(name, NO_VALUE) for name in scores.evaluators),
            each.counted_as,
        ]
        for each in scores.disputed
    ]
    header = ("Item", "Verb", "Label", "Question", *scores.evaluators, "Counted as")
    return Table("Verbs on which evaluators differ", header, rows)
