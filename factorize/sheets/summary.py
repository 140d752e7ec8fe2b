"""The scores of sheets as tables, and as one sentence."""

from collections.abc import Iterator

from factorize.evaluation.marking import readable
from factorize.formats.printing import NO_VALUE, SIGNIFICANCE_LEVEL, Table, p_phrase, p_text
from factorize.sheets.layout import IDENTIFIED
from factorize.sheets.scoring import DISPUTED, Accuracy, Outcomes, SheetScores, Tally

_CONTEXT_WORDS = 4
_OUTCOME_HEADINGS = ("Improved", "Unchanged", "Worsened", "Total")


def score_tables(scores: SheetScores) -> list[Table]:
    several = len(scores.evaluators) > 1
    left_out = ("Unanswered", "Tied") if several else ("Unanswered",)
    tables = [
        _comments(scores),  # these two come first, as they may be long
        _disputes(scores),
        _classification(scores.overall, left_out),
        _right_labels(scores.overall),
        _translation(scores.overall, left_out),
        _differences(scores.overall),
        *([_evaluators(scores), _agreement(scores)] if several else []),
    ]
    return [table for table in tables if table.rows]


def verdict(scores: SheetScores) -> str:
    outcomes, p_value = scores.overall.translation, scores.overall.p_value
    if not outcomes.improved + outcomes.unchanged + outcomes.worsened:
        return "No verdict: no correctly identified verb has a judgement of its translation."
    if p_value >= SIGNIFICANCE_LEVEL:
        finding = "The judgements do not show that either system translates the verbs better"
    else:
        direction = "better" if outcomes.improved > outcomes.worsened else "worse"
        finding = f"The system translates the verbs {direction} than the baseline"
    counts = f"{outcomes.improved} improved, {outcomes.worsened} worsened"
    disputed = f", {outcomes.disputed} tied and left out" if outcomes.disputed else ""
    forced = " This may be wrong, since --force passed over faulty input." if scores.forced else ""
    return f"{finding}: {counts}{disputed} (sign test, {p_phrase(p_value)}).{forced}"


def uncounted_answers(scores: SheetScores) -> Iterator[str]:
    for name, items in scores.uncounted_items.items():
        if items:
            yield (
                f"{name}: answers count only where '{IDENTIFIED.title}' is yes. Rows that have "
                f"answers but leave it empty: {len(items):,}, the first being item {items[0]}."
            )


def _share(count: int, total: int) -> str:
    return f"{count} ({count / total:.0%})" if total else "0"


def _cells(counts: Accuracy | Outcomes) -> list[str]:
    """Write each answer with its share, then their total, the unanswered and the disputed."""
    *answered, unanswered, disputed = vars(counts).values()
    total = sum(answered)
    return [*(_share(n, total) for n in answered), *map(str, (total, unanswered, disputed))]


def _table(title: str, header: tuple[str, ...], rows: dict[str, Accuracy | Outcomes]) -> Table:
    cells = [[name, *_cells(counts)][: len(header)] for name, counts in rows.items()]
    return Table(title, header, cells)


def _classification(tally: Tally, left_out: tuple[str, ...]) -> Table:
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
    return _table(title, ("", "Correct", "Incorrect", "Total", *left_out), rows)


def _translation(tally: Tally, left_out: tuple[str, ...]) -> Table:
    rows: dict[str, Accuracy | Outcomes] = {
        group.replace("_", " ").capitalize(): outcomes
        for group, outcomes in tally.translation_by_label.items()
        if group != "not_judged" or any(vars(outcomes).values())
    }
    title = "Translation of the correctly identified verbs, system against baseline"
    header = ("Label", *_OUTCOME_HEADINGS, *left_out)
    return _table(title, header, rows | {"Total": tally.translation})


def _differences(tally: Tally) -> Table:
    rows = [
        [difference.capitalize(), str(outcomes.improved), str(outcomes.worsened)]
        for difference, outcomes in tally.translation_by_difference.items()
        if outcomes.improved or outcomes.worsened
    ]
    return Table("What made the difference", ("", "Improved", "Worsened"), rows)


def _evaluators(scores: SheetScores) -> Table:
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
    ]
    header = ("Sheet", "Identified", "Label right", "Improved", "Worsened", "p", "Unanswered")
    return Table("Each evaluator (the tables above follow their majority)", header, rows)


def _agreement(scores: SheetScores) -> Table:
    rows = [
        [
            " and ".join(pair.evaluators),
            pair.question,
            str(pair.verbs),
            _share(pair.agreed, pair.verbs),
            NO_VALUE if pair.kappa is None else f"{pair.kappa:.2f}",
        ]
        for pair in scores.agreement
    ]
    return Table("Agreement", ("Sheets", "Question", "Verbs", "Agreed", "Cohen's kappa"), rows)


def _right_labels(tally: Tally) -> Table:
    """Tabulate what the wrong labels should have been. With two labels, that is plain."""
    rows = [
        [wrong, right, str(count)]
        for wrong, counts in tally.right_labels.items()
        for right, count in counts.items()
        if len(tally.label_by_prediction) > 2
    ]
    return Table("What the wrong labels should be", ("Predicted", "Right", "Verbs"), rows)


def _comments(scores: SheetScores) -> Table:
    rows = [
        [str(c.item), _around_verb(c.sentence), c.a, c.evaluator, readable(c.comment)]
        for c in scores.comments
    ]
    return Table("Comments", ("Item", "Verb", "A is the", "Sheet", "Comment"), rows)


def _disputes(scores: SheetScores) -> Table:
    rows = [
        [
            str(each.item),
            _around_verb(each.sentence),
            each.label,
            each.question.replace("_", " "),
            *(each.answers.get(name, NO_VALUE) for name in scores.evaluators),
            "left out" if each.counted_as == DISPUTED else each.counted_as,
        ]
        for each in scores.disputed
    ]
    header = ("Item", "Verb", "Label", "Question", *scores.evaluators, "Counted as")
    return Table("Verbs on which evaluators differ", header, rows)


def _around_verb(sentence: str) -> str:
    """Cut a sentence down to a few words on each side of its bracketed verb."""
    words = sentence.split()
    marked = [n for n, word in enumerate(words) if "[[" in word or "]]" in word] or [0]
    start, end = max(0, marked[0] - _CONTEXT_WORDS), marked[-1] + 1 + _CONTEXT_WORDS
    before, after = "… " if start else "", " …" if end < len(words) else ""
    return before + " ".join(words[start:end]) + after
