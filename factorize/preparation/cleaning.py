"""Deciding which pairs are dropped, and the keys by which copies are found without their text."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from factorize.preparation.settings import Limits

# Each of these has one entry for each pair.
Keys = NDArray[np.uint64]
Decisions = NDArray[np.uint8]
Mask = NDArray[np.bool_]


class Decision(IntEnum):
    """The split that a pair goes to, or the reason for dropping it."""

    TRAIN = 0
    TUNE = 1
    TEST = 2
    UNALIGNED = 3
    FLAWED = 4
    EMPTY = 5
    TOO_SHORT = 6
    TOO_LONG = 7
    RATIO = 8
    DUPLICATE = 9
    HELD_OUT = 10
    NOT_SAMPLED = 11

    @classmethod
    def named(cls, name: str) -> "Decision":
        """Find a decision by its name in a manifest, such as `tune` or `too_long`."""
        return cls[name.upper()]


# Each reason's name and meaning. The braces take a manifest's settings.
DROP_REASONS = {
    "unaligned": "one language is missing",
    "flawed": "its unit or document could not be read",
    "empty": "a side is empty",
    "too_short": "a side has under {min_tokens} tokens",
    "too_long": "a side has over {max_tokens} tokens",
    "ratio": "a side is over {max_ratio:g} times as long as the other",
    "duplicate": "the same pair came earlier",
    "held_out": "its source or document is in the tune or test set",
    "not_sampled": "beyond --train-size",
}


def token_counts(lines: Sequence[str]) -> NDArray[np.int64]:
    return np.array([line.count(" ") + 1 if line else 0 for line in lines], dtype=np.int64)


def judge(sources: Sequence[str], targets: Sequence[str], limits: Limits) -> Decisions:
    """Decide on tokenised pairs as Moses' clean-corpus-n.perl does."""
    lengths = token_counts(sources), token_counts(targets)
    shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
    faults = {
        Decision.EMPTY: (shorter == 0) & (limits.min_tokens > 0),
        Decision.TOO_SHORT: shorter < limits.min_tokens,
        Decision.TOO_LONG: longer > limits.max_tokens,
        Decision.RATIO: longer > limits.max_ratio * np.maximum(shorter, 1),
    }
    return np.select(list(faults.values()), list(faults), Decision.TRAIN).astype(np.uint8)


def keys_of(texts: Iterable[str]) -> Keys:
    """Hash each text to 64 bits.

    Among 13 million texts, two share a key in one corpus in 200,000.
    """
    digests = [blake2b(text.encode(), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), dtype="<u8")


def sentence_keys(lines: Iterable[str]) -> Keys:
    """Hash sentences without their case and spacing, since truecasing can make two of them one."""
    return keys_of(line.lower().replace(" ", "") for line in lines)
