"""How often the tests find a difference where there is none."""

import numpy as np
from sacrebleu.metrics import BLEU

from experiments.measures.evaluation.wmt14 import REFERENCE, SYSTEMS
from experiments.results import publish
from factorize.corpus.lines import read_lines
from factorize.evaluation.metrics import Counts, count_matches
from factorize.evaluation.resampling import Resampling, Test, paired_difference
from factorize.tables.printing import Table

PAIRS = 1000
CASES: list[tuple[Test, int]] = [("bootstrap", 3003), ("bootstrap", 300), ("randomization", 300)]


def false_alarms(real: Counts, test: Test, sentences: int, pairs: int, samples: int = 1000) -> int:
    """Both sides of a pair draw each sentence from one of the two real systems, by a coin."""
    random = np.random.default_rng(1)
    alarms = 0
    for seed in range(pairs):
        lines = random.choice(real.rows.shape[1], sentences, replace=False)
        mixed = Counts(real.rows[random.integers(2, size=(2, sentences)), lines], 1, real.formula)
        alarms += paired_difference(mixed, Resampling(samples, seed=seed, test=test)).p_value < 0.05
    return alarms


def main() -> None:
    paths = (REFERENCE, SYSTEMS["bloom-7b1"], SYSTEMS["mt0-xxl"])
    real = count_matches(BLEU(), *([list(read_lines(path))] for path in paths))
    rows = [
        [test, f"{sentences:,}", f"{false_alarms(real, test, sentences, PAIRS) / PAIRS:.1%}"]
        for test, sentences in CASES
    ]
    publish("evaluation", "false-alarms", Table("", ["Test", "Sentences", "p < 0.05"], rows))


if __name__ == "__main__":
    main()
