"""Drawing most verbs from where the systems differ, and what precision that will give."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from factorize.sheets.estimation import LEVEL, corrected_level, critical_value

Verb = TypeVar("Verb")

# The strata. Where the verbs of the translations cannot be found, OTHER_SENTENCE stands for the
# first two.
OTHER_VERB = "the verb differs"
SAME_VERB = "only other words differ"
OTHER_SENTENCE = "the sentences differ"
SAME_SENTENCE = "the sentences are equal"
DIFFERING = (OTHER_VERB, OTHER_SENTENCE)

# The differing verbs decide between the systems, but each system's own rate needs the others too.
_MIN_SHARE_OF_DIFFERING = 2 / 3
_WEIGHT_OF_DIFFERING = 3  # so many times as likely to be drawn as the others, at least

# The forecast supposes this rate of errors, and that so many verbs of each stratum are right in
# one system and wrong in the other. docs/results/sheets.md sets it beside real intervals.
ASSUMED_ERROR_RATE = 0.2
_ASSUMED_SHARES_DIFFERING = {
    OTHER_VERB: 0.5,
    SAME_VERB: 0.05,
    OTHER_SENTENCE: 0.3,
    SAME_SENTENCE: 0.0,
}


def allocate(population: Mapping[str, int], size: int) -> dict[str, int]:
    """Choose how many verbs to draw from each stratum: one at least, since each must be weighed."""
    differing = {name: count for name, count in population.items() if name in DIFFERING}
    others = {name: count for name, count in population.items() if name not in DIFFERING}
    weighted = _WEIGHT_OF_DIFFERING * sum(differing.values())
    share = max(_MIN_SHARE_OF_DIFFERING, weighted / (weighted + sum(others.values())))
    if SAME_VERB in others:  # the systems may still be judged differently here
        others[SAME_VERB] *= _WEIGHT_OF_DIFFERING
    quotas = dict.fromkeys(differing, share)
    quotas |= {name: (1 - share) * count / sum(others.values()) for name, count in others.items()}

    # Each further row goes to the stratum that is furthest below its quota, and has a verb left.
    rows = dict.fromkeys(population, 1)
    for _ in range(min(size, sum(population.values())) - len(rows)):
        unfinished = (name for name in rows if rows[name] < population[name])
        rows[max(unfinished, key=lambda name: quotas[name] / (rows[name] + 0.5))] += 1
    return rows


def draw_by_strata(strata: Mapping[str, Sequence[Verb]], size: int, seed: int) -> list[Verb]:
    """Draw at random within each stratum. No stratum may be empty."""
    rng = random.Random(seed)
    rows = allocate({name: len(verbs) for name, verbs in strata.items()}, size)
    return [verb for name, verbs in strata.items() for verb in rng.sample(verbs, rows[name])]


@dataclass(frozen=True)
class Precision:
    """Half the width that the intervals are likely to have, in percentage points."""

    rate: float
    difference: float


def forecast_precision(
    population: Mapping[str, int], rows: Mapping[str, int], comparisons: int
) -> Precision:
    total = sum(population.values())
    rate_variance = difference_variance = 0.0
    for name, count in population.items():
        weight = (count / total) ** 2 / rows[name]
        rate_variance += (
            weight * ASSUMED_ERROR_RATE * (1 - ASSUMED_ERROR_RATE) * (1 - rows[name] / count)
        )
        difference_variance += weight * _ASSUMED_SHARES_DIFFERING[name]
    return Precision(
        100 * critical_value(LEVEL) * math.sqrt(rate_variance),
        100 * critical_value(corrected_level(comparisons)) * math.sqrt(difference_variance),
    )
