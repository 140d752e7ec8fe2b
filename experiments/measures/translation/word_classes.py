"""The baseline's BLEU with and without word classes, on tuning sentences that MERT did not see."""

from statistics import mean

from attrs import evolve
from sacrebleu import corpus_bleu

from experiments.measures.translation.corpus import (
    MERT_SENTENCES,
    STORED_WEIGHTS,
    WEIGHTS_WITHOUT_CLASSES,
)
from experiments.results import publish
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.run import run_experiment
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.systems.experiment.systems import BASELINE

WEIGHTS = {"Without word classes": WEIGHTS_WITHOUT_CLASSES, "With word classes": STORED_WEIGHTS}


def publish_gain(settings: ExperimentSettings) -> None:
    rows = []
    for name, weights in WEIGHTS.items():
        plan = Plan(evolve(settings, systems=(BASELINE,), evaluate_on="tune", weights=weights))
        run_experiment(plan)
        unseen = list(read_lines(plan.reference))[MERT_SENTENCES:]
        outputs = (list(read_lines(path))[MERT_SENTENCES:] for path in plan.translations[BASELINE])
        scores = [corpus_bleu(lines, [unseen]).score for lines in outputs]
        rows.append([name, *(f"{score:.2f}" for score in (*scores, mean(scores)))])
    runs = [f"Run {number}" for number in range(1, len(STORED_WEIGHTS) + 1)]
    publish("translation", "classes", Table("", ["BLEU", *runs, "Mean"], rows))
