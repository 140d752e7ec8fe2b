"""`factorize compare` against the sacrebleu command, with two references and chrF++."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from experiments.data import DATA
from experiments.measures.evaluation.wmt14 import SYSTEMS
from experiments.results import publish
from factorize.evaluation.compare import compare
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table

TRANSLATORS = DATA / "translators" / "wmt14-en-fr"
REFERENCES = [TRANSLATORS / "ref.fr", TRANSLATORS / "translator-3.fr"]
METRICS = ("bleu", "chrf")


def sacrebleu_scores(output: list[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        write_lines(path := Path(folder, "output"), output)
        command = [sys.executable, "-m", "sacrebleu", *REFERENCES, "-i", path, "-m", *METRICS]
        printed = subprocess.check_output([*map(str, command), "-w", "6", "-cw", "2"], text=True)
    return [entry["score"] for entry in json.loads(printed)]


def main() -> None:
    numbers = list(map(int, read_lines(TRANSLATORS / "lines.txt")))
    whole = {name: list(read_lines(path)) for name, path in SYSTEMS.items()}
    outputs = {name: [lines[n - 1] for n in numbers] for name, lines in whole.items()}
    comparison = compare(reference=REFERENCES, candidate=outputs, chrf_word_order=2)
    rows = []
    for name, output in outputs.items():
        row = [name]
        for metric, theirs in zip(METRICS, sacrebleu_scores(output), strict=True):
            row += [f"{comparison.score(metric, name).score:.6f}", f"{theirs:.6f}"]
        rows.append(row)
    header = ["System", "BLEU", "sacrebleu", "chrF++", "sacrebleu"]
    publish("evaluation", "scores", Table("", header, rows))
    if any(row[1] != row[2] or row[3] != row[4] for row in rows):
        raise SystemExit("a score differs from sacrebleu's")


if __name__ == "__main__":
    main()
