"""Refusing a corpus that loses most of its pairs, since the others are then no better."""

from dataclasses import asdict

from factorize.options import option_name
from factorize.preparation.cleaning import DROP_REASONS, Decisions, count_decisions
from factorize.preparation.settings import Corpus, Limits

# The file itself says that these are no finished pairs, which casts no doubt on the others.
_NO_PAIRS = ("unaligned", "unconfirmed", "markup")


def describe_mostly_dropped(
    corpus: Corpus, decisions: Decisions, blank_rows: int, limits: Limits
) -> str | None:
    """Say so if over half of a corpus's pairs are dropped as bad, for whatever reasons.

    `decisions` are those made before duplicates are dropped and the sets are drawn.
    """
    dropped = count_decisions(decisions, DROP_REASONS)
    dropped["empty"] = max(dropped["empty"] - blank_rows, 0)
    pairs = len(decisions) - blank_rows - sum(dropped.pop(reason) for reason in _NO_PAIRS)
    # A user who tightens a limit means to lose many pairs.
    is_asked_for = {
        "too_short": limits.min_tokens > Limits.min_tokens,
        "too_long": limits.max_tokens < Limits.max_tokens,
        "ratio": limits.max_ratio < Limits.max_ratio,
    }
    bad = {reason: n for reason, n in dropped.items() if n and not is_asked_for.get(reason)}
    if 2 * sum(bad.values()) <= pairs:
        return None
    reasons = sorted(bad, key=bad.__getitem__, reverse=True)
    causes = [
        f"In {bad[each]:,}, {DROP_REASONS[each].format(**asdict(limits))}." for each in reasons
    ]
    return (
        f"{corpus.name}: {sum(bad.values()):,} of its {pairs:,} pairs are bad. {' '.join(causes)} "
        + _remedy(corpus, reasons[0])
    )


def _remedy(corpus: Corpus, reason: str) -> str:
    if reason == "too_long":
        return (
            "The lines may be paragraphs: split and align their sentences first, or raise "
            f"{option_name('--max-tokens')}."
        )
    if reason == "ratio":
        return f"Check that the sides belong together, or raise {option_name('--max-ratio')}."
    if corpus.is_supplied_set or reason in ("flawed", "empty"):
        return "Repair the files."
    return (
        f"Repair the files, or keep such pairs with {option_name('--no-filter', 'filter=False')}."
    )
