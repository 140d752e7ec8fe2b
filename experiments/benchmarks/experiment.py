"""What `experiment`, `export` and `translate` cost with Moses, on corpora of several sizes.

It starts from the corpus and the word links that `experiments.measures.translation` leaves.
Run it again to resume.
"""

import argparse
import shutil
import sys
from pathlib import Path

from experiments.benchmarks.enlarged_corpus import AlignedFiles, write_resized
from experiments.benchmarks.experiment_tables import publish_costs, publish_tuning
from experiments.benchmarks.step_costs import StepCost, measure_steps, read_costs
from experiments.data import WORK
from experiments.measures.translation.corpus import STORED_WEIGHTS, TRAINING_PAIRS
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines

SIZES = (21_875, 87_500, 1_400_000)
EVALUATED_SENTENCES = 200  # of the tuning set, and of the test set
FACTORIZE = (sys.executable, "-m", "factorize")
EUROPARL = WORK / "translation"
LINKS = EUROPARL / "run" / "alignment" / "links"
# The names under which the record has what each command does after its last step.
SHEET, COPYING, TRANSLATING = "sheets", "copying", "translate"


def folder_of(pairs: int) -> Path:
    return WORK / "benchmarks" / "experiment" / str(pairs)


def write_corpus(pairs: int) -> None:
    """Copy the prepared Europarl, with so many training pairs and a short tuning and test set."""
    original, prepared = EUROPARL / "prepared", folder_of(pairs) / "prepared"
    shutil.copytree(
        original, prepared, ignore=shutil.ignore_patterns("train.*"), dirs_exist_ok=True
    )
    for split in "tune", "test":
        for name in f"{split}.en", f"{split}.fr", f"{split}.raw.en", f"{split}.raw.fr":
            write_lines(prepared / name, list(read_lines(original / name))[:EVALUATED_SENTENCES])
    write_resized(
        AlignedFiles(original / "train.en", original / "train.fr", LINKS),
        pairs,
        AlignedFiles(prepared / "train.en", prepared / "train.fr", folder_of(pairs) / "links"),
    )


def measure(pairs: int, *, export: bool) -> None:
    """Run the commands that have not finished yet."""
    folder = folder_of(pairs)
    run, system, record = folder / "run", folder / "system", folder / "costs.json"
    if not (folder / "links").exists():
        write_corpus(pairs)
    experiment = ["experiment", folder / "prepared", "-o", run, "--system", "tense"]
    experiment += ["--weights", STORED_WEIGHTS[0], "--pop-limit", "100"]
    if pairs > TRAINING_PAIRS:
        experiment += ["--alignment", folder / "links"]
    commands = {SHEET: experiment}
    if export:
        english, french = folder / "prepared" / "test.raw.en", folder / "test.fr"
        commands[COPYING] = ["export", run, "-o", system]
        commands[TRANSLATING] = ["translate", system, english, "-o", french, "--no-split"]
    for last_part, command in commands.items():
        if last_part not in read_costs(record):
            measure_steps([*FACTORIZE, *command, "--jobs", "1"], folder, record, last_part)


def measure_tuning() -> dict[str, StepCost]:
    """Tune and test Europarl's baseline once, with the default beam and number of sentences."""
    folder = WORK / "benchmarks" / "experiment" / "tuning"
    record = folder / "costs.json"
    folder.mkdir(parents=True, exist_ok=True)
    if SHEET not in read_costs(record):
        experiment = ["experiment", EUROPARL / "prepared", "-o", folder / "run", "--runs", "1"]
        experiment += ["--system", "baseline", "--alignment", LINKS, "--jobs", "2"]
        measure_steps([*FACTORIZE, *experiment], folder, record, SHEET)
    return read_costs(record)


def measured_costs(pairs: int) -> dict[str, StepCost]:
    costs = read_costs(folder_of(pairs) / "costs.json")
    if pairs > TRAINING_PAIRS:
        costs.pop("alignment", None)  # it only checked the links that it was given
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", action="append", type=int, choices=SIZES, help="only this size")
    parser.add_argument("--no-export", action="store_true", help="stop after the experiment")
    parser.add_argument("--only-publish", action="store_true", help="use what has been measured")
    parser.add_argument("--tuning", action="store_true", help="measure a tuning run instead")
    options = parser.parse_args()
    if not LINKS.exists():
        raise SystemExit("Run `python -m experiments.measures.translation` first.")
    if options.tuning:
        publish_tuning(measure_tuning())
        return
    if not options.only_publish:
        for pairs in options.pairs or SIZES:
            measure(pairs, export=not options.no_export)
    records = {pairs: measured_costs(pairs) for pairs in SIZES}
    if sum(TRANSLATING in costs for costs in records.values()) < 2:
        raise SystemExit("The tables need two sizes at which all three commands have run.")
    publish_costs(records)


if __name__ == "__main__":
    main()
