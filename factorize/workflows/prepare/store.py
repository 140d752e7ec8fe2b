"""Finished shards on disk, each named by a hash of all that went into it.

So a run resumes by finding them, and a shard made from other text, settings, models or code has
another name and cannot be taken by mistake. Only the calling process touches the disk.
"""

import hashlib
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from factorize.files import safe_path
from factorize.workflows.prepare.fingerprints import code_sha256
from factorize.workflows.shards import Workers

# What travels to a worker and back: named blocks of bytes.
Parcel = dict[str, bytes]
Job = TypeVar("Job")
# Given a description and a total, it yields a function that advances by so many lines.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True)
class Shard:
    path: Path
    lines: int

    def __getitem__(self, name: str) -> bytes:
        with zipfile.ZipFile(self.path) as archive:
            return archive.read(name)

    def names(self) -> list[str]:
        with zipfile.ZipFile(self.path) as archive:
            return archive.namelist()

    def is_intact(self) -> bool:
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.testzip() is None
        except (OSError, EOFError, zipfile.BadZipFile):
            return False

    def save(self, parcel: Parcel) -> None:
        with safe_path(self.path) as unfinished, zipfile.ZipFile(unfinished, "w") as archive:
            for name, content in parcel.items():
                archive.writestr(zipfile.ZipInfo(name), content)


class ShardStore:
    def __init__(self, folder: Path, workers: Workers, progress: Progress) -> None:
        self.reused = 0
        self._folder = folder
        self._workers = workers
        self._progress = progress
        self._code = code_sha256()

    def run(
        self,
        description: str,
        work: Callable[[Job, Parcel], Parcel],
        job: Job,
        parcels: Iterable[tuple[int, Parcel]],
        total: int | None = None,
    ) -> list[Shard]:
        """`parcels` come with their numbers of lines. The `repr` of `job` must say all of it."""
        shards: list[Shard] = []
        waiting: deque[Shard] = deque()

        def unfinished() -> Iterator[Parcel]:
            for lines, parcel in parcels:
                shard = Shard(self._path(work.__name__, job, parcel), lines)
                shards.append(shard)
                if shard.is_intact():
                    self.reused += 1
                    advance(lines)
                else:
                    waiting.append(shard)
                    yield parcel

        with self._progress(description, total) as advance:
            for result in self._workers.map(partial(work, job), unfinished()):
                finished = waiting.popleft()
                finished.save(result)
                advance(finished.lines)
        return shards

    def _path(self, step: str, job: object, parcel: Parcel) -> Path:
        sizes = {name: len(content) for name, content in parcel.items()}
        digest = hashlib.sha256(ascii((self._code, job, sizes)).encode())
        for content in parcel.values():
            digest.update(content)
        return self._folder / f"{step}-{digest.hexdigest()[:32]}.zip"
