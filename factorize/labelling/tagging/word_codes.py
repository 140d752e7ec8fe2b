"""What the builtin tagger sees of a word, computed once for each word type."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from factorize.labelling.tagging.penn import plain_word, without_joined_marks
from factorize.labelling.tagging.verb_forms import is_past_tense
from factorize.memo import Memo

Codes = NDArray[np.uint16]
# The columns of an array of codes. Word 0 and suffix 0 are the unknown ones.
WORD, SUFFIX, SHAPE, CUE = range(4)
SHAPES = 6
HYPHENATED = 3  # added to a shape of 0 (lower case), 1 (capitalised) or 2 (capitals)

_DIGIT = re.compile(r"\d")
_ALWAYS_PAST = re.compile(r"(was|were|did)(n|n['`]?t)?|hadn(['`]?t)?|got")


class Cue(IntEnum):
    """What a word's form alone says about a past verb."""

    NONE = 0
    POSSIBLE = 1
    CERTAIN = 2


def normal_form(word: str) -> str:
    return word.lower() if word.isalpha() else _DIGIT.sub("0", word.lower())


def distinct_codes(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """Give the distinct rows, and the place of each row among them."""
    packed, places = np.unique(codes.view("<u8").ravel(), return_inverse=True)
    return packed.view("<u2").reshape(-1, 4), places


class WordCoder:
    def __init__(self, words: Sequence[str], suffixes: Sequence[str]) -> None:
        self._words = dict(zip(words, range(len(words)), strict=True))
        self._suffixes = {suffix: number for number, suffix in enumerate(suffixes)}
        self._packed = Memo(self._pack)

    def __call__(self, tokens: Iterable[str], count: int) -> Codes:
        packed = np.fromiter(map(self._packed.__getitem__, tokens), "<u8", count)
        return packed.view("<u2").reshape(count, 4)

    def _pack(self, token: str) -> int:
        word = without_joined_marks(plain_word(token))
        form = normal_form(word)
        last_part = form.rpartition("-")[2] or form
        number = self._words.get(form) or self._words.get(last_part, 0)
        suffix = self._suffixes.get(form[-3:]) or self._suffixes.get(form[-2:], 0)
        shape = word[:1].isupper() + (len(word) > 1 and word.isupper())
        shape += HYPHENATED * (last_part != form)
        cue = Cue.NONE
        if _ALWAYS_PAST.fullmatch(form):
            cue = Cue.CERTAIN
        elif last_part.endswith("ed") or is_past_tense(last_part):
            cue = Cue.POSSIBLE
        return number | suffix << 16 | shape << 32 | cue << 48
