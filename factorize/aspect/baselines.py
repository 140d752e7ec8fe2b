"""What a classifier has to beat."""

import random
from collections import Counter
from collections.abc import Sequence

from factorize.aspect.labels import BOUNDED, UNBOUNDED


def be_have_rule(lemma: str) -> str:
    return UNBOUNDED if lemma in ("be", "have") else BOUNDED


def majority_label(labels: Sequence[str]) -> str:
    """A tie goes to the first in the alphabet, whatever the order of the rows."""
    return Counter(sorted(labels)).most_common(1)[0][0]


def random_labels(labels: Sequence[str], seed: int = 0) -> list[str]:
    """As many labels again, drawn with the shares that they have."""
    return random.Random(seed).choices(sorted(labels), k=len(labels))
