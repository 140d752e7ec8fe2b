"""Telling whether a text has been tokenised or lower-cased."""

import re
from collections.abc import Sequence

# French puts a space before ; : ! ? but never before these.
_DETACHED_MARK = re.compile(r" \.\s*$| , ")
_MARK = re.compile(r"\.\s*$|, ")


def looks_tokenized(lines: Sequence[str]) -> bool:
    return _count(lines, _DETACHED_MARK) > _count(lines, _MARK) / 2


def looks_lowercased(lines: Sequence[str]) -> bool:
    return sum(map(str.islower, lines)) > 0.9 * sum(map(bool, lines))


def _count(lines: Sequence[str], pattern: re.Pattern[str]) -> int:
    return sum(1 for line in lines if pattern.search(line))
