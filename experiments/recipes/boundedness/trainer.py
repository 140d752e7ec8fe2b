"""Training instances, and the trainer that the three classifiers' recipes share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from experiments.recipes.boundedness.fitting import Design
from experiments.recipes.boundedness.labelled import development_set
from experiments.recipes.boundedness.vectors import rows_of
from experiments.recipes.boundedness.word_knowledge import knowledge_of_verbs
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import HeldOutScores, make_folds, scaled
from factorize.labelling.classifier.features import BIAS, Features
from factorize.labelling.classifier.model import AspectModel
from factorize.labelling.simple_past import FoundVerb

FOLDS = 3
# A smaller weight changes no label to speak of, and only slows loading.
SMALLEST_WEIGHT = 0.06


@dataclass(frozen=True)
class Instance:
    """A verb, with what a model should learn of it."""

    source: str
    verb: FoundVerb
    targets: Sequence[float]  # a probability for each label
    importance: float


def instances_of(
    source: str, examples: Sequence[Example], labels: Sequence[str], importance: float
) -> list[Instance]:
    """Take the examples' labels as certain."""
    return [
        Instance(source, each.verb, [label == each.label for label in labels], importance)
        for each in examples
    ]


def scores_of(model: AspectModel, verbs: Sequence[FoundVerb]) -> np.ndarray:
    """Give each verb's log-odds for each label."""
    return np.array([model.scores(row) for row in rows_of(model.features, verbs)])


def distilled(
    source: str, verbs: Sequence[FoundVerb], scores: np.ndarray, importance: float
) -> list[Instance]:
    """Take another model's scores as the truth, with all their doubt."""
    chances = softmax(scores, axis=1).tolist()
    return [Instance(source, *each, importance) for each in zip(verbs, chances, strict=True)]


def _freedom(feature: str) -> float:
    """Let a time phrase overrule the verb, and the verb overrule its class."""
    if feature.startswith("time="):
        return 2.0
    if feature.startswith(("verb", "agency+verb", "active=", "passive=")):
        return 1.6
    return 0.6 if feature.startswith("class+") else 1.0


class Trainer:
    """Fits models to these instances, with one set of features and one penalty."""

    def __init__(
        self, instances: Sequence[Instance], labels: Sequence[str], features: Features, c: float
    ) -> None:
        self.instances, self.labels, self.c = instances, labels, c
        self.sources = np.array([instance.source for instance in instances])
        self.targets = np.array([instance.targets for instance in instances], float)
        self.importance = np.array([instance.importance for instance in instances])
        self.design = Design(
            features,
            rows_of(features, [instance.verb for instance in instances]),
            knowledge_of_verbs(),
            _freedom,
        )

    def fit(self, reads_vector: bool = True) -> AspectModel:
        return self.design.fit(self.labels, self.targets, self.importance, self.c, reads_vector)

    def blend(self, share_without_vector: float) -> AspectModel:
        """Average the weights of a fit with the encoder's vector and of one without.

        The encoder was trained on these very instances, so a single fit would trust it too far.
        """
        model, without = self.fit(), self.fit(reads_vector=False)
        weights = model.weights + share_without_vector * (without.weights - model.weights)
        return replace(model, weights=weights)

    def cross_validated(self, source: str) -> HeldOutScores:
        """Score each verb of a source with a model that never saw its sentence."""
        scores = np.zeros_like(self.targets)
        for fold in make_folds([tuple(each.verb.sentence.words) for each in self.instances], FOLDS):
            importance = self.importance.copy()
            importance[fold.test] = 0
            model = self.design.fit(self.labels, self.targets, importance, self.c)
            scores[fold.test] = self.design.scores(model.weights)[fold.test]
        chosen = self.sources == source
        return HeldOutScores(scores[chosen], self.targets[chosen].argmax(axis=1))

    def finished(self, model: AspectModel, task: str, unseen: HeldOutScores) -> AspectModel:
        """Calibrate a fitted model on verbs that it never saw, prune it, and record its sources."""
        print(f"{unseen.accuracy:.1%} right on the verbs that calibrate it")
        counts, scale = Counter(self.sources.tolist()), unseen.best_scale()
        training = {
            "sources": [{"name": source, "verbs": count} for source, count in counts.items()],
            "tagger": "builtin",
            "c": self.c,
            "probability_scale": scale,
        }
        return replace(_pruned(scaled(model, scale)), task=task, training=training)

    def boundedness_model(self, share_without_vector: float) -> AspectModel:
        """Fit, and calibrate on the development set. Its news may not train a shipped model."""
        examples = [each for each in development_set() if each.document != "news"]
        model = self.blend(share_without_vector)
        scores = scores_of(model, [each.verb for each in examples])
        gold = np.array([self.labels.index(each.label) for each in examples])
        return self.finished(model, "boundedness", HeldOutScores(scores, gold))


def _pruned(model: AspectModel) -> AspectModel:
    is_weighty = np.abs(model.weights).max(axis=1) >= SMALLEST_WEIGHT
    kept = [n for n, name in enumerate(model.vocabulary) if name == BIAS or is_weighty[n]]
    return model.keeping(kept)
