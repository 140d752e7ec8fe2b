"""The recipe of `roberta_1.npy`: each dimension's mean and deviation over labelled verbs.

Stored models depend on the file's exact figures. So one that exists is only compared with the
result, which moves a little with the labelled verbs and the device.
"""

import numpy as np

from experiments.recipes.boundedness.labelled import training_set
from experiments.recipes.boundedness.vectors import pooled_vectors
from factorize.labelling.classifier.features.encoder import STATISTICS

SETS = ("un", "europarl", "stories", "intercorp", "sentences")
TOLERANCE = 0.25  # in deviations, on average over the dimensions


def main() -> None:
    vectors = pooled_vectors([each.verb for name in SETS for each in training_set(name)])
    statistics = np.array([vectors.mean(axis=0), vectors.std(axis=0)])
    if not STATISTICS.exists():
        np.save(STATISTICS, statistics)
    stored = np.load(STATISTICS)
    of_means, of_deviations = (np.abs(statistics - stored) / stored[1]).mean(axis=1)
    print(f"Off the stored means by {of_means:.3f} deviations, the others by {of_deviations:.3f}")
    if max(of_means, of_deviations) > TOLERANCE:
        raise SystemExit(f"{STATISTICS} does not describe this encoder's vectors.")
