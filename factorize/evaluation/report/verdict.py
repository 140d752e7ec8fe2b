"""A comparison in one plain sentence."""

from factorize.evaluation.resampling import Difference
from factorize.tables.numbers import p_phrase, signed


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def outcome(difference: Difference, level: float) -> str:
    """`higher` or `lower` only if neither the test set nor tuning explains the difference."""
    of_runs = difference.p_value_of_runs
    if not difference.significant or (of_runs is not None and of_runs >= 1 - level):
        return "unclear"
    return "higher" if difference.delta > 0 else "lower"


def verdict(
    overall: Difference, simple_past: Difference | None, tense: Difference | None, level: float
) -> str:
    clauses = [_overall(overall, level)]
    if simple_past:
        change = _change(simple_past, level, "better", "worse")
        clauses.append(f"on Simple Past sentences it is {change} ({signed(simple_past.delta)})")
    if tense:
        change = _change(tense, level, "higher", "lower")
        figures = f"{tense.system.score:.1f}% against {tense.baseline.score:.1f}%"
        clauses.append(f"its tense accuracy is {change} ({figures})")
    if len(clauses) == 1:
        return f"{clauses[0]}."
    return f"{clauses[0]}; {', and '.join(clauses[1:])}."


def _change(difference: Difference, level: float, up: str, down: str) -> str:
    return {"higher": up, "lower": down}.get(outcome(difference, level), "not clearly different")


def _overall(bleu: Difference, level: float) -> str:
    if not bleu.delta and not bleu.deltas.any():
        return "The system and the baseline have the same BLEU"
    p_value = p_phrase(bleu.p_value)
    if not bleu.significant:
        return (
            "The system is not significantly different from the baseline "
            f"({signed(bleu.delta)} BLEU, {p_value})"
        )
    if outcome(bleu, level) == "unclear":
        return (
            f"The system differs from the baseline by {signed(bleu.delta)} BLEU ({p_value}), but "
            "the runs vary enough for that to be tuning noise"
        )
    direction = "better" if bleu.delta > 0 else "worse"
    return (
        f"The system is significantly {direction} than the baseline, by {abs(bleu.delta):.2f} "
        f"BLEU ({p_value})"
    )
