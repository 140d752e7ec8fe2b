"""Feature ablation: cross-validation without each kind of feature in turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from factorize.aspect.cross_validation import Fold, cross_validate, pick
from factorize.aspect.features import BIAS
from factorize.aspect.scores import Scores, are_right, score
from factorize.aspect.training import FitSettings
from factorize.statistics import McNemar, mcnemar

F1Changes = dict[str, list[float]]  # for each label, in each fold that has verbs of that label


@dataclass(frozen=True)
class Ablation:
    scores: Scores
    mcnemar: McNemar  # all features first
    f1_changes: F1Changes


def kind_of(feature: str) -> str:
    """`adverb` for `adverb=until`."""
    return feature.partition("=")[0]


def without(rows: Sequence[Sequence[str]], kind: str) -> list[list[str]]:
    return [[name for name in row if kind_of(name) != kind] for row in rows]


def ablate(
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    folds: Sequence[Fold],
    settings: FitSettings,
    with_all: Sequence[str],
) -> dict[str, Ablation]:
    """The kind whose loss costs most accuracy comes first."""
    ablations = {}
    for kind in sorted({kind_of(name) for row in rows for name in row} - {BIAS}):
        predicted = cross_validate(without(rows, kind), labels, folds, settings)
        ablations[kind] = Ablation(
            score(labels, predicted),
            mcnemar(are_right(labels, with_all), are_right(labels, predicted)),
            _f1_changes(labels, with_all, predicted, folds),
        )
    return dict(sorted(ablations.items(), key=lambda item: item[1].scores.accuracy))


def _f1_changes(
    labels: Sequence[str], before: Sequence[str], after: Sequence[str], folds: Sequence[Fold]
) -> F1Changes:
    changes: F1Changes = {label: [] for label in sorted(set(labels))}
    for fold in folds:
        gold = pick(labels, fold.test)
        old, new = (score(gold, pick(each, fold.test)).classes for each in (before, after))
        for label in set(gold):
            changes[label].append(new[label].f1 - old[label].f1)
    return changes
