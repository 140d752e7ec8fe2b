"""Output files that grow batch by batch, and that a later run can go on with."""

import os
from collections.abc import Sequence
from pathlib import Path

from factorize.formats.files import writing_to
from factorize.jobs.blobs import Blob


class GrowingFiles:
    """Each batch has a part for each file, and a part is deleted once it is in its file.

    The files are then the only copy of that work. So a run asks whether they `already_hold` each
    batch that an earlier run finished. It calls `add` for every batch, and then `finish`.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        # The first batches, which an earlier run left in the files, and where they end in each.
        self._batches_held, self._ends_held = 0, [0] * len(paths)
        self._batches_added, self._ends_added = 0, [0] * len(paths)
        for path in paths:
            path.touch()

    def already_hold(self, batch_number: int, parts: Sequence[Blob]) -> bool:
        """Whether the files hold this batch's parts, and those of all batches before it."""
        if batch_number != self._batches_held:
            return False
        for path, start, part in zip(self._paths, self._ends_held, parts, strict=True):
            with path.open("rb") as file:
                file.seek(start)
                if not part.matches(file.read(part.size)):
                    return False
        self._batches_held += 1
        self._ends_held = _after(self._ends_held, parts)
        return True

    def add(self, parts: Sequence[Blob]) -> None:
        for path, start, part in zip(self._paths, self._ends_added, parts, strict=True):
            if self._batches_added >= self._batches_held:
                with writing_to(path), path.open("rb+") as file:
                    file.seek(start)
                    file.write(part.read())
            part.delete()
        self._batches_added += 1
        self._ends_added = _after(self._ends_added, parts)

    def finish(self) -> None:
        for path, end in zip(self._paths, self._ends_added, strict=True):
            with writing_to(path), path.open("rb+") as file:
                file.truncate(end)  # an earlier run's file may have been longer
                os.fsync(file.fileno())  # some file systems report a full disk only now


def _after(starts: Sequence[int], parts: Sequence[Blob]) -> list[int]:
    return [start + part.size for start, part in zip(starts, parts, strict=True)]
