"""A corpus or a test set in TSV or CSV: its separator, its header and its rows."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NoReturn

from factorize.errors import FactorizeError
from factorize.formats.grid import SAMPLED_ROWS, Grid, Row, take_sample
from factorize.formats.headings import (
    filled_cells,
    find_header,
    first_full_row,
    is_header,
    is_second_header,
)
from factorize.formats.lines import peek
from factorize.formats.rows import SEPARATORS, NumberedCells, split_rows, trial_rows
from factorize.formats.table_options import TableOptions
from factorize.formats.xml_stream import on_one_line
from factorize.options import option_name


def delimited_grid(
    lines: Iterator[str],
    name: str,
    language: str | None,
    named: Collection[str],
    options: TableOptions | None,
    *,
    is_csv: bool,
) -> Grid:
    """Find the separator and the header, if there is one. `named` are headings that it may have."""
    start, lines = peek(lines, SAMPLED_ROWS)
    separator = _find_separator(start, name, language, named, is_csv=is_csv)
    rows = split_rows(lines, separator, name, options, is_csv=is_csv)
    first_rows = take_sample(rows, lambda row: sum(map(len, row[1])))
    header_line, header = header_of(first_rows, name, language, named, options)
    below = [(line, cells) for line, cells in first_rows if line > header_line and any(cells)]
    sample = [cells for _, cells in below]
    header_is_one_row = options and options.header  # as the user says with --header
    second_header = None
    if header and sample and not header_is_one_row and is_second_header(sample, language):
        second_header = below[0][0]
    _refuse_row_names(header, sample, f"{name}:{header_line}")
    headings = [on_one_line(cell) for cell in header[: _filled_width(header)]]
    if separator == "\t" or not headings:
        headings += [""] * (_usual_width(sample) - len(headings))

    def read(columns: Sequence[int]) -> Iterator[Row]:
        needed = max(columns) + 1
        width = max(len(headings), needed)
        mark = SEPARATORS[separator]
        for line, cells in chain(first_rows, rows):
            if line <= header_line or (header and cells == header):  # joined files repeat it
                continue
            if line == second_header:
                yield Row(line, (), _second_header_flaw(options))
            elif not cells:
                yield Row(line, (), "its quotes do not pair up. Double those inside a cell.")
            elif not any(map(str.strip, cells)):
                yield Row(line, ())
            elif len(cells) < needed:
                yield Row(line, (), f"it has no column {needed}. Put a {mark} between columns.")
            elif any(map(str.strip, cells[width:])):
                flaw = f"it has more columns than the others. Look for a {mark} inside a sentence."
                yield Row(line, (), flaw)
            else:
                chosen = [cells[column] for column in columns]
                yield Row(line, [on_one_line(cell) if "\n" in cell else cell for cell in chosen])

    return Grid(name, headings, sample, read)


def _second_header_flaw(options: TableOptions | None) -> str:
    flaw = "it looks like a second row of headings. Delete it"
    one_row = option_name("--header", "header=True")
    return f"{flaw}, or give {one_row} if the header is one row." if options else f"{flaw}."


def _find_separator(
    lines: list[str], name: str, language: str | None, named: Collection[str], *, is_csv: bool
) -> str:
    """Take the separator that gives a header, or else the same columns in most rows of a CSV."""
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"
    tried = {separator: list(trial_rows(lines, separator, name)) for separator in SEPARATORS}
    for separator, rows in tried.items():
        place = find_header(rows, language, named)
        if place is None:
            place = first_full_row(rows)
            if place is None or not is_header(rows[place:], language, named):
                continue
        if len(rows[place]) > 1:
            return separator
    for separator, rows in tried.items():
        widths = Counter(len(cells) for cells in rows if any(cells))
        if is_csv and any(width > 1 and n > 0.75 * widths.total() for width, n in widths.items()):
            return separator
    return "\t"


def header_of(
    first_rows: list[NumberedCells],
    name: str,
    language: str | None,
    named: Collection[str],
    options: TableOptions | None,
) -> NumberedCells:
    """Give the header's line and cells, which are 0 and none without a header."""
    answer = options.header if options else None
    if answer is False:
        return 0, []
    rows = [cells for _, cells in first_rows]
    if (place := find_header(rows, language, named)) is not None:
        # A title has one cell. A row of more may be a pair, which must not be skipped.
        full_rows_above = [
            line for line, cells in first_rows[:place] if len(filled_cells(cells)) > 1
        ]
        if full_rows_above:
            _refuse_late_header(first_rows[place], full_rows_above[0], name, options)
        return first_rows[place]
    if (place := first_full_row(rows)) is None:
        return 0, []
    if answer is None:
        answer = is_header(rows[place:], language, named)
    if answer is not None:
        return first_rows[place] if answer else (0, [])

    line, cells = first_rows[place]
    remedy = "Give it a header with names such as source and target, or text."
    if options:
        yes, no = option_name("--header", "header=True"), option_name("--no-header", "header=False")
        remedy = f"Give {yes} if it names the columns, or {no} if it is text."
    raise FactorizeError(
        f"{name}:{line}: cannot tell whether {_quoted(cells)} is a header. {remedy}"
    )


def _refuse_late_header(
    header: NumberedCells, line_above: int, name: str, options: TableOptions | None
) -> NoReturn:
    line, cells = header
    remedy = (
        "If it is the header, move it to the top or delete the rows above it. If it is text, head "
        "the table with names such as source and target."
    )
    if options:
        no_header = option_name("--no-header", "header=False")
        remedy += f" If every row is text, you can give {no_header} instead."
    raise FactorizeError(
        f"{name}:{line}: {_quoted(cells)} looks like the header, but line {line_above} above it "
        f"may hold sentences, which would be lost. {remedy}"
    )


def _quoted(cells: list[str]) -> str:
    return ", ".join(repr(cell[:40]) for cell in cells[:5])


def _refuse_row_names(header: list[str], sample: list[list[str]], where: str) -> None:
    """R numbers the rows in a first column with no heading, which shifts every heading by one."""
    if not (header and sample) or header[0].strip().casefold() in ("", "id"):
        return
    if all(_filled_width(row) == len(header) + 1 and row[0].isdecimal() for row in sample):
        raise FactorizeError(
            f"{where}: the header has one cell fewer than the rows, which start with a number. "
            "Give every column a heading. In R, write the table with row.names=FALSE."
        )


def _filled_width(cells: list[str]) -> int:
    return max((column for column, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _usual_width(rows: list[list[str]]) -> int:
    """Give the commonest width of the rows with several cells, and of two the narrower."""
    widths = Counter(_filled_width(cells) for cells in rows if len(cells) > 1)
    if 2 * widths.total() < len(rows):
        return 1
    return min(widths.keys() - {0, 1}, key=lambda width: (-widths[width], width), default=1)
