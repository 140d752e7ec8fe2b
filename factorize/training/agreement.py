"""Do annotators agree with each other, and their labels with the tense of the translation?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.stats import chi2_contingency, random_table

from factorize.labels import BOUNDED, UNBOUNDED
from factorize.statistics import cohen_kappa
from factorize.tenses import TargetLanguage

# Cochran's rule: with a smaller expected count, the chi-square distribution does not hold.
_SMALLEST_TRUSTED_COUNT = 5
_SIMULATED_TABLES = 9999


@dataclass(frozen=True)
class PairAgreement:
    annotators: tuple[str, str]
    verbs: int  # that both labelled
    agreed: int
    kappa: float | None


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    degrees_of_freedom: int
    p_value: float
    smallest_expected: float  # below 5, the p-value is simulated


@dataclass(frozen=True)
class TenseMatch:
    """Loáiciga & Grisot's 2 by 2 table: the perfective pasts, against the imperfective one."""

    verbs: int
    matching: int
    chi_square: ChiSquare | None


@dataclass(frozen=True)
class TenseAnalysis:
    counts: dict[str, dict[str, int]]  # by label, then by tense
    chi_square: ChiSquare | None
    match: TenseMatch | None  # for boundedness only
    language: str  # its code


def pair_agreements(votes: Sequence[Mapping[str, str]]) -> list[PairAgreement]:
    """Compare each two annotators. `votes` holds each verb's labels, by annotator."""
    agreements = []
    for first, second in combinations(sorted({name for cast in votes for name in cast}), 2):
        shared = [cast for cast in votes if first in cast and second in cast]
        ours, theirs = [cast[first] for cast in shared], [cast[second] for cast in shared]
        if shared:
            agreed = sum(cast[first] == cast[second] for cast in shared)
            kappa = cohen_kappa(ours, theirs)
            agreements.append(PairAgreement((first, second), len(shared), agreed, kappa))
    return agreements


def tense_analysis(
    labels_and_tenses: Sequence[tuple[str, str]], language: TargetLanguage
) -> TenseAnalysis:
    counts = _contingency(labels_and_tenses)
    label_of = language.past_boundedness
    past = [(label, label_of[tense]) for label, tense in labels_and_tenses if tense in label_of]
    match = None
    if past and set(counts) <= {BOUNDED, UNBOUNDED}:
        matching = sum(label == expected for label, expected in past)
        match = TenseMatch(len(past), matching, _chi_square(_contingency(past)))
    return TenseAnalysis(counts, _chi_square(counts), match, language.code)


def _contingency(pairs: Sequence[tuple[str, str]]) -> dict[str, dict[str, int]]:
    cells = Counter(pairs)
    columns = [name for name, _ in Counter(sorted(column for _, column in pairs)).most_common()]
    rows = sorted({row for row, _ in pairs})
    return {row: {column: cells[row, column] for column in columns} for row in rows}


def _chi_square(counts: Mapping[str, Mapping[str, int]]) -> ChiSquare | None:
    """Test independence, with Yates's correction on a 2 by 2 table, as R has it."""
    observed = [list(row.values()) for row in counts.values()]
    if len(observed) < 2 or len(observed[0]) < 2:
        return None
    test = chi2_contingency(observed)
    smallest = float(test.expected_freq.min())
    p_value = float(test.pvalue)
    if smallest < _SMALLEST_TRUSTED_COUNT:
        p_value = _simulated_p_value(np.array(observed), test.expected_freq)
    return ChiSquare(float(test.statistic), int(test.dof), p_value, smallest)


def _simulated_p_value(observed: np.ndarray, expected: np.ndarray) -> float:
    """Give the share of random tables with the same totals that stray as far from the expected."""
    tables = random_table(observed.sum(axis=1), observed.sum(axis=0), seed=0).rvs(_SIMULATED_TABLES)
    statistics = ((np.array([observed, *tables]) - expected) ** 2 / expected).sum(axis=(1, 2))
    return float(np.mean(statistics >= statistics[0] - 1e-9))
