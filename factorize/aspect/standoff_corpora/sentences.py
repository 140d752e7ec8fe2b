"""Sentence boundaries in running text, as offsets, because annotations point into that text."""

import re
from bisect import bisect_right
from functools import cache

from sacremoses import MosesTokenizer

# A line this short, without a full stop, is a heading; a longer one may have been wrapped.
_LONGEST_HEADING = 60
# Text without any boundary is cut, so that each verb's context stays small.
CONTEXT_CHARACTERS = 1500
_GAP = re.compile(r"\s+")
_CLOSERS, _OPENERS = "\"'”’)]", "\"'“‘(["


@cache
def _abbreviations() -> frozenset[str]:
    return frozenset(MosesTokenizer("en").NONBREAKING_PREFIXES) - {"I"}


def _ends_sentence(line: str, gap: str, following: str) -> bool:
    if gap.count("\n") > 1:
        return True
    if not following.lstrip(_OPENERS)[:1].isupper():
        return False
    word = line.rpartition(" ")[2].rstrip(_CLOSERS).lstrip(_OPENERS)
    if word.endswith("."):
        return word[:-1] not in _abbreviations() and not re.fullmatch(r"(\w\.)+\w\.", word)
    return word.endswith(("!", "?")) or ("\n" in gap and len(line.strip()) < _LONGEST_HEADING)


class RunningText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = [0]
        for gap in _GAP.finditer(text):
            line = text[max(0, gap.start() - 2 * _LONGEST_HEADING) : gap.start()]
            if _ends_sentence(line.rpartition("\n")[2], gap[0], text[gap.end() : gap.end() + 3]):
                self._starts.append(gap.end())
        self._starts.append(len(text))

    def sentence_around(self, start: int, end: int) -> tuple[str, int, int]:
        """The sentence on one line, and the span's offsets in it."""
        first = self._starts[bisect_right(self._starts, start) - 1]
        last = self._starts[bisect_right(self._starts, end - 1)]
        before = _GAP.sub(" ", self.text[max(first, start - CONTEXT_CHARACTERS) : start]).lstrip()
        span = _GAP.sub(" ", self.text[start:end])
        after = _GAP.sub(" ", self.text[end : min(last, end + CONTEXT_CHARACTERS)]).rstrip()
        return before + span + after, len(before), len(before) + len(span)
