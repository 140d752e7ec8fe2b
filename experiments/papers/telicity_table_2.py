"""Every row of Friedrich & Gateva's Table 2, with their settings: nothing here is tuned."""

from collections import Counter
from collections.abc import Callable, Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from experiments.papers import telicity_features as features
from experiments.papers.lexicons import czech_aspect_counts
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import (
    Fold,
    majority_predictions,
    out_of_fold,
    pick,
)
from factorize.training.ablation import without
from factorize.training.standoff import ATELIC, TELIC

Silver = dict[tuple[str, str], float]  # a lemma and its projected label: how many instances
TELIC_PER_ATELIC = 80 / 20


def silver_standard() -> Silver:
    counts: Counter[tuple[str, str]] = Counter()
    for (lemma, _, is_perfective), count in czech_aspect_counts().items():
        counts[lemma, TELIC if is_perfective else ATELIC] += count
    return dict(counts)


def upsampled(silver: Silver) -> Silver:
    """Telic instances weigh as if repeated until they make up 80%."""
    telic = sum(count for (_, label), count in silver.items() if label == TELIC)
    factor = TELIC_PER_ATELIC * (sum(silver.values()) - telic) / telic
    return {key: count * (factor if key[1] == TELIC else 1) for key, count in silver.items()}


def liblinear_predictions(
    rows: Sequence[Sequence[str]],
    labels: Sequence[str],
    folds: Sequence[Fold],
    silver: Silver | None = None,
    lemma_features: Callable[[str], list[str]] = features.lemma_features,
) -> list[str]:
    """One weighted row stands for all equal silver instances, which leaves the loss the same."""
    silver = silver or {}
    every_row = [*rows, *(lemma_features(lemma) for lemma, _ in silver)]
    design = DictVectorizer().fit_transform(dict.fromkeys(row, 1) for row in every_row)
    design.indices, design.indptr = design.indices.astype("i4"), design.indptr.astype("i4")
    targets = [*labels, *(label for _, label in silver)]
    weights = [1.0] * len(rows) + list(silver.values())

    def predict(fold: Fold) -> list[str]:
        training = [*fold.training, *range(len(rows), len(every_row))]
        model = LogisticRegression(l1_ratio=1, solver="liblinear", tol=0.01, random_state=0)
        model.fit(design[training], pick(targets, training), pick(weights, training))
        return model.predict(design[fold.test]).tolist()

    return out_of_fold(folds, predict)


def table_2_predictions(masc: Sequence[Example], folds: Sequence[Fold]) -> dict[str, list[str]]:
    labels = [example.label for example in masc]
    lemmas = [example.verb.group.lemma for example in masc]
    full = [features.paper_features(example.verb) for example in masc]
    systems = {
        "SMK2000": (list(map(features.indicator_features, lemmas)), features.indicator_features),
        "verb type": (list(map(features.verb_type_features, lemmas)), features.verb_type_features),
        "full model": (full, features.lemma_features),
    }
    silver = silver_standard()
    predictions = {"majority class": majority_predictions(labels, folds)}
    for name, (rows, of_lemma) in systems.items():
        for suffix, extra in {"": None, " + IC": silver, " + ICs": upsampled(silver)}.items():
            predictions[name + suffix] = liblinear_predictions(rows, labels, folds, extra, of_lemma)
    predictions["full model − tense"] = liblinear_predictions(without(full, "tense"), labels, folds)
    return predictions
