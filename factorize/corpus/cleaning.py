"""What becomes of each pair, and the keys by which copies are found without keeping text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Fates = NDArray[np.uint8]


class Fate(IntEnum):
    """A split, or the reason for dropping a pair. Manifests hold the names in lower case."""

    TRAIN = 0
    TUNE = 1
    TEST = 2
    UNALIGNED = 3
    EMPTY = 4
    TOO_SHORT = 5
    TOO_LONG = 6
    RATIO = 7
    DUPLICATE = 8
    HELD_OUT = 9
    NOT_SAMPLED = 10

    @property
    def label(self) -> str:
        return self.name.lower()


DROP_REASONS = tuple(fate for fate in Fate if fate > Fate.TEST)


@dataclass(frozen=True)
class Limits:
    min_tokens: int = 1
    max_tokens: int = 80
    max_ratio: float = 9.0


def token_counts(lines: Sequence[str]) -> NDArray[np.int64]:
    return np.array([line.count(" ") + 1 if line else 0 for line in lines], dtype=np.int64)


def judge(sources: Sequence[str], targets: Sequence[str], limits: Limits) -> Fates:
    """The verdicts of Moses' clean-corpus-n.perl on tokenised pairs."""
    lengths = token_counts(sources), token_counts(targets)
    shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
    faults = {
        Fate.EMPTY: (shorter == 0) & (limits.min_tokens > 0),
        Fate.TOO_SHORT: shorter < limits.min_tokens,
        Fate.TOO_LONG: longer > limits.max_tokens,
        Fate.RATIO: longer > limits.max_ratio * np.maximum(shorter, 1),
    }
    return np.select(list(faults.values()), list(faults), Fate.TRAIN).astype(np.uint8)


def keys_of(texts: Iterable[str]) -> Keys:
    """64 bits each: among 13 million texts, two share a key in one corpus in 200,000."""
    digests = [blake2b(text.encode(), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), dtype="<u8")


def sentence_keys(lines: Iterable[str]) -> Keys:
    """Blind to case and spacing, since truecasing can make two sentences one."""
    return keys_of(line.lower().replace(" ", "") for line in lines)
