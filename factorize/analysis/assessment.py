"""A feature set under cross-validation, beside the baselines: what `factorize cv` reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from factorize.analysis.ablation import Ablation, ablate
from factorize.analysis.scores import Scores, are_right, score
from factorize.annotation.records import Example
from factorize.classifier.cross_validation import (
    Fold,
    be_have_rule,
    cross_validate,
    fold_units,
    majority_predictions,
    make_folds,
    pick,
    random_labels,
)
from factorize.classifier.features import Features
from factorize.classifier.training import FitSettings, check_labels
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.statistics import McNemar, TTest, mcnemar, paired_t_test

ChooseC = Callable[[Sequence[Example], Features], float]


@dataclass(frozen=True)
class Rival:
    """Another system on the same verbs. In both tests the model comes first."""

    scores: Scores
    mcnemar: McNemar
    t_test: TTest  # on each verb's being right or wrong


@dataclass(frozen=True)
class Assessment:
    verbs: int
    folds: int
    folds_by: str  # document or sentence
    features: tuple[str, ...]
    against: tuple[str, ...]
    fold_c: list[float]
    model: Scores
    fold_accuracies: list[float]
    baselines: dict[str, Rival]
    ablation: dict[str, Ablation]


def assess(
    examples: Sequence[Example],
    settings: FitSettings,
    *,
    fold_count: int = 10,
    against: Sequence[str] = (),
    with_ablation: bool = False,
    choose_c: ChooseC | None = None,
) -> Assessment:
    """`against` names the features of a second model, which is compared like a baseline.

    `choose_c` sees one fold's training examples at a time. Ablation keeps what it chose.
    """
    labels = [example.label for example in examples]
    check_labels(set(labels))
    folds_by, units = fold_units(examples)
    plain_folds = make_folds(units, fold_count)
    folds = _tuned(plain_folds, examples, settings.features, choose_c)
    rows = _feature_rows(examples, settings.features)
    predicted = cross_validate(rows, labels, folds, settings)
    rivals = {"random": random_labels(labels), "majority": majority_predictions(labels, folds)}
    if set(labels) == {BOUNDED, UNBOUNDED}:
        rivals["be/have"] = [be_have_rule(example.verb.group.lemma) for example in examples]
    if against:
        other = replace(settings, features=tuple(against))
        its_folds = _tuned(plain_folds, examples, against, choose_c)
        its_rows = _feature_rows(examples, against)
        rivals["against"] = cross_validate(its_rows, labels, its_folds, other)
    right = are_right(labels, predicted)
    return Assessment(
        verbs=len(examples),
        folds=len(folds),
        folds_by=folds_by,
        features=settings.features,
        against=tuple(against),
        fold_c=[fold.c or settings.c for fold in folds],
        model=score(labels, predicted),
        fold_accuracies=[sum(pick(right, fold.test)) / len(fold.test) for fold in folds],
        baselines={name: _rival(labels, right, theirs) for name, theirs in rivals.items()},
        ablation=ablate(rows, labels, folds, settings, predicted) if with_ablation else {},
    )


def _tuned(
    folds: list[Fold], examples: Sequence[Example], names: Sequence[str], choose_c: ChooseC | None
) -> list[Fold]:
    def tuned(fold: Fold) -> Fold:
        training = pick(examples, fold.training)
        if choose_c and len({example.label for example in training}) > 1:
            return replace(fold, c=choose_c(training, Features(names)))
        return fold

    return list(map(tuned, folds))


def _feature_rows(examples: Sequence[Example], names: Sequence[str]) -> list[list[str]]:
    features = Features(names)
    return [features.of(example.verb, example.columns) for example in examples]


def _rival(labels: Sequence[str], model_right: Sequence[bool], predicted: Sequence[str]) -> Rival:
    right = are_right(labels, predicted)
    t_test = paired_t_test(list(map(float, model_right)), list(map(float, right)))
    return Rival(score(labels, predicted), mcnemar(model_right, right), t_test)
