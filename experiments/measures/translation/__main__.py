"""The paper's experiment on Europarl, with the Moses in MOSES_HOME. Run it again to resume."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from experiments.data import WORK
from experiments.measures.translation import tables, variants
from experiments.measures.translation.corpus import MERT_SENTENCES, write_corpus
from factorize.smt.engine import Search
from factorize.smt.systems import ASPECT, ORACLE, ORACLE_TENSE, SHUFFLED
from factorize.workflows.compare import CompareSettings, compare_files
from factorize.workflows.experiment.plan import ExperimentSettings, Plan
from factorize.workflows.experiment.results import Figures
from factorize.workflows.experiment.run import run_experiment
from factorize.workflows.experiment.runner import Runner

FOLDER = WORK / "translation"
JOBS = os.cpu_count() or 1
SETTINGS = ExperimentSettings(
    prepared=FOLDER / "prepared",
    output=FOLDER / "run",
    moses_home=Path(os.environ["MOSES_HOME"]) if "MOSES_HOME" in os.environ else None,
    search=Search(tune_size=MERT_SENTENCES, iterations=8, pop_limit=100, restarts=10),
)
CANDIDATES = ("shared-weights", "backoff", *variants.NAMES, "tense+backoff", "tense-taught+backoff")
# The last two are the best on the tuning set.
CONTROLS = ("shared-weights", "backoff", SHUFFLED, ORACLE, ORACLE_TENSE, "tense", "tense-taught")

DUELS = (("shared-weights", "tense"), ("tense", "tense-taught"))


def prepare() -> None:
    if not (SETTINGS.prepared / "manifest.json").exists():
        options = [*write_corpus(FOLDER / "raw"), "-o", str(SETTINGS.prepared), "-j", str(JOBS)]
        subprocess.run([sys.executable, "-m", "factorize", "prepare", *options], check=True)
    tables.publish_corpus(SETTINGS.prepared)


def write_variants() -> None:
    plan = Plan(replace(SETTINGS, systems=(ORACLE_TENSE,)))
    texts = [step for step in plan.steps if step.folder.parent.name == "text"]
    Runner(plan.folder, print).run(texts, JOBS)
    if not all((FOLDER / name / "test.factored.en").exists() for name in variants.NAMES):
        variants.write_variants(plan.source(ORACLE_TENSE).folder, FOLDER)


def plan_for(systems: Sequence[str], split: str = "test", runs: int = 3) -> Plan:
    labellings = {name.removesuffix("+backoff") for name in systems}
    folders = {name: FOLDER / name for name in variants.NAMES if name in labellings}
    settings = replace(
        SETTINGS, systems=tuple(systems), variants=folders, evaluate_on=split, runs=runs
    )
    return Plan(settings)


def run(plan: Plan) -> dict[str, Figures]:
    return run_experiment(plan, JOBS).systems


def duel(plan: Plan, first: str, second: str) -> Figures:
    """Two systems of a finished plan against each other, on the test set."""
    comparison = compare_files(
        references=[plan.reference],
        baselines=plan.translations[first],
        systems=plan.translations[second],
        source=plan.source(ASPECT)["test"],
        settings=CompareSettings(tense=True),
    )
    return comparison.to_json()


def paper() -> None:
    systems = run(plan_for([ASPECT]))
    tables.store_weights(SETTINGS.output)
    tables.publish_runs(systems[ASPECT])
    tables.publish_gains(systems)


def diagnosis() -> None:
    write_variants()
    tables.publish_diagnosis(run(plan_for(CANDIDATES, "tune", runs=1)))


def controls() -> None:
    write_variants()
    plan = plan_for([ASPECT, *CONTROLS])
    tables.publish_gains(run(plan))
    tables.publish_duels({f"`{b}` against `{a}`": duel(plan, a, b) for a, b in DUELS})
    tables.publish_cost(SETTINGS.output)


def main() -> None:
    parts = {part.__name__: part for part in (paper, diagnosis, controls)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="run just this part")
    chosen = parser.parse_args().only or list(parts)
    prepare()
    for name in chosen:
        parts[name]()


if __name__ == "__main__":
    main()
