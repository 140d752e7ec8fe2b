"""sacrebleu's metrics as counts per sentence. Any subset or resample is then a sum of rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric

MEASURE_NAMES = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER", "tense": "tense accuracy"}
_SHARD_LINES = 500

Lines = Sequence[str]
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, or that of workers


@dataclass(frozen=True)
class Counts:
    rows: Mapping[str, np.ndarray]  # for each system: by run, sentence and kind of count
    formula: Callable[[np.ndarray], np.ndarray]  # from summed counts, on the last axis, to scores

    @property
    def sentences(self) -> int:
        return next(iter(self.rows.values())).shape[1]

    def of(self, sentences: np.ndarray) -> "Counts":
        return Counts({name: rows[:, sentences] for name, rows in self.rows.items()}, self.formula)

    def scores(self, totals: np.ndarray) -> np.ndarray:
        """Score each vector along the last axis."""
        return self.formula(totals)

    def run_scores(self, system: str) -> np.ndarray:
        return self.scores(self.rows[system].sum(axis=1))

    def median_run(self, system: str) -> int:
        """Choose the run that stands for a system where single sentences are shown."""
        order = np.argsort(self.run_scores(system), kind="stable")
        return int(order[(len(order) - 1) // 2])


@dataclass(frozen=True)
class Metrics:
    """Which metrics to compute, and how. Unlike sacrebleu's objects, it can travel to workers."""

    lowercase: bool = False
    tokenize: str = "13a"
    ter: bool = False

    def build(self) -> dict[str, Metric]:
        metrics: dict[str, Metric] = {
            "bleu": BLEU(self.lowercase, tokenize=self.tokenize),
            "chrf": CHRF(lowercase=self.lowercase),
        }
        if self.ter:
            metrics["ter"] = TER()
        return metrics

    def signatures(self, references: int) -> dict[str, str]:
        metrics = self.build()
        for metric in metrics.values():
            metric._cache_references([["a"]] * references)  # this is how it learns their number
        return {name: str(metric.get_signature()) for name, metric in metrics.items()}


def usual_tokenizer(language: str) -> str | None:
    """Name sacrebleu's tokeniser for a language, or None if that one is not installed."""
    name = BLEU._TOKENIZER_MAP.get(language, BLEU.TOKENIZER_DEFAULT)
    try:
        BLEU(tokenize=name)
    except RuntimeError:  # Japanese and Korean need MeCab
        return None
    return name


def count_matches(
    metrics: Metrics,
    references: Sequence[Lines],
    systems: Mapping[str, Sequence[Lines]],
    workers_map: Map = map,
) -> dict[str, Counts]:
    """Count, for each metric, what each run of each system shares with the references."""
    outputs = chain.from_iterable(systems.values())
    lines = list(zip(zip(*references, strict=True), zip(*outputs, strict=True), strict=True))
    shards = (lines[start : start + _SHARD_LINES] for start in range(0, len(lines), _SHARD_LINES))
    counted = list(workers_map(partial(_count_shard, metrics), shards))
    ends_of_systems = np.cumsum([len(runs) for runs in systems.values()])
    counts = {}
    for name, metric in metrics.build().items():
        rows = np.concatenate([shard[name] for shard in counted], axis=1)
        by_system = dict(zip(systems, np.split(rows, ends_of_systems[:-1]), strict=True))
        counts[name] = Counts(by_system, partial(_scores, metric))
    return counts


def _scores(metric: Metric, totals: np.ndarray) -> np.ndarray:
    vectors = totals.reshape(-1, totals.shape[-1]).tolist()
    return np.reshape([_score(metric, vector) for vector in vectors], totals.shape[:-1])


def _score(metric: Metric, totals: list[float]) -> float:
    return metric._compute_score_from_stats(totals).score


def _count_shard(metrics: Metrics, lines: Sequence[tuple[Lines, Lines]]) -> dict[str, np.ndarray]:
    return {
        name: np.stack([_count_line(metric, *line) for line in lines], axis=1)
        for name, metric in metrics.build().items()
    }


def _count_line(metric: Metric, references: Lines, outputs: Lines) -> np.ndarray:
    """Count one sentence. sacrebleu's own loop holds every reference n-gram in memory."""
    (wanted,) = metric._cache_references([[line] for line in references])
    of_output = {
        line: metric._compute_segment_statistics(metric._preprocess_segment(line), wanted)
        for line in set(outputs)
    }
    return np.array([of_output[line] for line in outputs], dtype=float)


def sentence_bleu(rows: np.ndarray) -> np.ndarray:
    """Score each sentence of one run, as `sacrebleu --sentence-level` does."""
    metric = BLEU(effective_order=True)
    return np.array([_score(metric, row) for row in rows.tolist()])
