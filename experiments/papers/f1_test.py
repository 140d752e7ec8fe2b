"""A significance test for a difference in F1."""

from collections.abc import Sequence

import numpy as np


def randomised_f1_test(
    is_member: Sequence[bool],
    first_says: Sequence[bool],
    second_says: Sequence[bool],
    rounds: int = 10_000,
    seed: int = 0,
) -> float:
    """Approximate randomisation (Yeh 2000) of the difference in one class's F1: the p-value."""
    gold, first, second = (np.asarray(each, bool) for each in (is_member, first_says, second_says))
    # A swap matters only where the systems differ, and gives that item to either with equal odds.
    shared = [np.sum(first & second & kind) for kind in (gold, ~gold)]
    disputed = [np.sum((first ^ second) & kind) for kind in (gold, ~gold)]

    def f1(hits: np.ndarray, false_alarms: np.ndarray) -> np.ndarray:
        hits, false_alarms = hits + shared[0], false_alarms + shared[1]
        return 2 * hits / np.maximum(1, hits + false_alarms + gold.sum())

    def gap(hits: np.ndarray, false_alarms: np.ndarray) -> np.ndarray:
        return abs(f1(hits, false_alarms) - f1(disputed[0] - hits, disputed[1] - false_alarms))

    observed = gap(np.sum(first & ~second & gold), np.sum(first & ~second & ~gold))
    random = np.random.default_rng(seed)
    shuffled = gap(*(random.binomial(count, 0.5, rounds) for count in disputed))
    return float(np.sum(shuffled >= observed - 1e-12) + 1) / (rounds + 1)
