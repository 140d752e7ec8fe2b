"""Making a model's probabilities mean what they say (temperature scaling, Guo et al. 2017)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from factorize.classifier.cross_validation import Fold, out_of_fold
from factorize.classifier.model import AspectModel

# Scores for a label that a fold's training verbs lack, and limits that keep tiny data sane.
_UNSEEN_SCORE = -20.0
_SCALES = (0.25, 2.0)


@dataclass(frozen=True)
class HeldOutScores:
    """Each verb's scores from a model that never saw it."""

    scores: np.ndarray  # a row for each verb, a column for each label
    gold: np.ndarray  # the right column

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.scores.argmax(axis=1) == self.gold))

    def loss(self, scale: float = 1.0) -> float:
        chances = log_softmax(scale * self.scores, axis=1)
        return float(-chances[np.arange(len(self.gold)), self.gold].mean())

    def best_scale(self) -> float:
        return round(float(minimize_scalar(self.loss, bounds=_SCALES).x), 3)


def held_out_scores(
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    folds: Sequence[Fold],
    fit_on: Callable[[list[int]], AspectModel],
) -> HeldOutScores:
    """`fit_on` takes the indices of a fold's training verbs."""
    names = sorted(set(labels))

    def predict(fold: Fold) -> list[list[float]]:
        model = fit_on(fold.training)
        scores = (dict(zip(model.labels, model.scores(rows[i]), strict=True)) for i in fold.test)
        return [[each.get(name, _UNSEEN_SCORE) for name in names] for each in scores]

    return HeldOutScores(np.array(out_of_fold(folds, predict)), np.searchsorted(names, labels))


def scaled(model: AspectModel, scale: float) -> AspectModel:
    """The same labels, given with more confidence or with less."""
    return replace(model, weights=(model.weights * scale).astype(np.float32))
