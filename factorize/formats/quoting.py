"""Whether the quotes of a TSV file are text, or enclose its cells as a spreadsheet's do.

A program that encloses cells follows fixed rules, so one quote that breaks them shows that the
quotes are text. A doubled quote or a line break in an enclosed cell shows the opposite.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple, NoReturn

from factorize.errors import FactorizeError
from factorize.options import option_name

# A corpus may hold a few sentences that once went through a spreadsheet.
_TEXT_ROWS_FOR_ONE_ENCLOSED = 10
# Fewer rows may all be direct speech by chance.
_ROWS_OF_A_HABIT = 4
# What stays bare when a program encloses every text: a number, a date, NA or TRUE.
_BARE_VALUE = re.compile(r"(?:[\w.:/+-]*\w)?", re.ASCII)


class Record(NamedTuple):
    """A row as the rules of CSV read it."""

    number: int  # of its first line
    lines: list[str]
    cells: list[str]  # none if its quotes break those rules

    def enclosed_and_bare(self) -> tuple[list[str], list[str]]:
        """Sort the cells by whether they were written in quotes."""
        written, position = "\n".join(self.lines), 0
        enclosed, bare = [], []
        for cell in self.cells:
            if written.startswith('"', position):
                enclosed.append(cell)
                position += cell.count('"') + 2
            else:
                bare.append(cell)
            position += len(cell) + 1
        return enclosed, bare


class _Sign(Enum):
    """What a row shows its quotes to be."""

    TEXT = auto()
    ENCLOSING = auto()
    EITHER = auto()
    UNNEEDED = auto()  # they stand around a cell that holds no quote, tab or line break


class QuoteEvidence:
    """What the rows around a file's first quotes show."""

    def __init__(self, records: Sequence[Record], name: str, *, has_option: bool) -> None:
        self._name, self._has_option = name, has_option
        self._width = _usual_width(records)
        self._lines_with: dict[_Sign, list[int]] = {sign: [] for sign in _Sign}
        for record in records:
            if sign := self._sign_of(record):
                self._lines_with[sign].append(record.number)
        if unneeded := self._lines_with[_Sign.UNNEEDED]:
            self._lines_with[_meaning_of_unneeded_quotes(records, len(unneeded))] += unneeded

    def encloses_cells(self, default: bool | None) -> bool:
        text, enclosing = self._lines_with[_Sign.TEXT], self._lines_with[_Sign.ENCLOSING]
        if text and len(text) >= _TEXT_ROWS_FOR_ONE_ENCLOSED * len(enclosing):
            return False
        if text:
            self._refuse_mixture(min(text))
        if enclosing:
            return True
        if default is None:
            self._refuse(
                min(self._lines_with[_Sign.EITHER]),
                "cannot tell whether these quotes are part of the text or only enclose a cell",
            )
        return default

    def require_agreement(self, record: Record) -> None:
        """Refuse a later row that no program that encloses cells would have written."""
        if self._sign_of(record) is _Sign.TEXT:
            self._refuse_mixture(record.number)

    def _sign_of(self, record: Record) -> _Sign | None:
        if '"' not in record.lines[0]:
            return None
        enclosed, bare = record.enclosed_and_bare()
        if not record.cells or any('"' in cell for cell in bare):
            return _Sign.TEXT
        has_doubled = any('"' in cell for cell in enclosed)
        if not any("\t" in cell or "\n" in cell for cell in enclosed):
            if has_doubled:
                return _Sign.ENCLOSING
            return _Sign.UNNEEDED if any(enclosed) else _Sign.EITHER

        # The two readings give different numbers of cells, so see which has the table's width.
        widths = {line.count("\t") + 1 for line in record.lines if line.strip()}
        fits_as_text = len(widths) == 1 and self._width in (None, *widths)
        fits_enclosed = self._width in (None, len(record.cells))
        if any("\t" in cell and "\n" in cell for cell in enclosed):
            # This is how a quotation over several rows looks.
            return _Sign.TEXT if fits_as_text and not has_doubled else _Sign.EITHER
        if fits_as_text == fits_enclosed:
            return _Sign.ENCLOSING if has_doubled else _Sign.EITHER
        return _Sign.TEXT if fits_as_text else _Sign.ENCLOSING

    def _refuse_mixture(self, line: int) -> NoReturn:
        other = min(self._lines_with[_Sign.ENCLOSING] or self._lines_with[_Sign.EITHER])
        self._refuse(
            line, f"these quotes are part of the text, but those of line {other} enclose a cell"
        )

    def _refuse(self, line: int, cause: str) -> NoReturn:
        remedy = "Save the table as CSV, where quotes have one meaning."
        if self._has_option:
            as_text, as_csv = (
                option_name(f"--quoting {value}", f"quoting='{value}'") for value in ("none", "csv")
            )
            remedy = f"Give {as_text} if quotes are text, or {as_csv} if a spreadsheet saved it."
        raise FactorizeError(f"{self._name}:{line}: {cause}. {remedy}")


def _usual_width(records: Sequence[Record]) -> int | None:
    """Give the commonest number of cells in the rows that both readings split alike."""
    widths = Counter(
        len(cells)
        for _, lines, cells in records
        if len(lines) == 1 and lines[0].strip() and len(cells) == lines[0].count("\t") + 1
    )
    # A row of one cell may be a title.
    return max(widths, key=lambda width: (width > 1, widths[width]), default=None)


def _meaning_of_unneeded_quotes(records: Sequence[Record], rows: int) -> _Sign:
    """Unneeded quotes are text, unless the whole table follows the habit of some program.

    R and many databases enclose every text, and Excel each cell with a comma or a semicolon.
    """
    first, *below = (record for record in records if any(map(str.strip, record.lines)))
    enclosed, bare = first.enclosed_and_bare()
    if all(map(_BARE_VALUE.fullmatch, _bare_cells(below if not enclosed else records))):
        has_enclosed_header = below and not bare and all(map(_BARE_VALUE.fullmatch, enclosed))
        return _Sign.ENCLOSING if has_enclosed_header or rows >= _ROWS_OF_A_HABIT else _Sign.EITHER
    for mark in ",;":
        if not any(mark in cell for cell in _bare_cells(records)) and all(
            not cell or any(reason in cell for reason in (mark, '"', "\t", "\n"))
            for record in records
            for cell in record.enclosed_and_bare()[0]
        ):
            return _Sign.ENCLOSING if rows >= _ROWS_OF_A_HABIT else _Sign.EITHER
    return _Sign.TEXT


def _bare_cells(records: Sequence[Record]) -> Iterator[str]:
    return (cell for record in records for cell in record.enclosed_and_bare()[1])
