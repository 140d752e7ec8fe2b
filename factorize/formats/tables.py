"""Users' tables (CSV, TSV, xlsx), read by their column names, however they were saved."""

import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.grid import MAX_COLUMNS
from factorize.formats.lines import check_expansion, name_of, read_lines
from factorize.formats.rows import SEPARATORS, NumberedCells, split_rows, trial_rows

MAX_TABLE_BYTES = 500_000_000  # once unpacked
MAX_ROWS = 1_048_576  # as in Excel
HEADER_WITHIN_ROWS = 50
# A spreadsheet program reads a cell that starts so as a formula, unless an apostrophe comes first.
FORMULA_STARTS = ("=", "+", "-", "@")

Columns = Mapping[str, Collection[str]]


def is_skipped(cell: str) -> bool:
    """Whether a cell gives no answer, as people, R, Excel or a database write that."""
    return cell.strip().casefold() in ("", "-", "–", "—", "n/a", "na", "#n/a", "null")


def fold(text: str) -> str:
    """Take from a heading or an answer the case, spacing and punctuation that people vary."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


@dataclass(frozen=True, slots=True)
class Header:
    file: str
    worksheet: str  # empty in a text file
    number: int
    positions: Mapping[str, int]  # of the columns asked for and found
    headings: Sequence[str]  # all of them, as written


@dataclass(frozen=True, slots=True)
class TableRow:
    header: Header
    number: int  # from 1, as a spreadsheet program shows it
    cells: Sequence[str]

    def __getitem__(self, column: str) -> str:
        """Give the cell's text, stripped. It is empty if the table lacks this optional column."""
        position = self.header.positions.get(column, len(self.cells))
        return self.cells[position].strip() if position < len(self.cells) else ""

    def address(self, column: str) -> str:
        """Start a message about one cell: `verbs.csv:7: cell C7`."""
        from openpyxl.utils import get_column_letter

        cell = f"{get_column_letter(self.header.positions[column] + 1)}{self.number}"
        within = f" of '{self.header.worksheet}'" if self.header.worksheet else ""
        return f"{self.header.file}:{self.number}: cell {cell}{within}"


def read_table(path: Path, required: Columns, optional: Columns | None = None) -> list[TableRow]:
    """Read the filled rows below the header, from every visible worksheet that has the header.

    Columns map a name to the other headings it may have: `{"label": ["boundedness"]}`.
    """
    finder = _HeaderFinder(name_of(path), required, optional or {})
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise FactorizeError(f"{path}: cannot read {suffix} files. Save it as xlsx or CSV.")
    return (_read_workbook if suffix in (".xlsx", ".xlsm") else _read_text)(path, finder)


class _HeaderFinder:
    """Tries each worksheet or separator, and remembers the nearest miss for the message."""

    def __init__(self, file: str, required: Columns, optional: Columns) -> None:
        self.file = file
        self._required = list(required)
        self._missing = list(required)
        self._spellings = {
            name: [fold(heading) for heading in (name, *others)]
            for name, others in {**required, **optional}.items()
        }

    def find(self, rows: Iterator[NumberedCells], worksheet: str = "") -> Header | None:
        """Consume `rows` up to and including the header."""
        for number, cells in islice(rows, HEADER_WITHIN_ROWS):
            headings = [fold(cell) for cell in cells[:MAX_COLUMNS]]
            found = {
                name: heading
                for name, spellings in self._spellings.items()
                if (heading := next((s for s in spellings if s in headings), None))
            }
            if missing := [name for name in self._required if name not in found]:
                self._missing = min(self._missing, missing, key=len)
                continue
            for heading in found.values():
                if headings.count(heading) > 1:
                    raise FactorizeError(
                        f"{self.file}:{number}: two columns are headed '{heading}'. Rename one."
                    )
            positions = {name: headings.index(heading) for name, heading in found.items()}
            return Header(self.file, worksheet, number, positions, cells)
        return None

    def failure(self) -> FactorizeError:
        return FactorizeError(
            f"{self.file}: found no column headed {' or '.join(map(repr, self._missing))}. One of "
            f"the first {HEADER_WITHIN_ROWS} rows must name the columns "
            f"{', '.join(self._required)}."
        )


