"""Paired bootstrap (Koehn 2004) and approximate randomisation (Clark et al. 2011)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from factorize.evaluation.metrics import Counts

Test = Literal["bootstrap", "randomization"]

_CELLS_AT_ONCE = 1_000_000  # samples times sentences; this bounds the memory
_ROUNDING = 1e-9  # scores closer than this are equal


@dataclass(frozen=True)
class Resampling:
    samples: int = 1000
    level: float = 0.95
    seed: int = 1
    test: Test = "bootstrap"


@dataclass(frozen=True)
class Side:
    runs: list[float]
    test_set_sd: float  # Clark et al.'s s_sel: over resamples, averaged over runs

    @property
    def score(self) -> float:
        return float(np.mean(self.runs))

    @property
    def tuning_sd(self) -> float | None:
        """Clark et al.'s s_test: over runs."""
        return float(np.std(self.runs, ddof=1)) if len(self.runs) > 1 else None


@dataclass(frozen=True)
class Difference:
    baseline: Side
    system: Side
    delta: float
    interval: tuple[float, float]
    p_value: float
    significant: bool
    deltas: np.ndarray = field(repr=False, compare=False)  # of each resample

    @property
    def p_value_of_runs(self) -> float | None:
        """Welch's test on the runs' scores. Shuffling sentences misses noise that a run shares."""
        if self.baseline.tuning_sd is None or self.system.tuning_sd is None:
            return None
        if max(self.baseline.tuning_sd, self.system.tuning_sd) < _ROUNDING:
            return float(self.delta == 0)
        from scipy.stats import ttest_ind_from_stats  # slow to import

        sides = [
            (side.score, side.tuning_sd, len(side.runs)) for side in (self.baseline, self.system)
        ]
        return float(ttest_ind_from_stats(*sides[0], *sides[1], equal_var=False).pvalue)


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


def _batch_sizes(samples: int, cells: int) -> Iterator[int]:
    step = max(1, _CELLS_AT_ONCE // cells)
    return (min(step, samples - start) for start in range(0, samples, step))


def _draws(sentences: int, size: int, settings: Resampling) -> Iterator[np.ndarray]:
    """Batches of samples, each as the number of times that it draws each sentence."""
    random = np.random.default_rng(settings.seed)
    for batch in _batch_sizes(settings.samples, max(sentences, size)):
        drawn = random.integers(sentences, size=(batch, size))
        drawn += sentences * np.arange(batch)[:, None]
        times = np.bincount(drawn.ravel(), minlength=batch * sentences)
        yield times.reshape(batch, sentences).astype(float)


def _resampled_scores(counts: Counts, size: int, settings: Resampling) -> np.ndarray:
    """By output and sample. Every output is scored on the same draws."""
    draws = _draws(counts.rows.shape[1], size, settings)
    return np.concatenate([counts.scores(times @ counts.rows) for times in draws], axis=1)


def _shuffled_deltas(counts: Counts, settings: Resampling) -> np.ndarray:
    """Deal each sentence's translations out again among all the runs of both sides."""
    random = np.random.default_rng(settings.seed)
    outputs, sentences, _ = counts.rows.shape
    deltas = []
    for batch in _batch_sizes(settings.samples, sentences * outputs):
        places = np.broadcast_to(np.arange(outputs)[:, None, None], (outputs, batch, sentences))
        dealt = random.permuted(places, axis=0)
        totals = sum(
            (dealt == output).astype(float) @ rows for output, rows in enumerate(counts.rows)
        )
        deltas.append(counts.delta(counts.scores(np.asarray(totals))))
    return np.concatenate(deltas)


def _interval(deltas: np.ndarray, level: float) -> tuple[float, float]:
    low, high = np.quantile(deltas, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def _share(extreme: np.ndarray) -> float:
    """The test set itself counts as a sample, so that no p-value is 0."""
    return (int(extreme.sum()) + 1) / (len(extreme) + 1)


def _bootstrap_p_value(counts: Counts, deltas: np.ndarray) -> float:
    p_value = 2 * min(_share(deltas <= 0), _share(deltas >= 0))
    # The bootstrap is too sure of a few sentences: chance puts k of them on one side this often.
    differing = int((counts.rows != counts.rows[0]).any(axis=(0, 2)).sum())
    return min(1.0, max(p_value, 2.0 ** (1 - differing)))


def _without_rounding(deltas: np.ndarray) -> np.ndarray:
    return np.where(abs(deltas) < _ROUNDING, 0.0, deltas)


def paired_difference(counts: Counts, settings: Resampling) -> Difference:
    """The interval is always the bootstrap's, from samples as large as the set itself."""
    runs = counts.run_scores()
    delta = float(_without_rounding(counts.delta(runs)))
    scores = _resampled_scores(counts, counts.rows.shape[1], settings)
    deltas = _without_rounding(counts.delta(scores))
    if settings.test == "bootstrap":
        p_value = _bootstrap_p_value(counts, deltas)
    else:
        p_value = _share(abs(_shuffled_deltas(counts, settings)) >= abs(delta) - _ROUNDING)
    baseline, system = (
        Side(runs[side].tolist(), float(scores[side].std(axis=1).mean()))
        for side in (slice(counts.baseline_runs), slice(counts.baseline_runs, None))
    )
    significant = p_value < 1 - settings.level - _ROUNDING
    interval = _interval(deltas, settings.level)
    return Difference(baseline, system, delta, interval, p_value, significant, deltas)


def small_samples(bleu: Counts, gains: np.ndarray, size: int, settings: Resampling) -> SmallSamples:
    """`gains` holds each sentence's BLEU in the system less that in the baseline."""
    deltas = _without_rounding(bleu.delta(_resampled_scores(bleu, size, settings)))
    outcomes = np.sign(_without_rounding(gains))[:, None] == [1, 0, -1]
    shares = np.concatenate([times @ outcomes for times in _draws(len(gains), size, settings)])
    wins, ties, losses = (shares.T / size).tolist()
    interval = _interval(deltas, settings.level)
    return SmallSamples(size, settings.level, interval, deltas.tolist(), wins, ties, losses)
