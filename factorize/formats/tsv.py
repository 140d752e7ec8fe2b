"""Tab-separated sentence pairs, as corpora publish them and as spreadsheets save them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.lines import name_of
from factorize.formats.pairs import FlawedPair, Pair, report_flaws
from factorize.formats.sentences import Warn, read_sentences
from factorize.formats.xml_stream import is_language

_SAMPLED_ROWS = 1000
_ROWS_ABOVE_HEADER = 5
# A number, an address, a language code or an identifier such as `doc-12`.
_NOT_A_SENTENCE = re.compile(r"\S*\d\S*|https?://\S+|[a-z]{2,3}(?:[-_][A-Za-z]{2,4})?")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_OPEN_QUOTE = re.compile(r'"(?:[^"]|"")*')
_MAX_LINES_IN_CELL = 20
_SOURCE_HEADINGS = {"source", "src", "original"}
_TARGET_HEADINGS = {"target", "tgt", "trg", "translation", "reference"}
_LANGUAGE_HEADINGS = {
    "en": {"english", "eng", "anglais"},
    "fr": {"french", "fra", "français"},
    "es": {"spanish", "spa", "español"},
    "cs": {"czech", "ces", "čeština"},
    "de": {"german", "deu", "deutsch"},
}


def read_tsv(
    path: Path,
    languages: tuple[str, str],
    warn: Warn | None = None,
    columns: tuple[int, int] | None = None,
) -> Iterator[Pair]:
    """Read a pair from each line of tab-separated text.

    `columns` are those of the source and the target, counted from 1. Without them a header
    decides, or else the first two columns that hold sentences are read.
    """
    pairs = _tabbed_pairs(path, languages, warn, columns)
    return report_flaws(pairs, name_of(path), "lines", warn)


def _tabbed_pairs(
    path: Path, languages: tuple[str, str], warn: Warn | None, columns: tuple[int, int] | None
) -> Iterator[Pair]:
    name = name_of(path)
    rows = (line.split("\t") for line in read_sentences(path))
    sample = list(islice(rows, _SAMPLED_ROWS))
    header_line, headed = _find_header(sample, languages)
    table = [row for row in sample[header_line:] if any(row)]
    if columns and (min(columns) < 1 or columns[0] == columns[1]):
        raise FactorizeError("--columns needs two different columns, counted from 1, such as 2,3.")
    if not table and len(sample) < _SAMPLED_ROWS:
        return
    if columns:
        source, target = columns[0] - 1, columns[1] - 1
    else:
        source, target = headed or _sentence_columns(table, name, warn)
    usual_width = max(_usual_width(table), source + 1, target + 1)
    is_quoted = _is_quoted(table, usual_width)
    numbered = islice(enumerate(chain(sample, rows), 1), header_line, None)
    for number, row in _rejoin_broken_cells(numbered, usual_width):
        if not any(map(str.strip, row)):
            yield Pair(number, "", "")
        elif len(row) <= max(source, target):
            flaw = f"it has no column {max(source, target) + 1}. Separate the columns with tabs."
            yield FlawedPair(number, f"{name}:{number}: {flaw}")
        elif any(row[usual_width:]):
            flaw = "it has more columns than the other lines. Look for a tab inside a sentence."
            yield FlawedPair(number, f"{name}:{number}: {flaw}")
        elif is_quoted:
            yield Pair(number, _unquoted(row[source]), _unquoted(row[target]))
        else:
            yield Pair(number, row[source], row[target])


def _rejoin_broken_cells(
    rows: Iterable[tuple[int, list[str]]], width: int
) -> Iterator[tuple[int, list[str]]]:
    """Join the lines of a cell with line breaks, which a spreadsheet saves between quotes.

    The csv module would do so too, but would swallow the rows after any quote that is left open.
    """
    held: list[tuple[int, list[str]]] = []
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


def _find_header(
    rows: list[list[str]], languages: tuple[str, str]
) -> tuple[int, tuple[int, int] | None]:
    """Find the line of a header, or 0, and the columns that it gives the source and the target."""
    for number, row in enumerate(rows[: _ROWS_ABOVE_HEADER + 1], 1):
        headings = [_unquoted(cell).strip().lower() for cell in row]
        source = _column_headed(headings, languages[0], _SOURCE_HEADINGS)
        target = _column_headed(headings, languages[1], _TARGET_HEADINGS)
        if source is None or target is None:
            continue
        # Codes that most rows repeat are data: each row names its languages.
        if 2 * sum(row[source] in other for other in rows) <= len(rows):
            return number, (source, target)
    return 0, None


def _column_headed(headings: list[str], language: str, roles: set[str]) -> int | None:
    names = _LANGUAGE_HEADINGS.get(language, set())
    for column, heading in enumerate(headings):
        if heading in names or (" " not in heading and is_language(heading, language)):
            return column
    for column, heading in enumerate(headings):
        if re.sub(r"[ _](?:text|sentence|segment)$", "", heading) in roles:
            return column
    return None


def _sentence_columns(rows: list[list[str]], name: str, warn: Warn | None) -> tuple[int, int]:
    """Find the first two columns in which most rows have a sentence."""
    rows = [row for row in rows if len(row) > 1]
    if not rows:
        raise FactorizeError(
            f"{name}: its lines have no tab. Give the English, a tab and its translation on each."
        )
    if _usual_width(rows) <= 2:
        return 0, 1
    sentences = Counter(
        column
        for row in rows
        for column, cell in enumerate(row)
        if cell and not _NOT_A_SENTENCE.fullmatch(cell)
    )
    found = sorted(column for column, count in sentences.items() if 2 * count > len(rows))
    if len(found) < 2:
        raise FactorizeError(
            f"{name}: cannot tell which two columns hold the sentences. Name them with --columns."
        )
    if warn and found[:2] != [0, 1]:
        warn(
            f"{name}: columns {found[0] + 1} and {found[1] + 1} are read, as the first that hold "
            "sentences. To read others, give --columns."
        )
    return found[0], found[1]


def _usual_width(rows: list[list[str]]) -> int:
    """Give the greatest number of columns that a fifth of the rows reach."""
    widths = sorted(map(len, rows), reverse=True)
    outliers = len(widths) // 5
    if len(widths) > 2:
        outliers = max(outliers, 1)  # or a stray tab in a short file would pass for a column
    return widths[outliers] if widths else 0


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
