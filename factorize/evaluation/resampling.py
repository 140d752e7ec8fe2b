"""Paired bootstrap (Koehn 2004) and approximate randomisation (Clark et al. 2011)."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import Literal

import numpy as np
from scipy.special import bdtr

from factorize.evaluation.metrics import Counts
from factorize.evaluation.settings import Test

Outcome = Literal["higher", "lower", "unclear"]

# Why a difference can be unclear although its interval leaves out zero.
FEW_SENTENCES = "too few sentences differ for a test to be sure"
TUNING_NOISE = "the runs vary enough for it to be tuning noise"
BORDERLINE = "p is just too high, and another seed may tip it"
OTHER_TEST = "p comes from a randomisation test, which is stricter here than the interval"
TYPOGRAPHY = "the words do not confirm it once typography, such as quotes and spaces, is made equal"

_CELLS_AT_ONCE = 1_000_000  # samples times sentences; this bounds the memory
_ROUNDING = 1e-9  # scores closer than this are equal


@dataclass(frozen=True)
class Resampling:
    samples: int = 1000
    level: float = 0.95
    seed: int = 1
    test: Test = "bootstrap"
    # What p is multiplied by: the number of systems that are tested against the baseline, divided
    # by this measure's share of the risk of a false alarm.
    comparisons: float = 1
    paired_runs: bool = False

    def corrected(self, p_value: float) -> float:
        """Apply Bonferroni's correction. Unlike Holm's, it has intervals that agree with it."""
        return min(1.0, p_value * self.comparisons)

    @property
    def corrected_level(self) -> float:
        return self.level if self.comparisons == 1 else 1 - (1 - self.level) / self.comparisons

    @property
    def fewest_samples(self) -> int:
        """How many it takes for the smallest possible p to be significant."""
        return round(2 / (1 - self.corrected_level)) + 1

    def is_significant(self, corrected_p_value: float) -> bool:
        return corrected_p_value < 1 - self.level - _ROUNDING


@dataclass(frozen=True)
class Score:
    """One system by one measure."""

    runs: list[float]
    interval: tuple[float, float]
    test_set_sd: float  # Clark et al.'s s_sel: over resamples, averaged over runs

    @property
    def score(self) -> float:
        return float(np.mean(self.runs))

    @property
    def tuning_sd(self) -> float | None:
        """The standard deviation over runs: Clark et al.'s s_test."""
        return float(np.std(self.runs, ddof=1)) if len(self.runs) > 1 else None


@dataclass(frozen=True)
class Difference:
    """A system less the baseline, corrected for the number of comparisons."""

    baseline: Score
    system: Score
    delta: float
    interval: tuple[float, float]
    p_value: float
    significant: bool  # by the test over sentences
    p_value_of_runs: float | None
    outcome: Outcome  # `unclear` if either the test set or tuning can explain the difference
    caveat: str | None  # why it is unclear, if the interval leaves out zero
    deltas: np.ndarray = field(repr=False, compare=False)  # of each resample
    delta_of_words: float  # `delta` with the typography of all texts made equal, as in the JSON
    # Whether typography changes the outcome, or makes up most of a significant `delta`.
    is_misleading: bool = False


@dataclass(frozen=True, eq=False)
class Measure:
    """Every system's score, and its difference from the baseline if there is one."""

    scores: dict[str, Score]
    differences: dict[str, Difference]
    counts: Counts = field(repr=False)
    resampled: dict[str, np.ndarray] = field(repr=False)  # scores by run and sample
    settings: Resampling = field(repr=False)
    without_typography: "Measure | None" = field(default=None, repr=False)

    @property
    def tested(self) -> "Measure":
        """The measure with typography made equal, which is this one if that changes nothing."""
        return self.without_typography or self

    def difference(self, baseline: str, system: str) -> Difference:
        """Test any two systems. Between candidates only the bootstrap is quick enough."""
        if system in self.differences and baseline not in self.differences:
            return self.differences[system]
        return _difference(self, baseline, system, replace(self.settings, test="bootstrap"))


@dataclass(frozen=True)
class SmallSamples:
    """Loáiciga & Grisot's procedure. Each list has one entry a sample."""

    size: int
    level: float
    interval: tuple[float, float]
    deltas: list[float]
    wins: list[float]  # shares of sentences, by sentence BLEU
    ties: list[float]
    losses: list[float]


def measure(
    counts: Counts,
    baseline: str | None,
    settings: Resampling,
    without_typography: Counts | None = None,
) -> Measure:
    """Score every system, and test each against the baseline.

    Intervals are always the bootstrap's, from samples as large as the set itself.
    `without_typography` are the counts of the same texts with their quotes, dashes and spaces made
    equal. If they are given, they decide every test.
    """
    resampled = _resampled_scores(counts, counts.sentences, settings)
    scores = {
        name: Score(
            counts.run_scores(name),
            _interval(by_run.mean(axis=0), settings.level),
            float(by_run.std(axis=1).mean()),
        )
        for name, by_run in resampled.items()
    }
    equalised = measure(without_typography, baseline, settings) if without_typography else None
    measured = Measure(scores, {}, counts, resampled, settings, equalised)
    for name in scores:
        if baseline is not None and name != baseline:
            difference = _difference(measured, baseline, name, settings)
            if equalised:
                difference = _with_tests_from(equalised.differences[name], difference)
            measured.differences[name] = difference
    return measured


