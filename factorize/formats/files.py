"""Storing results: files that appear only when complete, JSON lines, and format versions."""

import io
import json
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from factorize.errors import FactorizeError

STANDARD_STREAM = Path("-")
COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2", ".zst")
_BUFFER_BYTES = 1 << 17
_MAX_LINKS = 40  # as many as Linux follows
# JSON allows these inside a string, but some readers end a line at them.
_UNICODE_LINE_END = re.compile("[\x85\u2028\u2029]")
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def compression_suffix(name: str) -> str:
    """Give the `.gz`, `.xz`, `.bz2` or `.zst` that ends a name, in its own case, or nothing."""
    suffix = Path(name).suffix
    return suffix if suffix.lower() in COMPRESSED_SUFFIXES else ""


def refuse_overwriting(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is an input under any name: a link, or a redirected stream."""
    named = list(filter(None, inputs))
    read = [status for path in named if (status := _file_status(path, stream=0))]
    folders = [path.resolve() for path in named if path.is_dir()]
    for output in filter(None, outputs):
        written = _file_status(output, stream=1)
        if written and any(os.path.samestat(written, status) for status in read):
            name = "stdout" if output == STANDARD_STREAM else output
            raise FactorizeError(f"{name}: the output is also an input. Choose another name.")
        if written and not is_stream(output) and set(output.resolve().parents) & set(folders):
            raise FactorizeError(
                f"{output}: this file is in a folder that is an input. Write somewhere else."
            )


def _file_status(path: Path, *, stream: int) -> os.stat_result | None:
    """Give the status of a regular file, where `-` stands for the descriptor `stream`."""
    try:
        status = os.fstat(stream) if path == STANDARD_STREAM else path.stat()
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _descriptor_named(path: Path) -> int | None:
    """Find the open descriptor that a path such as /dev/stdout or /dev/fd/3 leads to, if any."""
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    raise FactorizeError(f"{path}: this link leads back to itself. Remove it, or name a file.")


def is_stream(path: Path) -> bool:
    """Whether an output is stdout, another descriptor, a pipe or a device, and so no file."""
    if path == STANDARD_STREAM or _descriptor_named(path) is not None:
        return True
    return path.exists() and not (path.is_file() or path.is_dir())


@contextmanager
def writing_to(path: Path | str) -> Iterator[None]:
    """Name this file or folder if a write in the block fails, since the system names none."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


class _NamedOutput(io.FileIO):
    """Names the user's file when a write fails, whichever other outputs are open."""

    def __init__(self, file: Path | int, shown: Path) -> None:
        super().__init__(file if isinstance(file, int) else str(file), "wb")
        self._shown = shown

    def write(self, data: Any) -> int:
        with writing_to(self._shown):
            return super().write(data)


@contextmanager
def _open_stream(path: Path) -> Iterator[IO[bytes]]:
    descriptor = 1 if path == STANDARD_STREAM else _descriptor_named(path)
    if descriptor == 1:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    # Opening a descriptor again by its name would empty the file that the shell appends to.
    try:
        raw = _NamedOutput(path if descriptor is None else os.dup(descriptor), path)
    except OSError as error:
        raise FactorizeError(f"{path}: cannot write here ({error.strerror}).") from error
    with io.BufferedWriter(raw) as stream:
        yield stream


@contextmanager
def _renamed_when_complete(path: Path) -> Iterator[Path]:
    if path.is_dir():
        raise FactorizeError(f"{path}: this is a folder. Name a file to write.")
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".partial-{secrets.token_hex(4)}-{path.name[-50:]}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(exist_ok=False)
    except OSError as error:
        raise FactorizeError(f"{path}: cannot write here ({error.strerror}).") from error
    try:
        yield partial
        with writing_to(path), partial.open("rb+") as written:
            os.fsync(written.fileno())  # some file systems report a full disk only now
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        if error.filename == str(partial):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def safe_outputs(*paths: Path) -> Iterator[list[IO[bytes]]]:
    """Open binary streams, compressed as their suffixes say; `-` is stdout.

    All are closed before any is renamed, so a full disk cannot leave a mixed set.
    """
    with ExitStack() as renames, ExitStack() as streams:
        opened: list[IO[bytes]] = []
        for path in paths:
            if is_stream(path):
                stream = streams.enter_context(_open_stream(path))
            else:
                raw = _NamedOutput(renames.enter_context(_renamed_when_complete(path)), path)
                stream = streams.enter_context(io.BufferedWriter(raw, _BUFFER_BYTES))
            if suffix := compression_suffix(path.name):
                compressing: Any = xopen(stream, "wb", threads=0, format=suffix[1:].lower())
                stream = streams.enter_context(compressing)
            opened.append(stream)
        yield opened


def encode_lines(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with safe_outputs(path) as (stream,):
        for line in lines:
            stream.write(f"{line}\n".encode())


def write_text(path: Path, text: str) -> None:
    """Write UTF-8. A byte of a file name that is not UTF-8 becomes an escape that JSON reads."""
    with safe_outputs(path) as (stream,):
        stream.write(text.encode(errors="backslashreplace"))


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
