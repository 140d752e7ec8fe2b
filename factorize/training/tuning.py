"""Fitting a model whose penalty and confidence are chosen by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import (
    Fold,
    HeldOutScores,
    fold_units,
    held_out_scores,
    make_folds,
    pick,
    scaled,
)
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import AspectModel
from factorize.labelling.classifier.training import FitSettings, adapt, fit_rows

FOLDS = 5
# Values of C, the inverse of the penalty. With too little data to choose, the first serves.
PENALTIES = (0.3, 0.1, 1.0, 3.0)
FEWEST_TO_TUNE = 50

Rows = Sequence[Sequence[str]]  # each verb's features


@dataclass(frozen=True)
class Fit:
    model: AspectModel
    c: float
    probability_scale: float
    held_out_labels: list[str] | None  # each verb's, from the fold that did not learn from it


def fit_and_tune(
    examples: Sequence[Example], rows: Rows, features: Features, base: AspectModel | None
) -> Fit:
    """Fit a model. Cross-validation chooses its penalty, and a new model's confidence."""
    labels = [example.label for example in examples]

    def fit_on(c: float, indices: Sequence[int]) -> AspectModel:
        if base:
            return adapt(base, pick(rows, indices), pick(labels, indices), c)
        return fit_rows(pick(rows, indices), pick(labels, indices), FitSettings(features.names, c))

    def scale_for(trial: HeldOutScores) -> float:
        # Corrections are mostly hard verbs. Calibrating on them would lower every probability.
        return 1.0 if base else trial.best_scale()

    c, scale, held_out_labels = PENALTIES[0], 1.0, None
    if folds := _usable_folds(examples):
        trials = {c: held_out_scores(rows, labels, folds, partial(fit_on, c)) for c in PENALTIES}
        losses = {c: trial.loss(scale_for(trial)) for c, trial in trials.items()}
        c = min(losses, key=losses.__getitem__)
        scale = scale_for(trials[c])
        held_out_labels = pick(sorted(set(labels)), trials[c].scores.argmax(axis=1).tolist())
    return Fit(scaled(fit_on(c, range(len(rows))), scale), c, scale, held_out_labels)


def _usable_folds(examples: Sequence[Example]) -> list[Fold]:
    units = fold_units(examples)[1]
    if len(examples) < FEWEST_TO_TUNE or len(set(units)) < 2:
        return []
    folds = make_folds(units, FOLDS)
    are_mixed = all(len({examples[i].label for i in fold.training}) > 1 for fold in folds)
    return folds if are_mixed else []
