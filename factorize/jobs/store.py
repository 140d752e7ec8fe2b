"""The store of finished work, by which every long job resumes.

A piece of work has a folder, and in it a record of what went in and what came out. It is done
again unless its inputs and its version are those of the record, and its outputs are whole.
"""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

RECORD = "step.json"
FORMAT_VERSION = 3

Function = TypeVar("Function", bound=Callable[..., Any])


def step_version(number: int) -> Callable[[Function], Function]:
    """Give a step's function a version other than 1.

    Raise the number whenever the function, or anything that it calls, comes to give another result
    for the same inputs. What it stored before is then made again.
    """

    def mark(function: Function) -> Function:
        function.step_version = number  # type: ignore[attr-defined]
        return function

    return mark


def version_of(function: Callable[..., Any]) -> int:
    return getattr(function, "step_version", 1)


def content_sha256(path: Path) -> str:
    """Hash a file by its bytes, and a folder by the names and hashes of what it holds."""
    if path.is_dir():
        parts = [f"{part.name} {content_sha256(part)}" for part in sorted(path.iterdir())]
        return hashlib.sha256(repr(parts).encode()).hexdigest()
    status = path.stat()
    return _file_sha256(path, status.st_ino, status.st_ctime_ns, status.st_size)


@lru_cache(maxsize=1024)
def _file_sha256(path: Path, *status: int) -> str:
    """Many steps read the same large file, which is hashed once while its status stays the same."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*inputs: object) -> str:
    """Hash a step's inputs: paths and bytes by their content, and all else by its `repr`."""
    return hashlib.sha256(json.dumps(list(map(described, inputs))).encode()).hexdigest()


def described(value: object) -> str:
    if isinstance(value, Path):
        return content_sha256(value)
    return hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else repr(value)


@dataclass(frozen=True)
class Work:
    folder: Path
    inputs: str  # their fingerprint
    version: int = 1
    notes: dict[str, object] = field(default_factory=dict, compare=False)  # to add to the record

    def record(self) -> dict[str, Any]:
        """Read the record, which is empty if there is none that this release can read."""
        try:
            record = json.loads((self.folder / RECORD).read_bytes())
            return record if record["format_version"] <= FORMAT_VERSION else {}
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return {}

    def is_finished(self) -> bool:
        record = self.record()
        # Records of formats 1 and 2 are from the time when every step had version 1.
        if (record.get("inputs"), record.get("version", 1)) != (self.inputs, self.version):
            return False
        try:
            outputs = record["outputs"].items()
            return all(content_sha256(self.folder / name) == sha256 for name, sha256 in outputs)
        except (OSError, KeyError, AttributeError):
            return False

    @contextmanager
    def doing(self) -> Iterator[Path]:
        """Yield an empty folder for the outputs, which replaces `folder` if the block succeeds."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        # Its name is new, so that a program left by a killed run cannot write into it.
        prefix = f"{self.folder.name}.partial."
        partial = Path(tempfile.mkdtemp(prefix=prefix, dir=self.folder.parent))
        try:
            shutil.copymode(self.folder.parent, partial)
            yield partial
            record = {
                "format_version": FORMAT_VERSION,
                "inputs": self.inputs,
                "version": self.version,
                "outputs": {path.name: content_sha256(path) for path in sorted(partial.iterdir())},
            }
            (partial / RECORD).write_text(json.dumps(record | self.notes, indent=2))
            if self.folder.exists():
                shutil.rmtree(self.folder)
            partial.rename(self.folder)
        except OSError as error:
            # A full disk has no name. `writing_to` is not used, as its module would slow `--help`.
            error.filename = error.filename or str(self.folder)
            raise
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def remove_leftovers(self) -> None:
        """Delete what killed runs left of this work."""
        for partial in self.folder.parent.glob(f"{self.folder.name}.partial.*"):
            shutil.rmtree(partial, ignore_errors=True)
