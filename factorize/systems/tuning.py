"""Choosing weights by the BLEU of the tuning set."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines

_UNTUNED_MARK = "# untuned: tuning found nothing better than these starting weights"


def _bleu(**options: Any) -> Any:
    from sacrebleu.metrics import BLEU

    return BLEU(tokenize="none", force=True, **options)


def save_best(
    tried: Sequence[Sequence[str]],
    translations: Sequence[Sequence[str]],
    reference: Sequence[str],
    output: Path,
) -> None:
    """Write the weights that translated the tuning set best, and mark them if they are the first.

    `tried` has the lines of each iteration's weights. MERT's own last proposal is not among them:
    it is never decoded, and can be much worse than an earlier one.
    """
    metric = _bleu(references=[reference])
    scores = [metric.corpus_score(lines, None).score for lines in translations]
    print("BLEU of the tuning set, by iteration:", *(f"{score:.2f}" for score in scores))
    best = scores.index(max(scores))
    write_lines(output, [_UNTUNED_MARK, *tried[0]] if best == 0 else tried[best])


def is_untuned(weights: Path) -> bool:
    """Tell whether tuning found nothing better than the weights that it started from."""
    return _UNTUNED_MARK in read_lines(weights)


def weight_lines(weights: Path) -> list[str]:
    """Read a file of weights, without its comments and empty lines."""
    lines = map(str.strip, read_lines(weights))
    return [line for line in lines if line and not line.startswith("#")]


class Candidates:
    """Translations of a tuning set with their feature scores, for an engine without a tuner."""

    def __init__(self, references: Sequence[str]) -> None:
        self._metric = _bleu(effective_order=True)
        self._references = references
        # For each sentence: from a candidate's feature scores to its counts for BLEU.
        self._rows: list[dict[tuple[float, ...], list[int]]] = [{} for _ in references]

    def add(self, sentence: int, translation: str, scores: Sequence[float]) -> None:
        key = tuple(round(score, 3) for score in scores)
        if key not in self._rows[sentence]:
            bleu = self._metric.sentence_score(translation, [self._references[sentence]])
            self._rows[sentence][key] = [bleu.sys_len, bleu.ref_len, *bleu.counts, *bleu.totals]

    def _score(self, counts: list[int]) -> float:
        length, reference_length, *ngrams = counts
        matched, total = ngrams[:4], ngrams[4:]
        return self._metric.compute_bleu(matched, total, length, reference_length, "exp").score

    def best_weights(
        self, start: Sequence[float], bounds: Sequence[tuple[float, float]], seed: int
    ) -> list[float]:
        """Find the weights under which the top candidates have the highest BLEU (Och 2003)."""
        from scipy.optimize import differential_evolution

        sentences = [
            (np.array(list(rows)), np.array(list(rows.values()))) for rows in self._rows if rows
        ]

        def losses(population: np.ndarray) -> np.ndarray:
            """Give the negative BLEU of each column of weights."""
            winners = [counts[(scores @ population).argmax(axis=0)] for scores, counts in sentences]
            return -np.array([self._score(total) for total in np.sum(winners, axis=0).tolist()])

        found = differential_evolution(
            losses,
            bounds,
            x0=np.clip(start, *np.transpose(bounds)),
            seed=seed,
            maxiter=40,
            tol=0,
            polish=False,
            vectorized=True,
            updating="deferred",
        )
        return found.x.tolist()
