"""Running a step on every batch, with each result kept on disk so that a run can resume.

A result is named by a hash of all that went into it. One that was made from other text, settings,
models or code has another name, and cannot be taken by mistake.
"""

import hashlib
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar, get_type_hints

from msgspec import msgpack

from factorize.workflows.prepare.fingerprints import code_sha256
from factorize.workflows.shards import Workers

Job = TypeVar("Job")
Batch = TypeVar("Batch")
Result = TypeVar("Result")
# Given a description and a total, it yields a function that advances by so many lines.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
_CHECKSUM_BYTES = 4


def no_progress(
    description: str, total: int | None
) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda lines: None)


@dataclass(frozen=True)
class Saved(Generic[Result]):
    """One batch's result, on disk."""

    path: Path
    kind: type[Result]
    lines: int

    def load(self) -> Result:
        return msgpack.decode(memoryview(self.path.read_bytes())[:-_CHECKSUM_BYTES], type=self.kind)

    def is_intact(self) -> bool:
        """Whether it is there, and neither cut short by a killed run nor damaged."""
        if not self.path.is_file():
            return False
        content = self.path.read_bytes()
        record, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
        return bool(record) and _checksum(record) == checksum


def _checksum(record: bytes) -> bytes:
    return zlib.crc32(record).to_bytes(_CHECKSUM_BYTES)


def _run_step(
    step: Callable[[Job, Batch], Result], job: Job, task: tuple[bytes, Path | None]
) -> bytes | None:
    """Run a step on an encoded batch, and write the result's file.

    A worker on another machine gets no path, and returns the file's content instead.
    """
    encoded, path = task
    _, batch_type, _ = get_type_hints(step).values()
    record = msgpack.encode(step(job, msgpack.decode(encoded, type=batch_type)))
    content = record + _checksum(record)
    if path is None:
        return content
    _write(path, content)
    return None


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    try:
        path.write_bytes(content)
    except OSError as error:
        error.filename = str(path)  # a full disk is reported without a name
        raise


class BatchStore:
    def __init__(self, folder: Path, workers: Workers, progress: Progress) -> None:
        self.reused = 0
        self._folder = folder.resolve()
        self._workers = workers
        self._progress = progress
        self._code = code_sha256()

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
        waiting: deque[Saved[Result]] = deque()

        def unfinished() -> Iterator[tuple[bytes, Path | None]]:
            for lines, batch in batches:
                encoded = msgpack.encode(batch)
                result = Saved(self._path(step.__name__, job, encoded), result_type, lines)
                results.append(result)
                if result.is_intact():
                    self.reused += 1
                    advance(lines)
                else:
                    waiting.append(result)
                    yield encoded, result.path if self._workers.share_files else None

        with self._progress(description, total) as advance:
            for content in self._workers.map(partial(_run_step, step, job), unfinished()):
                finished = waiting.popleft()
                if content is not None:
                    _write(finished.path, content)
                advance(finished.lines)
        return results

    def _path(self, step: str, job: object, batch: bytes) -> Path:
        # Twice as fast as SHA-256 on older processors, and nobody forges their own batches.
        digest = hashlib.sha1(ascii((self._code, job)).encode(), usedforsecurity=False)
        digest.update(batch)
        return self._folder / f"{step}-{digest.hexdigest()[:32]}.msgpack"
