"""Plot how the default model follows its teacher as the teacher labels more verbs for it."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from experiments.cache import cached
from experiments.data import ROOT
from experiments.recipes.boundedness import student, teacher
from experiments.recipes.boundedness.labelled import development_set
from experiments.recipes.boundedness.trainer import Instance, Trainer, scores_of
from experiments.recipes.boundedness.window import trained_weights
from factorize.labelling.classifier.features import Features, Row, window
from factorize.labelling.classifier.model import SHIPPED_FOLDER, AspectModel
from factorize.labelling.simple_past import FoundVerb

PLOT = ROOT / "docs" / "results" / "teaching.png"
SHARES = (1 / 64, 1 / 16, 1 / 4, 1)
STUDENTS = ("clause-2 and window-1", "clause-2 alone")


def _rows(network: window.Network, verbs: Sequence[FoundVerb]) -> list[Row]:
    return list(map(Row, Features(["clause-2"]).rows(verbs), network.vectors(verbs)))


def _students_labels(instances: list[Instance], is_all: bool) -> list[np.ndarray]:
    """Label the development set with each of STUDENTS. The shipped encoder learnt from all."""
    network = window.Network(np.load(window.WEIGHTS) if is_all else trained_weights(instances))
    rows = _rows(network, [each.verb for each in instances])
    trainer = Trainer(instances, teacher.LABELS, student.FEATURES, student.C, rows)
    development = _rows(network, [each.verb for each in development_set()])
    models = trainer.blend(student.SHARE_WITHOUT_VECTOR), trainer.fit(reads_vector=False)
    return [np.array(list(map(model.scores, development))).argmax(axis=1) for model in models]


def main() -> None:
    labelled, taught = teacher.labelled_instances(student.IMPORTANCE), student.distilled_instances()
    random.Random(1).shuffle(taught)
    counts = [round(share * len(taught)) for share in SHARES]
    by_count = [
        cached(
            "teaching",
            partial(_students_labels, labelled + taught[:count], count == len(taught)),
            *(count, SHIPPED_FOLDER),
        )
        for count in counts
    ]
    large = AspectModel.load(Path("boundedness-large"))
    teachers = scores_of(large, [each.verb for each in development_set()]).argmax(axis=1)
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, labels, line in zip(
        STUDENTS, zip(*by_count, strict=True), ("o-", "s--"), strict=True
    ):
        agreed = [100 * (each == teachers).mean() for each in labels]
        print(name, np.round(agreed, 1))
        axes.plot(counts, agreed, line, label=name)
    axes.set(xscale="log", xlabel=f"Verbs labelled by the teacher, beside {len(labelled):,} others")
    axes.set(ylabel="Agreement with the teacher, %")
    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.minorticks_off()
    axes.legend(loc="lower right")
    figure.savefig(PLOT)


if __name__ == "__main__":
    main()
