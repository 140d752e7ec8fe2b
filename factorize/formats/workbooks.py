"""The cells of an xlsx workbook, as a spreadsheet program shows them.

python-calamine would need less code, but it fills memory up to one stray cell that lies far out.
"""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from factorize.formats.lines import BLOCK_BYTES
from factorize.formats.xml_stream import XmlReader

# In a workbook, _x000D_ stands for the character U+000D (ECMA-376, the type ST_Xstring).
_STARTS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")

_MAX_CELLS_IN_ROW = 16_384  # as in Excel
# Each real cell has its own address, so that it takes more than a byte even when compressed.
_ELEMENTS_A_BYTE = 5
_FREE_ELEMENTS = 50_000

Values = Sequence[object]


def escape_cell(text: str) -> str:
    """Write text so that a spreadsheet program takes no part of it for an escape."""
    return _STARTS_ESCAPE.sub("_x005F_", text)


def cell_text(value: object) -> str:
    """Give a stored value as text, with its escapes resolved."""
    text = "" if value is None else str(value)
    if "_x" not in text:
        return text
    # An escape is a UTF-16 unit, so two may be one character.
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def visible_worksheets(stream: IO[bytes], file: str) -> Iterator[tuple[str, Iterator[Values]]]:
    """Give the title and the rows of each worksheet that is not hidden."""
    merged = _survey(stream, file)
    reader = _ExactReader(stream, read_only=True, data_only=True, keep_links=False)
    reader.read()
    part_of = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    for worksheet in reader.wb.worksheets:
        if worksheet.sheet_state == "visible":
            worksheet.reset_dimensions()  # some programs state them wrongly, which would lose rows
            rows = worksheet.iter_rows(values_only=True)
            yield worksheet.title, _filled_down(rows, merged.get(part_of[worksheet.title], []))


class _ExactReader(ExcelReader):
    """Keeps the escapes in shared strings, of which openpyxl drops a part."""

    def read_strings(self) -> None:
        self.shared_strings = []
        if (part := self.package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName.removeprefix("/")) as source:
                for _, node in iterparse(source):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


class _Survey(XmlReader[CellRange]):
    """Applies the limits that openpyxl lacks, and finds merged cells, which it omits."""

    def __init__(self, name: str, elements_left: int) -> None:
        super().__init__(name)
        self.elements_left = elements_left
        self._cells_in_row = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "mergecell":
            self.records.append(CellRange(attributes["ref"]))
        self.elements_left -= 1
        if tag == "row":
            self._cells_in_row = 0
        elif tag == "c" and self.depth == 4:  # in worksheet, sheetData and row
            self._cells_in_row += 1
        if self.elements_left < 0 or self._cells_in_row > _MAX_CELLS_IN_ROW:
            self.fail(
                f"it is past the limit of {_MAX_CELLS_IN_ROW:,} cells in a row, or of "
                f"{_ELEMENTS_A_BYTE} elements for each byte of the file. Save the table as CSV."
            )
        self.take_text()
        self.collecting = True  # so that the limit on a text's length applies


def _survey(stream: IO[bytes], file: str) -> dict[str, list[CellRange]]:
    """Read each part of the archive within the limits, and give its merged cells."""
    elements_left = _FREE_ELEMENTS + _ELEMENTS_A_BYTE * stream.seek(0, os.SEEK_END)
    archive, ranges = zipfile.ZipFile(stream), {}
    for name in archive.namelist():
        if name.endswith((".xml", ".rels")):
            with archive.open(name) as part:
                survey = _Survey(f"{file}: {name}", elements_left)
                ranges[name] = list(survey.read(iter(partial(part.read, BLOCK_BYTES), b"")))
                elements_left = survey.elements_left
    return ranges


def _filled_down(rows: Iterator[Values], merged: Sequence[CellRange]) -> Iterator[Values]:
    """Repeat a merged cell's value in each row that it spans, unless that row is empty.

    It is not repeated sideways, since what spans columns is a title or a note.
    """
    starting_in = defaultdict(list)
    for cells in merged:
        starting_in[cells.min_row].append(cells)
    carried: dict[int, tuple[object, int]] = {}  # by column from 0: the value, and its last row
    for number, stored in enumerate(rows, 1):
        values = list(stored)
        if any(value is not None for value in values):
            carried = {column: each for column, each in carried.items() if number <= each[1]}
            for column, (value, _) in carried.items():
                values += [None] * (column + 1 - len(values))
                values[column] = value
        for cells in starting_in.get(number, ()):
            if cells.min_col <= len(values):
                carried[cells.min_col - 1] = values[cells.min_col - 1], cells.max_row
        yield values
