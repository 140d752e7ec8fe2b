"""The one parser of TSV and CSV, for corpora and sheets alike.

CSV has rules for quotes. TSV has two kinds: a corpus is joined with tabs, and its quotes are text,
while a spreadsheet encloses cells in quotes as CSV does. `quoting.py` tells them apart.
"""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, tee

from factorize.errors import FactorizeError
from factorize.formats.lines import MAX_LINE_BYTES
from factorize.formats.quoting import QuoteEvidence, Record
from factorize.formats.table_options import Quoting, TableOptions

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma"}
# How much of a table, around the first cell that starts with a quote, decides what quotes mean.
_LINES_BEHIND = 200
_CHARACTERS_AHEAD = 4_000_000
# After a quote that is never closed, the lines below it are read again. This keeps that linear.
_FREE_REREADS = 200_000
_REREADS_A_LINE = 20
# Without a limit, a stray quote and an inch mark far below it would enclose all rows between them.
_MAX_CHARACTERS_IN_LATER_LINES = 131_072

# A row's first line and its cells. It has none if its quotes are wrong.
NumberedCells = tuple[int, list[str]]


def split_rows(
    lines: Iterable[str],
    separator: str,
    name: str,
    options: TableOptions | None = None,
    *,
    is_csv: bool = False,
) -> Iterator[NumberedCells]:
    """Split lines into rows of cells, or refuse if the quotes could be read in two ways.

    `is_csv` says that the file is named as CSV, which settles a doubt in a table of one column.
    """
    unread = iter(lines) if separator != "\t" else map(_without_paste_marks, lines)
    behind: deque[Record] = deque(maxlen=_LINES_BEHIND)
    for number, line in enumerate(unread, 1):
        cells = line.split(separator)
        if '"' in line and any(cell.lstrip(" ").startswith('"') for cell in cells):
            break
        behind.append(Record(number, [line], cells))
        yield number, cells  # so far, every reading gives the same
    else:
        return

    unread = chain([line], unread)
    quoting = options.quoting if options else None
    evidence = None
    if quoting is None:
        unread, as_csv, as_backslash = tee(unread, 3)
        ahead = _first(_records(as_csv, separator, "csv", name, number))
        quoting = "csv"
        if _are_escaped_by_backslash(ahead):
            other = _first(_records(as_backslash, separator, "backslash", name, number))
            if all(record.cells for record in other):
                ahead, quoting = other, "backslash"
        del as_csv, as_backslash  # or `tee` would keep every later line for them
        if separator == "\t":
            evidence = QuoteEvidence([*behind, *ahead], name, has_option=options is not None)
            if not evidence.encloses_cells(default=is_csv or None):
                quoting = "none"

    if quoting == "none":
        yield from enumerate((line.split(separator) for line in unread), number)
        return
    for record in _records(unread, separator, quoting, name, number):
        if evidence:
            evidence.require_agreement(record)
        yield record.number, record.cells


def trial_rows(lines: Iterable[str], separator: str, name: str) -> Iterator[list[str]]:
    """Split lines by the rules of CSV, to see whether this separator gives a header or columns."""
    for record in _records(iter(lines), separator, "csv", name, 1):
        yield record.cells or record.lines[0].split(separator)


def _without_paste_marks(line: str) -> str:
    """Remove the CR and the byte-order mark that `paste` leaves beside a tab."""
    return line.replace("\r\t", "\t").replace("\t\ufeff", "\t")


def _are_escaped_by_backslash(records: list[Record]) -> bool:
    return any(not record.cells and '\\"' in record.lines[0] for record in records)


def _first(records: Iterator[Record]) -> list[Record]:
    taken, characters = [], 0
    for record in records:
        taken.append(record)
        characters += sum(map(len, record.lines)) + 1
        if characters > _CHARACTERS_AHEAD:
            break
    return taken


def _records(
    unread: Iterator[str], separator: str, quoting: Quoting, name: str, number: int
) -> Iterator[Record]:
    """Read rows whose cells may be enclosed. A quote that is left open spoils its line only."""
    if quoting == "backslash":
        unread = (line.replace('\\"', '""') for line in unread)
    to_reread: deque[str] = deque()
    rereads = 0

    def next_line() -> str | None:
        return to_reread.popleft() if to_reread else next(unread, None)

    lines = iter(next_line, None)
    while (line := next_line()) is not None:
        if '"' not in line:
            yield Record(number, [line], line.split(separator))
            number += 1
            continue
        cells, spanned = _parse_row(chain([line], lines), separator)
        if not cells:
            to_reread.extendleft(reversed(spanned[1:]))
            rereads += len(spanned) - 1
            if rereads > _FREE_REREADS + _REREADS_A_LINE * number:
                raise FactorizeError(
                    f"{name}:{number}: too many quotes are left open. Save the table again as CSV."
                )
            spanned, lines = [line], iter(next_line, None)
        yield Record(number, spanned, cells)
        number += len(spanned)


def _parse_row(lines: Iterator[str], separator: str) -> tuple[list[str], list[str]]:
    """Give the first row's cells, or none if its quotes are wrong, and the lines that it took."""
    taken: list[str] = []

    def ended() -> Iterator[str]:
        in_later_lines = 0
        for line in lines:
            in_later_lines += len(line) if taken else 0
            taken.append(line)
            if in_later_lines > _MAX_CHARACTERS_IN_LATER_LINES:
                return
            yield line.replace("\r", " ") + "\n"

    # People type a space after a comma. After a tab, it is part of the text.
    rows = csv.reader(ended(), delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    # The usual limit is less than a line may hold. It is the whole process's, so it is put back.
    usual_limit = csv.field_size_limit(MAX_LINE_BYTES)
    try:
        return next(rows), taken
    except csv.Error:
        return [], taken
    finally:
        csv.field_size_limit(usual_limit)
