"""Drawing verbs: for evaluators evenly by label, and for annotators by the model's doubt."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, zip_longest

from factorize.evaluation.marking import MarkedSentence, mark_verb, readable
from factorize.labels import NULL, LabelledSentence, LabelledVerb
from factorize.sheets.layout import BASELINE, SYSTEM, Key, KeyItem, sha256_of

# Far beyond a sentence, and within the 32,767 UTF-16 units of an Excel cell.
MAX_CELL_CHARACTERS = 10_000
# What a verb's doubt is multiplied by, for each more doubtful verb of the same lemma.
_REPEATED_LEMMA = 0.5
_SPLIT_CLITIC = re.compile(r" (?=&apos;(?:s|t|d|m|re|ve|ll)\b)", re.IGNORECASE)
_WITHIN_BRACKETS = re.compile(r"(?<=\[)(?=\[)|(?<=\])(?=\])")


@dataclass(frozen=True)
class Segment:
    """One line of the test set."""

    number: int  # from 1
    labelled: LabelledSentence
    source: str
    reference: str
    baseline: str
    system: str


@dataclass(frozen=True)
class SheetRow:
    source: MarkedSentence
    label: str
    reference: str
    a: str
    b: str


@dataclass(frozen=True)
class Sheet:
    rows: Sequence[SheetRow]
    key: Key
    available: Mapping[str, int]  # verbs in the test set, by label


def draw_sheet(
    segments: Sequence[Segment], labels: Sequence[str], size: int, seed: int, files: dict[str, str]
) -> Sheet:
    """Draw verbs evenly by label, and hide which system is which.

    Where a label runs out, the others make up the size.
    """
    chance = random.Random(seed)
    pools = _verbs_by_label(segments, labels)
    for pool in pools.values():
        chance.shuffle(pool)
    rounds = zip_longest(*pools.values())  # each has a verb of every label that still has one
    chosen = [verb for one_round in rounds for verb in one_round if verb][:size]
    # Each system is A for half of each label, so a taste for one column favours neither.
    drawn = []
    for label in pools:
        sides = chance.sample([BASELINE, SYSTEM], 2)
        of_label = [(segment, verb) for segment, verb in chosen if verb.label == label]
        for (segment, verb), side_of_a in zip(of_label, cycle(sides)):
            drawn.append((segment, verb, side_of_a))
    chance.shuffle(drawn)

    rows, items = [], []
    for segment, verb, first in drawn:
        row = _row(segment, verb, first)
        tokens, indices = list(segment.labelled.tokens), list(verb.indices)
        rows.append(row)
        items.append(KeyItem(segment.number, row.source.text, tokens, indices, verb.label, first))
    key = Key(seed, files, list(pools), items, sha256_of([(row.a, row.b) for row in rows]))
    return Sheet(rows, key, {label: len(pool) for label, pool in pools.items()})


def _verbs_by_label(
    segments: Sequence[Segment], labels: Sequence[str]
) -> dict[str, list[tuple[Segment, LabelledVerb]]]:
    pools: dict[str, list[tuple[Segment, LabelledVerb]]] = {label: [] for label in labels}
    for segment in segments:
        if len(" ".join(segment.labelled.tokens)) <= MAX_CELL_CHARACTERS:
            for verb in segment.labelled.verbs:
                if verb.label != NULL:
                    pools[verb.label].append((segment, verb))
    return pools


def _row(segment: Segment, verb: LabelledVerb, first: str) -> SheetRow:
    baseline, system = _clipped(segment.baseline), _clipped(segment.system)
    return SheetRow(
        mark_verb(segment.source, segment.labelled.tokens, verb.indices),
        readable(verb.label),
        _clipped(segment.reference),
        *((baseline, system) if first == BASELINE else (system, baseline)),
    )


def _clipped(translation: str) -> str:
    text = readable(translation)
    return text if len(text) <= MAX_CELL_CHARACTERS else f"{text[:MAX_CELL_CHARACTERS]}…"


@dataclass(frozen=True)
class Candidate:
    """A verb that may be drawn for annotators."""

    line: int  # of the input, from 1
    text: str
    tokens: Sequence[str]
    verb: LabelledVerb

    @property
    def marked(self) -> MarkedSentence:
        return mark_verb(self.text, self.tokens, self.verb.indices)


def as_annotators_read(line: str) -> str:
    """Undo Moses' escapes, and part double brackets, which mark the verb in a table."""
    return _WITHIN_BRACKETS.sub(" ", readable(_SPLIT_CLITIC.sub("", line)))


def sample_lines(lines: Iterable[str], size: int, seed: int) -> list[tuple[int, str]]:
    """Draw numbered lines in random order, in one pass that holds no more than `size` of them."""
    chance = random.Random(seed)
    sample: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_CELL_CHARACTERS:
            continue
        if len(sample) < size:
            sample.append((number, line))
        elif (place := chance.randrange(number)) < size:
            sample[place] = (number, line)
    chance.shuffle(sample)
    return sample


def by_doubt(lemmas: Sequence[str], probabilities: Sequence[float]) -> list[int]:
    """Order the indices of verbs from the most worth annotating to the least.

    That is the model's doubt, halved for each earlier verb of the lemma, which teaches the same.
    """
    earlier: Counter[str] = Counter()
    worth = {}
    for index in sorted(range(len(lemmas)), key=probabilities.__getitem__):
        worth[index] = (1 - probabilities[index]) * _REPEATED_LEMMA ** earlier[lemmas[index]]
        earlier[lemmas[index]] += 1
    return sorted(worth, key=worth.__getitem__, reverse=True)
