"""The mean of a stratified sample, with its score interval and score test.

The usual interval, the mean give or take two standard errors, is too narrow for a few hundred
verbs: a stratum in which no error was seen would count as certain. A score interval asks instead,
of each possible mean, how far the sample would stray if that mean were true. With one stratum, it
is Wilson's interval for values of 0 and 1, and its test is McNemar's for values of -1, 0 and 1.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist, fmean

from scipy.optimize import brentq

LEVEL = 0.95
# The natural logarithms of a Lagrange multiplier so small that it moves no mean, and of one so
# large that it takes every mean to its bound.
_LOG_MULTIPLIERS = (-12.0, 25.0)


@dataclass(frozen=True)
class Estimate:
    """A figure in per cent, with its 95% interval."""

    rate: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Stratum:
    size: float  # how many verbs it has in all, drawn or not
    values: Sequence[float]  # one for each verb that was judged
    bounds: tuple[float, float] = (0, 1)  # the least and the greatest value that a verb can have
    # The variance of the values' mean, as a multiple of that of independent values. It is 0 if
    # every verb was judged without error, and above 1 if the values depend on each other.
    design_effect: float = 1.0

    @cached_property
    def frequencies(self) -> dict[float, float]:
        return {value: count / len(self.values) for value, count in Counter(self.values).items()}


def critical_value(level: float) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)


def corrected_level(comparisons: int) -> float:
    """Apply Bonferroni's correction, so that all of several intervals hold together at LEVEL."""
    return 1 - (1 - LEVEL) / comparisons


def stratified_mean(strata: Sequence[Stratum]) -> float:
    return fmean([fmean(each.values) for each in strata], [each.size for each in strata])


def estimate(strata: Sequence[Stratum], level: float = LEVEL) -> Estimate:
    mean, critical = stratified_mean(strata), critical_value(level)

    def limit(direction: int) -> float:
        multiplier = _multiplier_where(
            lambda multiplier: _z_score(strata, multiplier) - critical, direction
        )
        return 100 * (mean + direction * _constrained_fit(strata, multiplier)[0])

    # Rounding takes away the root finder's last digits, which would put a limit at -1e-9.
    return Estimate(100 * mean, (round(limit(-1), 4) + 0.0, round(limit(+1), 4) + 0.0))


def p_value_of_zero(strata: Sequence[Stratum]) -> float:
    """Test whether the true mean is 0. The test is two-sided, and agrees with the interval."""
    mean = stratified_mean(strata)
    if math.isclose(mean, 0, abs_tol=1e-12):
        return 1.0
    multiplier = _multiplier_where(
        lambda multiplier: _constrained_fit(strata, multiplier)[0] - abs(mean),
        -1 if mean > 0 else 1,
    )
    return math.erfc(_z_score(strata, multiplier) / math.sqrt(2))


def _multiplier_where(excess: Callable[[float], float], direction: int) -> float:
    """Find the Lagrange multiplier at which `excess`, which grows with its size, reaches 0."""

    def excess_at(log_multiplier: float) -> float:
        return excess(direction * math.exp(log_multiplier))

    weakest, strongest = _LOG_MULTIPLIERS
    if excess_at(weakest) >= 0:
        return direction * math.exp(weakest)
    if excess_at(strongest) <= 0:
        return direction * math.exp(strongest)
    return direction * math.exp(brentq(excess_at, weakest, strongest, xtol=1e-8))


def _z_score(strata: Sequence[Stratum], multiplier: float) -> float:
    distance, variance = _constrained_fit(strata, multiplier)
    return distance / math.sqrt(variance) if variance > 1e-30 else 0.0


def _constrained_fit(strata: Sequence[Stratum], multiplier: float) -> tuple[float, float]:
    """Suppose another true mean. Give its distance from the sample's, and the variance under it.

    Of all populations with that mean, this takes the one that makes the sample likeliest. The
    further the Lagrange `multiplier` of that search is from 0, the further the mean is moved:
    upwards if it is positive, and else downwards.
    """
    total = sum(each.size for each in strata)
    distance = variance = 0.0
    for stratum in strata:
        share = stratum.size / total
        per_value = stratum.design_effect / len(stratum.values)
        bound = stratum.bounds[multiplier > 0]
        gaps = {abs(bound - value): each for value, each in stratum.frequencies.items()}
        moved = _moved_towards_bound(gaps, abs(multiplier) * share * per_value)
        mean_gap = sum(gap * each for gap, each in moved.items())
        spread = sum(gap**2 * each for gap, each in moved.items()) - mean_gap**2
        distance += share * (sum(gap * each for gap, each in gaps.items()) - mean_gap)
        variance += share**2 * per_value * spread
    return distance, variance


def _moved_towards_bound(gaps: dict[float, float], strength: float) -> dict[float, float]:
    """Give the likeliest frequencies of the values, each known by its gap to the bound.

    The likelihood is greatest where each frequency is divided by `scale + strength * gap`, with
    the scale that makes them sum to 1. If no value was seen at the bound, they may sum to less.
    The rest then lies at the bound: that is how an error that was never seen gets its chance.
    """

    def frequencies(scale: float) -> dict[float, float]:
        return {gap: each / (scale + strength * gap) for gap, each in gaps.items()}

    def surplus(scale: float) -> float:
        return sum(frequencies(scale).values()) - 1

    if not strength or surplus(1) >= 0:
        return gaps
    least = gaps.get(0, 0)
    return frequencies(least if surplus(least) <= 0 else brentq(surplus, least, 1))
