"""Running one step on many batches, with each batch's result kept in the store."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from inspect import signature
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar, get_type_hints

from factorize import __version__
from factorize.jobs.blobs import Blob, decode, encode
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
        folder = self.work.folder
        return decode((folder / _RESULT_FILE).read_bytes(), self.kind, folder.parent)


def _save(work: Work, result: object) -> None:
    """Save a result. Its blobs lie outside its record, so it stays finished if they are deleted."""
    store = work.folder.parent
    paths = (store / f"{work.folder.name}.{number}" for number in count())
    encoded = encode(result, store, lambda blob: blob.saved_as(next(paths)))
    with work.doing() as folder:
        (folder / _RESULT_FILE).write_bytes(encoded)


def _batch_type(step: Callable[[Job, Batch], Result]) -> type[Batch]:
    """Give the type that a step declares for its batch, since the encoded bytes do not name it."""
    _job_parameter, batch_parameter = signature(step).parameters
    batch_type: type[Batch] = get_type_hints(step)[batch_parameter]
    return batch_type


def _compute(step: Callable[[Job, Batch], Result], job: Job, store: Path, batch: bytes) -> Result:
    return step(job, decode(batch, _batch_type(step), store))


def _compute_or_save(
    compute: Callable[[bytes], Result], task: tuple[bytes, Work | None]
) -> Result | None:
    """Compute a batch's result. Save it if the task says where, and return it if not."""
    batch, work = task
    result = compute(batch)
    if work is None:
        return result
    _save(work, result)
    return None


class BatchStore:
    """Calls `step(job, batch)` on the workers.

    Batches come with their numbers of lines, by which progress is shown. The annotations of `step`
    say how its batch and its result are decoded.
    """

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
        is_usable: Callable[[int, Result], bool] | None = None,
    ) -> list[Saved[Result]]:
        """Do as `results` does, and wait for all batches."""
        return list(self.results(description, step, job, batches, total, is_usable))

    def results(
        self,
        description: str,
        step: Callable[[Job, Batch], Result],
        job: Job,
        batches: Iterable[tuple[int, Batch]],
        total: int | None = None,
        is_usable: Callable[[int, Result], bool] | None = None,
    ) -> Generator[Saved[Result], None, None]:
        """Yield each batch's result in order, and compute those that are not saved yet.

        The `repr` of `job` must say all of it. A result that an earlier run saved may have lost its
        blobs. `is_usable` is given its batch's number and it, and says whether to reuse it.
        """
        result_type = get_type_hints(step)["return"]
        saves_own_results = self._workers.share_files
        # The workers take their tasks ahead of the results, so the batches wait here in order.
        not_yielded: deque[Saved[Result]] = deque()
        being_computed: deque[Saved[Result]] = deque()

        def unfinished_tasks() -> Iterator[tuple[bytes, Work | None]]:
            for number, (lines, batch) in enumerate(batches):
                encoded = encode(batch, self._folder)
                # A batch is quickly made again, so another release takes no chance on it.
                inputs = fingerprint(__version__, job, encoded)
                folder = self._folder / f"{step.__name__}-{number}-{inputs[:16]}"
                saved = Saved(Work(folder, inputs, version_of(step)), result_type, lines)
                is_reused = saved.work.is_finished() and (
                    not is_usable or is_usable(number, saved.load())
                )
                not_yielded.append(saved)
                if is_reused:
                    self.reused += 1
                    advance(lines)
                    continue
                being_computed.append(saved)
                if saves_own_results:
                    yield encoded, saved.work
                else:
                    yield self._encoded_for_workers(batch), None

        do_task = partial(_compute_or_save, partial(_compute, step, job, self._folder))
        with self._progress(description, total) as advance:
            for result in self._workers.map(do_task, unfinished_tasks()):
                computed = being_computed.popleft()
                while (reused := not_yielded.popleft()) is not computed:
                    yield reused
                if not saves_own_results:
                    _save(computed.work, result)
                advance(computed.lines)
                yield computed
            yield from not_yielded

    def without_saving(
        self, step: Callable[[Job, Batch], Result], job: Job, batches: Iterable[Batch]
    ) -> Iterator[Result]:
        """Yield each batch's result in order, for a step that is quicker to repeat than to save."""
        compute = partial(_compute, step, job, self._folder)
        return self._workers.map(compute, map(self._encoded_for_workers, batches))

    def _encoded_for_workers(self, batch: object) -> bytes:
        if self._workers.share_files:
            return encode(batch, self._folder)
        return encode(batch, self._folder, Blob.in_memory)
