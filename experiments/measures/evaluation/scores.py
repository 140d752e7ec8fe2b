"""`factorize compare` against the sacrebleu command, on four real systems."""

import json
import subprocess
import sys

from experiments.measures.evaluation.wmt14 import REFERENCE, SYSTEMS
from experiments.results import publish
from factorize.tables.printing import Table
from factorize.workflows.compare import compare_files

METRICS = ("bleu", "chrf")


def sacrebleu_scores(system: str) -> list[float]:
    command = [sys.executable, "-m", "sacrebleu", REFERENCE, "-i", SYSTEMS[system], "-w", "6"]
    printed = subprocess.check_output([*map(str, command), "-m", *METRICS], text=True)
    return [entry["score"] for entry in json.loads(printed)]


def main() -> None:
    first, *others = SYSTEMS.values()
    comparison = compare_files(references=[REFERENCE], baselines=[first], systems=others)
    differences = [comparison.subsets["all"].metrics[metric] for metric in METRICS]
    ours = zip(*(d.baseline.runs + d.system.runs for d in differences), strict=True)
    rows = [
        [
            name,
            *(f"{s:.6f}" for pair in zip(own, sacrebleu_scores(name), strict=True) for s in pair),
        ]
        for name, own in zip(SYSTEMS, ours, strict=True)
    ]
    header = ["System", "BLEU", "sacrebleu", "chrF", "sacrebleu"]
    publish("evaluation", "scores", Table("", header, rows))
    if any(row[1] != row[2] or row[3] != row[4] for row in rows):
        raise SystemExit("a score differs from sacrebleu's")


if __name__ == "__main__":
    main()
