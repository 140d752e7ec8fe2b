"""What each step of `factorize experiment` or `factorize export` costs. Linux only."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from experiments.benchmarks.timing import ONE_THREAD, Command, size_on_disk
from factorize.formats.files import write_text

_SECONDS_BETWEEN_SAMPLES = 0.5
_STEP_MESSAGE = re.compile(r"(?P<step>\S+): (?P<event>running|done),?")


@dataclass
class StepCost:
    cpu_seconds: float = 0.0
    memory_bytes: int = 0  # the most that all of the command's processes held at one time
    peak_disk_bytes: int = 0  # beyond what the folder held when the step began
    kept_disk_bytes: int = 0
    peak_folder_bytes: int = 0  # with all that earlier steps had left


def read_costs(record: Path) -> dict[str, StepCost]:
    stored = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    return {step: StepCost(**cost) for step, cost in stored.items()}


def _disk_bytes(folder: Path, processes: list[psutil.Process]) -> int:
    """Add up the folder's files, and the open temporary files that have no name any more."""
    unnamed = {}
    for process in processes:
        with suppress(OSError):  # it may have just ended, or closed a file
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                if descriptor.readlink().name.endswith("(deleted)"):
                    status = descriptor.stat()
                    unnamed[status.st_ino] = status.st_size
    return size_on_disk(folder) + sum(unnamed.values())


def _memory_peak(process: psutil.Process) -> int:
    with suppress(OSError):  # it may have just ended
        status = Path(f"/proc/{process.pid}/status").read_text()
        if peak := re.search(r"VmHWM:\s*(\d+)", status):
            return int(peak[1]) * 1024
    return 0


class _Meter:
    """Measures a command, which runs one step at a time."""

    def __init__(self, pid: int, folder: Path) -> None:
        self._process, self._folder = psutil.Process(pid), folder
        self._lock = threading.Lock()
        self._cost = StepCost()
        self._cpu_at_start = 0.0
        self._disk_at_start = _disk_bytes(folder, [])

    def sample_until(self, ended: threading.Event) -> None:
        while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
            with self._lock, suppress(psutil.Error):
                processes = [self._process, *self._process.children(recursive=True)]
                memory = sum(map(_memory_peak, processes))
                disk = _disk_bytes(self._folder, processes)
                self._cost.memory_bytes = max(self._cost.memory_bytes, memory)
                self._cost.peak_folder_bytes = max(self._cost.peak_folder_bytes, disk)

    def take(self) -> StepCost:
        """Give the cost since the last call."""
        with self._lock:
            cost, self._cost = self._cost, StepCost()
            times, disk = self._process.cpu_times(), _disk_bytes(self._folder, [])
            cpu = times.user + times.system + times.children_user + times.children_system
            cost.cpu_seconds = round(cpu - self._cpu_at_start, 1)
            cost.peak_folder_bytes = max(cost.peak_folder_bytes, disk)
            cost.peak_disk_bytes = cost.peak_folder_bytes - self._disk_at_start
            cost.kept_disk_bytes = disk - self._disk_at_start
            self._cpu_at_start, self._disk_at_start = cpu, disk
        return cost


def measure_steps(command: Command, folder: Path, record: Path, rest: str) -> None:
    """Run a command that writes into `folder`, and add each step to `record` as it ends.

    What the command does after its last step is recorded under the name `rest`.
    """
    costs, ended = read_costs(record), threading.Event()

    def store(step: str, cost: StepCost) -> None:
        costs[step] = cost
        write_text(record, json.dumps({name: asdict(costs[name]) for name in costs}, indent=2))

    arguments = list(map(str, command))
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, env=os.environ | ONE_THREAD
    ) as process:
        meter = _Meter(process.pid, folder)
        threading.Thread(target=meter.sample_until, args=(ended,), daemon=True).start()
        for line in process.stderr or ():
            print(line, end="", file=sys.stderr)
            if message := _STEP_MESSAGE.match(line):
                cost = meter.take()
                if message["event"] == "done":
                    store(message["step"], cost)
        # WNOWAIT leaves the ended process in /proc, where its times can still be read.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        ended.set()
        last_cost = meter.take()
    if process.returncode:
        raise SystemExit(f"this failed: {' '.join(arguments)}")
    store(rest, last_cost)
