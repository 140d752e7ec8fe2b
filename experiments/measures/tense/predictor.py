"""The tense predictor on the Europarl split, which experiments.measures.translation prepares."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from experiments.data import WORK
from experiments.results import publish
from factorize.formats.lines import read_aligned
from factorize.formats.printing import Table
from factorize.labelling.classifier.cross_validation import majority_label
from factorize.tenses.predictor import TenseSettings, fit_tenses, project_tenses, tense_examples

PREPARED = WORK / "translation" / "prepared"
SETTINGS = TenseSettings("fr")
RESAMPLES = 1000


def projected(split: str) -> Iterator[str]:
    lines = read_aligned(PREPARED / f"{split}.en", PREPARED / f"{split}.fr")
    pairs = ((english, french) for english, french in lines)
    return project_tenses(pairs, SETTINGS, WORK / "tense-shards")


def gain_over(right: np.ndarray, rival: np.ndarray) -> str:
    """Give the gain in points with its 95% interval, from which verbs each got right."""
    gains = 100.0 * right - 100.0 * rival
    means = np.random.default_rng(1).choice(gains, (RESAMPLES, len(gains))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{gains.mean():+.1f} [{low:+.1f}, {high:+.1f}]"


def publish_accuracy(training_lines: Iterable[str], tuning_lines: Iterable[str]) -> None:
    training = tense_examples(training_lines, SETTINGS)
    tuning = tense_examples(tuning_lines, SETTINGS)
    verbs, gold = [each.verb for each in tuning], np.array([each.label for each in tuning])
    commonest = majority_label([each.label for each in training])
    above = gold == commonest
    rows = [[f"Trivial: always `{commonest}`", f"{100 * above.mean():.1f}", ""]]
    for features in (("clause-1",), SETTINGS.features):
        model = fit_tenses(training, replace(SETTINGS, features=features))
        right = gold == [prediction.label for prediction in model.predict(verbs)]
        name = " and ".join(f"`{each}`" for each in features)
        if features == SETTINGS.features:
            name += ", the default"
        rows.append([name, f"{100 * right.mean():.1f}", gain_over(right, above)])
        above = right
    header = [
        f"Learnt from {len(training):,} verbs",
        f"Right of {len(tuning):,}, %",
        "Gain over the row above",
    ]
    publish("tense", "predictor", Table("", header, rows))


def main() -> None:
    if not PREPARED.is_dir():
        raise SystemExit("First run: python -m experiments.measures.translation --only prepare")
    publish_accuracy(projected("train"), projected("tune"))


if __name__ == "__main__":
    main()
