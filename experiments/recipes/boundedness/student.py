"""The recipe of `boundedness`, the default model, which `boundedness-large` teaches."""

from collections.abc import Iterable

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
# The pool's other texts are large, and reach the model through `window-1`, which learnt from them.
TAUGHT_TEXTS = (
    *("un", "un-reports", "europarl-quarter"),
    *("ewt", "novels", "ntrex", "wordnet", "sitent", "intercorp"),
)


def all_instances(taught_texts: Iterable[str]) -> list[Instance]:
    """List the labelled verbs, and those of these texts with the teacher's probabilities."""
    large = AspectModel.load(SHIPPED_FOLDER / "boundedness-large")
    instances = teacher.labelled_instances(IMPORTANCE)
    for text in taught_texts:
        verbs = pool.pool_verbs(text)
        instances += distilled(f"taught-{text}", verbs, scores_of(large, verbs), TAUGHT_IMPORTANCE)
    return instances


def build() -> AspectModel:
    trainer = Trainer(all_instances(TAUGHT_TEXTS), teacher.LABELS, FEATURES, C)
    return trainer.boundedness_model(SHARE_WITHOUT_VECTOR)
