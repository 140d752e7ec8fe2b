"""The recipe of `telicity`: Friedrich & Gateva's three classes, from the sources that may ship.

MASC is left out, so that it can measure the model.
"""

import numpy as np

from experiments.papers.corpora import intercorp_study
from experiments.recipes.boundedness.labelled import (
    annotations_of,
    for_training,
    past_forms_of_sitent,
    training_set,
)
from experiments.recipes.boundedness.trainer import (
    Instance,
    Trainer,
    distilled,
    instances_of,
    scores_of,
)
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import AspectModel
from factorize.labels import BOUNDED
from factorize.training.standoff import STATIVE, MarkedVerb

LABELS = ("ATELIC", "STATIVE", "TELIC")
FEATURES = Features(["clause-2"])
C = 0.5
TEMPLATE_IMPORTANCE = 0.3
# Sets that are labelled for boundedness, and how much a verb of each counts.
RELATED = {"un": 0.5, "europarl": 0.5, "stories": 0.5, "sentences": 0.5}
SITENT_IMPORTANCE = 0.5
# What a related label adds to the log-odds of each class that it speaks for. An UNBOUNDED verb
# may still be a telic habit.
EVIDENCE = {
    "BOUNDED": (0, 0, 4),
    "UNBOUNDED": (3, 3, 0),
    "stative": (0, 4, 0),
    "dynamic": (4, 0, 4),
}


def telicity_of(verb: MarkedVerb) -> str | None:
    label = STATIVE if verb.aspectual_class == STATIVE else verb.telicity
    return label.upper() if label else None


def _template_instance(example: Example) -> Instance:
    """A template's kind decides. Only telic phrases are made into habits."""
    if example.document == "gestures":  # a smile is over at once, but has no goal to reach
        label = "ATELIC"
    elif example.label == BOUNDED or example.document == "habit":
        label = "TELIC"
    else:
        label = "STATIVE" if example.document in ("states", "scenes") else "ATELIC"
    return Instance(
        "templates", example.verb, [each == label for each in LABELS], TEMPLATE_IMPORTANCE
    )


def _related_instances(
    name: str, examples: list[Example], judge: AspectModel, importance: float
) -> list[Instance]:
    """Let a model choose among the classes that each related label leaves open."""
    verbs = [each.verb for each in examples]
    evidence = np.array([EVIDENCE[each.label] for each in examples])
    return distilled(name, verbs, scores_of(judge, verbs) + evidence, importance)


def build() -> AspectModel:
    study = for_training(annotations_of(intercorp_study(), telicity_of))
    instances = instances_of("intercorp", study, LABELS, 1.0)
    instances += map(_template_instance, training_set("templates"))
    judge = Trainer(instances, LABELS, FEATURES, C).fit()
    sitent = for_training(annotations_of(past_forms_of_sitent(), lambda v: v.aspectual_class))
    in_the_past = [each for each in sitent if each.is_simple_past]
    instances += _related_instances("sitent", in_the_past, judge, SITENT_IMPORTANCE)
    for name, importance in RELATED.items():
        instances += _related_instances(name, training_set(name), judge, importance)
    trainer = Trainer(instances, LABELS, FEATURES, C)
    return trainer.finished(trainer.fit(), "telicity", trainer.cross_validated("intercorp"))
