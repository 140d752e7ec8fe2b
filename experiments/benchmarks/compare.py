"""Time and memory of `factorize compare` beside `sacrebleu --paired-bs`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from experiments.measures.evaluation.wmt14 import REFERENCE, SOURCE, SYSTEMS
from experiments.results import machine, publish
from factorize.corpus.lines import read_lines
from factorize.files import write_lines
from factorize.tables.printing import Table, markdown

COPIES = 10


def measure(name: str, sentences: int, arguments: Sequence[str | Path]) -> list[str]:
    command = [sys.executable, "-m", *map(str, arguments)]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet, env=one_thread)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"this failed: {' '.join(command)}")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    return [name, f"{sentences:,}", f"{seconds:.1f}", f"{megabytes:,.0f}"]


def ours(source: Path, reference: Path, baseline: Path, system: Path) -> list[str | Path]:
    files: list[str | Path] = ["--reference", reference, "--baseline", baseline, "--system", system]
    return ["factorize", "compare", *files, "--source", source]


def enlarged(path: Path, folder: Path) -> Path:
    """Each copy ends its lines differently, so that no cache makes it cheaper than the first."""
    lines = list(read_lines(path))
    write_lines(folder / path.name, (f"{line} {n}" for n in range(COPIES) for line in lines))
    return folder / path.name


def main() -> None:
    files = [SOURCE, REFERENCE, SYSTEMS["bloom-7b1"], SYSTEMS["bloom"]]
    size = len(list(read_lines(SOURCE)))
    theirs: list[str | Path] = ["sacrebleu", REFERENCE, "-i", *files[2:], "-m", "bleu", "chrf"]
    rows = [
        measure("`sacrebleu --paired-bs`", size, [*theirs, "--paired-bs", "-f", "text"]),
        measure("`factorize compare`", size, ours(*files)[:-2]),
        measure("with `--source --no-tense`", size, [*ours(*files), "--no-tense"]),
        measure("with `--source --tense`", size, [*ours(*files), "--tense"]),
    ]
    with tempfile.TemporaryDirectory() as folder:
        large = ours(*(enlarged(path, Path(folder)) for path in files))
        rows.append(measure("with `--source --no-tense`", COPIES * size, [*large, "--no-tense"]))
    table = Table("", ["Command", "Sentences", "CPU seconds", "Peak MB"], rows)
    publish("evaluation", "speed", f"{markdown(table)}\nMeasured on {machine()}.")


if __name__ == "__main__":
    main()
