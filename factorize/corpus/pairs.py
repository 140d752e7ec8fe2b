"""Sentence pairs as every reader gives them, and the readers of line-aligned text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from factorize.corpus.archives import Member, list_members, read_member
from factorize.corpus.lines import (
    name_of,
    read_blocks,
    split_lines,
    zip_aligned,
)
from factorize.errors import FactorizeError
from factorize.files import STANDARD_STREAM

_OTHER_FORMAT = re.compile(rb"PK\x03\x04|(?:\xef\xbb\xbf)?<\?xml[^>]*>\s*(?:<!DOCTYPE |<)(tmx|ces)")


class Pair(NamedTuple):
    line: int  # in the file that the user named
    source: str | None  # None where the alignment has no such side
    target: str | None
    document: str = ""


@dataclass(frozen=True)
class AlignedText:
    """A source, a target and perhaps each line's document: files, or members of a zip."""

    sides: Sequence[Path | Member]

    def __iter__(self) -> Iterator[Pair]:
        rows = zip_aligned(
            *((_name(side), split_lines(_blocks(side), _name(side))) for side in self.sides)
        )
        for line, (source, target, *rest) in enumerate(rows, 1):
            # OPUS' `.ids` gives the document first, then a tab and the sentence's number.
            yield Pair(line, source, target, rest[0].partition("\t")[0].strip() if rest else "")

    def count(self) -> int | None:
        """Refuse unequal sides before any work is spent. A pipe cannot be read twice: None."""
        if not all(isinstance(side, Member) or is_rereadable(side) for side in self.sides):
            return None
        counts = {_count_lines(_blocks(side)) for side in self.sides}
        # Reading in earnest names the cause, which may be an encoding rather than a lost line.
        return counts.pop() if len(counts) == 1 else sum(1 for _ in self)


def is_rereadable(path: Path) -> bool:
    return path != STANDARD_STREAM and path.is_file()


def _name(side: Path | Member) -> str:
    return name_of(side) if isinstance(side, Path) else str(side)


def _blocks(side: Path | Member) -> Iterator[bytes]:
    blocks = read_blocks(side) if isinstance(side, Path) else read_member(side)
    first = next(blocks, b"")
    if match := _OTHER_FORMAT.match(first):
        option = {None: "--zip", b"tmx": "--tmx", b"ces": "--xces"}[match[1]]
        raise FactorizeError(f"{_name(side)}: this is not plain text. Give it to {option}.")
    yield from chain([first], blocks)


def _count_lines(blocks: Iterable[bytes]) -> int:
    count, unfinished = 0, False
    for block in filter(None, blocks):
        count += block.count(b"\n")
        unfinished = not block.endswith(b"\n")
    return count + unfinished


def moses_zip(path: Path, languages: Sequence[str], *, documents: bool = False) -> AlignedText:
    """The files that end in `.en`, `.fr` and, for documents, `.ids` in a download from OPUS."""
    find = partial(_only_member, path, list_members(path))
    return AlignedText([find(suffix) for suffix in (*languages, *["ids"] * documents)])


def _only_member(path: Path, members: Sequence[Member], suffix: str) -> Member:
    found = [member for member in members if member.name.lower().endswith(f".{suffix.lower()}")]
    if len(found) == 1:
        return found[0]
    names = ", ".join(member.name for member in (found or members)[:8]) or "nothing"
    if found:
        remedy = "Unpack it, and give --source and --target."
    elif suffix == "ids":
        remedy = "Leave out --by-document, or name the documents with --documents."
    else:
        remedy = "Download the format that OPUS calls Moses, and check --language."
    raise FactorizeError(
        f"{path}: expected one file that ends in .{suffix}, but it holds {names}. {remedy}"
    )