def _difference(measured: Measure, first: str, second: str, settings: Resampling) -> Difference:
    pair = measured.counts.of_systems(first, second)
    baseline, system = measured.scores[first], measured.scores[second]
    delta = float(_without_rounding(np.array(system.score - baseline.score)))
    deltas = _delta(measured.resampled[first], measured.resampled[second])
    interval = _interval(deltas, settings.corrected_level)
    p_value = settings.corrected(_p_value(pair, delta, deltas, settings))
    p_value_of_runs = _p_value_of_runs(baseline, system, settings)
    significant = settings.is_significant(p_value)

    outcome: Outcome = "unclear"
    caveat = None
    if significant and (p_value_of_runs is None or settings.is_significant(p_value_of_runs)):
        outcome = "higher" if delta > 0 else "lower"
    elif significant:
        caveat = TUNING_NOISE
    elif _leaves_out_zero(interval):
        caveat = _why_not_significant(pair, settings)
    return Difference(
        baseline=baseline,
        system=system,
        delta=delta,
        interval=interval,
        p_value=p_value,
        significant=significant,
        p_value_of_runs=p_value_of_runs,
        outcome=outcome,
        caveat=caveat,
        deltas=deltas,
        delta_of_words=delta,
    )


def _with_tests_from(equalised: Difference, as_written: Difference) -> Difference:
    """Combine two differences between the same systems.

    `as_written` is that of the files as they are, and gives the scores, so that they equal
    sacrebleu's. `equalised` is that with typography made equal, and gives the tests, so that no
    system wins by its style of quotes.
    """
    equalised_differs = equalised.outcome != "unclear"
    # The printed figure favours one system, and the words favour the other.
    is_reversed = equalised_differs and equalised.delta * as_written.delta <= 0
    # The printed interval shows a difference, and the words show no sign of one.
    is_spurious = _leaves_out_zero(as_written.interval) and not (
        equalised_differs or equalised.caveat
    )
    # Typography makes up most of the printed difference.
    is_inflated = as_written.significant and abs(equalised.delta) < abs(as_written.delta) / 2
    return replace(
        as_written,
        p_value=equalised.p_value,
        significant=equalised.significant and not is_reversed,
        p_value_of_runs=equalised.p_value_of_runs,
        outcome=equalised.outcome,
        caveat=TYPOGRAPHY if is_reversed or is_spurious else equalised.caveat,
        delta_of_words=equalised.delta,
        is_misleading=equalised.outcome != as_written.outcome or is_inflated,
    )


def _p_value(pair: Counts, delta: float, deltas: np.ndarray, settings: Resampling) -> float:
    """Give a two-sided p. Where several ways to compute it apply, the largest p counts."""
    # Twice the share of resamples in which the difference vanishes or changes its sign.
    by_bootstrap = 2 * min(_share(deltas <= 0), _share(deltas >= 0))
    if settings.test == "bootstrap":
        # That share is too small in two cases. If few sentences differ, they may all favour one
        # system by chance. And if a few outweigh the rest, the resamples are skewed, which a
        # normal curve with their standard deviation allows for.
        by_normal_curve = 2 * NormalDist().cdf(-abs(delta) / max(deltas.std(), _ROUNDING))
        return max(by_bootstrap, _smallest_possible_p_value(pair), by_normal_curve)

    # The share of shuffles, between the two systems, that give a difference at least as large.
    by_shuffling = _share(abs(_shuffled_deltas(pair, settings)) >= abs(delta) - _ROUNDING)
    has_one_run_each = all(len(runs) == 1 for runs in pair.rows.values())
    if settings.paired_runs or has_one_run_each:
        return by_shuffling
    # Shuffling takes each run for new evidence, though a system's runs share most of their lines.
    return max(by_shuffling, by_bootstrap)


def sign_test(*, more: int, fewer: int) -> float:
    """Give the one-sided p of a system having more of a fault in so many sentences, and fewer."""
    return float(bdtr(fewer, more + fewer, 0.5))


def _leaves_out_zero(interval: tuple[float, float]) -> bool:
    return interval[0] > 0 or interval[1] < 0


def _why_not_significant(pair: Counts, settings: Resampling) -> str:
    if not settings.is_significant(settings.corrected(_smallest_possible_p_value(pair))):
        return FEW_SENTENCES
    return BORDERLINE if settings.test == "bootstrap" else OTHER_TEST


def _smallest_possible_p_value(pair: Counts) -> float:
    """Tell how often chance puts all the sentences that differ on one side."""
    rows = np.concatenate(list(pair.rows.values()))
    differing = int((rows != rows[0]).any(axis=(0, 2)).sum())
    return 2.0 ** (1 - differing)


