"""Temporal adverbs and connectives, and whether each marks synchrony or asynchrony.

The list of 66 that Loáiciga & Grisot used is not published; this one follows its description.
The feature set `loaiciga-grisot-1` depends on it, so it cannot change.
"""

from collections.abc import Sequence

_EXPRESSIONS = {
    "synchrony": """
        all along, all day, all night, all the time, all the while, always, as long as,
        at that moment, at that time, at the same time, at the time, concurrently, constantly,
        continually, continuously, currently, during, every day, every year, for a long time,
        for a while, for years, frequently, in the meantime, in those days, meanwhile, now, often,
        regularly, simultaneously, sometimes, still, throughout, usually, when, whenever, while,
        whilst
    """,
    "asynchrony": """
        after, afterward, afterwards, ago, already, as soon as, at first, at last, at once, before,
        beforehand, by then, earlier, eventually, finally, formerly, immediately, in the end,
        initially, last month, last week, last year, later, next, no longer, once, originally,
        previously, prior to, recently, shortly, since, soon, subsequently, suddenly, then,
        thereafter, thereupon, till, ultimately, until, yesterday
    """,
}
TEMPORAL_ADVERBS = {
    expression.strip(): kind
    for kind, expressions in _EXPRESSIONS.items()
    for expression in expressions.split(",")
}
_MOST_WORDS = max(len(expression.split()) for expression in TEMPORAL_ADVERBS)


def temporal_adverbs(words: Sequence[str]) -> list[str]:
    """The expressions in a sentence. The longest wins: `at once` is not also `once`."""
    found, start = [], 0
    while start < len(words):
        lengths = range(_MOST_WORDS, 0, -1)
        phrases = (" ".join(words[start : start + length]).lower() for length in lengths)
        expression = next((phrase for phrase in phrases if phrase in TEMPORAL_ADVERBS), "")
        if expression:
            found.append(expression)
        start += expression.count(" ") + 1
    return found
