"""Choosing weights by the BLEU of the tuning set."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from factorize.errors import FactorizeError


def _bleu(**options: Any) -> Any:
    from sacrebleu.metrics import BLEU

    return BLEU(tokenize="none", force=True, **options)


def best_iteration(translations: Sequence[Sequence[str]], reference: Sequence[str]) -> int:
    """The one that translated the tuning set best. The first, 0, had the untuned weights.

    MERT's own last proposal is never decoded, and can be much worse than an earlier one.
    """
    metric = _bleu(references=[reference])
    scores = [metric.corpus_score(lines, None).score for lines in translations]
    print("BLEU of the tuning set, by iteration:", *(f"{score:.2f}" for score in scores))
    best = scores.index(max(scores))
    if best == 0 and round(scores[0], 2) < 100:  # a perfect score cannot be beaten
        raise FactorizeError(
            "tuning found nothing better than the untuned weights. "
            "Give it 10 --iterations or more, or a larger tuning set."
        )
    return best


class Candidates:
    """Translations of a tuning set with their feature scores, for an engine without a tuner."""

    def __init__(self, references: Sequence[str]) -> None:
        self._metric = _bleu(effective_order=True)
        self._references = references
        self._rows: list[dict[tuple[float, ...], list[int]]] = [{} for _ in references]

    def add(self, sentence: int, translation: str, scores: Sequence[float]) -> None:
        key = tuple(round(score, 3) for score in scores)
        if key not in self._rows[sentence]:
            s = self._metric.sentence_score(translation, [self._references[sentence]])
            self._rows[sentence][key] = [s.sys_len, s.ref_len, *s.counts, *s.totals]

    def best_weights(
        self, start: Sequence[float], bounds: Sequence[tuple[float, float]], seed: int
    ) -> list[float]:
        """Those under which the top candidates have the highest BLEU, as in Och (2003)."""
        from scipy.optimize import differential_evolution

        lists = [rows for rows in self._rows if rows]
        scores = np.array([key for rows in lists for key in rows])
        counts = np.array([row for rows in lists for row in rows.values()])
        ends = np.cumsum([len(rows) for rows in lists])

        def losses(population: np.ndarray) -> np.ndarray:
            blocks = zip(np.split(scores, ends[:-1]), np.split(counts, ends[:-1]), strict=True)
            sums = np.sum([c[(s @ population).argmax(axis=0)] for s, c in blocks], axis=0)
            return -np.array(
                [
                    self._metric.compute_bleu(row[2:6], row[6:], row[0], row[1], "exp").score
                    for row in sums.tolist()
                ]
            )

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
