"""`factorize compare` against the sacrebleu command, on four real systems."""

import json
import subprocess
import sys

from experiments.measures.evaluation.wmt14 import REFERENCE, SYSTEMS
from experiments.results import publish
from factorize.evaluation.compare import compare
from factorize.formats.printing import Table

METRICS = ("bleu", "chrf")


def sacrebleu_scores(system: str) -> list[float]:
    command = [sys.executable, "-m", "sacrebleu", REFERENCE, "-i", SYSTEMS[system], "-w", "6"]
    printed = subprocess.check_output([*map(str, command), "-m", *METRICS], text=True)
    return [entry["score"] for entry in json.loads(printed)]


def main() -> None:
    comparison = compare(reference=REFERENCE, candidate=SYSTEMS, samples=1)
    rows = []
    for name in SYSTEMS:
        row = [name]
        for metric, theirs in zip(METRICS, sacrebleu_scores(name), strict=True):
            row += [f"{comparison.score(metric, name).score:.6f}", f"{theirs:.6f}"]
        rows.append(row)
    header = ["System", "BLEU", "sacrebleu", "chrF", "sacrebleu"]
    publish("evaluation", "scores", Table("", header, rows))
    if any(row[1] != row[2] or row[3] != row[4] for row in rows):
        raise SystemExit("a score differs from sacrebleu's")


if __name__ == "__main__":
    main()
