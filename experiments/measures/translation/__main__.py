"""The experiment on Europarl, with the Moses in MOSES_HOME. Run it again to resume."""

import argparse
import os
from pathlib import Path

from attrs import evolve

import factorize
from experiments.data import WORK, lines_of
from experiments.measures.translation import tables, trials, word_classes
from experiments.measures.translation.corpus import (
    MERT_SENTENCES,
    STORED_WEIGHTS,
    TRAINING_PAIRS,
    WEIGHTS_WITHOUT_CLASSES,
    write_corpus,
)
from experiments.measures.translation.judging import ask_about_test_set, store_answers
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.run import run_experiment
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.systems.experiment.systems import ORACLE_TENSE, SHUFFLED, TENSE

FOLDER = WORK / "translation"
SYSTEMS = (TENSE, "shared-weights", SHUFFLED, ORACLE_TENSE)
JUDGED_VERBS = 400
# The first run of version 0.3.0's tense system, on this test set.
EARLIER_TENSE = "judged/europarl/balance-1.fr.xz"


def prepare(output: Path, jobs: int) -> None:
    """Prepare the stored split. It is redone each time, since the labels follow the models."""
    files = write_corpus(FOLDER / "raw")
    factorize.prepare(output=output, train_size=TRAINING_PAIRS, filter=False, jobs=jobs, **files)


def main() -> None:
    parts = ("prepare", "classes", "trials", "test", "answers")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="run just this part")
    parser.add_argument("--system", action="append", choices=SYSTEMS, help="the default is tense")
    parser.add_argument("--tune", action="store_true", help="tune the baseline anew")
    parser.add_argument("--alignment", type=Path, help="the word links of an earlier run")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    settings = ExperimentSettings(
        prepared=FOLDER / "prepared",
        output=FOLDER / "run",
        moses_home=Path(os.environ["MOSES_HOME"]) if "MOSES_HOME" in os.environ else None,
        systems=tuple(options.system or [TENSE]),
        alignment=options.alignment,
        tune_size=MERT_SENTENCES,
        iterations=8,
        pop_limit=100,
        restarts=10,
        jobs=options.jobs,
        weights=() if options.tune else STORED_WEIGHTS,
    )
    chosen = options.only or parts
    if "prepare" in chosen:
        prepare(settings.prepared, options.jobs)
    if "classes" in chosen:
        word_classes.publish_gain(settings)
    if "trials" in chosen:
        without_classes = evolve(settings, weights=WEIGHTS_WITHOUT_CLASSES)
        translations = trials.translate_tuning_set(without_classes, trials.TRIALS)
        trials.ask_about_differences(settings, translations, "fr", "trials")
    if "test" in chosen:
        plan = Plan(settings)
        tables.publish_gains(run_experiment(plan))
        earlier = {"tense of 0.3.0": lines_of(EARLIER_TENSE)}
        ask_about_test_set(plan, "europarl", JUDGED_VERBS, earlier)
    if "answers" in chosen:
        store_answers("trials")
        store_answers("europarl")
        defaults = settings.tense_balance, settings.tense_weight, settings.n_best
        trials.publish_trials("trials", defaults)
        tables.publish_wrong_verbs("europarl")


if __name__ == "__main__":
    main()
