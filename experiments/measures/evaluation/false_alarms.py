"""How often a verdict finds a difference among systems that have none."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from experiments.measures.evaluation.wmt14 import REFERENCE, SOURCE, SYSTEMS
from experiments.results import publish
from factorize.evaluation.compare import compare
from factorize.evaluation.measuring import Measurements, resampling_by_measure
from factorize.evaluation.metrics import Counts
from factorize.evaluation.ranking import rank
from factorize.evaluation.resampling import measure
from factorize.formats.printing import Table

TRIALS = 1000
SENTENCES = 400
MIXED = ("bloom-7b1", "mt0-xxl")
SEGMENT_SCORE = "length"


def real_systems() -> Measurements:
    """The segment score is a stand-in, as skewed as MetricX: the squared miss in length."""
    reference = REFERENCE.read_bytes().split(b"\n")[:-1]
    outputs = (SYSTEMS[name].read_bytes().split(b"\n")[:-1] for name in MIXED)
    misses = [
        [min(25, 25 * (len(a) / len(b) - 1) ** 2) for a, b in zip(lines, reference, strict=True)]
        for lines in outputs
    ]
    return compare(
        reference=REFERENCE,
        candidate={name: SYSTEMS[name] for name in MIXED},
        source=SOURCE,
        scores={SEGMENT_SCORE: misses},
        lower_is_better=SEGMENT_SCORE,
        tense=True,
    ).measurements


def counts_by_line(found: Measurements) -> dict[str, Counts]:
    """Give the counts that decide each test, with a row for every line, even without a verb."""
    assert found.tense
    assert found.aspect
    with_verbs = {
        "tense": sorted({verb.line for verb in found.tense.overall.scored}),
        "aspect": sorted({each.verb.line for each in found.aspect.verbs}),
    }
    counts = {name: each.tested.counts for name, each in found.measures.items()}
    for name, lines in with_verbs.items():
        for system, rows in counts[name].rows.items():
            padded = np.zeros((1, found.subsets["all"].sentences, rows.shape[-1]))
            padded[:, lines] = rows
            counts[name] = replace(counts[name], rows={**counts[name].rows, system: padded})
    return counts


def alarms(found: Measurements, real: Mapping[str, Counts], systems: int) -> list[str]:
    """In a trial, each system takes each sentence from one of the real ones, by a coin."""
    random, names = np.random.default_rng(1), [f"mix{n}" for n in range(systems)]
    texts = replace(
        found.texts,
        systems=dict.fromkeys(names, found.texts.outputs[:1]),
        segment_scores=found.texts.segment_scores if SEGMENT_SCORE in real else {},
    )
    resamplings = resampling_by_measure(texts, found.settings, list(real))
    pools = {name: np.concatenate(list(counts.rows.values())) for name, counts in real.items()}
    seen = []
    for seed in range(TRIALS):
        lines = random.choice(found.subsets["all"].sentences, SENTENCES, replace=False)
        taken_from = random.integers(len(MIXED), size=(systems, 1, SENTENCES))
        measures = {}
        for name, pool in pools.items():
            rows = pool[taken_from, lines]
            rows = rows[:, :, rows.any(axis=(0, 1, 3))]
            mixed = replace(real[name], rows=dict(zip(names, rows, strict=True)))
            measures[name] = measure(mixed, names[0], replace(resamplings[name], seed=seed))
        has_alarm = [any(d.significant for d in m.differences.values()) for m in measures.values()]
        ranking = rank(
            {name: measures[name] for name in real if name not in ("aspect", "tense")}, found.scales
        )
        seen.append([has_alarm[0], any(has_alarm), len(ranking.best) == 1])
    return [f"{share:.1%}" for share in np.mean(seen, axis=0)]


def main() -> None:
    found = real_systems()
    counts, rows = counts_by_line(found), []
    for names, systems in [
        (["bleu", "chrf"], 2),
        (["bleu", "aspect", "chrf", "tense"], 2),
        (["bleu", "aspect", "chrf", "tense"], 4),
        ([SEGMENT_SCORE, "bleu", "chrf"], 2),
    ]:
        rates = alarms(found, {name: counts[name] for name in names}, systems)
        rows.append([", ".join(found.scales[name].title for name in names), str(systems), *rates])
    header = [
        "Measures",
        "Systems",
        "Alarm in the first measure",
        "Alarm in any measure",
        "A system is chosen",
    ]
    publish("evaluation", "false-alarms", Table("", header, rows))


if __name__ == "__main__":
    main()
