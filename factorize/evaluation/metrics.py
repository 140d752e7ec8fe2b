"""sacrebleu's metrics as counts per sentence. Any subset or resample is then a sum of rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric

METRIC_NAMES = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER"}


@dataclass(frozen=True)
class Counts:
    rows: np.ndarray  # by output, sentence and kind of count; the baseline's runs come first
    baseline_runs: int
    formula: Callable[[list[float]], float]  # from summed counts to the score

    def of(self, sentences: np.ndarray) -> "Counts":
        return Counts(self.rows[:, sentences], self.baseline_runs, self.formula)

    def scores(self, totals: np.ndarray) -> np.ndarray:
        """A score for each vector along the last axis."""
        vectors = totals.reshape(-1, totals.shape[-1]).tolist()
        return np.reshape(list(map(self.formula, vectors)), totals.shape[:-1])

    def run_scores(self) -> np.ndarray:
        return self.scores(self.rows.sum(axis=1))

    def delta(self, scores: np.ndarray) -> np.ndarray:
        """The mean of the system's runs, along the first axis, less that of the baseline's."""
        return scores[self.baseline_runs :].mean(0) - scores[: self.baseline_runs].mean(0)

    def median_runs(self) -> tuple[int, int]:
        """The output that stands for each side where single sentences are shown."""
        order = np.argsort(self.run_scores(), kind="stable")
        sides = order[order < self.baseline_runs], order[order >= self.baseline_runs]
        baseline, system = (int(runs[(len(runs) - 1) // 2]) for runs in sides)
        return baseline, system


def choose_metrics(*, lowercase: bool, tokenize: str, ter: bool) -> dict[str, Metric]:
    metrics = {"bleu": BLEU(lowercase, tokenize=tokenize), "chrf": CHRF(lowercase=lowercase)}
    return metrics | ({"ter": TER()} if ter else {})


def count_matches(
    metric: Metric,
    references: Sequence[Sequence[str]],
    baselines: Sequence[Sequence[str]],
    systems: Sequence[Sequence[str]],
) -> Counts:
    """Works a sentence at a time: sacrebleu's own loop holds every reference n-gram in memory."""
    rows = []
    outputs = zip(*baselines, *systems, strict=True)
    for wanted, given in zip(zip(*references, strict=True), outputs, strict=True):
        (reference,) = metric._cache_references([[line] for line in wanted])
        of_line = {
            line: metric._compute_segment_statistics(metric._preprocess_segment(line), reference)
            for line in set(given)
        }
        rows.append(np.array([of_line[line] for line in given], dtype=float))
    return Counts(
        np.stack(rows, axis=1),
        len(baselines),
        lambda totals: metric._compute_score_from_stats(totals).score,
    )


def sentence_bleu(bleu: Counts, output: int) -> np.ndarray:
    """What `sacrebleu --sentence-level` gives: exponential smoothing, effective order."""
    formula = BLEU(effective_order=True)._compute_score_from_stats
    return np.array([formula(row).score for row in bleu.rows[output].tolist()])
