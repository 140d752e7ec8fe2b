"""Sentence pairs from line-aligned texts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.formats.archives import File, name_of_file, read_file
from factorize.formats.files import STANDARD_STREAM
from factorize.formats.lines import require_one_stdin, split_lines, zip_aligned
from factorize.formats.sentences import named_lines
from factorize.formats.table_options import TableReading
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
    """A source and a target in any format of `read_sentences`, and perhaps their documents."""

    sides: Sequence[File]
    language: str | None = None  # of the target
    warn: Warn | None = None
    tables: TableReading | None = None  # for a side that is a table

    def __iter__(self) -> Iterator[Pair]:
        for line, (source, target, *rest) in enumerate(self.rows(), 1):
            yield Pair(line, source, target, document_of(rest[0]) if rest else "")

    def rows(self) -> Iterator[tuple[str, ...]]:
        """Give a line of each side at a time."""
        source, target, *documents = self.sides
        require_one_stdin(self.sides)
        sides: list[tuple[File, Role]] = [(source, "source"), (target, "reference")]
        texts = named_lines(sides, self.language, None, self.warn, self.tables)
        for file in documents:
            texts.append((name_of_file(file), split_lines(read_file(file), name_of_file(file))))
        return zip_aligned(*texts)


def is_rereadable(path: Path) -> bool:
    return path != STANDARD_STREAM and path.is_file()
