"""Output files that grow batch by batch, and that a later run can go on with."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.formats.files import writing_to
from factorize.jobs.blobs import Blob


@dataclass
class _Position:
    """The point in the files that follows their first so many batches."""

    batches: int
    offsets: list[int]  # in bytes, for each file

    def move_past(self, parts: Sequence[Blob]) -> None:
        self.batches += 1
        self.offsets = [start + part.size for start, part in zip(self.offsets, parts, strict=True)]


class GrowingFiles:
    """Each batch has a part for each file, and a part is deleted once it is in its file.

    The files are then the only copy of that work. So a run asks whether they `already_hold` each
    batch that an earlier run finished. It calls `add` for every batch, and then `finish`.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._held = _Position(0, [0] * len(paths))  # the end of what an earlier run left
        self._added = _Position(0, [0] * len(paths))
        for path in paths:
            path.touch()

    def already_hold(self, batch_number: int, parts: Sequence[Blob]) -> bool:
        """Whether the files hold this batch's parts, and those of all batches before it."""
        if batch_number != self._held.batches:
            return False
        for path, start, part in zip(self._paths, self._held.offsets, parts, strict=True):
            with path.open("rb") as file:
                file.seek(start)
                if not part.matches(file.read(part.size)):
                    return False
        self._held.move_past(parts)
        return True

    def add(self, parts: Sequence[Blob]) -> None:
        is_new = self._added.batches >= self._held.batches
        for path, start, part in zip(self._paths, self._added.offsets, parts, strict=True):
            if is_new:
                with writing_to(path), path.open("rb+") as file:
                    file.seek(start)
                    file.write(part.read())
            part.delete()
        self._added.move_past(parts)

    def finish(self) -> None:
        for path, end in zip(self._paths, self._added.offsets, strict=True):
            with writing_to(path), path.open("rb+") as file:
                file.truncate(end)  # an earlier run's file may have been longer
                os.fsync(file.fileno())  # some file systems report a full disk only now
