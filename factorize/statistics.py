"""Paired tests, agreement and intervals. All tests are two-sided."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats


@dataclass(frozen=True)
class McNemar:
    only_first_right: int
    only_second_right: int
    p_value: float


def sign_test(wins: int, losses: int) -> float:
    """The exact p-value. Leave ties out; with nothing else, it is 1."""
    return float(stats.binomtest(int(wins), int(wins + losses)).pvalue) if wins + losses else 1.0


def mcnemar(first_right: Iterable[bool], second_right: Iterable[bool]) -> McNemar:
    """The exact form of the test: a sign test on the items where two systems differ."""
    differing = [bool(a) for a, b in zip(first_right, second_right, strict=True) if a != b]
    first = sum(differing)
    return McNemar(first, len(differing) - first, sign_test(first, len(differing) - first))


def proportion_interval(successes: int, total: int, level: float = 0.95) -> tuple[float, float]:
    """Wilson's interval, as shares of 1. Without observations it is the whole range."""
    if not total:
        return 0.0, 1.0
    interval = stats.binomtest(int(successes), int(total)).proportion_ci(level, method="wilson")
    return float(interval.low), float(interval.high)


def cohen_kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """None where it is undefined: there are no items, or both always give the same one label."""
    from sklearn.metrics import cohen_kappa_score  # slow to import

    codes = {label: code for code, label in enumerate({*first, *second})}
    if len(codes) < 2:
        return None
    return float(cohen_kappa_score([codes[a] for a in first], [codes[b] for b in second]))


@dataclass(frozen=True)
class TTest:
    t: float | None  # None where the values do not vary
    degrees_of_freedom: int
    p_value: float | None


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> TTest:
    differences = [a - b for a, b in zip(first, second, strict=True)]
    if all(math.isclose(d, differences[0], abs_tol=1e-12) for d in differences):
        return TTest(None, max(0, len(differences) - 1), None)
    result = stats.ttest_rel(first, second)
    return TTest(float(result.statistic), len(differences) - 1, float(result.pvalue))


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
