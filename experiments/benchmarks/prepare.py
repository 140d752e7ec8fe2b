"""What `factorize prepare` costs on 416,248 pairs of Europarl, and at MultiUN's size."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from experiments.benchmarks.timing import Command, Cost, measure, median_and_range, size_on_disk
from experiments.data import DATA, EUROPARL, EUROPARL_FRENCH, lines_of
from experiments.results import machine, publish
from factorize.formats.files import write_lines
from factorize.formats.printing import Table, markdown
from factorize.jobs.workers import Workers
from factorize.preparation.corpora import read_corpora
from factorize.preparation.disk import Disk
from factorize.preparation.manifest import SPLITS, Layout, read_manifest
from factorize.preparation.settings import PrepareSettings

FACTORIZE = [sys.executable, "-m", "factorize"]
JOBS = 2
MULTIUN_PAIRS = 13_172_019
SMALL_PAIRS = 20_000
# A name for each time that Europarl is repeated, so that the repeats are no duplicates.
NAMES = """
    Adam Alice Anna Bruno Clara David Diana Elena Emma Eric Felix Hugo Irene Ivan Jonas Julia
    Karl Laura Leo Lucas Maria Marta Nadia Nina Oscar Paul Rosa Sara Simon Sofia Vera Victor
"""
PARQUET_PAIRS = (200_000, 2_000_000)
# OpusFilter's nearest match for the limits and filters of `prepare`.
OPUSFILTER_FILTERS = [
    {"LengthFilter": {"unit": "word", "min_length": 1, "max_length": 80}},
    {"LengthRatioFilter": {"unit": "word", "threshold": 9}},
    {"HtmlTagFilter": {}},
    {"AlphabetRatioFilter": {"threshold": 0.01}},
    {"NonZeroNumeralsFilter": {}},
    {"SimilarityFilter": {}},
    {"LangidFilter": {"languages": ["en", "fr"], "thresholds": [0, 0]}},
]
COST_HEADER = [
    "Pairs",
    "CPU seconds",
    "Main process",
    "Reading",
    "Result, GB",
    "Peak disk / result",
    "Memory, GB",
]
ONLY_CLEANING = ["--no-label", "--no-truecase", "--tune-size", 0, "--test-size", 0]


@dataclass(frozen=True)
class Sample:
    """A corpus, and a place to prepare it."""

    pairs: int
    source: Path
    target: Path
    output: Path

    @classmethod
    def of_europarl(cls, folder: Path, pairs: int | None = None) -> "Sample":
        """Take the first pairs of our Europarl files, or all of them."""
        english, french = lines_of(EUROPARL)[:pairs], lines_of(EUROPARL_FRENCH)[:pairs]
        sample = cls(len(english), folder / "corpus.en", folder / "corpus.fr", folder / "prepared")
        write_lines(sample.source, english)
        write_lines(sample.target, french)
        return sample

    @classmethod
    def of_repeated_europarl(cls, folder: Path, pairs: int) -> "Sample":
        def repeated(name_of_file: str) -> Iterator[str]:
            lines = lines_of(name_of_file)
            return islice((f"{name}: {line}" for name in NAMES.split() for line in lines), pairs)

        sample = cls(pairs, folder / "corpus.en", folder / "corpus.fr", folder / "prepared")
        write_lines(sample.source, repeated(EUROPARL))
        write_lines(sample.target, repeated(EUROPARL_FRENCH))
        return sample

    def seconds_to_read(self) -> float:
        """Time the reading alone. A worker does it, but it cannot be shared among several."""
        settings = PrepareSettings(source=self.source, target=self.target, output=self.output)
        with tempfile.TemporaryDirectory(dir=self.output.parent) as folder:
            disk = Disk.under(Path(folder), settings)
            before = time.process_time()
            read_corpora(settings, Path(folder), disk, Workers(), lambda pairs: None)
            return time.process_time() - before

    def prepare(self, *options: object, program: Command = FACTORIZE) -> Cost:
        files = ["--source", self.source, "--target", self.target, "-o", self.output]
        return self.run([*program, "prepare", *files, *options])

    def run(self, command: Command) -> Cost:
        shutil.rmtree(self.output, ignore_errors=True)
        return measure(command, self.output)


def publish_timed(block: str, header: list[str], rows: list[list[str]]) -> None:
    publish("prepare", block, f"{markdown(Table('', header, rows))}\n{machine()}.")


def verify(folder: Path) -> str:
    layout = Layout(folder, "fr")
    for split in SPLITS:
        factored, plain = layout.factored(split, "en"), layout.plain(split, "en")
        options = ["--plain", str(plain), "--target", str(layout.factored(split, "fr"))]
        subprocess.run([*FACTORIZE, "check", str(factored), *options], check=True)
        if re.sub(rb"\|[^ \n]*", b"", factored.read_bytes()) != plain.read_bytes():
            raise SystemExit(f"{factored} without its factors is not {plain}")
    return (
        "`factorize check` passed for every split, and each factored file without its factors "
        "equals the plain one byte for byte.\n"
    )


def _program_in(checkout: Path) -> list[str]:
    return ["env", f"PYTHONPATH={checkout.resolve()}", sys.executable, "-P", "-m", "factorize"]


def on_europarl(folder: Path, earlier: Path | None, rounds: int) -> None:
    """Prepare plain and compressed files, in turn with an `earlier` checkout if there is one."""
    plain = Sample.of_europarl(folder)
    compressed = replace(plain, source=DATA / EUROPARL, target=DATA / EUROPARL_FRENCH)
    runs = {"Plain files": (plain, FACTORIZE), "xz files": (compressed, FACTORIZE)}
    if earlier:
        runs = {"Plain files, earlier version": (plain, _program_in(earlier))} | runs
    costs: dict[str, list[Cost]] = {name: [] for name in runs}
    result_bytes = {}
    for _ in range(rounds):
        for name, (sample, command) in runs.items():
            costs[name].append(sample.prepare("--jobs", JOBS, program=command))
            result_bytes[name] = size_on_disk(sample.output)
    rows = []
    for name, (sample, command) in runs.items():
        reading = sample.seconds_to_read() if command == FACTORIZE else None
        rows.append([name, *_cost_cells(sample.pairs, costs[name], reading, result_bytes[name])])
    publish_timed("europarl", ["Input", *COST_HEADER], rows)
    print(verify(plain.output))


def at_multiun_size(folder: Path, pairs: int, earlier: Path | None) -> None:
    sample = Sample.of_repeated_europarl(folder, pairs)

    def row(version: str, program: Command, reading: float | None) -> list[str]:
        cost = sample.prepare("--jobs", JOBS, program=program)
        kept = f"{read_manifest(sample.output).pairs_kept:,}"
        return [version, kept, *_cost_cells(pairs, [cost], reading, size_on_disk(sample.output))]

    rows = [row("Earlier", _program_in(earlier), None)] if earlier else []
    rows.append(row("This one", FACTORIZE, sample.seconds_to_read()))
    publish_timed("multiun", ["Version", "Kept", *COST_HEADER], rows)


def _cost_cells(
    pairs: int, runs: list[Cost], reading_seconds: float | None, result_bytes: int
) -> list[str]:
    seconds = [cost.cpu_seconds for cost in runs]
    peak_disk = max(cost.disk_bytes for cost in runs)
    return [
        f"{pairs:,}",
        median_and_range(seconds, 0) if len(runs) > 1 else f"{seconds[0]:,.0f}",
        f"{statistics.median(cost.main_cpu_seconds / cost.cpu_seconds for cost in runs):.1%}",
        f"{reading_seconds / statistics.median(seconds):.1%}" if reading_seconds else "–",
        f"{result_bytes / 1e9:.2f}",
        f"{peak_disk / result_bytes:.2f}",
        f"{max(cost.memory_bytes for cost in runs) / 1e9:.2f}",
    ]


def beside_script(folder: Path) -> None:
    sample = Sample.of_europarl(folder, SMALL_PAIRS)
    script = [sys.executable, "-m", "experiments.benchmarks.prepare_script"]
    theirs = sample.run([*script, sample.source, sample.target, sample.output, JOBS]).cpu_seconds
    seconds = {
        "sacremoses and spaCy": theirs,
        "`prepare`": sample.prepare("--jobs", JOBS).cpu_seconds,
    }
    rows = [
        [name, f"{sample.pairs:,}", f"{cpu:.1f}", f"{theirs / cpu:.1f}"]
        for name, cpu in seconds.items()
    ]
    publish_timed("script", ["Program", "Pairs", "CPU seconds", "Speed"], rows)


def on_two_cores(folder: Path) -> None:
    """Time one job beside the default. It needs a machine of two cores that does nothing else."""
    sample = Sample.of_europarl(folder)
    costs = {"`--jobs 1`": sample.prepare("--jobs", 1), "The default": sample.prepare()}
    alone = costs["`--jobs 1`"].wall_seconds
    rows = [
        [
            name,
            f"{sample.pairs:,}",
            f"{cost.wall_seconds:.1f}",
            f"{cost.cpu_seconds:.1f}",
            f"{alone / cost.wall_seconds:.2f}",
        ]
        for name, cost in costs.items()
    ]
    publish_timed("cores", ["Workers", "Pairs", "Seconds", "CPU seconds", "Speed"], rows)


def beside_opusfilter(folder: Path, opusfilter: Path) -> None:
    sample = Sample.of_europarl(folder, SMALL_PAIRS)
    kept = [folder / "kept.en", folder / "kept.fr"]
    step = {
        "inputs": [str(sample.source), str(sample.target)],
        "outputs": list(map(str, kept)),
        "filters": OPUSFILTER_FILTERS,
    }
    configuration = folder / "opusfilter.yaml"
    configuration.write_text(json.dumps({"steps": [{"type": "filter", "parameters": step}]}))
    theirs = measure([opusfilter, configuration])
    ours = sample.prepare(*ONLY_CLEANING, "--no-deduplicate", "--jobs", 1)
    results = {
        "OpusFilter": (theirs, kept[0].read_bytes().count(b"\n")),
        "`prepare`": (ours, read_manifest(sample.output).pairs_kept),
    }
    rows = [
        [name, f"{sample.pairs:,}", f"{sample.pairs - count:,}", f"{cost.cpu_seconds:.1f}"]
        for name, (cost, count) in results.items()
    ]
    publish_timed("opusfilter", ["Program", "Pairs", "Dropped", "CPU seconds"], rows)


def from_parquet(folder: Path) -> None:
    """Measure memory on Europarl, repeated as needed, with a number to make each round differ."""
    import pyarrow
    import pyarrow.parquet

    pairs = list(zip(lines_of(EUROPARL), lines_of(EUROPARL_FRENCH), strict=True))
    path, output, rows = folder / "pairs.parquet", folder / "prepared", []
    for size in PARQUET_PAIRS:
        numbered = ((n // len(pairs), *pairs[n % len(pairs)]) for n in range(size))
        column = [{"en": f"{en} {lap}", "fr": f"{fr} {lap}"} for lap, en, fr in numbered]
        pyarrow.parquet.write_table(pyarrow.table({"translation": column}), path)
        del column
        shutil.rmtree(output, ignore_errors=True)
        options = ["--no-label", "--no-tokenize", "--jobs", 1]
        cost = measure([*FACTORIZE, "prepare", "--corpus", path, "-o", output, *options])
        megabytes = [f"{each / 1e6:,.0f}" for each in (path.stat().st_size, cost.memory_bytes)]
        rows.append([f"{size:,}", *megabytes])
    publish("prepare", "parquet", Table("", ["Pairs", "File, MB", "Peak memory, MB"], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earlier", type=Path, metavar="CHECKOUT", help="a version to time too")
    parser.add_argument("--rounds", type=int, default=3, help="how often to run each on Europarl")
    parser.add_argument(
        "--multiun",
        type=int,
        nargs="?",
        const=MULTIUN_PAIRS,
        metavar="PAIRS",
        help="repeat Europarl to MultiUN's size, which needs 15 GB in TMPDIR, or 30 with --earlier",
    )
    parser.add_argument("--script", action="store_true", help="time it beside prepare_script.py")
    parser.add_argument("--opusfilter", type=Path, help="time it beside this `opusfilter`")
    parser.add_argument("--cores", action="store_true", help="time one core beside two")
    parser.add_argument("--parquet", action="store_true", help="measure memory on a large file")
    options = parser.parse_args()
    if options.multiun and options.multiun > MULTIUN_PAIRS:
        parser.error(f"--multiun makes up to {MULTIUN_PAIRS:,} pairs")
    with tempfile.TemporaryDirectory() as name:
        if options.multiun:
            at_multiun_size(Path(name), options.multiun, options.earlier)
        elif options.script:
            beside_script(Path(name))
        elif options.opusfilter:
            beside_opusfilter(Path(name), options.opusfilter)
        elif options.cores:
            on_two_cores(Path(name))
        elif options.parquet:
            from_parquet(Path(name))
        else:
            on_europarl(Path(name), options.earlier, options.rounds)


if __name__ == "__main__":
    main()
