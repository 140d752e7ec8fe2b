"""Running a step's actions as processes that are watched, and that never outlive factorize."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from factorize.errors import FactorizeError
from factorize.options import Say
from factorize.systems.engine import THREADS, Call, Command
from factorize.systems.progress import REPORT_FILE, REPORT_VARIABLE, StepProgress, progress_of
from factorize.systems.written import require_room, require_whole_texts

# A call runs in a process of its own, so that it has a log and a folder, and can be stopped.
_CALLER = (sys.executable, "-P", "-c", f"import {__name__}; {__name__}.call_from_stdin()")
# It waits for the end of a pipe from factorize, and then kills its own process group.
# The system closes that pipe however factorize ends, even by SIGKILL.
_GUARD = ("/bin/sh", "-c", "read line; kill -KILL 0")
_SECONDS_BETWEEN_LOOKS = 1.0


def call_from_stdin() -> None:
    """Make the call that the parent process sent."""
    # Python ignores the signal of a file-size limit, and Thot would go on with a cut file.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    call = pickle.load(sys.stdin.buffer)
    try:
        call.function(*call.arguments)
    except (FactorizeError, OSError) as error:
        sys.exit(str(error))


class FailedActionError(Exception):
    """Its message says how the process ended, or what is wrong with what it wrote."""


class Processes:
    """Runs each step's actions in a process group, so that all that they start can be stopped."""

    def __init__(self) -> None:
        self._groups: set[int] = set()
        self._stopped = False
        self._lock = threading.Lock()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for group in self._groups:
                _kill(group)

    def run(
        self,
        actions: Sequence[Command | Call],
        work: Path,
        log: Path,
        threads: int,
        say: Say,
    ) -> float:
        """Run the actions one after another in `work`, and return their CPU seconds."""
        progress, began, cpu_seconds = StepProgress(say), time.monotonic(), 0.0

        def look_at(number: int, pid: int) -> None:
            require_room(work)
            task, share = progress_of(actions[number - 1], work, pid)
            part = f"part {number} of {len(actions)}" if len(actions) > 1 else ""
            progress.observe(time.monotonic() - began, ", ".join(filter(None, [part, task])), share)

        # Leaving the block kills the group first, or the waiter's thread would never end.
        with ThreadPoolExecutor(1) as waiter, self._group() as group, log.open("wb", 0) as messages:
            for number, action in enumerate(actions, 1):
                messages.write(f"$ {action}\n".encode(errors="replace"))
                with self._lock:
                    if self._stopped:
                        raise FailedActionError("stopped")
                    process = _start(action, work, messages, threads, group)
                try:
                    cpu_seconds += _watch(process, waiter, partial(look_at, number, process.pid))
                    _check(action, process.returncode, work)
                except FactorizeError as error:
                    raise FailedActionError(str(error)) from error
                (work / REPORT_FILE).unlink(missing_ok=True)
        return cpu_seconds

    @contextmanager
    def _group(self) -> Iterator[int]:
        """Yield a new process group, which is killed when the block or factorize ends."""
        with subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0) as guard:
            with self._lock:
                self._groups.add(guard.pid)
            try:
                yield guard.pid
            finally:
                with self._lock:
                    self._groups.discard(guard.pid)
                    _kill(guard.pid)


def _kill(group: int) -> None:
    # macOS refuses the signal for a group whose processes have all ended.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _watch(
    process: subprocess.Popen[bytes], waiter: ThreadPoolExecutor, look: Callable[[], None]
) -> float:
    """Call `look` from time to time until the process ends, and return its CPU seconds."""

    def wait_for_process() -> float:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        return usage.ru_utime + usage.ru_stime

    ending = waiter.submit(wait_for_process)
    while not wait([ending], _SECONDS_BETWEEN_LOOKS).done:
        look()
    return ending.result()


def _check(action: Command | Call, status: int, work: Path) -> None:
    """Refuse an action that failed, or that may have lost a write."""
    require_room(work)
    if status == -signal.SIGXFSZ:
        raise FailedActionError("a file reached the size limit that `ulimit -f` sets")
    if status < 0:
        raise FailedActionError(f"stopped by {signal.Signals(-status).name}")
    if status:
        raise FailedActionError(f"exit status {status}")
    if isinstance(action, Command):
        require_whole_texts(work)


def _start(
    action: Command | Call, work: Path, log: IO[bytes], threads: int, group: int
) -> subprocess.Popen[bytes]:
    environment = {
        "LC_ALL": "C",  # Moses needs its files sorted by byte
        "PYTHONUTF8": "1",
        "PYTHONPATH": os.pathsep.join(str(Path(path).resolve()) for path in sys.path),
        "OMP_NUM_THREADS": str(threads),
        REPORT_VARIABLE: str(work.resolve() / REPORT_FILE),
    }
    with ExitStack() as files:
        stdin: IO[bytes] = files.enter_context(tempfile.TemporaryFile(buffering=0))
        stdout = log
        if isinstance(action, Call):
            arguments = list(_CALLER)
            values = tuple(threads if value == THREADS else value for value in action.arguments)
            pickle.dump(Call(action.function, values), stdin)
            stdin.seek(0)
        else:
            arguments = [str(word).replace(THREADS, str(threads)) for word in action.arguments]
            if action.stdin:
                stdin = files.enter_context((work / action.stdin).open("rb"))
            if action.stdout:
                stdout = files.enter_context((work / action.stdout).open("wb"))
        return subprocess.Popen(
            arguments,
            stdin=stdin,
            stdout=stdout,
            stderr=log,
            cwd=work,
            env=os.environ | environment,
            process_group=group,
        )
