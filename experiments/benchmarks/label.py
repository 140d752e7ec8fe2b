"""Speed, memory and start-up time of `factorize label`, beside sacremoses and spaCy."""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from experiments.data import EUROPARL, UN_TRAINING, lines_of
from experiments.results import machine, publish
from factorize.corpus.tokenizer import tokenizer_for
from factorize.files import write_lines
from factorize.tables.printing import Table

FACTORIZE = ["-m", "factorize"]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# Runs the command and prints its peak memory. A child of the large benchmark process would
# inherit that process's peak.
LAUNCHER = """import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # of the largest process


def measure(*arguments: object, repeats: int = 1) -> Cost:
    """The best of so many runs of Python with these arguments, start-up included."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    runs = (subprocess.check_output(command, env=os.environ | ONE_THREAD) for _ in range(repeats))
    seconds, peak = min(tuple(map(float, run.split())) for run in runs)
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def throughput(lines: list[str], folder: Path) -> Table:
    raw, tokenized = folder / "raw", folder / "tokenized"
    texts = list(map(tokenizer_for("en").tokenize_to_text, lines))
    write_lines(raw, lines)
    write_lines(tokenized, texts)
    tokens = sum(len(text.split()) for text in texts)
    script, label = ["-m", "experiments.benchmarks.spacy_script"], [*FACTORIZE, "label"]
    commands = {
        "sacremoses + en_core_web_sm with its parser": [*script, "parse", raw],
        "sacremoses + en_core_web_sm, tagger only": [*script, "tag", raw],
        "sacremoses alone": [*script, "tokenize", raw],
        "factorize, raw text": [*label, raw],
        "factorize, tokenised text": [*label, "--tokenized", tokenized],
        "factorize, raw text, 2 workers": [*label, "--jobs", 2, raw],
        "factorize, tokenised text, 2 workers": [*label, "--jobs", 2, "--tokenized", tokenized],
    }
    costs = {name: measure(*command) for name, command in commands.items()}
    slowest = next(iter(costs.values())).seconds
    return Table(
        "",
        [f"{len(lines):,} lines, {tokens:,} tokens", "Seconds", "Tokens/s", "Speed-up", "Peak MB"],
        [
            [
                name,
                f"{c.seconds:.1f}",
                f"{tokens / c.seconds:,.0f}",
                f"{slowest / c.seconds:.1f}",
                f"{c.megabytes:.0f}",
            ]
            for name, c in costs.items()
        ],
    )


def scaling(folder: Path) -> Table:
    rows = []
    europarl = lines_of(EUROPARL)
    texts = {
        "A tenth of Europarl": europarl[: len(europarl) // 10],
        "All of Europarl": europarl,
        "UN text, repeated ten times": lines_of(UN_TRAINING) * 10,
    }
    for name, lines in texts.items():
        write_lines(folder / "raw", lines)
        cost = measure(*FACTORIZE, "label", folder / "raw")
        rows.append([name, f"{len(lines):,}", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"])
    return Table("", ["Raw text, one worker", "Lines", "Seconds", "Peak MB"], rows)


def start_up(folder: Path) -> Table:
    write_lines(folder / "one", ["The committee adopted the report."])
    commands: dict[str, list[object]] = {
        "`import typer`": ["-c", "import typer"],
        "`factorize --help`": [*FACTORIZE, "--help"],
        "`import spacy`": ["-c", "import spacy"],
        "`factorize label`, one sentence": [*FACTORIZE, "label", folder / "one"],
    }
    rows = [[name, f"{measure(*c, repeats=5).seconds:.2f}"] for name, c in commands.items()]
    return Table("", ["Best of five", "Seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=80_000, help="of Europarl, evenly spaced")
    count = parser.parse_args().lines
    europarl = lines_of(EUROPARL)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        publish("speed", "machine", f"Measured on {machine()}.")
        sample = europarl[:: max(1, len(europarl) // count)][:count]
        publish("speed", "throughput", throughput(sample, folder))
        publish("speed", "scaling", scaling(folder))
        publish("speed", "start-up", start_up(folder))


if __name__ == "__main__":
    main()
