"""TSV and CSV, as corpora publish them and as spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from factorize.formats.columns import SAMPLED_ROWS, Grid, Row, find_header
from factorize.formats.lines import peek
from factorize.formats.xml_stream import on_one_line

_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')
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
    first_rows = list(_split(start, separator, start))
    place = find_header([cells for _, cells in first_rows], language, named)
    header_line, header = (0, []) if place is None else first_rows[place]
    sample = [cells for line, cells in first_rows if line > header_line and any(cells)]
    headings = [cell.strip().strip('"') for cell in header[: _filled_width(header)]]
    if separator == "\t" or not headings:
        headings += [""] * (_usual_width(sample) - len(headings))

    def read(columns: Sequence[int]) -> Iterator[Row]:
        needed = max(columns) + 1
        width = max(len(headings), needed)
        mark = _SEPARATORS[separator]
        for line, cells in _split(lines, separator, start):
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
    tried = {mark: [cells for _, cells in _split(lines, mark, lines)] for mark in _SEPARATORS}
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


def _split(lines: Iterable[str], separator: str, start: list[str]) -> Iterator[_Cells]:
    """Split lines into cells. The `start` of the file shows how its cells are quoted.

    The csv module sees a few lines at a time, so that a quote left open spoils one row only.
    """
    width = max(_usual_width([line.split(separator) for line in start]), 2)
    is_quoted = _is_quoted("\n".join(start))
    unread = iter(lines)
    ahead = deque(islice(unread, _MAX_LINES_IN_CELL))
    number = 1
    while ahead:
        cells, used = ahead[0].split(separator), 1
        if '"' in ahead[0]:
            unquoted, spanned = _quoted_row(ahead, separator)
            is_sound = unquoted and (spanned == 1 or len(unquoted) <= width)
            is_meant = (is_quoted or spanned > 1) and "\t" not in "".join(unquoted)
            # In most TSV a quote is part of the sentence.
            if separator != "\t" or (is_sound and is_meant):
                cells, used = unquoted, spanned
        yield number, cells
        number += used
        for _ in range(used):
            ahead.popleft()
        ahead.extend(islice(unread, used))


def _quoted_row(lines: Iterable[str], separator: str) -> tuple[list[str], int]:
    """Give the first row's cells, or none if its quotes are wrong, and how many lines it spans."""
    ended = (line.replace("\r", " ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return [], 1
    return [on_one_line(cell) if "\n" in cell else cell for cell in cells], reader.line_num


def _is_quoted(text: str) -> bool:
    """Whether a spreadsheet saved this TSV: it quotes each cell with a quote, and doubles that."""
    rest = _QUOTED_CELL.sub("", text)
    was_needed = any('""' in cell or "\n" in cell for cell in _QUOTED_CELL.findall(text))
    return '"' not in rest and (was_needed or not rest.strip() or "\t" not in text)
