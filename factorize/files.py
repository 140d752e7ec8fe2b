"""Storing results: files that appear only when complete, JSON lines, and format versions."""

import json
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from factorize.errors import FactorizeError

STANDARD_STREAM = Path("-")
COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2", ".zst")
# JSON allows these inside a string, but some readers end a line at them.
_UNICODE_LINE_END = re.compile("[\x85\u2028\u2029]")
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def refuse_overwriting(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is an input under any name: a link, or redirected stdin."""
    read = [
        os.fstat(0) if path == STANDARD_STREAM else path.stat()
        for path in inputs
        if path and (path == STANDARD_STREAM or path.exists())
    ]
    for output in outputs:
        if output and output.is_file() and any(os.path.samestat(output.stat(), s) for s in read):
            raise FactorizeError(f"{output}: the output is also an input. Choose another name.")


@contextmanager
def safe_path(path: Path) -> Iterator[Path]:
    """Yield a hidden path with the same suffix, which becomes `path` if the block succeeds."""
    if path.is_dir():
        raise FactorizeError(f"{path}: this is a folder. Name a file to write.")
    if path.exists() and not path.is_file():
        yield path  # renaming would replace a pipe or a device such as /dev/null
        return
    target = path.resolve()
    partial = target.with_name(f".partial-{secrets.token_hex(4)}-{path.name[-100:]}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(exist_ok=False)
    except OSError as error:
        raise FactorizeError(f"{path}: cannot write here ({error.strerror}).") from error
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())  # some file systems report a full disk only now
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def safe_outputs(*paths: Path) -> Iterator[list[IO[bytes]]]:
    """Binary streams, compressed as their suffixes say; `-` is stdout.

    All are closed before any is renamed, so a full disk cannot leave a mixed set.
    """
    with ExitStack() as renames, ExitStack() as streams:
        opened: list[IO[bytes]] = []
        for path in paths:
            if path == STANDARD_STREAM:
                opened.append(sys.stdout.buffer)
                streams.callback(sys.stdout.buffer.flush)
            else:
                partial = renames.enter_context(safe_path(path))
                stream: Any = xopen(partial, "wb", threads=0)
                opened.append(streams.enter_context(stream))
        yield opened


def encode_lines(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with safe_outputs(path) as (stream,):
        for line in lines:
            stream.write(f"{line}\n".encode())


def write_text(path: Path, text: str) -> None:
    with safe_outputs(path) as (stream,):
        stream.write(text.encode())


def json_line(record: object) -> str:
    """Write a record as JSON that every reader takes for one line."""
    return _UNICODE_LINE_END.sub(lambda end: f"\\u{ord(end[0]):04x}", _to_json(record))


def check_format_version(found: object, newest: int, where: object) -> None:
    """Refuse a stored file whose version is not between 1 and the `newest` that is known."""
    if found not in range(1, newest + 1):
        raise FactorizeError(
            f"{where}: this has format version {found}, and this factorize reads up to "
            f"version {newest}. Upgrade factorize."
        )
