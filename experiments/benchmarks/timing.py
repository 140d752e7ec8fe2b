"""The timer of every benchmark: what a command and all its processes cost. Linux only."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
ROUNDS = 5
SAMPLE_SECONDS = 0.02
# A large folder is slow to measure, so that takes no more than this share of the time.
DISK_SAMPLING_SHARE = 0.01

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float  # user and system time, of all the processes
    main_cpu_seconds: float  # of the first process, without its workers
    # The sum of each process's own peak, so never less than what they held at one time.
    memory_bytes: int
    disk_bytes: int  # the output folder's largest size


def measure(command: Command, output: Path | None = None) -> Cost:
    """Run a command once, silently and with one thread a process.

    Given the `output` folder, its largest size is measured too.
    """
    arguments = list(map(str, command))
    with tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        with subprocess.Popen(
            arguments, stdout=subprocess.DEVNULL, stderr=messages, env=os.environ | ONE_THREAD
        ) as process:
            memory_bytes, disk_bytes = _watch(process.pid, output)
            wall_seconds = time.perf_counter() - started
            main_seconds, worker_seconds = _cpu_seconds(process.pid)
        if process.returncode:
            messages.seek(0)
            raise SystemExit(f"this failed: {' '.join(arguments)}\n{messages.read().decode()}")
    return Cost(wall_seconds, main_seconds + worker_seconds, main_seconds, memory_bytes, disk_bytes)


def alternate(commands: Mapping[str, Command], rounds: int = ROUNDS) -> dict[str, list[Cost]]:
    """Run the commands in turn, round after round, so that a noisy minute slows them all."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            costs[name].append(measure(command))
    return costs


def median_and_range(figures: Iterable[float], digits: int = 1) -> str:
    """Describe repeated figures as in `4.2 (4.0–4.9)`."""
    ordered = sorted(figures)
    median, least, most = statistics.median(ordered), ordered[0], ordered[-1]
    return f"{median:,.{digits}f} ({least:,.{digits}f}–{most:,.{digits}f})"


def _watch(pid: int, output: Path | None) -> tuple[int, int]:
    """Wait for a process to end, and return the most memory and disk that it took.

    The memory is sampled, since the peak that `wait` reports starts from this process's own.
    """
    peaks: dict[int, int] = {}
    disk_bytes, next_walk = 0, 0.0
    # WNOWAIT leaves the ended process in /proc, where its times can still be read.
    while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        peaks |= _memory_peaks(pid)
        if output and time.monotonic() > next_walk:
            before = time.process_time()
            disk_bytes = max(disk_bytes, size_on_disk(output))
            next_walk = time.monotonic() + (time.process_time() - before) / DISK_SAMPLING_SHARE
        time.sleep(SAMPLE_SECONDS)
    return sum(peaks.values()), max(disk_bytes, size_on_disk(output) if output else 0)


def _cpu_seconds(pid: int) -> tuple[float, float]:
    """Return a process's own CPU time, and that of the children that it waited for."""
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system, children_user, children_system = map(int, after_name[11:15])
    ticks = os.sysconf("SC_CLK_TCK")
    return (user + system) / ticks, (children_user + children_system) / ticks


def _memory_peaks(pid: int) -> dict[int, int]:
    peaks = {}
    with suppress(OSError):  # the process may have just ended
        if match := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            peaks[pid] = int(match[1]) * 1024
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            peaks |= _memory_peaks(int(child))
    return peaks


def size_on_disk(folder: Path) -> int:
    """Add up the blocks that a folder takes, as `du` does. A file with two names counts once."""
    sizes = {}
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            with suppress(OSError):  # it may have just been renamed or deleted
                status = os.lstat(f"{parent}/{name}")
                sizes[status.st_ino] = status.st_blocks * 512
    return sum(sizes.values())
