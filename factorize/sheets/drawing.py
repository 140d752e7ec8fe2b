"""Drawing the verbs of the paper's sheet evenly by label, and hiding which system is which."""

import random
from collections.abc import Mapping, Sequence
from itertools import cycle, zip_longest
from typing import NamedTuple

from factorize.evaluation.marking import mark_verb
from factorize.evaluation.texts import BASELINE, SYSTEM
from factorize.labels import NULL, LabelledVerb
from factorize.sheets.key import PaperItem, sha256_of
from factorize.sheets.layout import (
    MAX_CELL_CHARACTERS,
    REFERENCE,
    TRANSLATION_A,
    TRANSLATION_B,
    as_cell,
)
from factorize.sheets.segments import Segment


class Candidate(NamedTuple):
    segment: Segment
    verb: LabelledVerb


def verbs_by_label(
    segments: Sequence[Segment], labels: Sequence[str]
) -> dict[str, list[Candidate]]:
    pools: dict[str, list[Candidate]] = {label: [] for label in labels}
    for segment in segments:
        if len(" ".join(segment.labelled.tokens)) <= MAX_CELL_CHARACTERS:
            for verb in segment.labelled.verbs:
                if verb.label != NULL:
                    pools[verb.label].append(Candidate(segment, verb))
    return pools


def draw_evenly(pools: Mapping[str, Sequence[Candidate]], size: int, seed: int) -> list[Candidate]:
    """Take a verb of each label in turn. Where a label runs out, the others make up the size."""
    rng = random.Random(seed)
    shuffled = [rng.sample(pool, len(pool)) for pool in pools.values()]
    turns = zip_longest(*shuffled)
    return [candidate for turn in turns for candidate in turn if candidate][:size]


def blind_items(drawn: Sequence[Candidate], seed: int) -> list[PaperItem]:
    """Choose the order of the rows, and which system is A in each.

    The translations seed both choices, so that one sheet tells nothing about another's.
    """
    translations = [list(each.segment.outputs.values()) for each in drawn]
    rng = random.Random(sha256_of([seed, translations]))
    items: list[PaperItem] = []
    for label in sorted({each.verb.label for each in drawn}):
        with_label = [each for each in drawn if each.verb.label == label]
        rng.shuffle(with_label)
        # Each system is A for half of each label, so a taste for one column favours neither.
        authors_of_a = cycle(rng.sample([BASELINE, SYSTEM], 2))
        items += map(_item, with_label, authors_of_a)
    rng.shuffle(items)
    return items


def _item(candidate: Candidate, author_of_a: str) -> PaperItem:
    segment, verb = candidate
    a, b = segment.outputs[BASELINE], segment.outputs[SYSTEM]
    if author_of_a == SYSTEM:
        a, b = b, a
    translations = {REFERENCE: segment.reference, TRANSLATION_A: a, TRANSLATION_B: b}
    return PaperItem(
        line=segment.number,
        source=mark_verb(segment.source, segment.labelled.tokens, verb.indices).text,
        tokens=list(segment.labelled.tokens),
        indices=list(verb.indices),
        label=verb.label,
        a=author_of_a,
        translations={heading: as_cell(text) for heading, text in translations.items()},
    )
