"""Running a command and reading what all its processes cost. Linux only."""

import re
import resource
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    # The sum of each process's own peak, so never less than what they held at one time.
    memory_bytes: int
    disk_bytes: int


def prepare_command(source: Path, target: Path, output: Path, jobs: int) -> list[str]:
    options = ["--source", source, "--target", target, "-o", output, "--jobs", jobs]
    return [sys.executable, "-m", "factorize", "prepare", *map(str, options)]


def _peaks(pid: int) -> dict[int, int]:
    peaks = {}
    with suppress(OSError):  # the process may have just ended
        if match := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            peaks[pid] = int(match[1]) * 1024
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            peaks |= _peaks(int(child))
    return peaks


def _size(folder: Path) -> int:
    with suppress(OSError):  # a file may have just been renamed
        return sum(path.stat().st_size for path in folder.rglob("*"))
    return 0


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], output: Path | None = None) -> Cost:
    """Given the `output` folder, its largest size is measured too."""
    peaks: dict[int, int] = {}
    disk, cpu, start = 0, _children_cpu(), time.perf_counter()
    with subprocess.Popen(command) as process:
        while process.returncode is None:
            peaks |= _peaks(process.pid)
            disk = max(disk, _size(output)) if output else 0
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_SECONDS * (4 if output else 1))
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, _children_cpu() - cpu, sum(peaks.values()), disk)