def _p_value_of_runs(baseline: Score, system: Score, settings: Resampling) -> float | None:
    """Test the runs' scores, since resampling sentences misses noise that a whole run shares.

    Paired runs get the paired t-test, and others Welch's.
    """
    if baseline.tuning_sd is None or system.tuning_sd is None:
        return None
    from scipy import stats  # slow to import

    if settings.paired_runs:
        spread = float(np.std(np.subtract(system.runs, baseline.runs)))
    else:
        spread = max(baseline.tuning_sd, system.tuning_sd)
    if spread < _ROUNDING:
        return float(abs(system.score - baseline.score) < _ROUNDING)
    if settings.paired_runs:
        result = stats.ttest_rel(system.runs, baseline.runs)
    else:
        first, second = ((s.score, s.tuning_sd, len(s.runs)) for s in (baseline, system))
        result = stats.ttest_ind_from_stats(*first, *second, equal_var=False)
    return settings.corrected(float(result.pvalue))


def _batch_sizes(samples: int, cells: int) -> Iterator[int]:
    step = max(1, _CELLS_AT_ONCE // cells)
    return (min(step, samples - start) for start in range(0, samples, step))


def _draws(sentences: int, size: int, settings: Resampling) -> Iterator[np.ndarray]:
    """Yield batches of samples, each as the number of times that it draws each sentence."""
    random = np.random.default_rng(settings.seed)
    for batch in _batch_sizes(settings.samples, max(sentences, size)):
        drawn = random.integers(sentences, size=(batch, size))
        drawn += sentences * np.arange(batch)[:, None]
        times = np.bincount(drawn.ravel(), minlength=batch * sentences)
        yield times.reshape(batch, sentences).astype(float)


def _resampled_scores(counts: Counts, size: int, settings: Resampling) -> dict[str, np.ndarray]:
    """Score every system, by run and sample, on the same draws."""
    rows = np.concatenate(list(counts.rows.values()))
    side_by_side = rows.swapaxes(0, 1).reshape(counts.sentences, -1)
    batches = [
        counts.formula((times @ side_by_side).reshape(len(times), len(rows), -1))
        for times in _draws(counts.sentences, size, settings)
    ]
    ends = np.cumsum([len(runs) for runs in counts.rows.values()])
    return dict(zip(counts.rows, np.split(np.concatenate(batches).T, ends[:-1]), strict=True))


def _shuffled_deltas(pair: Counts, settings: Resampling) -> np.ndarray:
    """Deal each sentence's translations out again among the runs of both systems.

    Paired runs keep their partners: a sentence changes sides in all of them, or in none.
    """
    random = np.random.default_rng(settings.seed)
    baseline, system = pair.rows.values()
    outputs = np.concatenate([baseline, system])
    places = np.arange(len(outputs))[:, None, None]
    deltas = []
    for batch in _batch_sizes(settings.samples, pair.sentences * len(outputs)):
        if settings.paired_runs:
            swapped = random.integers(2, size=(batch, pair.sentences))
            assignment = (places + swapped * len(baseline)) % len(outputs)
        else:
            shape = len(outputs), batch, pair.sentences
            assignment = random.permuted(np.broadcast_to(places, shape), axis=0)
        totals = sum((assignment == n).astype(float) @ rows for n, rows in enumerate(outputs))
        scores = pair.formula(np.asarray(totals))
        deltas.append(_delta(scores[: len(baseline)], scores[len(baseline) :]))
    return np.concatenate(deltas)


def _delta(baseline: np.ndarray, system: np.ndarray) -> np.ndarray:
    """Subtract the means over runs, which lie along the first axis."""
    return _without_rounding(system.mean(axis=0) - baseline.mean(axis=0))


def _without_rounding(deltas: np.ndarray) -> np.ndarray:
    return np.where(abs(deltas) < _ROUNDING, 0.0, deltas)


def _interval(values: np.ndarray, level: float) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def _share(extreme: np.ndarray) -> float:
    """Give the share of extreme samples. The test set counts as one, so that no p-value is 0."""
    return (int(extreme.sum()) + 1) / (len(extreme) + 1)


def small_samples(pair: Counts, gains: np.ndarray, size: int, settings: Resampling) -> SmallSamples:
    """Draw small samples of the baseline's and a system's BLEU counts, given in that order.

    `gains` holds each sentence's BLEU in the system less that in the baseline.
    """
    deltas = _delta(*_resampled_scores(pair, size, settings).values())
    outcomes = np.sign(_without_rounding(gains))[:, None] == [1, 0, -1]
    shares = np.concatenate([times @ outcomes for times in _draws(len(gains), size, settings)])
    wins, ties, losses = (shares.T / size).tolist()
    interval = _interval(deltas, settings.level)
    return SmallSamples(size, settings.level, interval, deltas.tolist(), wins, ties, losses)
