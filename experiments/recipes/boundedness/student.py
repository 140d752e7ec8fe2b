"""The recipe of `boundedness`, the default model. Settings were chosen by cross-validation."""

import numpy as np

from experiments.recipes.boundedness.labelled import training_set
from experiments.recipes.boundedness.lessons import Course, Lesson, lessons_of, scores_of, taught
from factorize.classifier.features import Features
from factorize.classifier.model import AspectModel
from factorize.labels import BOUNDED, UNBOUNDED

LABELS = (BOUNDED, UNBOUNDED)
FEATURES = Features(["clause-2"])
C = 0.5
# How much a verb of each set counts.
IMPORTANCE = {
    "un": 1.0,
    "europarl": 1.0,
    "stories": 1.0,
    "doubtful-un": 1.0,
    "doubtful-europarl": 1.0,
    "doubtful-web": 1.0,
    "intercorp": 0.5,
    "sentences": 1.0,
    "templates": 0.3,
    "more-templates": 0.3,
}
SITENT_IMPORTANCE = 0.5
# SitEnt calls an activity episodic, as it does an event, so its labels only move a model's
# log-odds of UNBOUNDED, by this much.
SITENT_EVIDENCE = {BOUNDED: -2.0, UNBOUNDED: 3.0}
REPRESENTATIVE = ("un", "europarl", "stories")


def labelled_lessons() -> list[Lesson]:
    return [
        lesson
        for name, importance in IMPORTANCE.items()
        for lesson in lessons_of(name, training_set(name), LABELS, importance)
    ]


def sitent_lessons(judge: AspectModel) -> list[Lesson]:
    """Join SitEnt's annotations with what a model makes of the same verbs."""
    examples = [each for each in training_set("sitent") if each.is_simple_past]
    verbs = [each.verb for each in examples]
    evidence = np.array([(0, SITENT_EVIDENCE[each.label]) for each in examples])
    return taught("sitent", verbs, scores_of(judge, verbs) + evidence, SITENT_IMPORTANCE)


def build() -> AspectModel:
    lessons = labelled_lessons()
    lessons += sitent_lessons(Course(lessons, LABELS, FEATURES, C).fit())
    return Course(lessons, LABELS, FEATURES, C).finished_model("boundedness", REPRESENTATIVE)
