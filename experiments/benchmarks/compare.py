"""Time and memory of `factorize compare`, beside `sacrebleu --paired-bs` or another version."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from experiments.benchmarks.timing import Command, measure
from experiments.measures.evaluation.wmt14 import REFERENCE, SOURCE, SYSTEMS
from experiments.results import machine, publish
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.formats.printing import Table, markdown

COMPARE = [sys.executable, "-m", "factorize", "compare"]
PAIR = [SYSTEMS["bloom-7b1"], SYSTEMS["bloom"]]
WITH_TENSES = ["--reference", REFERENCE, "--baseline", PAIR[0], "--system", PAIR[1]]
WITH_TENSES += ["--source", SOURCE, "--tense"]
HEADER = ["Command", "Systems", "CPU seconds", "Peak MB"]


def twenty_systems(folder: Path) -> list[Path]:
    """Mix three real systems, and swap two words of each line, since equal lines cost less."""
    chance, paths = random.Random(1), [folder / f"mix{n + 1}.fr" for n in range(20)]
    real = [list(read_lines(SYSTEMS[name])) for name in ("bloom", "bloom-7b1", "mt0-xxl")]
    for path in paths:
        weights, lines = [chance.random() ** 3 for _ in real], []
        for choices in zip(*real, strict=True):
            words = chance.choices(choices, weights)[0].split(" ")
            first, second = chance.randrange(len(words)), chance.randrange(len(words))
            words[first], words[second] = words[second], words[first]
            lines.append(" ".join(words))
        write_lines(path, lines)
    return paths


def row(name: str, systems: int, command: Command) -> list[str]:
    cost = measure(command)
    return [name, str(systems), f"{cost.cpu_seconds:.1f}", f"{cost.memory_bytes / 1e6:,.0f}"]


def beside_sacrebleu(outputs: list[Path]) -> list[list[str]]:
    theirs = [sys.executable, "-m", "sacrebleu", REFERENCE, "-i", *outputs, "-m", "bleu", "chrf"]
    ours = [*COMPARE, "--reference", REFERENCE, "--baseline", outputs[0]]
    ours += [f"--candidate={path.stem}={path}" for path in outputs[1:]]
    commands = {
        "`sacrebleu -m bleu chrf --paired-bs`": [*theirs, "--paired-bs", "-f", "text"],
        "`factorize compare`": ours,
        "with `--source --no-tense`": [*ours, "--source", SOURCE, "--no-tense"],
    }
    return [row(name, len(outputs), command) for name, command in commands.items()]


def publish_speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = beside_sacrebleu(PAIR) + beside_sacrebleu(twenty_systems(Path(folder)))
    rows.append(row("with `--source --tense`", 2, [*COMPARE, *WITH_TENSES]))
    publish("evaluation", "speed", f"{markdown(Table('', HEADER, rows))}\nMeasured on {machine()}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, help="time the tenses beside this other `factorize`")
    if other := parser.parse_args().beside:
        commands = {str(other): [other, "compare"], "this checkout": COMPARE}
        rows = [row(name, 2, [*start, *WITH_TENSES]) for name, start in commands.items()]
        print(markdown(Table("", HEADER, rows)))
    else:
        publish_speed()


if __name__ == "__main__":
    main()
