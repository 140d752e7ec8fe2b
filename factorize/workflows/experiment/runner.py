"""Running steps: each with a log, and only if its inputs or its actions have changed."""

import hashlib
import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from factorize import __version__
from factorize.errors import FactorizeError
from factorize.files import write_text
from factorize.smt.engine import THREADS, Call, Command, Step

FORMAT_VERSION = 1
STAMP = "step.json"
# A call runs in a process of its own, so that it has a log and a folder, and can be stopped.
_CALLER = (sys.executable, "-P", "-c", f"import {__name__}; {__name__}.call_from_stdin()")
_LOG_LINES_SHOWN = 6


def call_from_stdin() -> None:
    call = pickle.load(sys.stdin.buffer)
    try:
        call.function(*call.arguments)
    except (FactorizeError, OSError) as error:
        sys.exit(str(error))


def _needs(step: Step, other: Step) -> bool:
    return any(path.is_relative_to(other.folder) for path in step.inputs())


class Runner:
    """Runs the steps of one folder. They are listed so that each follows those it reads from."""

    def __init__(self, folder: Path, say: Callable[[str], None] = lambda message: None) -> None:
        self.folder = folder
        self._say = say
        self._hashes: dict[tuple[Path, int, int], str] = {}
        self._running: set[int] = set()
        self._stopped = False
        self._guard = threading.Lock()

    def name(self, step: Step) -> str:
        return step.folder.relative_to(self.folder).as_posix()

    def log(self, step: Step) -> Path:
        return self.folder / "logs" / f"{self.name(step).replace('/', '.')}.log"

    def _hash(self, path: Path) -> str:
        if path.is_dir():
            parts = [f"{part.name} {self._hash(part)}" for part in sorted(path.iterdir())]
            return hashlib.sha256(repr(parts).encode()).hexdigest()
        status = path.stat()
        key = path, status.st_mtime_ns, status.st_size
        if key not in self._hashes:
            with path.open("rb") as file:
                self._hashes[key] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._hashes[key]

    def _fingerprint(self, step: Step) -> str:
        """Of content, not of paths or dates: a corpus prepared again redoes only what differs."""
        parts = [self._hash(a) if isinstance(a, Path) else repr(a) for a in step.arguments()]
        return hashlib.sha256(json.dumps([__version__, parts]).encode()).hexdigest()

    def _state(self, step: Step, folder: Path) -> dict[str, object]:
        return {
            "format_version": FORMAT_VERSION,
            "inputs": self._fingerprint(step),
            "outputs": {name: self._hash(folder / name) for name in step.outputs},
        }

    def is_finished(self, step: Step) -> bool:
        try:
            stamp = json.loads((step.folder / STAMP).read_bytes())
            return all(stamp[key] == value for key, value in self._state(step, step.folder).items())
        except (OSError, ValueError, KeyError, TypeError):
            return False

    def script(self, steps: Sequence[Step]) -> str:
        """What a run would do. A step may still be skipped, if those before it change nothing."""
        lines: list[str] = []
        unfinished: list[Step] = []
        for step in steps:
            if self.is_finished(step) and not any(_needs(step, other) for other in unfinished):
                lines.append(f"## {self.name(step)}: finished")
            else:
                unfinished.append(step)
                lines += [f"## {self.name(step)}", *map(str, step.actions), ""]
        return "\n".join(lines)

    def run(self, steps: Sequence[Step], jobs: int = 1) -> None:
        waiting = list(steps)
        started: dict[Future[None], Step] = {}
        with ThreadPoolExecutor(jobs) as pool:
            try:
                while waiting or started:
                    open_steps = [*waiting, *started.values()]
                    ready = [s for s in waiting if not any(_needs(s, o) for o in open_steps)]
                    threads = max(1, jobs // (len(ready) + len(started)))
                    for step in ready[: jobs - len(started)]:
                        waiting.remove(step)
                        started[pool.submit(self._run_step, step, threads)] = step
                    for future in wait(started, return_when=FIRST_COMPLETED).done:
                        del started[future]
                        future.result()
            except BaseException:
                self._stop()
                raise

    def _stop(self) -> None:
        with self._guard:
            self._stopped = True
            for group in self._running:
                with suppress(ProcessLookupError):
                    os.killpg(group, signal.SIGKILL)

    def _run_step(self, step: Step, threads: int) -> None:
        if self.is_finished(step):
            self._say(f"{self.name(step)}: finished earlier")
            return
        self._say(f"{self.name(step)}: running")
        inputs = self._fingerprint(step)
        work = self._empty_folder(step)
        self.log(step).parent.mkdir(exist_ok=True)
        with self.log(step).open("wb", buffering=0) as log:
            seconds = sum(self._act(step, action, work, log, threads) for action in step.actions)
        for name in step.outputs:
            if not ((work / name).exists() and (work / name).stat().st_size):
                raise self._failure(step, f"it left no {name}")
        state = self._state(step, work)
        if state["inputs"] != inputs:
            raise FactorizeError(f"{self.name(step)}: an input changed while it ran. Run it again.")
        for path in work.iterdir():
            if path.name not in step.outputs:
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        write_text(work / STAMP, json.dumps({**state, "cpu_seconds": round(seconds, 1)}, indent=2))
        if step.folder.exists():
            shutil.rmtree(step.folder)
        work.rename(step.folder)

    def _empty_folder(self, step: Step) -> Path:
        """A new name each time, so that what a killed run left running cannot write into it."""
        step.folder.parent.mkdir(parents=True, exist_ok=True)
        prefix = f"{step.folder.name}.partial."
        for stale in step.folder.parent.glob(f"{prefix}*"):
            shutil.rmtree(stale, ignore_errors=True)
        work = Path(tempfile.mkdtemp(prefix=prefix, dir=step.folder.parent))
        shutil.copymode(self.folder, work)
        return work

    def _act(
        self, step: Step, action: Command | Call, work: Path, log: IO[bytes], threads: int
    ) -> float:
        """Returns the CPU seconds that it took."""
        log.write(f"$ {action}\n".encode(errors="replace"))
        # Moses needs its files sorted by byte.
        environment = {"LC_ALL": "C", "PYTHONUTF8": "1", "OMP_NUM_THREADS": str(threads)}
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(p).resolve()) for p in sys.path)
        with ExitStack() as files, self._guard:
            if self._stopped:
                raise FactorizeError("stopped.")
            stdin: IO[bytes] = files.enter_context(tempfile.TemporaryFile(buffering=0))
            stdout = log
            if isinstance(action, Call):
                arguments = list(_CALLER)
                pickle.dump(action, stdin)
                stdin.seek(0)
            else:
                arguments = [str(word).replace(THREADS, str(threads)) for word in action.arguments]
                if action.stdin:
                    stdin = files.enter_context((work / action.stdin).open("rb"))
                if action.stdout:
                    stdout = files.enter_context((work / action.stdout).open("wb"))
            process = subprocess.Popen(
                arguments,
                stdin=stdin,
                stdout=stdout,
                stderr=log,
                cwd=work,
                env=os.environ | environment,
                start_new_session=True,
            )
            self._running.add(process.pid)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        with self._guard:
            self._running.discard(process.pid)
        if process.returncode < 0:
            raise self._failure(step, f"stopped by {signal.Signals(-process.returncode).name}")
        if process.returncode:
            raise self._failure(step, f"exit status {process.returncode}")
        return usage.ru_utime + usage.ru_stime

    def _failure(self, step: Step, cause: str) -> FactorizeError:
        with self.log(step).open(encoding="utf-8", errors="replace") as log:
            last = "".join(f"  {line[:600].rstrip()}\n" for line in deque(log, _LOG_LINES_SHOWN))
        return FactorizeError(
            f"the step {self.name(step)} failed ({cause}). The end of {self.log(step)}:\n{last}"
            "Mend the cause and run the command again: finished steps are kept."
        )
