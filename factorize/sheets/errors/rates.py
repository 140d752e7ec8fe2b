"""From judged verbs to each system's rate of errors in the whole test set, and paired tests."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from factorize.sheets.errors.strata import SAME_SENTENCE
from factorize.sheets.estimation import (
    Estimate,
    Stratum,
    corrected_level,
    estimate,
    p_value_of_zero,
    stratified_mean,
)
from factorize.sheets.layout import FAULTS, RIGHT

# A tiny stratum may get a single row, and skipping that row should not cost the whole verdict.
_MIN_KNOWN_SHARE = 0.95


@dataclass(frozen=True)
class JudgedVerb:
    line: int
    stratum: str
    answers: Mapping[str, Sequence[str]]  # by system, the answer of each evaluator

    def wrong(self, system: str) -> float:
        """Give the share of its evaluators who found the system's verb wrong."""
        return 1 - self.share(system, RIGHT)

    def share(self, system: str, answer: str) -> float:
        return self.answers[system].count(answer) / len(self.answers[system])


@dataclass(frozen=True)
class Difference:
    """One rate minus another, in percentage points. All are corrected for the number of tests."""

    delta: float
    interval: tuple[float, float]
    p_value: float


class Sample:
    """The judged verbs of a test set, which must include one of every stratum."""

    def __init__(self, verbs: Sequence[JudgedVerb], population: Mapping[str, int]) -> None:
        self._population = population
        self._verbs = verbs
        self._by_stratum = {
            name: [verb for verb in verbs if verb.stratum == name] for name in population
        }

    def rate(self, system: str) -> Estimate:
        """Estimate the per cent of the test set's verbs that a system has wrong."""
        strata = self._strata(lambda verb: verb.wrong(system))
        # Judging a large part of a stratum leaves less to chance, but only if the evaluators agree.
        reliability = self._reliability(system)
        return estimate(
            [
                replace(each, design_effect=1 - reliability * _judged_share(each))
                for each in strata.values()
            ]
        )

    def kinds(self, system: str) -> dict[str, float]:
        def rate_of(fault: str) -> float:
            strata = self._strata(lambda verb: verb.share(system, fault))
            return 100 * stratified_mean(list(strata.values()))

        return {fault: rate_of(fault) for fault in FAULTS}

    def difference(self, system: str, rival: str, comparisons: int = 1) -> Difference:
        """Test whether two systems differ, as one of so many comparisons.

        The question is about the systems, and the test set is only a sample of their work. So the
        test stays unsure even where every verb of the test set was judged.
        """

        def change(verb: JudgedVerb) -> float:
            return verb.wrong(system) - verb.wrong(rival)

        effect = self._effect_of_sentences(change)
        strata = [
            # Equal sentences are shown once, so their verbs are certain not to differ.
            replace(each, bounds=(0, 0) if name == SAME_SENTENCE else (-1, 1), design_effect=effect)
            for name, each in self._strata(change).items()
        ]
        found = estimate(strata, corrected_level(comparisons))
        p_value = min(1.0, comparisons * p_value_of_zero(strata))
        return Difference(found.rate, found.interval, p_value)

    def _strata(self, value: Callable[[JudgedVerb], float]) -> dict[str, Stratum]:
        return {
            name: Stratum(self._population[name], list(map(value, verbs)))
            for name, verbs in self._by_stratum.items()
        }

    def _reliability(self, system: str) -> float:
        """Give the part of the variance within strata that is the verbs', not the evaluators'.

        It is measured on the verbs that several evaluators judged. Without any, it is 1.
        """
        counts = [len(verb.answers[system]) for verb in self._verbs]
        disagreements = [
            verb.wrong(system) * (1 - verb.wrong(system)) * count / (count - 1)
            for verb, count in zip(self._verbs, counts, strict=True)
            if count > 1
        ]
        if not any(disagreements):
            return 1.0
        evaluator_variance = fmean(disagreements) * fmean(1 / count for count in counts)
        strata = self._strata(lambda verb: verb.wrong(system))
        means = {name: fmean(each.values) for name, each in strata.items()}
        observed = fmean((verb.wrong(system) - means[verb.stratum]) ** 2 for verb in self._verbs)
        return 1 - evaluator_variance / max(observed, evaluator_variance)

    def _effect_of_sentences(self, change: Callable[[JudgedVerb], float]) -> float:
        """Give the factor by which the variance grows as the verbs of a sentence change together.

        It compares the variance by sentence with that by verb, supposing equally good systems.
        """
        by_sentence: dict[int, float] = defaultdict(float)
        by_verb = 0.0
        for name, verbs in self._by_stratum.items():
            for verb in verbs:
                weighted = change(verb) * self._population[name] / len(verbs)
                by_sentence[verb.line] += weighted
                by_verb += weighted**2
        return max(1.0, sum(each**2 for each in by_sentence.values()) / by_verb) if by_verb else 1.0


def sample_of(verbs: Sequence[JudgedVerb], population: Mapping[str, int]) -> Sample | None:
    """Give None if too many of the test set's verbs are in strata that have no judged verb."""
    judged = {verb.stratum for verb in verbs}
    known = {name: size for name, size in population.items() if name in judged}
    is_enough = sum(known.values()) >= _MIN_KNOWN_SHARE * sum(population.values())
    return Sample(verbs, known) if is_enough else None


def _judged_share(stratum: Stratum) -> float:
    """Give the part of the variance that the finite population correction takes away."""
    return (len(stratum.values) - 1) / (stratum.size - 1) if stratum.size > 1 else 1.0
