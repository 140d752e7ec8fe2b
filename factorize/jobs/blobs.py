"""Bulky data that passes from one step to the next on disk, and not through the main process.

A step's batch or result may hold a `Blob` anywhere. Where the workers see this machine's disk, the
main process handles only each blob's name and hash. A cluster's workers are sent the bytes.
"""

import hashlib
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from msgspec import msgpack
from xopen import xopen

from factorize.formats.files import writing_to

Value = TypeVar("Value")


class Blob:
    """Bytes that are either in a file or in memory.

    It is no dataclass, since msgspec asks how to encode only the classes that it does not know.
    """

    def __init__(self, sha256: str, size: int, path: Path | None, content: bytes | None) -> None:
        self.sha256, self.size, self.path, self.content = sha256, size, path, content

    @classmethod
    def of(cls, content: bytes) -> "Blob":
        return cls(hashlib.sha256(content).hexdigest(), len(content), None, content)

    @classmethod
    def packed(cls, value: object) -> "Blob":
        """Encode and compress a value. Text takes a third of its size."""
        compressed = io.BytesIO()
        with xopen(compressed, "wb", format="zst", compresslevel=1, threads=0) as stream:
            stream.write(msgpack.encode(value))
        return cls.of(compressed.getvalue())

    def unpack(self, kind: type[Value]) -> Value:
        with xopen(io.BytesIO(self.read()), "rb", format="zst", threads=0) as stream:
            return msgpack.decode(stream.read(), type=kind)

    def read(self) -> bytes:
        return self.path.read_bytes() if self.path else self.content or b""

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def is_intact(self) -> bool:
        """Whether the bytes have been neither deleted nor damaged."""
        try:
            return self.matches(self.read())
        except FileNotFoundError:
            return False

    def saved_as(self, path: Path) -> "Blob":
        with writing_to(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.read())
        return Blob(self.sha256, self.size, path, None)

    def in_memory(self) -> "Blob":
        """Give a copy that can go to another machine. It is empty if the file is deleted."""
        is_deleted = self.path and not self.path.exists()
        return Blob(self.sha256, self.size, None, b"" if is_deleted else self.read())

    def delete(self) -> None:
        if self.path:
            self.path.unlink(missing_ok=True)


def encode(value: object, folder: Path, place: Callable[[Blob], Blob] = lambda blob: blob) -> bytes:
    """Encode a value, after `place` has put each of its blobs where it is wanted.

    Files are named from `folder`, so that the encoding stays the same if that folder is moved.
    """

    def fields_of(blob: object) -> tuple[str, int, bytes | None, bytes | None]:
        if not isinstance(blob, Blob):
            raise NotImplementedError(f"a {type(blob).__name__} cannot be stored")
        placed = place(blob)
        name = os.fsencode(os.path.relpath(placed.path, folder)) if placed.path else None
        return placed.sha256, placed.size, name, placed.content

    return msgpack.encode(value, enc_hook=fields_of)


def decode(encoded: bytes, kind: type[Value], folder: Path) -> Value:
    def blob_of(_: type, fields: Any) -> Blob:
        sha256, size, name, content = fields
        path = Path(os.path.normpath(folder / os.fsdecode(name))) if name else None
        return Blob(sha256, size, path, content)

    return msgpack.decode(encoded, type=kind, dec_hook=blob_of)
