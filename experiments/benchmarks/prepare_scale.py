"""Prepare Europarl and ten times Europarl.

Run `python -m experiments.benchmarks.prepare_scale [COPIES]`.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from experiments.benchmarks.timing import Cost, measure, prepare_command
from experiments.data import EUROPARL, EUROPARL_FRENCH, WORK, lines_of
from experiments.results import machine, publish
from factorize.corpus.manifest import SPLITS, Layout, Manifest, read_manifest
from factorize.files import write_lines
from factorize.tables.printing import Table, markdown
from factorize.workflows.prepare.report import tables

MULTIUN_PAIRS = 13_172_019
JOBS = 2


@dataclass(frozen=True)
class Run:
    manifest: Manifest
    cost: Cost


def write_copies(lines: list[str], copies: int, path: Path) -> None:
    """Each copy numbers its lines and respells its rare words, so pairs and vocabulary grow."""
    counts = Counter(word for line in lines for word in line.split(" "))
    rare = {word: f"{word}\0" for word, count in counts.items() if count <= 2 and word.isalpha()}
    split = (line.split(" ") for line in lines)
    template = "".join(
        [f"\1 {' '.join(map(rare.get, words, words))}\n" for words in split]
    ).encode()
    with path.open("wb") as file:
        for copy in range(copies):
            numbered = template.replace(b"\1", b"%d." % (copy + 1))
            file.write(numbered.replace(b"\0", bytes([ord("a") + copy % 26])))


def verify(folder: Path) -> str:
    layout = Layout(folder, "fr")
    for split in SPLITS:
        factored, plain = layout.factored(split, "en"), layout.plain(split, "en")
        options = ["--plain", str(plain), "--target", str(layout.factored(split, "fr"))]
        subprocess.run([sys.executable, "-m", "factorize", "check", factored, *options], check=True)
        if re.sub(rb"\|[^ \n]*", b"", factored.read_bytes()) != plain.read_bytes():
            raise SystemExit(f"{factored} without its factors is not {plain}")
    return (
        "`factorize check` passed for every split, and each factored file without its factors "
        "equals the plain one byte for byte.\n"
    )


def run(copies: int) -> Run:
    WORK.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK, prefix="prepare-") as name:
        source, target, output = (Path(name, part) for part in ("corpus.en", "corpus.fr", "out"))
        for corpus, path in ((EUROPARL, source), (EUROPARL_FRENCH, target)):
            if copies == 1:
                write_lines(path, lines_of(corpus))
            else:
                write_copies(lines_of(corpus), copies, path)
        cost = measure(prepare_command(source, target, output, JOBS), output)
        manifest = read_manifest(output)
        print(cost, flush=True)
        if copies == 1:
            shown = [f"{table.title}\n\n{markdown(table)}" for table in tables(manifest)]
            publish("prepare", "europarl", "\n".join([*shown, verify(output)]))
    return Run(manifest, cost)


def _row(name: str, pairs: int, distinct: str, cpu: float, memory: float, disk: float) -> list[str]:
    figures = [f"{cpu / 60:.1f}", f"{cpu / pairs * 1e6:.0f}", f"{memory / 1e9:.2f}"]
    return [name, f"{pairs:,}", distinct, *figures, f"{disk / 1e9:.1f}"]


def scale_table(small: Run, large: Run, copies: int) -> Table:
    costs = [(r.cost.cpu_seconds, r.cost.memory_bytes, r.cost.disk_bytes) for r in (small, large)]
    pairs = [r.manifest.pairs_read for r in (small, large)]
    kept = [f"{r.manifest.pairs_kept:,}" for r in (small, large)]
    onward = (MULTIUN_PAIRS - pairs[0]) / (pairs[1] - pairs[0])
    extrapolated = [low + (high - low) * onward for low, high in zip(*costs, strict=True)]
    rows = [
        _row("Europarl", pairs[0], kept[0], *costs[0]),
        _row(f"{copies} times Europarl", pairs[1], kept[1], *costs[1]),
        _row("MultiUN's size, extrapolated", MULTIUN_PAIRS, "–", *extrapolated),
    ]
    header = ["Corpus", "Pairs", "Kept", "CPU minutes", "CPU µs a pair", "Memory, GB", "Disk, GB"]
    return Table("", header, rows)


def main(copies: int = 10) -> None:
    europarl = run(1)
    if copies > 1:
        table = scale_table(europarl, run(copies), copies)
        publish("prepare", "scale", f"{markdown(table)}\n{machine()}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
