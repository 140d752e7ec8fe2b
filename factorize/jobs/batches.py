"""Running one step on many batches, with each batch's result kept in the store."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Generic, TypeVar, get_type_hints

from msgspec import msgpack

from factorize import __version__
from factorize.jobs.progress import Progress, no_progress
from factorize.jobs.store import Work, fingerprint, version_of
from factorize.jobs.workers import Workers

Job = TypeVar("Job")  # what all batches share, such as settings
Batch = TypeVar("Batch")
Result = TypeVar("Result")

_RESULT_FILE = "result.msgpack"


@dataclass(frozen=True)
class Saved(Generic[Result]):
    """One batch's result, on disk."""

    work: Work
    kind: type[Result]
    lines: int

    def load(self) -> Result:
        return msgpack.decode((self.work.folder / _RESULT_FILE).read_bytes(), type=self.kind)


def _save(work: Work, result: bytes) -> None:
    with work.doing() as folder:
        (folder / _RESULT_FILE).write_bytes(result)


def _compute(step: Callable[[Job, Batch], Result], job: Job, task: tuple[Work, bytes]) -> bytes:
    _, encoded_batch = task
    batch = msgpack.decode(encoded_batch, type=_batch_type(step))
    return msgpack.encode(step(job, batch))


def _batch_type(step: Callable[[Job, Batch], Result]) -> type[Batch]:
    """Give the type that a step declares for its batch, since the encoded bytes do not name it."""
    _job_parameter, batch_parameter = signature(step).parameters
    batch_type: type[Batch] = get_type_hints(step)[batch_parameter]
    return batch_type


def _compute_and_save(
    step: Callable[[Job, Batch], Result], job: Job, task: tuple[Work, bytes]
) -> None:
    work, _ = task
    _save(work, _compute(step, job, task))


class BatchStore:
    def __init__(self, folder: Path, workers: Workers, progress: Progress = no_progress) -> None:
        self.reused = 0
        self._folder = folder.resolve()
        self._workers = workers
        self._progress = progress

    def run(
        self,
        description: str,
        step: Callable[[Job, Batch], Result],
        job: Job,
        batches: Iterable[tuple[int, Batch]],
        total: int | None = None,
    ) -> list[Saved[Result]]:
        """Call `step(job, batch)` on the workers, for each batch whose result is not saved yet.

        `batches` come with their numbers of lines. The `repr` of `job` must say all of it. The
        annotations of `step` say how its batch and its result are decoded.
        """
        result_type = get_type_hints(step)["return"]
        results: list[Saved[Result]] = []
        under_way: deque[Saved[Result]] = deque()

        def unfinished_tasks() -> Iterator[tuple[Work, bytes]]:
            for lines, batch in batches:
                encoded = msgpack.encode(batch)
                # A batch is quickly made again, so another release takes no chance on it.
                inputs = fingerprint(__version__, job, encoded)
                folder = self._folder / f"{step.__name__}-{len(results)}-{inputs[:16]}"
                saved = Saved(Work(folder, inputs, version_of(step)), result_type, lines)
                results.append(saved)
                if saved.work.is_finished():
                    self.reused += 1
                    advance(lines)
                else:
                    under_way.append(saved)
                    yield saved.work, encoded

        # Workers that see this disk save their own results, which spares the main process.
        do_task = _compute_and_save if self._workers.share_files else _compute
        with self._progress(description, total) as advance:
            for unsaved in self._workers.map(partial(do_task, step, job), unfinished_tasks()):
                saved = under_way.popleft()
                if unsaved is not None:
                    _save(saved.work, unsaved)
                advance(saved.lines)
        return results
