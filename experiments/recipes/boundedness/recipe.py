"""Build the shipped classifier. Every setting was chosen by the cross-validation printed here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from experiments.recipes.boundedness.labelled import training_set
from experiments.recipes.boundedness.related_tasks import TASKS, evidence_from, related_model
from experiments.recipes.boundedness.word_knowledge import (
    czech_aspect,
    word_vectors,
    wordnet_classes,
)
from factorize.annotation.records import Example
from factorize.classifier.calibration import HeldOutScores, held_out_scores, scaled
from factorize.classifier.cross_validation import make_folds, pick
from factorize.classifier.features import BIAS, Features
from factorize.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.classifier.training import FeatureVectors, FitSettings, fit_rows

# How much a verb of each set counts.
WEIGHTS = {
    "un": 1,
    "europarl": 1,
    "doubtful": 1,
    "stories": 1,
    "intercorp": 0.4,
    "sentences": 1,
    "contrasts": 0.5,
}
# Random samples of real text, on which the probabilities are calibrated.
REPRESENTATIVE = ("un", "europarl", "stories")
SETTINGS = FitSettings(c=0.3)
FOLDS = 5
# A smaller weight changes no label to speak of, and only slows loading.
SMALLEST_WEIGHT = 0.005


@dataclass(frozen=True)
class Verbs:
    sets: list[str]
    examples: list[Example]
    rows: list[list[str]]


def evidence() -> list[FeatureVectors]:
    return [
        word_vectors("verb", 2.5),
        czech_aspect("active", 0.5),
        wordnet_classes("verb", 1.5),
        *(evidence_from(task, 1.0) for task in TASKS),
    ]


def _row(name: str, example: Example) -> list[str]:
    """Written sets get private copies of features, which absorb what is untypical of them."""
    row = Features().of(example.verb)
    if name == "contrasts":
        return row + 2 * [f"{name}/{f}" for f in row if "time=" not in f and "adverb=" not in f]
    if name == "sentences":
        general = (BIAS, "class=", "frame=", "subject-kind=", "opener=", "sentence=")
        return row + [f"{name}/{feature}" for feature in row if feature.startswith(general)]
    return row


def training_verbs() -> Verbs:
    named = [(name, example) for name in WEIGHTS for example in training_set(name)]
    return Verbs([n for n, _ in named], [e for _, e in named], [_row(*each) for each in named])


def fit_on(verbs: Verbs, known: Sequence[FeatureVectors], indices: Sequence[int]) -> AspectModel:
    labels = [example.label for example in pick(verbs.examples, indices)]
    weights = [WEIGHTS[name] for name in pick(verbs.sets, indices)]
    return fit_rows(pick(verbs.rows, indices), labels, SETTINGS, known, weights)


def cross_validated(verbs: Verbs, known: Sequence[FeatureVectors]) -> HeldOutScores:
    folds = make_folds([tuple(e.verb.sentence.words) for e in verbs.examples], FOLDS)
    labels = [example.label for example in verbs.examples]
    return held_out_scores(verbs.rows, labels, folds, lambda part: fit_on(verbs, known, part))


def within(scores: HeldOutScores, verbs: Verbs, *names: str) -> HeldOutScores:
    chosen = np.isin(verbs.sets, names)
    return HeldOutScores(scores.scores[chosen], scores.gold[chosen])


def _pruned(model: AspectModel) -> AspectModel:
    kept = [
        number
        for number, name in enumerate(model.vocabulary)
        if name == BIAS
        or (abs(model.weights[number, 0]) >= SMALLEST_WEIGHT and name.split("/")[0] not in WEIGHTS)
    ]
    return replace(model, vocabulary=pick(model.vocabulary, kept), weights=model.weights[kept])


def main() -> None:
    verbs, known = training_verbs(), evidence()
    scores = cross_validated(verbs, known)
    scale = within(scores, verbs, *REPRESENTATIVE).best_scale()
    for name in WEIGHTS:
        of_set = within(scores, verbs, name)
        print(f"{name}: accuracy {of_set.accuracy:.1%}, loss {of_set.loss(scale):.3f}")
    training = {
        "sources": [{"name": name, "verbs": verbs.sets.count(name)} for name in WEIGHTS],
        "related_tasks": {task: related_model(task).training for task in TASKS},
        "tagger": "builtin",
        "c": SETTINGS.c,
        "probability_scale": scale,
    }
    model = _pruned(scaled(fit_on(verbs, known, range(len(verbs.rows))), scale))
    replace(model, training=training).save(SHIPPED_MODEL)
    print(f"{len(model.vocabulary):,} features; probabilities scaled by {scale}")


if __name__ == "__main__":
    main()
