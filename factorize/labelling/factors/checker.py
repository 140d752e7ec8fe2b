"""Faults in factored lines that Moses would crash on, or silently train on."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import zip_longest
from typing import NamedTuple

from factorize.labels import NULL
from factorize.memo import Memo
from factorize.text.escaping import ENTITIES, RESERVED, escape_reserved, split_tokens


class LineFault(NamedTuple):
    kind: str  # the same for all faults that have one remedy
    cause: str


def _quoted(token: str | None) -> str:
    if token is None:
        return "the line's end"
    return repr(token if len(token) <= 40 else token[:40] + "…")


class Checker:
    """Checks the lines of one corpus, in order: the first sets the number of factors."""

    def __init__(self, labels: Collection[str]) -> None:
        self.labels = {NULL, *labels}
        self.factor_count = 0
        self.token_count = 0
        self._fault_of = Memo(self._token_fault)

    def faults(self, line: str, plain: str | None = None) -> Iterator[LineFault]:
        tokens = split_tokens(line)
        self.token_count += len(tokens)
        if tokens and not self.factor_count:
            counts = Counter(token.count("|") for token in tokens if "|" in token)
            self.factor_count = counts.most_common(1)[0][0] if counts else 0
        if tokens and "|" not in line:
            yield LineFault("a line has no factors", "no token has a factor")
        elif any(map(self._fault_of.__getitem__, tokens)):
            for number, token in enumerate(tokens, 1):
                if fault := self._fault_of[token]:
                    yield LineFault(
                        f"a token {fault}", f"token {number}, {_quoted(token)}, {fault}"
                    )
        if plain is not None:
            yield from _word_faults([token.partition("|")[0] for token in tokens], plain)

    def _token_fault(self, token: str) -> str | None:
        word, *factors = token.split("|")
        if not word:
            return "has no word"
        if len(factors) != self.factor_count:
            hint = "; write a bar in a word as &#124;" if len(factors) > self.factor_count else ""
            return f"has {len(factors)} factors where others have {self.factor_count}{hint}"
        for factor in factors:
            if factor not in self.labels:
                known = ", ".join(sorted(self.labels))
                return f"has the unknown label {_quoted(factor)}; --labels knows {known}"
        if reserved := RESERVED.search(word):
            return f"has an unescaped {reserved[0]}; write it as {ENTITIES[reserved[0]]}"
        return None


def _word_faults(words: list[str], plain: str) -> Iterator[LineFault]:
    expected = split_tokens(escape_reserved(plain))
    if words == expected:
        return
    for number, (word, other) in enumerate(zip_longest(words, expected), 1):
        if (word and escape_reserved(word)) != other:
            cause = f"token {number} is {_quoted(word)}, but the plain text has {_quoted(other)}"
            yield LineFault("a word differs from the plain text", cause)
            return
