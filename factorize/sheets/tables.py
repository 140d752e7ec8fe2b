"""The tables and cells that the scores of both kinds of sheet share."""

from collections.abc import Sequence

from factorize.formats.printing import NO_VALUE, Table
from factorize.sheets.judgements import EvaluatorAgreement

FORCED_REMARK = "This may be wrong, since --force passed over faulty input."
_CONTEXT_WORDS = 4


def count_text(count: float) -> str:
    """Write a count, which may be a sum of means."""
    return f"{count:.1f}".removesuffix(".0")


def with_share(count: float, total: float) -> str:
    return f"{count_text(count)} ({count / total:.0%})" if total else "0"


def interval_text(interval: tuple[float, float]) -> str:
    return f"[{interval[0]:.1f}, {interval[1]:.1f}]"


def agreement_table(agreement: Sequence[EvaluatorAgreement], counted: str) -> Table:
    rows = [
        [
            " and ".join(pair.evaluators),
            pair.question,
            str(pair.verbs),
            with_share(pair.agreed, pair.verbs),
            NO_VALUE if pair.kappa is None else f"{pair.kappa:.2f}",
        ]
        for pair in agreement
    ]
    return Table("Agreement", ("Sheets", "Question", counted, "Agreed", "Cohen's kappa"), rows)


def around_verb(sentence: str) -> str:
    """Cut a sentence down to a few words on each side of its bracketed verb."""
    words = sentence.split()
    marked = [n for n, word in enumerate(words) if "[[" in word or "]]" in word] or [0]
    start, end = max(0, marked[0] - _CONTEXT_WORDS), marked[-1] + 1 + _CONTEXT_WORDS
    before, after = "… " if start else "", " …" if end < len(words) else ""
    return before + " ".join(words[start:end]) + after
