"""Two workers against one, and `prepare` against a script. It needs an idle machine.

python -m experiments.benchmarks.prepare_speed [PAIRS_FOR_WORKERS [PAIRS_FOR_SCRIPT]]
"""

import os
import sys
import tempfile
from pathlib import Path

from experiments.benchmarks.timing import Cost, measure, prepare_command
from experiments.data import EUROPARL, EUROPARL_FRENCH, lines_of
from experiments.results import machine, publish
from factorize.files import write_lines
from factorize.tables.printing import Table, markdown

CORES = 2


def first_pairs(count: int, folder: Path) -> tuple[Path, Path]:
    source, target = folder / f"{count}.en", folder / f"{count}.fr"
    write_lines(source, lines_of(EUROPARL)[:count])
    write_lines(target, lines_of(EUROPARL_FRENCH)[:count])
    return source, target


def rows(pairs: int, costs: dict[str, Cost]) -> list[list[str]]:
    yardstick = next(iter(costs.values())).wall_seconds
    figures = {
        name: (cost.wall_seconds, cost.cpu_seconds, yardstick / cost.wall_seconds)
        for name, cost in costs.items()
    }
    return [
        [name, f"{pairs:,}", f"{wall:.1f}", f"{cpu:.1f}", f"{speed:.2f}"]
        for name, (wall, cpu, speed) in figures.items()
    ]


def compare_workers(pairs: int, folder: Path) -> list[list[str]]:
    corpus = first_pairs(pairs, folder)
    costs = {
        f"`prepare --jobs {jobs}`": measure(prepare_command(*corpus, folder / str(jobs), jobs))
        for jobs in (1, CORES)
    }
    for path in (folder / "1").iterdir():
        if path.read_bytes() != (folder / str(CORES) / path.name).read_bytes():
            raise SystemExit(f"{path.name} depends on the number of workers")
    return rows(pairs, costs)


def compare_script(pairs: int, folder: Path) -> list[list[str]]:
    corpus = first_pairs(pairs, folder)
    script = [
        sys.executable,
        "-m",
        "experiments.benchmarks.prepare_script",
        *corpus,
        folder / "script",
        CORES,
    ]
    costs = {
        f"sacremoses and spaCy, {CORES} processes": measure(list(map(str, script))),
        f"`prepare --jobs {CORES}`": measure(prepare_command(*corpus, folder / "ours", CORES)),
    }
    return rows(pairs, costs)


def main(for_workers: int = 250_000, for_script: int = 20_000) -> None:
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    header = ["Run", "Pairs", "Seconds", "CPU seconds", "Speed"]
    with tempfile.TemporaryDirectory() as folder:
        for block, compare, pairs in (
            ("workers", compare_workers, for_workers),
            ("script", compare_script, for_script),
        ):
            table = Table("", header, compare(pairs, Path(folder)))
            publish("prepare", block, f"{markdown(table)}\n{machine()}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