def _filled_rows(header: Header, rows: Iterable[NumberedCells]) -> list[TableRow]:
    filled = (
        TableRow(header, number, cells) for number, cells in rows if any(map(str.strip, cells))
    )
    return [row for row in filled if not _repeats_header(row)]


def _repeats_header(row: TableRow) -> bool:
    """Whether a row is the header again, as in joined files or under headings two rows high."""
    header = row.header
    return all(row[name] == header.headings[n].strip() for name, n in header.positions.items())


def _check_size(file: str, *, rows: int = 0, size: int = 0) -> None:
    if rows > MAX_ROWS or size > MAX_TABLE_BYTES:
        raise FactorizeError(
            f"{file}: the table is past the limit of {MAX_ROWS:,} rows or "
            f"{MAX_TABLE_BYTES // 1_000_000} MB unpacked. Split it into several files."
        )


def _read_text(path: Path, finder: _HeaderFinder) -> list[TableRow]:
    lines, size = [], 0
    for line in read_lines(path):
        lines.append(line)
        size += len(line)
        _check_size(finder.file, rows=len(lines), size=size)
    for separator in SEPARATORS:
        if finder.find(enumerate(trial_rows(lines, separator, finder.file), 1)):
            break
    else:
        raise finder.failure()
    numbered = _numbered_rows(lines, separator, finder.file)
    if not (header := finder.find(numbered)):
        raise finder.failure()
    rows = _filled_rows(header, numbered)
    for row in rows:
        if any(map(str.strip, row.cells[len(header.headings) :])):
            raise FactorizeError(
                f"{finder.file}:{row.number}: this row has {len(row.cells)} cells and the header "
                f"{len(header.headings)}. Put quotes around a cell that holds {separator!r}, "
                "or give the added column a heading."
            )
    return rows


def _numbered_rows(lines: Iterable[str], separator: str, file: str) -> Iterator[NumberedCells]:
    """Number the rows as a spreadsheet program does, which counts a cell of many lines once."""
    for number, (_, cells) in enumerate(split_rows(lines, separator, file), 1):
        if not cells:
            raise FactorizeError(
                f"{file}:{number}: cannot split this row into cells. Close its quotes and double "
                "those inside a cell, or save the table as xlsx."
            )
        yield number, cells


def _read_workbook(path: Path, finder: _HeaderFinder) -> list[TableRow]:
    from factorize.formats.workbooks import visible_worksheets  # openpyxl is slow to import

    tables = []
    try:
        with path.open("rb") as stream, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            _check_archive(zipfile.ZipFile(stream), finder.file)
            for title, values in visible_worksheets(stream, finder.file):
                rows = _as_text(values, finder.file)
                if header := finder.find(rows, title):
                    tables.append(_filled_rows(header, rows))
    except FactorizeError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own
        if isinstance(error, OSError) and error.filename:
            raise FactorizeError(f"{path}: cannot read it ({error.strerror}).") from error
        raise FactorizeError(
            f"{path}: not a readable xlsx file ({str(error)[:200]}). "
            "Open it and save it again as xlsx, without a password."
        ) from error
    if not tables:
        raise FactorizeError(f"{finder.failure()} Hidden worksheets are not read.")
    return [row for table in tables for row in table]


def _check_archive(archive: zipfile.ZipFile, file: str) -> None:
    members = archive.infolist()
    expanded = sum(member.file_size for member in members)  # zipfile reads no more than this
    check_expansion(file, compressed=sum(m.compress_size for m in members), expanded=expanded)
    _check_size(file, size=expanded)


def _as_text(rows: Iterable[Sequence[object]], file: str) -> Iterator[NumberedCells]:
    from factorize.formats.workbooks import cell_text

    size = 0
    for number, values in enumerate(rows, 1):
        size += 8 * len(values)  # the gap before a distant cell takes memory too
        _check_size(file, rows=number, size=size)
        cells = list(map(cell_text, values[:MAX_COLUMNS]))
        while cells and not cells[-1]:  # formatted but empty
            cells.pop()
        yield number, cells
