"""Cross-validation that keeps each document in one fold, its baselines, and calibration by it."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.model_selection import GroupKFold

from factorize.errors import FactorizeError
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.model import AspectModel
from factorize.labelling.classifier.training import FitSettings, fit_rows
from factorize.labels import BOUNDED, UNBOUNDED

# Scores for a label that a fold's training verbs lack, and limits that keep tiny data sane.
_UNSEEN_SCORE = -20.0
_SCALES = (0.25, 2.0)


def be_have_rule(lemma: str) -> str:
    return UNBOUNDED if lemma in ("be", "have") else BOUNDED


def majority_label(labels: Sequence[str]) -> str:
    """A tie goes to the first in the alphabet, whatever the order of the rows."""
    return Counter(sorted(labels)).most_common(1)[0][0]


def random_labels(labels: Sequence[str], seed: int = 0) -> list[str]:
    """As many labels again, drawn with the shares that they have."""
    return random.Random(seed).choices(sorted(labels), k=len(labels))


T = TypeVar("T")


@dataclass(frozen=True)
class Fold:
    training: list[int]
    test: list[int]
    c: float | None = None  # the penalty that was chosen within `training`, if one was


def pick(items: Sequence[T], indices: Sequence[int]) -> list[T]:
    return [items[index] for index in indices]


def fold_units(examples: Sequence[Example]) -> tuple[str, list[Hashable]]:
    """What must stay together: documents, or sentences where there are not two documents."""
    sentences = [tuple(example.verb.sentence.words) for example in examples]
    if len({example.document for example in examples}) < 2:
        return "sentence", list(sentences)
    return "document", [e.document or words for e, words in zip(examples, sentences, strict=True)]


def make_folds(units: Sequence[Hashable], count: int) -> list[Fold]:
    """Folds of about equal size; fewer than `count` if there are fewer units."""
    numbers: dict[Hashable, int] = {}
    groups = [numbers.setdefault(unit, len(numbers)) for unit in units]
    if len(numbers) < 2:
        raise FactorizeError("cross-validation needs at least two sentences. Annotate more.")
    splits = GroupKFold(min(count, len(numbers))).split(groups, groups=groups)
    return [Fold(training.tolist(), test.tolist()) for training, test in splits]


def out_of_fold(folds: Sequence[Fold], predict: Callable[[Fold], Sequence[T]]) -> list[T]:
    """For each example, in order, the prediction from the fold that tests it."""

    def placed() -> Iterator[tuple[int, T]]:
        for fold in folds:
            yield from zip(fold.test, predict(fold), strict=True)

    return [prediction for _, prediction in sorted(placed(), key=lambda pair: pair[0])]


def cross_validate(
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    folds: Sequence[Fold],
    settings: FitSettings,
) -> list[str]:
    """Each example's label from a MaxEnt model that never saw its fold."""

    def predict(fold: Fold) -> list[str]:
        known = pick(labels, fold.training)
        if len(set(known)) == 1:
            return known[:1] * len(fold.test)
        tuned = replace(settings, c=fold.c or settings.c)
        model = fit_rows(pick(rows, fold.training), known, tuned)
        return [model.decide(row).label for row in pick(rows, fold.test)]

    return out_of_fold(folds, predict)


def majority_predictions(labels: Sequence[str], folds: Sequence[Fold]) -> list[str]:
    return out_of_fold(
        folds, lambda fold: [majority_label(pick(labels, fold.training))] * len(fold.test)
    )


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
        """Find the scale at which probabilities mean what they say (Guo et al. 2017)."""
        return round(float(minimize_scalar(self.loss, bounds=_SCALES).x), 3)


def held_out_scores(
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    folds: Sequence[Fold],
    fit_on: Callable[[list[int]], AspectModel],
) -> HeldOutScores:
    """Score each verb out of its fold. `fit_on` takes the indices of a fold's training verbs."""
    names = sorted(set(labels))

    def predict(fold: Fold) -> list[list[float]]:
        model = fit_on(fold.training)
        scores = (dict(zip(model.labels, model.scores(rows[i]), strict=True)) for i in fold.test)
        return [[each.get(name, _UNSEEN_SCORE) for name in names] for each in scores]

    return HeldOutScores(np.array(out_of_fold(folds, predict)), np.searchsorted(names, labels))


def scaled(model: AspectModel, scale: float) -> AspectModel:
    """Make a model give the same labels with more confidence or with less."""
    return replace(model, weights=(model.weights * scale).astype(np.float32))
