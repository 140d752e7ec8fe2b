"""Knowing when a model is tested on its own training sentences, which would flatter it."""

import zlib
from collections.abc import Sequence

from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.model import AspectModel

# A model keeps the hashes of this many of its training sentences.
REMEMBERED_SENTENCES = 1000


def sentence_hashes(examples: Sequence[Example], base: AspectModel | None) -> str:
    """Write what a model remembers of these sentences, and of those of its `base`."""
    hashes = {*map(_hash, examples), *(_remembered(base) if base else ())}
    return " ".join(sorted(hashes)[:REMEMBERED_SENTENCES])


def unseen_by(models: Sequence[AspectModel], examples: Sequence[Example]) -> list[int]:
    """Give the indices of the verbs whose sentences none of the models was trained on.

    If a model knows some but remembers only a sample, no verb is certain to be new to it.
    """
    hashes = list(map(_hash, examples))
    seen: set[str] = set()
    for remembered in map(_remembered, models):
        if len(remembered) >= REMEMBERED_SENTENCES and not remembered.isdisjoint(hashes):
            return []
        seen |= remembered
    return [index for index, each in enumerate(hashes) if each not in seen]


def _hash(example: Example) -> str:
    return f"{zlib.crc32(''.join(example.verb.sentence.words).lower().encode()):08x}"


def _remembered(model: AspectModel) -> set[str]:
    return set(str(model.training.get("sentence_hashes", "")).split())
