"""Time and memory of `factorize compare`, beside `sacrebleu --paired-bs` and the first release."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from experiments.benchmarks.timing import Command, Cost, alternate, measure, median_and_range
from experiments.measures.evaluation.wmt14 import REFERENCE, SOURCE, SYSTEMS
from experiments.results import machine, publish
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table, markdown

COPIES = 10
FILES = {
    "--reference": REFERENCE,
    "--baseline": SYSTEMS["bloom-7b1"],
    "--system": SYSTEMS["bloom"],
    "--source": SOURCE,
}
FACTORIZE = [sys.executable, "-m", "factorize"]


def arguments(files: dict[str, Path]) -> list[object]:
    return ["compare", *(part for option in files.items() for part in option)]


def enlarged(path: Path, folder: Path) -> Path:
    """Write copies of a text. Each ends its lines differently, so that none is cheaper."""
    lines = list(read_lines(path))
    write_lines(folder / path.name, (f"{line} {n}" for n in range(COPIES) for line in lines))
    return folder / path.name


def megabytes(cost: Cost) -> str:
    return f"{cost.memory_bytes / 1e6:,.0f}"


def row(name: str, sentences: int, command: Command) -> list[str]:
    cost = measure(command)
    return [name, f"{sentences:,}", f"{cost.cpu_seconds:.1f}", megabytes(cost)]


def publish_timed(block: str, header: list[str], rows: list[list[str]]) -> None:
    publish("evaluation", block, f"{markdown(Table('', header, rows))}\nMeasured on {machine()}.")


def large_row(sentences: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        files = {option: enlarged(path, Path(folder)) for option, path in FILES.items()}
        command = [*FACTORIZE, *arguments(files), "--tense", "--report", Path(folder, "a.html")]
        return row("with `--source --tense --report`", sentences, command)


def by_option(*, large: bool = False) -> None:
    size = len(list(read_lines(SOURCE)))
    outputs = FILES["--baseline"], FILES["--system"]
    sacrebleu = [sys.executable, "-m", "sacrebleu", REFERENCE, "-i", *outputs, "-m", "bleu", "chrf"]
    translations = {option: path for option, path in FILES.items() if option != "--source"}
    rows = [
        row("`sacrebleu --paired-bs`", size, [*sacrebleu, "--paired-bs", "-f", "text"]),
        row("`factorize compare`", size, [*FACTORIZE, *arguments(translations)]),
        row("with `--source --no-tense`", size, [*FACTORIZE, *arguments(FILES), "--no-tense"]),
    ]
    if large:
        rows.append(large_row(COPIES * size))
    publish_timed("speed", ["Command", "Sentences", "CPU seconds", "Peak MB"], rows)


def beside_release(release: Path, rounds: int) -> None:
    options = [*arguments(FILES), "--tense"]
    commands = {"The first release": [release, *options], "This version": [*FACTORIZE, *options]}
    costs = alternate(commands, rounds)
    seconds = {name: [cost.cpu_seconds for cost in runs] for name, runs in costs.items()}
    before = statistics.median(seconds["The first release"])
    rows = []
    for name, times in seconds.items():
        share = statistics.median(times) / before
        shown = median_and_range(times) if rounds > 1 else f"{times[0]:.1f}"
        rows.append([name, str(rounds), shown, f"{share:.2f}", megabytes(costs[name][0])])
    publish_timed("release", ["Version", "Runs", "CPU seconds", "Share", "Peak MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--release", type=Path, help="time tense accuracy beside this older `factorize` command"
    )
    parser.add_argument("--rounds", type=int, default=3, help="how often each of the two runs")
    parser.add_argument("--large", action="store_true", help=f"add {COPIES} copies of the test set")
    given = parser.parse_args()
    if given.release:
        beside_release(given.release, given.rounds)
    else:
        by_option(large=given.large)


if __name__ == "__main__":
    main()
