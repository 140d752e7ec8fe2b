"""The recipe of `boundedness`, the default model, which `boundedness-large` teaches."""

from functools import cache

from experiments.recipes.boundedness import pool, teacher
from experiments.recipes.boundedness.lessons import Course, Lesson, scores_of, taught
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import SHIPPED_FOLDER, AspectModel

FEATURES = Features(["clause-2", "window-1"])
C = 0.3
SHARE_WITHOUT_VECTOR = 0.55
# The teacher's sets, and more templates.
IMPORTANCE = teacher.IMPORTANCE | {"more-templates": 0.3}
TAUGHT_IMPORTANCE = 1.0


def taught_lessons() -> list[Lesson]:
    large = AspectModel.load(SHIPPED_FOLDER / "boundedness-large")
    lessons = []
    for text in pool.TEXTS:
        verbs = pool.pool_verbs(text)
        lessons += taught(f"taught-{text}", verbs, scores_of(large, verbs), TAUGHT_IMPORTANCE)
    return lessons


@cache
def all_lessons() -> list[Lesson]:
    return teacher.labelled_lessons(IMPORTANCE) + taught_lessons()


def build() -> AspectModel:
    return Course(all_lessons(), teacher.LABELS, FEATURES, C).boundedness_model(
        SHARE_WITHOUT_VECTOR
    )
