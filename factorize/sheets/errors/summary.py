"""The scores of a sheet of errors as tables, a verdict and warnings."""

from collections.abc import Iterator, Mapping

from factorize.evaluation.marking import readable
from factorize.evaluation.texts import as_subject, in_prose
from factorize.formats.printing import (
    NO_VALUE,
    SIGNIFICANCE_LEVEL,
    Table,
    bracketed,
    p_phrase,
    p_text,
    signed,
)
from factorize.options import option_name
from factorize.sheets.errors.evaluators import KAPPA_NEAR_CHANCE, EvaluatorCounts
from factorize.sheets.errors.scoring import ErrorScores, Pair
from factorize.sheets.judgements import MEAN
from factorize.sheets.layout import FAULTS
from factorize.sheets.tables import (
    FORCED_REMARK,
    agreement_table,
    around_verb,
    interval_text,
    with_share,
)


def comparisons(scores: ErrorScores) -> list[Pair]:
    """List the tests against the baseline, and then those between the other systems.

    In each, `system` is the one with fewer wrong verbs, so that all read in the same direction.
    """
    against_baseline = [
        Pair(name, scores.baseline, each.delta, each.delta_interval, each.p_value)
        for name, each in scores.errors.items()
        if scores.baseline
        and each.delta is not None
        and each.delta_interval
        and each.p_value is not None
    ]
    return list(map(_better_first, [*against_baseline, *scores.pairs]))


def _better_first(pair: Pair) -> Pair:
    if pair.delta <= 0:
        return pair
    low, high = pair.delta_interval
    return Pair(pair.rival, pair.system, -pair.delta, (-high, -low), pair.p_value)


def _is_significant(pair: Pair) -> bool:
    return pair.p_value < SIGNIFICANCE_LEVEL


def best_system(scores: ErrorScores) -> str | None:
    """Name the system that has significantly fewer errors than each of the others, if one has."""
    winners = [each.system for each in comparisons(scores) if _is_significant(each)]
    rivals = len(scores.errors) - 1
    return next((name for name in scores.errors if winners.count(name) == rivals), None)


def verdict_lines(scores: ErrorScores) -> list[str]:
    """Give the conclusion. With several systems, each significant difference follows it."""
    if not scores.errors:
        return [_why_no_rates(scores)]
    tests = comparisons(scores)
    if len(tests) == 1:
        lines = [_finding(tests[0], scores)]
    else:
        significant = filter(_is_significant, tests)
        lines = [_choice(scores), *(_finding(each, scores) for each in significant)]
    if doubted := _doubtful_sheets(scores):
        lines.append(
            f"This may be wrong, since it counts doubtful answers in {', '.join(doubted)}."
        )
    return [*lines, FORCED_REMARK] if scores.forced else lines


def _doubtful_sheets(scores: ErrorScores) -> list[str]:
    """Name the doubtful evaluators who have answers that nobody has confirmed or replaced."""
    disputing = {
        name for each in scores.disputed if each.counted_as == MEAN for name in each.answers
    }
    return [
        name
        for name, counts in scores.evaluators.items()
        if counts.is_doubtful and (counts.sole_items or name in disputing)
    ]


def _why_no_rates(scores: ErrorScores) -> str:
    if scores.unanswered == scores.verbs:
        return "No verdict: no row has an answer for each of its translations."
    lacking = " or ".join(name for name, counts in scores.strata.items() if not counts.judged)
    return (
        f"No verdict: no row is answered in which {lacking}, and the rates must weigh such verbs "
        "too. Have more rows answered."
    )


def _choice(scores: ErrorScores) -> str:
    if best := best_system(scores):
        return f"The fewest wrong verbs are those of {in_prose(best)}."
    better = [
        each.system
        for each in comparisons(scores)
        if each.rival == scores.baseline and _is_significant(each)
    ]
    if not better or not scores.baseline:
        return "The judgements do not show which system is the best."
    return (
        f"{' and '.join(better)} {'beat' if better[1:] else 'beats'} {in_prose(scores.baseline)}, "
        "but the judgements do not show which system is the best."
    )


def _finding(pair: Pair, scores: ErrorScores) -> str:
    system, rival = in_prose(pair.system), in_prose(pair.rival)
    if _is_significant(pair):
        finding = f"{as_subject(pair.system)} gets fewer verbs wrong than {rival}"
    else:
        finding = f"The judgements do not show a difference between {system} and {rival}"
    ours, theirs = (scores.errors[name].rate for name in (pair.system, pair.rival))
    return f"{finding}: {ours:.1f}% wrong against {theirs:.1f}% ({p_phrase(pair.p_value)})."


def warnings_about(scores: ErrorScores) -> Iterator[str]:
    for name, stratum in scores.strata.items():
        if scores.errors and not stratum.judged:
            yield (
                f"no row is answered in which {name}, so the rates leave out those verbs: "
                f"{stratum.verbs:,} of {verbs_in_all(scores):,}."
            )
    for name, counts in scores.evaluators.items():
        if items := counts.unfinished_items:
            yield (
                f"{name}: a row counts only if each system's translation in it has an answer. Rows "
                f"that are answered in part: {len(items):,}, the first being item {items[0]}."
            )


