"""Measures as counts per sentence. Any subset or resample is then a sum of rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, starmap
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric

from factorize.evaluation import ngrams
from factorize.evaluation.ngrams import Lines

_SHARD_LINES = 50

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, or that of workers


@dataclass(frozen=True)
class Scale:
    """How a measure is shown and read."""

    title: str
    digits: int = 2
    lower_is_better: bool = False


@dataclass(frozen=True)
class Counts:
    rows: Mapping[str, np.ndarray]  # for each system: by run, sentence and kind of count
    formula: Callable[[np.ndarray], np.ndarray]  # from summed counts, on the last axis, to scores
    metric: Metric | None = None  # sacrebleu's, which gives the scores that are shown

    @property
    def sentences(self) -> int:
        return next(iter(self.rows.values())).shape[1]

    def of_sentences(self, sentences: np.ndarray) -> "Counts":
        return replace(self, rows={name: rows[:, sentences] for name, rows in self.rows.items()})

    def of_systems(self, *names: str) -> "Counts":
        return replace(self, rows={name: self.rows[name] for name in names})

    def run_scores(self, system: str) -> list[float]:
        totals = self.rows[system].sum(axis=1)
        if self.metric:
            return [self.metric._compute_score_from_stats(run).score for run in totals.tolist()]
        return self.formula(totals).tolist()

    def median_run(self, system: str) -> int:
        """Choose the run that stands for a system where single sentences are shown."""
        order = np.argsort(self.run_scores(system), kind="stable")
        return int(order[(len(order) - 1) // 2])


def percentage(totals: np.ndarray) -> np.ndarray:
    """The formula of rows that hold a part and its whole."""
    return 100 * totals[..., 0] / totals[..., 1]


def _ter_scores(totals: np.ndarray) -> np.ndarray:
    edits, words = totals[..., 0], totals[..., 1]
    return 100 * np.where(words > 0, edits / np.maximum(words, 1e-16), edits > 0)


def _ter_counts(metric: TER, references: Sequence[Lines], outputs: Sequence[Lines]) -> np.ndarray:
    cached_references = metric._cache_references(references)

    @cache  # outputs share many lines
    def count(number: int, line: str) -> list[float]:
        return metric._compute_segment_statistics(
            metric._preprocess_segment(line), cached_references[number]
        )

    return np.array([list(starmap(count, enumerate(output))) for output in outputs])


_COUNTERS: dict[str, Callable[[Any, Sequence[Lines], Sequence[Lines]], np.ndarray]] = {
    "bleu": ngrams.bleu_counts,
    "chrf": ngrams.chrf_counts,
    "ter": _ter_counts,
}
_FORMULAS = {"bleu": ngrams.bleu_scores, "chrf": ngrams.chrf_scores, "ter": _ter_scores}


@dataclass(frozen=True)
class Metrics:
    """Which metrics to compute, and how. Unlike sacrebleu's objects, it can travel to workers."""

    lowercase: bool = False
    tokenize: str = "13a"
    ter: bool = False
    chrf_word_order: int = 0

    @cache  # noqa: B019  # there are few settings, and the tokens are cached by metric
    def build(self) -> dict[str, Metric]:
        metrics: dict[str, Metric] = {
            "bleu": BLEU(self.lowercase, tokenize=self.tokenize),
            "chrf": CHRF(lowercase=self.lowercase, word_order=self.chrf_word_order),
        }
        if self.ter:
            metrics["ter"] = TER()
        return metrics

    def scales(self) -> dict[str, Scale]:
        scales = {"bleu": Scale("BLEU"), "chrf": Scale("chrF" + "+" * self.chrf_word_order)}
        return scales | ({"ter": Scale("TER", lower_is_better=True)} if self.ter else {})

    def signatures(self, references: int) -> dict[str, str]:
        metrics = self.build()
        for metric in metrics.values():
            metric.num_refs = references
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
    texts = [*references, *chain.from_iterable(systems.values())]
    starts = range(0, len(references[0]), _SHARD_LINES)
    shards = ([text[start : start + _SHARD_LINES] for text in texts] for start in starts)
    counted = list(workers_map(partial(_count_shard, metrics, len(references)), shards))
    ends_of_systems = np.cumsum([len(runs) for runs in systems.values()])
    counts = {}
    for name, metric in metrics.build().items():
        rows = np.concatenate([shard[name] for shard in counted], axis=1, dtype=float)
        by_system = dict(zip(systems, np.split(rows, ends_of_systems[:-1]), strict=True))
        counts[name] = Counts(by_system, _FORMULAS[name], metric)
    return counts


def _count_shard(metrics: Metrics, references: int, texts: list[Lines]) -> dict[str, np.ndarray]:
    return {
        name: _COUNTERS[name](metric, texts[:references], texts[references:])
        for name, metric in metrics.build().items()
    }


def sentence_bleu(rows: np.ndarray) -> np.ndarray:
    """Score each sentence of one run, as `sacrebleu --sentence-level` does."""
    metric = BLEU(effective_order=True)
    return np.array([metric._compute_score_from_stats(row).score for row in rows.tolist()])


def lengths_of(rows: np.ndarray) -> tuple[float, float]:
    """Give the length ratio and brevity penalty of a system's BLEU counts, as means over runs."""
    runs = [BLEU()._compute_score_from_stats(run) for run in rows.sum(axis=1).tolist()]
    return float(np.mean([run.ratio for run in runs])), float(np.mean([run.bp for run in runs]))
