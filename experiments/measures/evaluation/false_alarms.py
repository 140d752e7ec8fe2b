"""How often the tests find a difference among four systems that have none."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from experiments.measures.evaluation.wmt14 import REFERENCE, SOURCE, SYSTEMS
from experiments.results import publish
from factorize.evaluation.compare import compare
from factorize.evaluation.metrics import Counts, Metrics, count_matches
from factorize.evaluation.resampling import Resampling, measure
from factorize.formats.printing import Table

TRIALS = 1000
MIXED = ("bloom-7b1", "mt0-xxl")
NAMES = ("baseline", "first", "second", "third")
ALPHA = 0.05
SHUFFLES = 360  # they are slow; with this many, a corrected p can lie just under ALPHA


def p_values(
    real: Mapping[str, Counts], sentences: int, settings: Resampling, trials: int = TRIALS
) -> dict[str, np.ndarray]:
    """Give each measure's corrected p-values, by trial and comparison.

    In a trial, each of four systems takes each sentence from one of the real ones, at random.
    """
    random = np.random.default_rng(1)
    pools = {name: np.concatenate(list(counts.rows.values())) for name, counts in real.items()}
    outputs, size, _ = next(iter(pools.values())).shape
    found: dict[str, list[list[float]]] = {name: [] for name in real}
    for seed in range(trials):
        lines = random.choice(size, sentences, replace=False)
        taken_from = random.integers(outputs, size=(len(NAMES), 1, sentences))
        for name, pool in pools.items():
            rows = pool[taken_from, lines]
            rows = rows[:, :, rows.any(axis=(0, 1, 3))]  # tense counts only sentences with a verb
            mixed = Counts(dict(zip(NAMES, rows, strict=True)), real[name].formula)
            drawing = replace(settings, seed=seed, comparisons=len(NAMES) - 1)
            differences = measure(mixed, NAMES[0], drawing).differences
            found[name].append([difference.p_value for difference in differences.values()])
    return {name: np.array(values) for name, values in found.items()}


def real_counts() -> dict[str, Counts]:
    found = compare(
        reference=REFERENCE,
        candidate={name: [SYSTEMS[name]] for name in MIXED},
        source=SOURCE,
        tense=True,
    ).measurements
    reference = found.texts.references[0].lines
    outputs = {name: [found.shown_text(name).lines] for name in MIXED}
    tenses = {name: np.zeros((1, len(reference), 2)) for name in MIXED}
    for verb in found.tense.overall.scored if found.tense else ():
        for name, rows in tenses.items():
            rows[0, verb.line] += verb.is_right(name, 0), 1
    accuracy = Counts(tenses, lambda total: 100 * total[..., 0] / total[..., 1])
    return count_matches(Metrics(), [reference], outputs) | {"tense": accuracy}


def rates(corrected: np.ndarray) -> list[str]:
    """Give the share of trials with an alarm, from p-values by measure, trial and comparison."""
    uncorrected = corrected / (len(NAMES) - 1)
    alarms = uncorrected[..., :1] < ALPHA, uncorrected < ALPHA, corrected < ALPHA
    return [f"{each.any(axis=(0, 2)).mean():.1%}" for each in alarms]


def main() -> None:
    real = real_counts()
    bootstrap = p_values(real, 1000, Resampling())
    shuffled = p_values({"bleu": real["bleu"]}, 200, Resampling(SHUFFLES, test="randomization"))
    rows = [
        [name, "bootstrap", "1,000", *rates(values[None])] for name, values in bootstrap.items()
    ]
    rows += [
        ["BLEU", f"randomization, {SHUFFLES} shuffles", "200", *rates(shuffled["bleu"][None])],
        ["any of the three", "bootstrap", "1,000", *rates(np.stack(list(bootstrap.values())))],
    ]
    header = ["Measure", "Test", "Sentences", "Two systems", "Four, uncorrected", "Four, corrected"]
    publish("evaluation", "false-alarms", Table("", header, rows))


if __name__ == "__main__":
    main()