def doubtful_evaluator_warnings(scores: ErrorScores) -> Iterator[str]:
    """Give a warning for each evaluator whose answers are doubtful."""
    for name, counts in scores.evaluators.items():
        if counts.is_doubtful:
            remedy = (
                f"Verbs that rest on this evaluator alone: {len(counts.sole_items):,}. Have an "
                f"adjudicator judge them again with {option_name('--disputed')}, or score without "
                "this sheet."
                if counts.sole_items
                else "No verb rests on this evaluator alone."
            )
            yield f"{name}: this evaluator {', and '.join(_reasons_for_doubt(counts))}. {remedy}"


def _reasons_for_doubt(counts: EvaluatorCounts) -> Iterator[str]:
    if counts.often_rejects_reference:
        yield (
            f"finds a fault in {counts.references_rejected:,} of {counts.references:,} verbs of "
            "the human reference"
        )
    if counts.finds_few_faults:
        yield (
            f"finds a fault in {counts.shared_faults:,} of {counts.shared_translations:,} shared "
            f"translations, where the others find {counts.shared_faults_of_others:,.0f}"
        )
    elif counts.agrees_with_nobody:  # which mostly follows from finding few faults
        yield (
            "agrees with no other much more often than chance would "
            f"(kappa below {KAPPA_NEAR_CHANCE})"
        )


def rates_table(scores: ErrorScores) -> Table:
    rows = [
        [
            name,
            f"{each.rate:.1f}",
            interval_text(each.interval),
            *(f"{each.kinds[fault]:.1f}" for fault in FAULTS),
        ]
        for name, each in scores.errors.items()
    ]
    title = f"Wrong verbs, in per cent of the test set's {verbs_in_all(scores):,}"
    return Table(title, ("System", "Wrong", "95% interval", *FAULTS), rows)


def verbs_in_all(scores: ErrorScores) -> int:
    return sum(counts.verbs for counts in scores.strata.values())


def differences_table(scores: ErrorScores) -> Table:
    rows = [
        [
            f"{each.system} against {each.rival}",
            signed(each.delta, 1),
            bracketed(each.delta_interval, 1),
            p_text(each.p_value),
        ]
        for each in comparisons(scores)
    ]
    title = "Differences, in points"
    if rows[1:]:
        title += " (the intervals and p allow for testing several pairs)"
    return Table(title, ("Systems", "Difference", "95% interval", "p, rounded up"), rows)


def strata_table(scores: ErrorScores) -> Table:
    rows = [
        [name.capitalize(), f"{counts.verbs:,}", f"{counts.drawn:,}", f"{counts.judged:,}"]
        for name, counts in scores.strata.items()
    ]
    title = "Verbs, grouped by how the systems' translations differ"
    return Table(title, ("Group", "In the test set", "Drawn", "Judged"), rows)


def evaluators_table(scores: ErrorScores) -> Table:
    rows = [
        [name, f"{counts.rows:,}", with_share(counts.references_rejected, counts.references)]
        for name, counts in scores.evaluators.items()
    ]
    return Table("Evaluators", ("Sheet", "Rows answered", "Reference found wrong"), rows)


def _authors_by_letter(letters: Mapping[str, str]) -> str:
    """Write who wrote each translation: `A: reference; B: new, old`."""
    return "; ".join(
        f"{letter}: {', '.join(author for author in letters if letters[author] == letter)}"
        for letter in sorted(set(letters.values()))
    )


def comments_table(scores: ErrorScores) -> Table:
    rows = [
        [
            str(each.item),
            around_verb(each.sentence),
            _authors_by_letter(each.letters),
            each.evaluator,
            readable(each.comment),
        ]
        for each in scores.comments
    ]
    return Table("Comments", ("Item", "Verb", "Translations", "Sheet", "Comment"), rows)


def disputes_table(scores: ErrorScores) -> Table:
    rows = [
        [
            str(each.item),
            around_verb(each.sentence),
            ", ".join(each.authors),
            *(each.answers.get(name, NO_VALUE) for name in scores.evaluators),
            each.counted_as,
        ]
        for each in scores.disputed
    ]
    header = ("Item", "Verb", "Translation of", *scores.evaluators, "Counted as")
    return Table("Translations on which evaluators differ", header, rows)


def lists_remark(scores: ErrorScores) -> list[str]:
    """Point to the comments and disputes, which are too long for a terminal."""
    if not scores.comments and not scores.disputed:
        return []
    return [
        f"Comments: {len(scores.comments):,}. "
        "The comments and the disputes are listed by --report and --json."
    ]


def score_tables(scores: ErrorScores) -> list[Table]:
    tables = [
        evaluators_table(scores),
        agreement_table(scores.agreement, "Translations"),
        strata_table(scores),
        rates_table(scores),
        differences_table(scores),
    ]
    return [table for table in tables if table.rows]
