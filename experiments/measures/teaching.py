"""Plot how the default model follows its teacher as it gets more verbs of real text."""

import random
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from experiments.data import ROOT
from experiments.recipes.boundedness import student, teacher
from experiments.recipes.boundedness.labelled import development_set
from experiments.recipes.boundedness.lessons import Course, Lesson, scores_of
from factorize.labelling.classifier.model import AspectModel

PLOT = ROOT / "docs" / "results" / "teaching.png"
WRITTEN = ("sentences", "templates", "more-templates")
SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)


def plot(lessons: list[Lesson]) -> None:
    written = [each for each in lessons if each.source in WRITTEN]
    real = [each for each in lessons if each.source not in WRITTEN]
    random.Random(1).shuffle(real)
    verbs = [each.verb for each in development_set()]
    gold = np.array([teacher.LABELS.index(each.label) for each in development_set()])
    teachers = scores_of(AspectModel.load(Path("boundedness-large")), verbs).argmax(axis=1)
    counts, agreed, right = [round(share * len(real)) for share in SHARES], [], []
    for count in counts:
        model = Course(written + real[:count], teacher.LABELS, student.FEATURES, student.C).fit()
        labels = scores_of(model, verbs).argmax(axis=1)
        agreed.append(100 * (labels == teachers).mean())
        right.append(100 * (labels == gold).mean())
        print(f"{count:,} verbs: {agreed[-1]:.1f}% agree, {right[-1]:.1f}% right", flush=True)
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.axhline(100 * (teachers == gold).mean(), color="grey", ls="--", label="Teacher is right")
    axes.plot(counts, agreed, "o-", label="Student agrees with the teacher")
    axes.plot(counts, right, "s-", label="Student is right")
    axes.set(xscale="log", xlabel="Training verbs of real text", ylabel="Development verbs, %")
    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.minorticks_off()
    axes.legend(loc="lower right")
    figure.savefig(PLOT)


if __name__ == "__main__":
    plot(student.all_lessons())
