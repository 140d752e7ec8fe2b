"""Reading lines. Only LF ends one, so nothing inside a sentence can shift the rest."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from xopen import xopen

from factorize.errors import FactorizeError
from factorize.formats.files import STANDARD_STREAM

MAX_LINE_BYTES = 1_000_000
# Text compresses about 5 to 1. Small files may expand as they like.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 128_000_000
# A bomb passes both limits within this much of its start.
_TRIAL_BYTES = FREE_EXPANSION_BYTES // MAX_EXPANSION
BLOCK_BYTES = 1 << 18
BATCH_LINES = 4000
BATCH_CHARACTERS = 1_000_000
# These two can pass for UTF-8, and would be cut into lines at the wrong places.
ZIP_START = b"PK\x03\x04"
_UTF16 = re.compile(rb"\xff\xfe|\xfe\xff|\0?(?:[ -~]\0){4}")


@dataclass(frozen=True)
class Batch:
    first_line: int  # from 1
    lines: list[str]


def name_of(path: Path) -> str:
    """Name a file for a message. A byte that is not UTF-8 is written like `\\xe9`."""
    if path == STANDARD_STREAM:
        return "stdin"
    return os.fsencode(path).decode(errors="backslashreplace")


def count_line_ends(block: bytes) -> int:
    """Count the LFs, about ten times as fast as `bytes.count` does."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))


def check_expansion(name: str, *, compressed: int, expanded: int) -> None:
    if expanded > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * compressed):
        raise FactorizeError(
            f"{name}: expands past the limit of {MAX_EXPANSION} times its compressed size. "
            "If it really is a corpus, unpack it first."
        )


