"""TSV and CSV, as corpora publish them and as spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from factorize.formats.columns import SAMPLED_ROWS, Grid, Row, find_header
from factorize.formats.lines import peek
from factorize.formats.xml_stream import on_one_line

_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_OPEN_QUOTE = re.compile(r'"(?:[^"]|"")*')
_MAX_LINES_IN_CELL = 20
_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma"}

# A row's first line and its cells. It has none if its quotes are wrong.
_Cells = tuple[int, list[str]]


def delimited_grid(
    lines: Iterator[str], name: str, language: str | None, named: Collection[str], *, is_csv: bool
) -> Grid:
    """Find the separator and the header, if there is one. `named` are headings that it may have."""
    start, lines = peek(lines, SAMPLED_ROWS)
    separator = _find_separator(start, language, named, is_csv=is_csv)
    first_rows = list(_split(start, separator, start, is_csv))
    place = find_header([cells for _, cells in first_rows], language, named)
    header_line, header = (0, []) if place is None else first_rows[place]
    sample = [cells for line, cells in first_rows if line > header_line and any(cells)]
    headings = [_unquoted(cell.strip()) for cell in header[: _filled_width(header)]]
    if separator == "\t" or not headings:
        headings += [""] * (_usual_width(sample) - len(headings))

    def read(columns: Sequence[int]) -> Iterator[Row]:
        needed = max(columns) + 1
        width = max(len(headings), needed)
        mark = _SEPARATORS[separator]
        for line, cells in _split(lines, separator, start, is_csv):
            if line <= header_line or (header and cells == header):  # joined files repeat it
                continue
            if not cells:
                yield Row(line, (), "its quotes do not pair up. Double those inside a cell.")
            elif not any(map(str.strip, cells)):
                yield Row(line, ())
            elif len(cells) < needed:
                yield Row(line, (), f"it has no column {needed}. Put a {mark} between columns.")
            elif any(map(str.strip, cells[width:])):
                flaw = f"it has more columns than the others. Look for a {mark} inside a sentence."
                yield Row(line, (), flaw)
            else:
                yield Row(line, [cells[column] for column in columns])

    return Grid(name, headings, sample, read)


def _find_separator(
    lines: list[str], language: str | None, named: Collection[str], *, is_csv: bool
) -> str:
    """Take the separator that gives a header, or else the same columns in most rows of a CSV."""
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"
    tried = {
        mark: [cells for _, cells in _split(lines, mark, lines, is_csv)] for mark in _SEPARATORS
    }
    for separator, rows in tried.items():
        place = find_header(rows, language, named)
        if place is not None and len(rows[place]) > 1:
            return separator
    for separator, rows in tried.items():
        widths = Counter(len(cells) for cells in rows if any(cells))
        if is_csv and any(width > 1 and n > 0.75 * widths.total() for width, n in widths.items()):
            return separator
    return "\t"


def _filled_width(cells: list[str]) -> int:
    return max((column for column, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _usual_width(rows: list[list[str]]) -> int:
    """Give the commonest width of the rows with several cells, and of two the narrower."""
    widths = Counter(_filled_width(cells) for cells in rows if len(cells) > 1)
    if 2 * widths.total() < len(rows):
        return 1
    return min(widths.keys() - {0, 1}, key=lambda width: (-widths[width], width), default=1)


def _split(
    lines: Iterable[str], separator: str, start: list[str], is_csv: bool
) -> Iterator[_Cells]:
    """Split lines into cells. The `start` of the file shows how its cells are quoted."""
    if separator != "\t":
        return _csv_rows(lines, separator)
    first_rows = [line.split("\t") for line in start]
    width = max(_usual_width(first_rows), 2)
    rows = _rejoin_broken_cells(enumerate((line.split("\t") for line in lines), 1), width)
    if is_csv or _is_quoted(first_rows, width):
        return ((line, list(map(_unquoted, cells))) for line, cells in rows)
    return rows


def _csv_rows(lines: Iterable[str], separator: str) -> Iterator[_Cells]:
    """Give the csv module a few lines at a time, so that an open quote spoils one row only."""
    unread = (line.replace("\r", " ") + "\n" for line in lines)
    ahead = deque(islice(unread, _MAX_LINES_IN_CELL))
    number = 1
    while ahead:
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader) or [""], reader.line_num
        except csv.Error:
            cells, used = [], 1
        yield number, list(map(on_one_line, cells)) if used > 1 else cells
        number += used
        for _ in range(used):
            ahead.popleft()
        ahead.extend(islice(unread, used))


def _rejoin_broken_cells(rows: Iterable[_Cells], width: int) -> Iterator[_Cells]:
    """Join the lines of a cell with line breaks, which a spreadsheet saves between quotes.

    The csv module is of no use here: in most TSV a quote is part of the sentence.
    """
    held: list[_Cells] = []
    joined: list[str] = []  # the held lines as one row
    for number, row in rows:
        if held and len(joined) + len(row) - 1 <= width and len(held) < _MAX_LINES_IN_CELL:
            held.append((number, row))
            cell = f"{joined[-1].rstrip()} {row[0]}"
            joined = [*joined[:-1], cell, *row[1:]]
            if _QUOTED.fullmatch(cell):
                held = [(held[0][0], joined)]
        else:
            yield from held
            held, joined = [(number, row)], row
        if not _OPEN_QUOTE.fullmatch(joined[-1]):
            yield from held
            held = []
    yield from held


def _is_quoted(lines: list[list[str]], width: int) -> bool:
    """Whether a spreadsheet saved the rows: it quotes every cell with a quote, and doubles that."""
    rows = [row for _, row in _rejoin_broken_cells(enumerate(lines), width)]
    with_quotes = [cell for row in rows for cell in row if '"' in cell]
    if not all(map(_QUOTED.fullmatch, with_quotes)):
        return False
    is_every_cell = len(with_quotes) == sum(bool(cell) for row in rows for cell in row)
    has_doubled_quote = any('""' in cell[1:-1] for cell in with_quotes)
    return is_every_cell or has_doubled_quote or len(rows) < len(lines)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
