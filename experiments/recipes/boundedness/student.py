"""The recipe of `boundedness`, the default model, which `boundedness-large` teaches."""

from experiments.recipes.boundedness import pool, teacher
from experiments.recipes.boundedness.lessons import Course, scores_of, taught
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import SHIPPED_FOLDER, AspectModel

FEATURES = Features(["clause-2"])
C = 0.5
# The teacher's sets, and more templates, which cost no encoding here.
IMPORTANCE = teacher.IMPORTANCE | {"more-templates": 0.3}
TAUGHT_IMPORTANCE = 1.0


def build() -> AspectModel:
    large = AspectModel.load(SHIPPED_FOLDER / "boundedness-large")
    lessons = teacher.labelled_lessons(IMPORTANCE) + teacher.sitent_lessons(large)
    for text in pool.LONGEST_LINE:
        verbs = pool.pool_verbs(text)
        lessons += taught(f"taught-{text}", verbs, scores_of(large, verbs), TAUGHT_IMPORTANCE)
    course = Course(lessons, teacher.LABELS, FEATURES, C)
    return course.finished_model("boundedness", teacher.REPRESENTATIVE)
