"""Sentence pairs from line-aligned texts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.formats.archives import File, Member
from factorize.formats.files import STANDARD_STREAM
from factorize.formats.lines import count_line_ends, split_lines, whole_lines, zip_aligned
from factorize.formats.sentences import parallel_blocks
from factorize.formats.units import Pair
from factorize.formats.wmt import Role
from factorize.options import Warn

# In an `.ids` file the document comes first. OPUS follows it with a tab, and the UN Parallel
# Corpus with a space and sentence ids such as `en:12:1`.
_AFTER_DOCUMENT = re.compile(r"\t| [a-z]{2}:\d")


def document_of(line: str) -> str:
    """Name the document that a line of an `.ids` file, or of a plain list of names, stands for."""
    return _AFTER_DOCUMENT.split(line, maxsplit=1)[0].strip()


@dataclass(frozen=True)
class AlignedText:
    """A source, a target and perhaps each line's document, in any format of `read_sentences`."""

    sides: Sequence[File]
    language: str | None = None  # of the target
    warn: Warn | None = None

    def __iter__(self) -> Iterator[Pair]:
        sides = ((name, split_lines(blocks, name)) for name, blocks in self._open(self.warn))
        for line, (source, target, *rest) in enumerate(zip_aligned(*sides), 1):
            yield Pair(line, source, target, document_of(rest[0]) if rest else "")

    def blocks(self) -> list[tuple[str, Iterator[bytes]]]:
        """Give each side's name and blocks of whole lines, which is quicker than pairs."""
        return [(name, whole_lines(blocks, name)) for name, blocks in self._open(self.warn)]

    def count(self) -> int | None:
        """Count the pairs, and refuse unequal sides. A pipe cannot be read twice: None."""
        if not all(isinstance(side, Member) or is_rereadable(side) for side in self.sides):
            return None
        counts = {_count_lines(blocks) for _, blocks in self._open(warn=None)}
        # Reading in earnest names the cause, which may be an encoding rather than a lost line.
        return counts.pop() if len(counts) == 1 else sum(1 for _ in self)

    def _open(self, warn: Warn | None) -> list[tuple[str, Iterator[bytes]]]:
        roles: list[Role] = ["source", "reference", "reference"]
        return parallel_blocks(list(zip(self.sides, roles, strict=False)), self.language, warn)


def is_rereadable(path: Path) -> bool:
    return path != STANDARD_STREAM and path.is_file()


def _count_lines(blocks: Iterable[bytes]) -> int:
    count, unfinished = 0, False
    for block in filter(None, blocks):
        count += count_line_ends(block)
        unfinished = not block.endswith(b"\n")
    return count + unfinished
