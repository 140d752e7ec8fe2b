"""How well predicted labels match annotated ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

from factorize.statistics import proportion_interval


@dataclass(frozen=True)
class ClassScores:
    precision: float
    recall: float
    f1: float
    verbs: int


@dataclass(frozen=True)
class Scores:
    accuracy: float
    interval: tuple[float, float]  # 95%, of the accuracy
    macro_f1: float  # the harmonic mean of macro precision and recall, as in Friedrich & Gateva
    classes: dict[str, ClassScores]
    confusion: dict[str, dict[str, int]]  # by annotated label, then by predicted label


def score(gold: Sequence[str], predicted: Sequence[str]) -> Scores:
    pairs = Counter(zip(gold, predicted, strict=True))
    annotated, chosen = Counter(gold), Counter(predicted)
    labels = sorted(annotated | chosen)
    classes = {
        label: ClassScores(
            precision=pairs[label, label] / max(1, chosen[label]),
            recall=pairs[label, label] / max(1, annotated[label]),
            f1=2 * pairs[label, label] / (chosen[label] + annotated[label]),
            verbs=annotated[label],
        )
        for label in labels
    }
    precision = fmean(each.precision for each in classes.values())
    recall = fmean(each.recall for each in classes.values())
    right = sum(pairs[label, label] for label in labels)
    return Scores(
        accuracy=right / len(gold),
        interval=proportion_interval(right, len(gold)),
        macro_f1=float(harmonic_mean([precision, recall])),
        classes=classes,
        confusion={row: {column: pairs[row, column] for column in labels} for row in labels},
    )


def are_right(gold: Sequence[str], predicted: Sequence[str]) -> list[bool]:
    return [a == b for a, b in zip(gold, predicted, strict=True)]