class BlockStream(io.RawIOBase):
    """Blocks of bytes as a file, for the libraries that want one. Unlike a pipe, it can `tell`."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._block = io.BytesIO()
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        size = self._block.readinto(buffer)
        if not size:
            self._block = io.BytesIO(next(self._blocks, b""))
            size = self._block.readinto(buffer)
        self._position += size
        return size


def _stored_blocks(path: Path) -> Iterator[bytes]:
    """Read the bytes of a file as they are; `-` is stdin."""
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb") as raw:
            yield from iter(partial(raw.read, BLOCK_BYTES), b"")
    except OSError as error:
        raise FactorizeError(f"{name_of(path)}: cannot read it ({error.strerror}).") from error


def expand(raw: BlockStream, name: str) -> Iterator[bytes]:
    """Read the bytes of a stream, decompressed if need be."""
    expanded = line = 0
    try:
        with xopen(io.BufferedReader(raw), "rb", threads=0) as stream:
            while block := stream.read(BLOCK_BYTES):
                expanded += len(block)
                line += count_line_ends(block)
                check_expansion(name, compressed=raw.tell(), expanded=expanded)
                yield block
    except FactorizeError:
        raise
    except Exception as error:  # each decompressor has its own exception class
        raise FactorizeError(
            f"{name}:{line + 1}: cannot read on from here; the file is truncated or damaged "
            f"({error}). Download or compress it again."
        ) from error


def read_blocks(path: Path) -> Iterator[bytes]:
    """Read the bytes of a plain or compressed file; `-` is stdin."""
    stored = _stored_blocks(path)
    start = _checked_start(stored, name_of(path))
    yield from expand(BlockStream(chain(start, stored)), name_of(path))


def _checked_start(stored: Iterator[bytes], name: str) -> list[bytes]:
    """Expand the first blocks on trial, so that a bomb is refused before any work is spent on it.

    They are given back as they were stored, since stdin cannot be read twice.
    """
    taken: list[bytes] = []

    def take() -> Iterator[bytes]:
        for block in stored:
            taken.append(block)
            yield block

    trial = BlockStream(take())
    for expanded in expand(trial, name):  # it raises for a bomb
        is_uncompressed = expanded == taken[0]
        if is_uncompressed or trial.tell() > _TRIAL_BYTES:
            break
    return taken


def _cleaned(data: bytes, name: str, first_line: int) -> str:
    """Decode whole lines of UTF-8, and remove byte-order marks and the CR of CRLF."""
    if first_line == 1 and data.startswith(ZIP_START):
        raise FactorizeError(f"{name}: this is a zip archive or a workbook, not a text file.")
    if first_line == 1 and _UTF16.match(data):
        raise FactorizeError(
            f"{name}:1: this is UTF-16. Save it as UTF-8, or use `iconv -f UTF-16`."
        )
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise FactorizeError(
            f"{name}:{line}: not valid UTF-8 (byte 0x{data[error.start]:02x}). "
            "Save the file as UTF-8, or convert it with iconv."
        ) from error
    # Files joined with `cat` keep each one's mark.
    text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
    if "\r" in text:
        return "\n".join([line.rstrip("\r") for line in text.split("\n")])
    return text


def split_lines(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    """Cut blocks, each smaller than the line limit, into lines without their ends."""
    return chain.from_iterable(text.split("\n")[:-1] for text in _whole_lines(blocks, name))


def _whole_lines(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    """Recut blocks into texts of whole lines that end in LF."""
    unfinished, finished, number = b"", b"", 1
    for block in blocks:
        first_end = block.find(b"\n")
        if len(unfinished) + (len(block) if first_end < 0 else first_end) > MAX_LINE_BYTES:
            raise FactorizeError(
                f"{name}:{number}: the line is longer than the limit of {MAX_LINE_BYTES:,} bytes. "
                "Give one sentence a line, with LF or CRLF line ends."
            )
        if first_end < 0:
            unfinished += block
            continue
        after_last_end = block.rfind(b"\n") + 1
        finished, unfinished = unfinished + block[:after_last_end], block[after_last_end:]
        yield _cleaned(finished, name, number)
        number += count_line_ends(finished)
    # A CR may stray into a sentence. But a file with no LF, or only the one that an editor adds
    # at its end, has CR for its line end.
    if (number == 1 and b"\r" in unfinished.rstrip(b"\r")) or (
        number == 2 and not unfinished and finished.rstrip().count(b"\r") > 2
    ):
        raise FactorizeError(f"{name}:1: lines end in CR alone. Save it with LF or CRLF line ends.")
    if unfinished and (number, unfinished) != (1, codecs.BOM_UTF8):
        yield _cleaned(unfinished + b"\n", name, number)


def read_lines(path: Path) -> Iterator[str]:
    return split_lines(read_blocks(path), name_of(path))


def in_batches(lines: Iterable[str], size: int = BATCH_LINES) -> Iterator[Batch]:
    """Group lines by the text alone, so that no result depends on the number of workers."""
    batch: list[str] = []
    first_line, characters = 1, 0
    for line in lines:
        batch.append(line)
        characters += len(line)
        if len(batch) == size or characters > BATCH_CHARACTERS:
            yield Batch(first_line, batch)
            first_line, batch, characters = first_line + len(batch), [], 0
    if batch:
        yield Batch(first_line, batch)


def peek(lines: Iterator[str], count: int) -> tuple[list[str], Iterator[str]]:
    """Give the first lines, fewer if they are very long, and then all of them again."""
    start = next(in_batches(lines, count), Batch(1, [])).lines
    return start, chain(start, lines)


def require_same_length(counts: Iterable[tuple[str, int]]) -> None:
    """Refuse files, given by name and line count, that cannot be line-aligned."""
    counts = list(counts)
    if len({count for _, count in counts}) > 1:
        listing = ", ".join(f"{name} has {count}" for name, count in counts)
        raise FactorizeError(
            f"the files have different numbers of lines: {listing}. One lost line mispairs all "
            "that follow it, so export them again, keeping empty lines. Empty lines at the end "
            "of a file count too."
        )


def zip_aligned(*sides: tuple[str, Iterable[str]]) -> Iterator[tuple[str, ...]]:
    """Give the rows of named line-aligned texts. If one ends early, the error gives every count."""
    rows = zip_longest(*(lines for _, lines in sides))
    for complete, row in enumerate(rows):
        if None in row:
            counts = [complete] * len(sides)
            for rest in chain([row], rows):
                counts = [n + (line is not None) for n, line in zip(counts, rest, strict=True)]
            require_same_length(zip((name for name, _ in sides), counts, strict=True))
        yield row


def require_one_stdin(paths: Sequence[object]) -> None:
    if paths.count(STANDARD_STREAM) > 1:
        raise FactorizeError("only one file can come from stdin. Name the others.")


def read_aligned(*paths: Path) -> Iterator[tuple[str, ...]]:
    """Read the rows of line-aligned files of plain text."""
    require_one_stdin(paths)
    return zip_aligned(*((name_of(path), read_lines(path)) for path in paths))
