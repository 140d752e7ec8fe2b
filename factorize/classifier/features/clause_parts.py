"""The parts of a verb's clause, guessed from words and tags. `clause-1` depends on every guess."""
# ruff: noqa: SIM905

import tomllib
from dataclasses import dataclass
from pathlib import Path

from factorize.simple_past import FoundVerb

# How many words on each side of the verb are read.
REACH = 40
PHRASE_REACH = 9

NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})
FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
ADVERBS = frozenset({"RB", "RBR", "RBS"})
PREPOSITIONS = frozenset({"IN", "TO"})
SUBORDINATORS = frozenset(
    "although as because before if once since that though unless until "
    "whenever whereas whether while whilst after".split()
)
_MODIFIERS = frozenset({"DT", "PDT", "PRP$", "JJ", "JJR", "JJS", "CD", "POS", "HYPH", "$"})
_CLAUSE_EDGES = FINITE | {"WDT", "WP", "WP$", "WRB", ".", ":"}


def _word_classes() -> dict[str, dict[str, str]]:
    with Path(__file__).with_name("word_classes.toml").open("rb") as file:
        return {
            kind: {word: name for name, words in classes.items() for word in words.split()}
            for kind, classes in tomllib.load(file).items()
        }


WORD_CLASSES = _word_classes()


@dataclass(frozen=True, slots=True)
class Phrase:
    head: str
    kind: str  # such as `definite`, `bare plural` or `pronoun`
    end: int  # the position after it


def singular(noun: str, tag: str) -> str:
    if tag != "NNS":
        return noun
    return noun[:-3] + "y" if noun.endswith("ies") else noun.removesuffix("s")


class Clause:
    """Positions count within a window around the verb. Past its ends, words and tags are empty."""

    def __init__(self, verb: FoundVerb) -> None:
        group, sentence = verb.group, verb.sentence
        offset = max(0, min(group.indices[0], group.head) - REACH)
        window = slice(offset, group.head + REACH)
        # The padding also answers negative positions.
        self.words = [*map(str.lower, sentence.words[window]), "", "", ""]
        self.tags = [*sentence.tags[window], "", "", ""]
        self.first, self.head = group.indices[0] - offset, group.head - offset
        self.start, self.end = self._edge(self.first, -1) + 1, self._edge(self.head, 1)
        particles = (i for i in group.indices if i > group.head and sentence.tags[i] == "RP")
        self.particle = next((sentence.words[index].lower() for index in particles), "")
        self.complement = self.head + 1
        while self.tags[self.complement] in ADVERBS or self.tags[self.complement] == "RP":
            self.complement += 1

    def _edge(self, index: int, step: int) -> int:
        words, tags = self.words, self.tags
        index += step
        while tags[index] and tags[index] not in _CLAUSE_EDGES:
            if words[index] in SUBORDINATORS and tags[index] == "IN" and words[index] != "as":
                break
            index += step
        return index

    def span(self) -> range:
        """The clause without the end of the one before it, as in `came today and stayed`."""
        start = self.start
        if self.tags[start - 1] in FINITE:
            links = (i for i in range(start, self.first) if self.tags[i] in ("CC", ","))
            start = next(links, start)
        return range(start, self.end)

    def phrase_at(self, start: int) -> Phrase | None:
        """The noun phrase that begins here."""
        words, tags = self.words, self.tags
        if tags[start] == "PRP":
            return Phrase(words[start], "pronoun", start + 1)
        head = -1
        for index in range(start, start + PHRASE_REACH):
            tag = tags[index]
            if tag in NOUNS:
                head = index
            elif (head >= 0 and tag not in ("POS", "HYPH") and tags[index - 1] in NOUNS) or (
                tag not in _MODIFIERS and not (tag in ("VBN", "VBG") and index > start)
            ):
                break
        if head < 0:
            return Phrase(words[start], "pronoun", start + 1) if tags[start] == "DT" else None
        return Phrase(singular(words[head], tags[head]), self._kind(start, head), head + 1)

    def _kind(self, start: int, head: int) -> str:
        tags = self.tags[start : head + 1]
        is_plural = tags[-1] in ("NNS", "NNPS")
        if tags[-1] in ("NNP", "NNPS"):
            return "name"
        if "CD" in tags:
            return "counted"
        if self.words[start] in ("a", "an", "another"):
            return "indefinite"
        if tags[0] in ("DT", "PDT", "PRP$") or "POS" in tags:
            return "definite plural" if is_plural else "definite"
        return "bare plural" if is_plural else "bare mass"

    def subject(self) -> Phrase | None:
        """The nearest noun phrase before the verb that no preposition governs."""
        tags, index = self.tags, self.first - 1
        nearest = None
        while index >= max(0, self.start - 2):
            if tags[index] in ("PRP", "EX"):
                return nearest or Phrase(self.words[index], "pronoun", index + 1)
            if tags[index] in FINITE:
                break
            if tags[index] in NOUNS:
                head = index
                while tags[index - 1] in NOUNS or tags[index - 1] in _MODIFIERS:
                    index -= 1
                    if tags[index] in ("DT", "PRP$"):
                        break
                noun = singular(self.words[head], tags[head])
                phrase = Phrase(noun, self._kind(index, head), head + 1)
                if tags[index - 1] not in PREPOSITIONS or self.words[index - 1] in SUBORDINATORS:
                    return phrase
                nearest = nearest or phrase
            index -= 1
        return nearest
