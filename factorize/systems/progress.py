"""How far an action has come. It runs in another process, so its files must tell."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from factorize.options import Say
from factorize.systems.engine import Call, Command

# The runner sets this variable to the file in which a call leaves its reports.
REPORT_VARIABLE = "FACTORIZE_PROGRESS"
REPORT_FILE = ".progress"

_SECONDS_BETWEEN_LINES = 20
# A step that has run for an hour gets a line every six minutes, which keeps a log short.
_SHARE_OF_TIME_BETWEEN_LINES = 0.1


def report_progress(task: str, share_done: float | None = None) -> None:
    """Say what a call is doing. Without a share, the reading of its largest file is followed."""
    if file := os.environ.get(REPORT_VARIABLE):
        Path(file).write_text(f"{task}\t{'' if share_done is None else share_done}\n", "utf-8")


def progress_of(action: Command | Call, work: Path, pid: int) -> tuple[str, float | None]:
    """Name the action's task, and give the share of it that is done, if that can be told."""
    task, share = "", None
    # Files and processes come and go while they are looked at.
    with suppress(OSError, ValueError, ZeroDivisionError, psutil.Error):
        if isinstance(action, Command):
            task = Path(action.arguments[0]).name
            share = _share_decoded(task, action, work)
        elif (work / REPORT_FILE).exists():
            task, reported = (work / REPORT_FILE).read_text("utf-8").rstrip("\n").split("\t")
            share = float(reported) if reported else None
        if share is None:
            share = _share_read(pid)
    return task, share


def _count_lines(file: Path) -> int:
    return file.read_bytes().count(b"\n")


def _share_decoded(program: str, command: Command, work: Path) -> float | None:
    """Count Moses' translations, since it reads all of its input long before it is done."""
    if program == "moses" and command.stdin and command.stdout:
        return _count_lines(work / command.stdout) / _count_lines(work / command.stdin)
    if program == "mert-moses.pl":
        words = list(map(str, command.arguments))
        source, iterations = words[1], int(words[words.index("--maximum-iterations") + 1])
        outputs = (work / f"run{iteration}.out" for iteration in range(1, iterations + 1))
        translated = sum(_count_lines(output) for output in outputs if output.exists())
        return translated / (iterations * _count_lines(work / source))
    return None


def _share_read(pid: int) -> float | None:
    """Tell how far a process has read its largest open file. Only Linux shows that."""
    files = [file for file in psutil.Process(pid).open_files() if getattr(file, "mode", "") == "r"]
    if not files:
        return None
    size, position = max((Path(file.path).stat().st_size, file.position) for file in files)
    return position / size


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, seconds):.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


class StepProgress:
    """Says from time to time how far a step has come. Times are seconds since the step began."""

    def __init__(self, say: Say) -> None:
        self._say = say
        self._next_line_at: float = _SECONDS_BETWEEN_LINES
        self._task: str | None = None
        self._first_time = self._first_share = self._last_share = 0.0

    def observe(self, now: float, task: str, share: float | None) -> None:
        # A share that falls belongs to another pass over a file, which has its own speed.
        if share is not None:
            if task != self._task or share < self._last_share:
                self._task, self._first_time, self._first_share = task, now, share
            self._last_share = share
        if now >= self._next_line_at:
            pause = max(_SECONDS_BETWEEN_LINES, now * _SHARE_OF_TIME_BETWEEN_LINES)
            self._next_line_at = now + pause
            self._say(", ".join(filter(None, [task, self._estimate(now, share)])))

    def _estimate(self, now: float, share: float | None) -> str:
        if share is None or not self._first_share < share < 1:
            return f"{_duration(now)} so far"
        speed = (share - self._first_share) / (now - self._first_time)
        return f"{share:.0%} done, about {_duration((1 - share) / speed)} left"
