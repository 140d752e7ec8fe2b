"""Figures beside the trivial baselines: of features (`cv`), and of trained models (`assess`)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

from factorize.jobs.progress import Progress, no_progress
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import (
    Fold,
    be_have_rule,
    cross_validate,
    fold_units,
    majority_label,
    majority_predictions,
    make_folds,
    pick,
    random_labels,
)
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.training import FitSettings, check_labels
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.statistics import McNemar, TTest, mcnemar, paired_t_test
from factorize.training.ablation import Ablation, ablate
from factorize.training.data import feature_rows
from factorize.training.scores import Scores, are_right, score
from factorize.training.tuning import Rows, fit_and_tune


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
    tune: bool = False,
    progress: Progress = no_progress,
) -> Assessment:
    """Cross-validate a set of features.

    `against` names the features of a second model, which is compared like a baseline.
    With `tune`, each fold's training verbs choose its penalty, which ablation keeps.
    """
    labels = [example.label for example in examples]
    check_labels(set(labels))
    folds_by, units = fold_units(examples)
    plain_folds = make_folds(units, fold_count)

    def validated(names: Sequence[str]) -> tuple[Rows, list[Fold], list[str]]:
        features = Features(names)
        rows = feature_rows(examples, features, progress)
        folds = [_tuned(fold, examples, rows, features) if tune else fold for fold in plain_folds]
        own = replace(settings, features=tuple(names))
        return rows, folds, cross_validate(rows, labels, folds, own)

    rows, folds, predicted = validated(settings.features)
    rivals = _trivial_labels(examples, majority_predictions(labels, folds))
    if against:
        _, _, rivals["against"] = validated(against)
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


def _tuned(fold: Fold, examples: Sequence[Example], rows: Rows, features: Features) -> Fold:
    training = pick(examples, fold.training)
    if len({example.label for example in training}) < 2:
        return fold
    return replace(fold, c=fit_and_tune(training, pick(rows, fold.training), features, None).c)


def _trivial_labels(examples: Sequence[Example], majority: list[str]) -> dict[str, list[str]]:
    """Give each trivial baseline's labels, by its name."""
    labels = [example.label for example in examples]
    baselines = {"random": random_labels(labels), "majority": majority}
    if set(labels) <= {BOUNDED, UNBOUNDED}:
        baselines["be/have"] = [be_have_rule(example.verb.group.lemma) for example in examples]
    return baselines


def _rival(labels: Sequence[str], model_right: Sequence[bool], predicted: Sequence[str]) -> Rival:
    right = are_right(labels, predicted)
    t_test = paired_t_test(list(map(float, model_right)), list(map(float, right)))
    return Rival(score(labels, predicted), mcnemar(model_right, right), t_test)


@dataclass(frozen=True)
class PairedTest:
    model: str
    against: str  # an earlier model, or a baseline
    difference: float  # in accuracy, as a share of 1
    mcnemar: McNemar  # the model first


@dataclass(frozen=True)
class ModelScores:
    verbs: int
    models: dict[str, Scores]
    baselines: dict[str, Scores]
    model_tests: list[PairedTest]
    baseline_tests: list[PairedTest]


def score_models(
    examples: Sequence[Example], predicted: Mapping[str, Sequence[str]]
) -> ModelScores:
    """Score each model's labels, and test them against each earlier model's and each baseline's."""
    labels = [example.label for example in examples]
    baselines = _trivial_labels(examples, [majority_label(labels)] * len(labels))

    def test(model: str, against: str, theirs: Sequence[str]) -> PairedTest:
        paired = mcnemar(are_right(labels, predicted[model]), are_right(labels, theirs))
        gain = paired.only_first_right - paired.only_second_right
        return PairedTest(model, against, gain / len(labels), paired)

    return ModelScores(
        verbs=len(labels),
        models={name: score(labels, theirs) for name, theirs in predicted.items()},
        baselines={name: score(labels, theirs) for name, theirs in baselines.items()},
        model_tests=[
            test(later, earlier, predicted[earlier])
            for earlier, later in combinations(predicted, 2)
        ],
        baseline_tests=[
            test(model, name, baselines[name]) for model, name in product(predicted, baselines)
        ],
    )
