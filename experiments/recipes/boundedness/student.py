"""The recipe of `boundedness`, the default model, which `boundedness-large` teaches."""

from functools import cache

from experiments.recipes.boundedness import pool, teacher
from experiments.recipes.boundedness.trainer import Instance, Trainer, distilled, scores_of
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import SHIPPED_FOLDER, AspectModel

FEATURES = Features(["clause-2", "window-1"])
C = 0.3
SHARE_WITHOUT_VECTOR = 0.55
# The teacher's sets, and more templates.
IMPORTANCE = teacher.IMPORTANCE | {"more-templates": 0.3}
TAUGHT_IMPORTANCE = 1.0


def distilled_instances() -> list[Instance]:
    large = AspectModel.load(SHIPPED_FOLDER / "boundedness-large")
    instances = []
    for text in pool.TEXTS:
        verbs = pool.pool_verbs(text)
        instances += distilled(f"taught-{text}", verbs, scores_of(large, verbs), TAUGHT_IMPORTANCE)
    return instances


@cache
def all_instances() -> list[Instance]:
    return teacher.labelled_instances(IMPORTANCE) + distilled_instances()


def build() -> AspectModel:
    return Trainer(all_instances(), teacher.LABELS, FEATURES, C).boundedness_model(
        SHARE_WITHOUT_VECTOR
    )
