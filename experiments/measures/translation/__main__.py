"""The experiment on Europarl, with the Moses in MOSES_HOME. Run it again to resume."""

import argparse
import os
from pathlib import Path

from attrs import evolve

import factorize
from experiments.data import WORK
from experiments.measures.translation import tables
from experiments.measures.translation.corpus import MERT_SENTENCES, TRAINING_PAIRS, write_corpus
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.run import run_experiment
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.systems.experiment.systems import ORACLE_TENSE, SHUFFLED, TENSE

FOLDER = WORK / "translation"
# Three MERT runs of the baseline, with these settings. `--tune` runs MERT anew.
STORED_WEIGHTS = tuple(sorted(Path(__file__).with_name("weights").glob("baseline-*.ini")))
# Pairs of --tense-balance and --tense-weight. The default balance is last, so its predictor stays.
TRIALS = ((0.0, 4.0), (0.5, 4.0), (1.5, 4.0), (1.0, 2.0), (1.0, 4.0), (1.0, 6.0), (1.0, 8.0))
SYSTEMS = (TENSE, "shared-weights", SHUFFLED, ORACLE_TENSE)


def prepare(output: Path, jobs: int) -> None:
    """Prepare the stored split. It is redone each time, since the labels follow the models."""
    files = write_corpus(FOLDER / "raw")
    factorize.prepare(output=output, train_size=TRAINING_PAIRS, filter=False, jobs=jobs, **files)


def try_tense_options(settings: ExperimentSettings) -> None:
    """Translate the tuning set with each balance and weight, in the first run."""
    on_tuning_set = evolve(
        settings, systems=(TENSE,), evaluate_on="tune", runs=1, weights=settings.weights[:1]
    )
    trials = {}
    for balance, weight in TRIALS:
        trial = evolve(on_tuning_set, tense_balance=balance, tense_weight=weight)
        trials[balance, weight] = run_experiment(Plan(trial))[TENSE]
    tables.print_trials(trials)


def main() -> None:
    parts = ("prepare", "trials", "test")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="run just this part")
    parser.add_argument("--system", action="append", choices=SYSTEMS, help="test just this system")
    parser.add_argument("--tune", action="store_true", help="tune the baseline anew")
    parser.add_argument("--alignment", type=Path, help="the word links of an earlier run")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    given = parser.parse_args()
    settings = ExperimentSettings(
        prepared=FOLDER / "prepared",
        output=FOLDER / "run",
        moses_home=Path(os.environ["MOSES_HOME"]) if "MOSES_HOME" in os.environ else None,
        systems=tuple(given.system or SYSTEMS),
        alignment=given.alignment,
        tune_size=MERT_SENTENCES,
        iterations=8,
        pop_limit=100,
        restarts=10,
        jobs=given.jobs,
        weights=() if given.tune else STORED_WEIGHTS,
    )
    chosen = given.only or parts
    if "prepare" in chosen:
        prepare(settings.prepared, given.jobs)
    if "trials" in chosen:
        try_tense_options(settings)
    if "test" in chosen:
        tables.publish_gains(run_experiment(Plan(settings)))


if __name__ == "__main__":
    main()
