"""Drawing the verbs of a sheet, evenly by label, and hiding which system is which."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from factorize.evaluation.marking import MarkedSentence, mark_verb, readable
from factorize.labels import BOUNDED, NULL, UNBOUNDED, LabelledSentence, LabelledVerb
from factorize.sheets.key import BASELINE, SYSTEM, Key, KeyItem, sha256_of

# Far beyond a sentence, and within the 32,767 UTF-16 units of an Excel cell.
MAX_CELL_CHARACTERS = 10_000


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


def draw_sheet(segments: Sequence[Segment], size: int, seed: int, files: dict[str, str]) -> Sheet:
    """Where a label runs out, the others make up the size."""
    chance = random.Random(seed)
    pools = _verbs_by_label(segments)
    for pool in pools.values():
        chance.shuffle(pool)
    in_turns = [verb for turn in zip_longest(*pools.values()) for verb in turn if verb][:size]
    # Each system is A for half of each label, so a taste for one column favours neither.
    drawn = []
    for label in pools:
        sides = chance.sample([BASELINE, SYSTEM], 2)
        of_label = [(segment, verb) for segment, verb in in_turns if verb.label == label]
        drawn += [(*verb, sides[n % 2]) for n, verb in enumerate(of_label)]
    chance.shuffle(drawn)

    rows = [_row(*item) for item in drawn]
    items = [
        KeyItem(s.number, row.source.text, list(s.labelled.tokens), list(v.indices), v.label, a)
        for (s, v, a), row in zip(drawn, rows, strict=True)
    ]
    key = Key(seed, files, list(pools), items, sha256_of([(row.a, row.b) for row in rows]))
    return Sheet(rows, key, {label: len(pool) for label, pool in pools.items()})


def _verbs_by_label(segments: Sequence[Segment]) -> dict[str, list[tuple[Segment, LabelledVerb]]]:
    verbs = [
        (segment, verb)
        for segment in segments
        if len(" ".join(segment.labelled.tokens)) <= MAX_CELL_CHARACTERS
        for verb in segment.labelled.verbs
        if verb.label != NULL
    ]
    labels = {verb.label for _, verb in verbs}
    if labels <= {BOUNDED, UNBOUNDED}:
        labels = {BOUNDED, UNBOUNDED}  # so that a label with no verbs is noticed
    return {label: [(s, v) for s, v in verbs if v.label == label] for label in sorted(labels)}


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
