"""Whether each format gives the same pairs, and the time and memory of reading them."""

import csv
import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

import pyarrow
import pyarrow.parquet

from experiments.benchmarks.timing import measure
from experiments.data import DATA, EUROPARL
from experiments.results import machine, publish
from factorize.formats.corpus import read_pairs
from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned
from factorize.formats.printing import Table, markdown

PAIRS = 50_000
COPIES = 40
READ = (
    "import sys, pathlib; from factorize.formats.corpus import read_pairs\n"
    "for _ in read_pairs(pathlib.Path(sys.argv[1]), 'fr'): pass"
)
Pairs = Sequence[tuple[str, ...]]


def write_tsv(path: Path, pairs: Pairs) -> None:
    write_lines(path, map("\t".join, pairs))


def write_csv(path: Path, pairs: Pairs) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows([("English", "French"), *pairs])


def write_jsonl(path: Path, pairs: Pairs) -> None:
    write_lines(path, (json.dumps({"translation": {"en": en, "fr": fr}}) for en, fr in pairs))


def write_parquet(path: Path, pairs: Pairs, copies: int = 1) -> None:
    """Write one row group, which is the worst case for memory."""
    table = pyarrow.Table.from_pylist([{"translation": {"en": en, "fr": fr}} for en, fr in pairs])
    rows = copies * len(pairs)
    pyarrow.parquet.write_table(pyarrow.concat_tables([table] * copies), path, row_group_size=rows)


def xml_writer(start: str, unit: str, end: str) -> Callable[[Path, Pairs], None]:
    def write(path: Path, pairs: Pairs) -> None:
        write_lines(path, [start, *(unit.format(*map(escape, pair)) for pair in pairs), end])

    return write


WRITERS: dict[str, Callable[[Path, Pairs], None]] = {
    "TSV": write_tsv,
    "CSV": write_csv,
    "JSONL": write_jsonl,
    "TMX": xml_writer(
        "<tmx><body>",
        '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>',
        "</body></tmx>",
    ),
    "XLIFF 1.2": xml_writer(
        '<xliff version="1.2"><file source-language="en" target-language="fr"><body>',
        "<trans-unit><source>{}</source><target>{}</target></trans-unit>",
        "</body></file></xliff>",
    ),
    "XLIFF 2": xml_writer(
        '<xliff version="2.0" srcLang="en" trgLang="fr"><file>',
        "<unit><segment><source>{}</source><target>{}</target></segment></unit>",
        "</file></xliff>",
    ),
    "Parquet": write_parquet,
}


def row(name: str, path: Path, pairs: int, same: str) -> list[str]:
    cost = measure([sys.executable, "-c", READ, path])
    return [name, f"{pairs:,}", same, f"{cost.cpu_seconds:.1f}", f"{cost.memory_bytes / 1e6:.0f}"]


def main() -> None:
    sides = DATA / EUROPARL, DATA / EUROPARL.replace(".en", ".fr")
    pairs = list(islice(read_aligned(*sides), PAIRS))
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            path = Path(folder, f"corpus.{name.split()[0].lower()}")
            write(path, pairs)
            read = (pair[1:3] for pair in read_pairs(path, "fr"))
            same = sum(first == second for first, second in zip(read, pairs, strict=True))
            rows.append(row(name, path, PAIRS, f"{same:,}"))
        path = Path(folder, "large.parquet")
        write_parquet(path, pairs, COPIES)
        rows.append(row("Parquet, in one row group", path, COPIES * PAIRS, "–"))
    table = Table("", ["Format", "Pairs", "Unchanged", "CPU seconds", "Peak MB"], rows)
    publish("formats", "reading", f"{markdown(table)}\nMeasured on {machine()}.")


if __name__ == "__main__":
    main()
