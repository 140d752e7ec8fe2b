"""A source sentence as people read it, cut into the verb's words and the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from factorize.corpus.escaping import unescape

# XML, and so xlsx, cannot hold control characters.
_UNPRINTABLE = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\ufffe\uffff]+")
_CONTRACTED_NOT = re.compile(r"n ?['’] ?t\b", re.IGNORECASE)


@dataclass(frozen=True)
class MarkedSentence:
    parts: tuple[str, ...]  # the odd ones are the verb's

    @property
    def text(self) -> str:
        return "".join(self.parts)

    @property
    def verb(self) -> str:
        return " … ".join(self.parts[1::2])

    @property
    def bracketed(self) -> str:
        return "".join(f"[[{p}]]" if n % 2 else p for n, p in enumerate(self.parts))


def readable(line: str) -> str:
    return _UNPRINTABLE.sub(" ", unescape(line)).strip()


def mark_verb(line: str, tokens: Sequence[str], indices: Sequence[int]) -> MarkedSentence:
    """Keep the spacing of `line` if it spells the tokens, as a factored line does not."""
    words = list(map(readable, tokens))
    text = readable(line)
    if "".join(text.split()) != "".join("".join(words).split()):
        text = " ".join(filter(None, words))
    cuts, end = [0], 0
    for index, word in enumerate(words):
        start = max(end, text.find(word, end))
        end = start + len(word)
        if word and index in indices:
            stop = end - 1 if word[1:] and _CONTRACTED_NOT.match(text, end - 1) else end
            if cuts[1:] and not text[cuts[-1] : start].strip():
                cuts[-1] = stop
            else:
                cuts += [start, stop]
    return MarkedSentence(tuple(text[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True)))
