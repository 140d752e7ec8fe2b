"""The recipe of `roberta_1.npy`: each dimension's mean and deviation over labelled UN verbs.

Stored models depend on the file's exact figures. So one that exists is only compared with the
result. The verbs that the shipped file came from were not recorded; this set comes closest.
"""

import numpy as np

from experiments.recipes.boundedness.labelled import training_set
from factorize.labelling.classifier.features.encoder import STATISTICS, load_encoder, pooled_vectors

TOLERANCE = 0.25  # in deviations, on average over the dimensions


def main() -> None:
    verbs = [each.verb for each in training_set("un")]
    vectors = pooled_vectors(verbs, load_encoder().word_vectors, lambda done: None)
    statistics = np.array([vectors.mean(axis=0), vectors.std(axis=0)])
    if not STATISTICS.exists():
        np.save(STATISTICS, statistics)
    stored = np.load(STATISTICS)
    of_means, of_deviations = (np.abs(statistics - stored) / stored[1]).mean(axis=1)
    print(f"Off the stored means by {of_means:.3f} deviations, the others by {of_deviations:.3f}")
    if max(of_means, of_deviations) > TOLERANCE:
        raise SystemExit(f"{STATISTICS} does not describe this encoder's vectors.")
