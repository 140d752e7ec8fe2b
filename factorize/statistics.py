"""Paired tests, agreement and intervals. All tests are two-sided."""

import math
from collections import Counter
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


def sign_flip_test(gains: Iterable[float]) -> float:
    """The sign test for gains of any size: how often would random signs give so great a sum?

    Sizes are rounded to sixtieths, which is exact for the means of up to six answers of -1, 0 or 1.
    """
    from scipy.signal import convolve  # slow to import

    steps = [step for gain in gains if (step := round(60 * gain))]
    sizes = Counter(map(abs, steps))
    if len(sizes) <= 1:
        return sign_test(sum(step > 0 for step in steps), sum(step < 0 for step in steps))
    probabilities = np.ones(1)  # of each sum that the positive steps may have
    for size, count in sizes.items():
        distribution = np.zeros(size * count + 1)
        distribution[::size] = stats.binom.pmf(range(count + 1), count, 0.5)
        probabilities = convolve(probabilities, distribution)
    smaller_side = (sum(map(abs, steps)) - abs(sum(steps))) // 2
    return float(np.clip(2 * probabilities[: smaller_side + 1].sum(), 0, 1))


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
