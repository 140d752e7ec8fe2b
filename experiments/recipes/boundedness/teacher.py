"""The recipe of `boundedness-large`. Settings were chosen by cross-validation."""

import numpy as np

from experiments.recipes.boundedness.labelled import training_set
from experiments.recipes.boundedness.lessons import Course, Lesson, lessons_of, scores_of, taught
from factorize.labelling.classifier.features import ENCODER_FEATURES, Features
from factorize.labelling.classifier.model import AspectModel
from factorize.labels import BOUNDED, UNBOUNDED

LABELS = (BOUNDED, UNBOUNDED)
FEATURES = Features(["clause-2", ENCODER_FEATURES])
C = 0.15
# How much a verb of each set counts.
IMPORTANCE = {
    "un": 1.0,
    "europarl": 1.0,
    "stories": 1.0,
    "doubtful-un": 1.0,
    "doubtful-europarl": 1.0,
    "doubtful-web": 1.0,
    "least-sure": 1.0,
    "least-sure-sitent": 1.0,
    "intercorp": 0.5,
    "sentences": 1.0,
    "templates": 0.3,
}
# Random samples of real text, on which the probabilities are calibrated.
REPRESENTATIVE = ("un", "europarl", "stories")
SITENT_IMPORTANCE = 0.5
SITENT_LONGEST = 30  # words; longer sentences would double the encoder's time
# SitEnt calls an activity episodic, as it does an event, so its labels only move a model's
# log-odds of UNBOUNDED, by this much.
SITENT_EVIDENCE = {BOUNDED: -2.0, UNBOUNDED: 3.0}


def labelled_lessons(importance: dict[str, float]) -> list[Lesson]:
    return [
        lesson
        for name in importance
        for lesson in lessons_of(name, training_set(name), LABELS, importance[name])
    ]


def sitent_lessons(judge: AspectModel) -> list[Lesson]:
    """Join SitEnt's annotations with what a model makes of the same verbs."""
    examples = [
        each
        for each in training_set("sitent")
        if each.is_simple_past
        and each.verb.group.lemma != "be"
        and len(each.verb.sentence.words) <= SITENT_LONGEST
    ]
    verbs = [each.verb for each in examples]
    evidence = np.array([(0, SITENT_EVIDENCE[each.label]) for each in examples])
    return taught("sitent", verbs, scores_of(judge, verbs) + evidence, SITENT_IMPORTANCE)


def build() -> AspectModel:
    lessons = labelled_lessons(IMPORTANCE)
    lessons += sitent_lessons(Course(lessons, LABELS, FEATURES, C).fit())
    return Course(lessons, LABELS, FEATURES, C).finished_model("boundedness", REPRESENTATIVE)
