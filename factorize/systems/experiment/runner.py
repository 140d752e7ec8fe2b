"""Running steps: each with a log, and only if its inputs or its version have changed."""

import hashlib
import json
import shutil
from collections import deque
from collections.abc import Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import Any

from factorize.errors import FactorizeError
from factorize.jobs.store import Work, described, fingerprint
from factorize.options import Say
from factorize.systems.engine import Call, Command, Step
from factorize.systems.experiment.processes import FailedActionError, Processes

# Records of format 1 hashed this, the version of factorize, with a step's inputs.
_VERSION_IN_FORMAT_1 = "0.1.0"
_LOG_LINES_SHOWN = 6
_SECONDS_TO_NOTICE_A_SIGNAL = 0.5


def _end_of(log: Path) -> str:
    with log.open(encoding="utf-8", errors="replace") as lines:
        return "\n".join(f"  {line[:600].rstrip()}" for line in deque(lines, _LOG_LINES_SHOWN))


def _first_done(futures: Collection[Future[Any]]) -> set[Future[Any]]:
    """Wait in short spells, since Python sleeps through a signal that comes as a wait begins."""
    while not (done := wait(futures, _SECONDS_TO_NOTICE_A_SIGNAL, FIRST_COMPLETED).done):
        pass
    return done


def run_actions(actions: Sequence[Command | Call], work: Path, threads: int, say: Say) -> None:
    """Run actions once in a temporary folder, with nothing to resume from."""
    processes, log = Processes(), work / "decoder.log"
    # In this thread, a signal could come after a process has started and before it is recorded.
    with ThreadPoolExecutor(1) as pool:
        try:
            (ended,) = _first_done([pool.submit(processes.run, actions, work, log, threads, say)])
            ended.result()
        except FailedActionError as error:
            raise FactorizeError(f"the decoder failed ({error}):\n{_end_of(log)}") from error
        finally:
            processes.stop()


def _needs(step: Step, other: Step) -> bool:
    return any(path.is_relative_to(other.folder) for path in step.inputs())


def _inputs_in_format_1(step: Step) -> str:
    recorded = replace(step, actions=step.actions_in_format_1 or step.actions)
    inputs = [_VERSION_IN_FORMAT_1, list(map(described, recorded.arguments()))]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def _work(step: Step) -> Work:
    """Describe a step to the store. Files count by their content: a moved corpus redoes nothing."""
    return Work(step.folder, fingerprint(*step.arguments()), step.version)


class Runner:
    """Runs the steps of one folder. They are listed so that each follows those it reads from."""

    def __init__(self, folder: Path, say: Say = lambda message: None) -> None:
        self.folder = folder
        self._say = say
        self._processes = Processes()

    def name(self, step: Step) -> str:
        return step.folder.relative_to(self.folder).as_posix()

    def log(self, step: Step) -> Path:
        return self.folder / "logs" / f"{self.name(step).replace('/', '.')}.log"

    def is_finished(self, step: Step, *, in_any_version: bool = False) -> bool:
        try:
            work = _work(step)
            record = work.record()
            if record.get("format_version") == 1:
                work = replace(work, inputs=_inputs_in_format_1(step))
        except OSError:  # an input has not been made yet
            return False
        if in_any_version:
            work = replace(work, version=record.get("version", 1))
        return work.is_finished()

    def remove_leftovers(self, step: Step) -> None:
        """Delete what killed runs left of the step. Its inputs need not exist yet."""
        Work(step.folder, inputs="").remove_leftovers()

    def outdated_for(self, outputs: Sequence[Path], steps: Sequence[Step]) -> Step | None:
        """Find the first step behind these outputs that is damaged, or had other inputs.

        What an earlier release made of the same inputs is still the system that it measured.
        """
        wanted = list(outputs)
        needed: list[Step] = []
        for step in reversed(steps):
            if any(path.is_relative_to(step.folder) for path in wanted):
                needed.insert(0, step)
                wanted += step.inputs()
        return next((s for s in needed if not self.is_finished(s, in_any_version=True)), None)

    def script(self, steps: Sequence[Step]) -> str:
        """Describe a run. A step may still be skipped, if those before it change nothing."""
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
        """Run the unfinished steps, `jobs` at a time. A failure or a signal stops them all."""
        waiting = list(steps)
        started: dict[Future[None], Step] = {}
        with ThreadPoolExecutor(jobs) as pool:
            try:
                while waiting or started:
                    open_steps = [*waiting, *started.values()]
                    ready = [
                        step
                        for step in waiting
                        if not any(_needs(step, other) for other in open_steps)
                    ]
                    threads = max(1, jobs // (len(ready) + len(started)))
                    for step in ready[: jobs - len(started)]:
                        waiting.remove(step)
                        started[pool.submit(self._run_step, step, threads)] = step
                    for future in _first_done(started):
                        del started[future]
                        future.result()
            except BaseException:
                self._processes.stop()
                raise

    def _run_step(self, step: Step, threads: int) -> None:
        def say(message: str) -> None:
            self._say(f"{self.name(step)}: {message}")

        if self.is_finished(step):
            say("finished earlier")
            return
        if step.skip_if_empty and not step.skip_if_empty.stat().st_size:
            with _work(step).doing() as folder:
                for name in step.outputs:
                    (folder / name).touch()
            say("nothing to do, 0 CPU seconds")
            return
        say("running")
        self.log(step).parent.mkdir(exist_ok=True)
        self.remove_leftovers(step)
        work = _work(step)
        with work.doing() as folder:
            try:
                seconds = self._processes.run(step.actions, folder, self.log(step), threads, say)
            except FailedActionError as error:
                raise self._failure(step, str(error)) from error
            for name in step.outputs:
                output = folder / name
                if not (output.exists() and (step.may_be_empty or output.stat().st_size)):
                    raise self._failure(step, f"it left no {name}")
            if _work(step) != work:
                raise FactorizeError(
                    f"{self.name(step)}: an input changed while it ran. Run it again."
                )
            _delete_all_but(step.outputs, folder)
            work.notes["cpu_seconds"] = round(seconds, 1)
        say(f"done, {seconds:,.0f} CPU seconds")

    def _failure(self, step: Step, cause: str) -> FactorizeError:
        log = self.log(step)
        return FactorizeError(
            f"the step {self.name(step)} failed ({cause}). The end of {log}:\n{_end_of(log)}\n"
            "Mend the cause and run the command again: finished steps are kept."
        )


def _delete_all_but(kept: Sequence[str], folder: Path) -> None:
    for path in folder.iterdir():
        if path.name in kept:
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
