"""A sentence as people read it, cut into the words of its verbs and the rest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from factorize.text.escaping import unescape

LONGEST_SHOWN = 2000  # characters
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
    """Cut a line around one verb.

    The spacing of `line` is kept if it spells the tokens, as a factored line does not.
    """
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


@dataclass(frozen=True)
class Mark:
    indices: Sequence[int]
    kind: str
    note: str


@dataclass(frozen=True)
class Piece:
    text: str
    kind: str = ""  # empty outside verbs
    note: str = ""  # on a verb's last piece: its label or tense


def mark_verbs(line: str, tokens: Sequence[str], marks: Iterable[Mark]) -> list[Piece]:
    """Cut a line around several verbs. Without tokens, or when it is very long, none is marked."""
    if not tokens:
        return [Piece(_shortened(line))]
    text = mark_verb(line, tokens, ()).text
    if len(text) > LONGEST_SHOWN:
        return [Piece(_shortened(text))]
    spans: dict[tuple[int, int], tuple[str, str]] = {}
    for mark in marks:
        ends = list(accumulate(map(len, mark_verb(line, tokens, mark.indices).parts)))
        own = list(zip(ends[::2], ends[1::2], strict=False))
        spans |= {span: (mark.kind, mark.note if span == own[-1] else "") for span in own}
    pieces, done = [], 0
    for (start, end), (kind, note) in sorted(spans.items()):
        if start >= done:
            pieces += [Piece(text[done:start]), Piece(text[start:end], kind, note)]
            done = end
    return [*pieces, Piece(text[done:])]


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + " […]"
