"""The recipe of `boundedness`, the default model, which `boundedness-large` teaches."""

import numpy as np

from experiments.recipes.boundedness import pool, teacher
from experiments.recipes.boundedness.labelled import training_set
from experiments.recipes.boundedness.lessons import Course, Lesson, scores_of, taught
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import SHIPPED_FOLDER, AspectModel
from factorize.labels import BOUNDED, UNBOUNDED

FEATURES = Features(["clause-2"])
C = 0.3
# The teacher's sets, and more templates, which cost no encoding here.
IMPORTANCE = teacher.IMPORTANCE | {"more-templates": 0.3}
TAUGHT_IMPORTANCE = 1.0
SITENT_IMPORTANCE = 0.5
# SitEnt calls an activity episodic, as it does an event, so its labels only move a model's
# log-odds of UNBOUNDED, by this much.
SITENT_EVIDENCE = {BOUNDED: -2.0, UNBOUNDED: 3.0}


def taught_lessons() -> list[Lesson]:
    large = AspectModel.load(SHIPPED_FOLDER / "boundedness-large")
    lessons = []
    for text in pool.TEXTS:
        verbs = pool.pool_verbs(text)
        lessons += taught(f"taught-{text}", verbs, scores_of(large, verbs), TAUGHT_IMPORTANCE)
    return lessons


def sitent_lessons(judge: AspectModel) -> list[Lesson]:
    """Join SitEnt's annotations with what a model makes of the same verbs."""
    examples = [
        each
        for each in training_set("sitent")
        if each.is_simple_past and each.verb.group.lemma != "be"
    ]
    verbs = [each.verb for each in examples]
    evidence = np.array([(0, SITENT_EVIDENCE[each.label]) for each in examples])
    return taught("sitent", verbs, scores_of(judge, verbs) + evidence, SITENT_IMPORTANCE)


def all_lessons() -> list[Lesson]:
    lessons = teacher.labelled_lessons(IMPORTANCE) + taught_lessons()
    return lessons + sitent_lessons(Course(lessons, teacher.LABELS, FEATURES, C).fit())


def build() -> AspectModel:
    return Course(all_lessons(), teacher.LABELS, FEATURES, C).boundedness_model()
