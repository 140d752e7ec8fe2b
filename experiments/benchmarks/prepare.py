"""What `factorize prepare` costs on Europarl, and what that predicts for MultiUN."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from experiments.benchmarks.timing import Command, Cost, measure, median_and_range
from experiments.data import EUROPARL, EUROPARL_FRENCH, lines_of
from experiments.results import machine, publish
from factorize.formats.files import write_lines
from factorize.formats.printing import Table, markdown
from factorize.preparation.manifest import SPLITS, Layout, read_manifest

FACTORIZE = [sys.executable, "-m", "factorize"]
JOBS = 2
MULTIUN_PAIRS = 13_172_019
SMALL_PAIRS = 20_000
PAIRS_BESIDE_RELEASE = 100_000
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
ONLY_CLEANING = ["--no-label", "--no-truecase", "--tune-size", 0, "--test-size", 0]


class Sample:
    """The first pairs of Europarl, and a place to prepare them."""

    def __init__(self, folder: Path, pairs: int | None = None) -> None:
        english, french = lines_of(EUROPARL)[:pairs], lines_of(EUROPARL_FRENCH)[:pairs]
        self.pairs = len(english)
        self.source, self.target = folder / f"{self.pairs}.en", folder / f"{self.pairs}.fr"
        self.output = folder / f"{self.pairs}-prepared"
        write_lines(self.source, english)
        write_lines(self.target, french)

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


def scale(folder: Path) -> None:
    """Prepare a little and all of Europarl, and continue the straight line to MultiUN's size."""
    small, whole = Sample(folder, SMALL_PAIRS), Sample(folder)
    low, high = small.prepare("--jobs", JOBS), whole.prepare("--jobs", JOBS)
    steps = (MULTIUN_PAIRS - small.pairs) / (whole.pairs - small.pairs)

    def at_multiun(at_small: float, at_whole: float) -> float:
        return at_small + steps * (at_whole - at_small)

    total = at_multiun(low.cpu_seconds, high.cpu_seconds)
    main = at_multiun(low.main_cpu_seconds, high.main_cpu_seconds)
    disk = at_multiun(low.disk_bytes, high.disk_bytes)
    rows = [
        _measured_row("The start of Europarl", small.pairs, low),
        _measured_row("Europarl", whole.pairs, high),
        ["MultiUN, predicted", *_time_cells(MULTIUN_PAIRS, total, main), f"{disk / 1e9:.1f}", "–"],
    ]
    header = ["Corpus", "Pairs", "CPU seconds", "µs a pair", "Main process", "Disk, GB"]
    publish_timed("scale", [*header, "Memory, GB"], rows)
    print(verify(whole.output))


def _time_cells(pairs: int, total: float, main: float) -> list[str]:
    return [f"{pairs:,}", f"{total:,.0f}", f"{total / pairs * 1e6:.0f}", f"{main / total:.1%}"]


def _measured_row(name: str, pairs: int, cost: Cost) -> list[str]:
    sizes = [f"{size / 1e9:.2f}" for size in (cost.disk_bytes, cost.memory_bytes)]
    return [name, *_time_cells(pairs, cost.cpu_seconds, cost.main_cpu_seconds), *sizes]


def beside_release(folder: Path, release: Path, rounds: int) -> None:
    sample = Sample(folder, PAIRS_BESIDE_RELEASE)
    programs: dict[str, Command] = {"The other": [release], "This version": FACTORIZE}
    costs: dict[str, list[Cost]] = {name: [] for name in programs}
    for _ in range(rounds):
        for name, program in programs.items():
            costs[name].append(sample.prepare("--jobs", JOBS, program=program))
    before = statistics.median(cost.cpu_seconds for cost in costs["The other"])
    rows = []
    for name, runs in costs.items():
        per_pair = median_and_range([cost.cpu_seconds / sample.pairs * 1e6 for cost in runs], 0)
        share = statistics.median(cost.cpu_seconds for cost in runs) / before
        main = statistics.median(cost.main_cpu_seconds / cost.cpu_seconds for cost in runs)
        rows.append(
            [name, f"{sample.pairs:,}", str(rounds), per_pair, f"{share:.2f}", f"{main:.1%}"]
        )
    header = ["Version", "Pairs", "Runs", "CPU µs a pair", "Share", "Main process"]
    print(markdown(Table("", header, rows)))


def beside_script(folder: Path) -> None:
    sample = Sample(folder, SMALL_PAIRS)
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
    sample = Sample(folder)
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
    sample = Sample(folder, SMALL_PAIRS)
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
    parser.add_argument("--release", type=Path, help="time it beside this older `factorize`")
    parser.add_argument("--rounds", type=int, default=3, help="for --release")
    parser.add_argument("--script", action="store_true", help="time it beside prepare_script.py")
    parser.add_argument("--opusfilter", type=Path, help="time it beside this `opusfilter`")
    parser.add_argument("--cores", action="store_true", help="time one core beside two")
    parser.add_argument("--parquet", action="store_true", help="measure memory on a large file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.release:
            beside_release(Path(name), options.release, options.rounds)
        elif options.script:
            beside_script(Path(name))
        elif options.opusfilter:
            beside_opusfilter(Path(name), options.opusfilter)
        elif options.cores:
            on_two_cores(Path(name))
        elif options.parquet:
            from_parquet(Path(name))
        else:
            scale(Path(name))


if __name__ == "__main__":
    main()
