"""The recipe of `boundedness-large`."""

from experiments.recipes.boundedness.labelled import training_set
from experiments.recipes.boundedness.trainer import Instance, Trainer, instances_of
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import AspectModel
from factorize.labels import BOUNDED, UNBOUNDED

LABELS = (BOUNDED, UNBOUNDED)
FEATURES = Features(["clause-2", "roberta-2"])
C = 0.15
SHARE_WITHOUT_VECTOR = 0.45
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
    "un-reports": 1.0,
    "intercorp": 0.5,
    "sentences": 1.0,
    "templates": 0.3,
}


def labelled_instances(importance: dict[str, float]) -> list[Instance]:
    return [
        instance
        for name in importance
        for instance in instances_of(name, training_set(name), LABELS, importance[name])
    ]


def build() -> AspectModel:
    trainer = Trainer(labelled_instances(IMPORTANCE), LABELS, FEATURES, C)
    return trainer.boundedness_model(SHARE_WITHOUT_VECTOR)
