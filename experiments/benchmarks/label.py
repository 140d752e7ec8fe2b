"""Speed and memory of `factorize label`, beside a script of sacremoses and spaCy."""

import argparse
import compileall
import shutil
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from experiments.benchmarks.spacy_script import BATCH_LINES
from experiments.benchmarks.timing import ROUNDS, Command, alternate, measure, median_and_range
from experiments.data import EUROPARL, ROOT, UN_TRAINING, lines_of
from experiments.results import machine, publish
from factorize.formats.files import write_lines
from factorize.formats.printing import Table
from factorize.text.tokenizer import tokenizer_for

LABEL = [sys.executable, "-m", "factorize", "label"]
SCRIPT = [sys.executable, "-m", "experiments.benchmarks.spacy_script"]
SCRIPTS = {"the parser script": SCRIPT, "the tagger-only script": [*SCRIPT, "--tagger-only"]}
FORMS = ("Raw text", "Tokenised text")
OURS, EARLIER = "factorize", "the earlier version"
# The CPU seconds of each round, by program and form of the text.
Seconds = dict[tuple[str, str], list[float]]


@dataclass(frozen=True)
class Sample:
    tokens: list[int]  # of each line
    arguments: dict[str, list[object]]  # for each of FORMS, what makes a program read it


def write_sample(lines: list[str], count: int, folder: Path) -> Sample:
    """Write so many evenly spaced lines, both raw and tokenised."""
    lines = lines[:: max(1, len(lines) // count)][:count]
    texts = list(map(tokenizer_for("en").tokenize_to_text, lines))
    raw, tokenized = folder / f"{count}.raw", folder / f"{count}.tokenized"
    write_lines(raw, lines)
    write_lines(tokenized, texts)
    arguments: list[list[object]] = [[raw], ["--tokenized", tokenized]]
    return Sample([len(text.split()) for text in texts], dict(zip(FORMS, arguments, strict=True)))


def label_command(checkout: Path, copy: Path) -> list[object]:
    """Copy a checkout's package and compile it, as pip would. Return the command that runs it."""
    shutil.copytree(checkout / "factorize", copy / "factorize")
    compileall.compile_dir(copy, quiet=1)
    return ["env", "--chdir", copy, f"PYTHONPATH={copy}", *LABEL]


def cpu_seconds(commands: dict[tuple[str, str], Command], whole: Sample, part: Sample) -> Seconds:
    """Time these commands and the scripts in turn. The slow scripts read only part of the text."""
    with tempfile.TemporaryDirectory() as folder:
        stopwatches = {key: Path(folder, " ".join(key)) for key in product(SCRIPTS, FORMS)}
        scripts = {
            (name, form): [*SCRIPTS[name], "--stopwatch", path, *part.arguments[form]]
            for (name, form), path in stopwatches.items()
        }
        costs = alternate({str(key): command for key, command in (commands | scripts).items()})
        seconds = {key: [cost.cpu_seconds for cost in costs[str(key)]] for key in commands}
        return seconds | {key: _scaled_up(path, part, whole) for key, path in stopwatches.items()}


def _scaled_up(stopwatch: Path, part: Sample, whole: Sample) -> list[float]:
    """Predict a script's times on the whole text. Its start-up and first batch count only once."""
    first_batch = sum(part.tokens[:BATCH_LINES])
    scale = (sum(whole.tokens) - first_batch) / (sum(part.tokens) - first_batch)
    runs = (map(float, line.split()) for line in stopwatch.read_text().splitlines())
    return [warm + (end - warm) * scale for warm, end in runs]


def throughput(seconds: Seconds, tokens: int) -> Table:
    """Give each program's speed, and compare it with factorize round by round."""
    names = list(dict.fromkeys(name for name, _ in seconds))
    rates = {key: [tokens / run / 1000 for run in runs] for key, runs in seconds.items()}
    ratios = {
        (name, form): [
            theirs / ours for theirs, ours in zip(runs, seconds[OURS, form], strict=True)
        ]
        for (name, form), runs in seconds.items()
    }

    def row(title: str, figures: Seconds, name: str) -> list[str]:
        by_form = (figures.get((name, form)) for form in FORMS)
        return [title, *(median_and_range(each) if each else "" for each in by_form)]

    rows = [row(f"Times as fast as {name}", ratios, name) for name in names if name != OURS]
    rows += [row(f"Thousand tokens a second: {name}", rates, name) for name in names]
    return Table("", [f"Median of {ROUNDS} rounds, and range", *FORMS], rows)


def scaling(label: Command, folder: Path) -> Table:
    europarl = lines_of(EUROPARL)
    tenth = europarl[::10]
    runs = {
        "One sentence": (europarl[:1], 1),
        "UN text, repeated ten times": (lines_of(UN_TRAINING) * 10, 1),
        "A tenth of the Europarl excerpt": (tenth, 1),
        "The same, with `--jobs 2`": (tenth, 2),
        "The Europarl excerpt": (europarl, 1),
    }
    rows = []
    for name, (lines, jobs) in runs.items():
        write_lines(folder / "raw", lines)
        cost = measure([*label, "--jobs", jobs, folder / "raw"])
        seconds = f"{cost.cpu_seconds:.1f}", f"{cost.wall_seconds:.1f}"
        rows.append([name, f"{len(lines):,}", *seconds, f"{cost.memory_bytes / 1e6:.0f}"])
    return Table("", ["Raw text, one run", "Lines", "CPU seconds", "Seconds", "Peak MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=80_000, help="of Europarl, for factorize")
    parser.add_argument("--script-lines", type=int, default=4 * BATCH_LINES, help="for spaCy")
    parser.add_argument("--earlier", type=Path, metavar="CHECKOUT", help="a version to time too")
    parser.add_argument("--only", choices=["throughput", "scaling"], help="measure one table")
    options = parser.parse_args()
    if options.script_lines <= BATCH_LINES:
        parser.error(f"--script-lines must be over {BATCH_LINES}, the batch that warms spaCy up")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        label = label_command(ROOT, folder / "ours")
        if options.only != "scaling":
            whole = write_sample(lines_of(EUROPARL), options.lines, folder)
            part = write_sample(lines_of(EUROPARL), options.script_lines, folder)
            commands: dict[tuple[str, str], Command] = {
                (OURS, form): [*label, *whole.arguments[form]] for form in FORMS
            }
            if options.earlier:
                earlier = label_command(options.earlier, folder / "earlier")
                commands[EARLIER, "Raw text"] = [*earlier, *whole.arguments["Raw text"]]
            table = throughput(cpu_seconds(commands, whole, part), sum(whole.tokens))
            publish("speed", "throughput", table)
            publish("speed", "machine", _conditions(whole, part))
        if options.only != "throughput":
            publish("speed", "scaling", scaling(label, folder))


def _conditions(whole: Sample, part: Sample) -> str:
    ours, theirs = (f"{len(s.tokens):,} lines ({sum(s.tokens):,} tokens)" for s in (whole, part))
    return f"factorize read {ours}, and the scripts {theirs}.\nMeasured on {machine()}."


if __name__ == "__main__":
    main()
