"""What the heading of a column says, and which row of a table is its header."""

import re
from collections.abc import Collection, Sequence

from factorize.formats.grid import MAX_COLUMNS
from factorize.formats.languages import find_language, is_language, is_script

SOURCE = {"source", "src", "original", "input"}
REFERENCE = {"reference", "ref"}
TARGET = {"target", "tgt", "trg", "translation"}
OUTPUT = {"mt", "hyp", "hypothesis", "output", "prediction"}
TEXT = {"text", "sentence", "segment"}
ROLES = SOURCE | REFERENCE | TARGET | OUTPUT
# Words that stand beside a language in a heading: `source_en`, `sentence_fra_Latn`.
_BESIDE_LANGUAGE = (ROLES | TEXT) - {"mt"}

# A number, an address, a language code or an identifier such as `doc-12`.
NOT_A_SENTENCE = re.compile(r"(?=\S*\d)\S+|https?://\S+|[a-z]{2,3}(?:[-_][A-Za-z]{2,4})?")
# A name that a program gave, such as `gold_label` or `sentence1`.
_IDENTIFIER = re.compile(r"[a-z]+(?:_\w+|\d)")
_SENTENCE_ENDS = tuple('.!?…。！？؟।"”»')
_ROWS_ABOVE_HEADER = 10
_WORDS_IN_HEADING = 3
_WORDS_IN_LONG_HEADING = 8


def words_of(heading: str) -> list[str]:
    """Split `translation.en`, `sourceText` or `English (UK)` into words in lower case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def role_of(heading: str) -> str:
    """Give the word of a heading such as `source_text` or `ref2`, if it is a known one."""
    words = [word.rstrip("0123456789") for word in words_of(heading)]
    others = [word for word in words if word and word not in TEXT] or words
    return others[0] if len(others) == 1 and others[0] in ROLES | TEXT else ""


def language_of(heading: str) -> str | None:
    """Give the language that a heading such as `EN-GB`, `French (Canada)` or `text_en` names."""
    if role_of(heading):
        return None
    innermost = heading.rpartition(".")[2]
    words = _without_roles(innermost) or _without_roles(heading)
    if not words or len(words) > 3:
        return None
    if len(words[0]) > 3:  # a name, which only a remark in brackets may follow
        if len(words) == 1:
            return find_language(words[0])
        return find_language(words[0]) if "(" in heading else None
    is_code = all(re.fullmatch(r"[a-z]{2}|\d{3}", word) or is_script(word) for word in words[1:])
    return find_language("-".join(words)) if is_code and words[1:] != ["id"] else None


def mentions_language(heading: str, language: str) -> bool:
    """Whether any word of a heading, such as `French, second draft`, names the language."""
    return any(is_language(word, language) for word in words_of(heading))


def _without_roles(heading: str) -> list[str]:
    return [word for word in words_of(heading) if word not in _BESIDE_LANGUAGE]


def find_header(rows: list[list[str]], language: str | None, named: Collection[str]) -> int | None:
    """Find among the first rows one that names two languages, roles or columns asked for."""
    for place, row in enumerate(rows[: _ROWS_ABOVE_HEADER + 1]):
        if len(_meanings(row, rows, language, named)) > 1:
            return place
    return None


def first_full_row(rows: list[list[str]]) -> int | None:
    """Find the first row that is neither empty nor a title."""
    has_columns = 2 * sum(len(row) > 1 for row in rows) > sum(map(any, rows))
    for place, row in enumerate(rows):
        cells = filled_cells(row)
        if len(cells) > 1 or (cells and (not has_columns or role_of(cells[0]))):
            return place
    return None


def is_header(rows: list[list[str]], language: str | None, named: Collection[str]) -> bool | None:
    """Whether the first of these rows is a header, or None if it could as well be text."""
    first, *below = rows
    cells = filled_cells(first)
    if all(map(_IDENTIFIER.fullmatch, cells)):
        return True
    if not _could_be_headings(cells, _WORDS_IN_LONG_HEADING):
        return False
    is_short = _could_be_headings(cells, _WORDS_IN_HEADING)
    if is_short and _meanings(first, rows, language, named):
        return True
    if cells == [str(number) for number in range(len(cells))] and len(cells) > 1:
        return True  # as pandas heads columns that have no names

    below = [row for row in below if filled_cells(row)]
    if not below or _continues_a_column_of_values(first, below):
        return False
    like_the_first = sum(
        _could_be_headings(filled_cells(row), _WORDS_IN_HEADING)
        for row in below
        if "".join(row).islower() or not "".join(first).islower()
    )
    stands_out = is_short and 2 * like_the_first <= len(below)
    if stands_out and all(" " not in cell for cell in cells) and "_" in "".join(cells):
        return True
    if _has_known_word(cells, language):
        return None
    return None if stands_out and not _has_words_of_its_columns(first, below) else False


def is_second_header(rows: list[list[str]], language: str | None) -> bool:
    """Whether the first of the rows below a header names the columns again, in other words."""
    first, *below = map(filled_cells, rows)
    if len(first) < 2 or not _could_be_headings(first, _WORDS_IN_LONG_HEADING):
        return False
    if len(_meanings(first, rows, language, ())) > 1:
        return True
    like_the_first = sum(_could_be_headings(row, _WORDS_IN_LONG_HEADING) for row in below)
    return 2 * like_the_first < len(below) and _has_known_word(first, language)


def _has_known_word(cells: Sequence[str], language: str | None) -> bool:
    return any(
        word in ROLES | TEXT or (len(word) > 3 and _meaning_of(word, language))
        for cell in cells
        for word in words_of(cell)
    )


def filled_cells(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row[:MAX_COLUMNS] if cell.strip()]


def _could_be_headings(cells: Sequence[str], most_words: int) -> bool:
    return all(len(c.split()) <= most_words and not c.endswith(_SENTENCE_ENDS) for c in cells)


def _has_words_of_its_columns(first: list[str], below: list[list[str]]) -> bool:
    """Whether each cell is a phrase of words that its own column uses, as a document's title is."""
    for column, cell in enumerate(first[:MAX_COLUMNS]):
        words = words_of(cell)
        used = words_of(" ".join(row[column] for row in below if column < len(row)))
        if cell.strip() and (len(words) < 2 or not set(words).issubset(used)):
            return False
    return True


def _continues_a_column_of_values(first: list[str], below: list[list[str]]) -> bool:
    """Whether the first row has a number, or a cell that most rows repeat, as those below do."""
    for column, cell in enumerate(first[:MAX_COLUMNS]):
        others = [row[column] for row in below if column < len(row)]
        if cell[:1].isdecimal() and all(other[:1].isdecimal() for other in others):
            return True
        if cell.strip() and 2 * others.count(cell) > len(others):
            return True
    return False


def _meanings(
    row: list[str], rows: list[list[str]], language: str | None, named: Collection[str]
) -> set[str]:
    """Give the roles, the wanted languages and the names asked for that a row's cells spell."""
    requested = {name.strip().casefold() for name in named}
    return {
        meaning
        for cell in filled_cells(row)
        if (meaning := cell if cell.casefold() in requested else _meaning_of(cell, language))
        # Codes that most rows repeat are data: each row names its languages.
        and sum(cell in other for other in rows) <= max(1, len(rows) / 2)
    }


def _meaning_of(cell: str, language: str | None) -> str:
    """Give the role or the wanted language that a cell would name as a heading, if any."""
    if cell.casefold() == "id":
        return "id"
    code = language_of(cell) or ""
    meant = (each for each in ("en", language) if each and is_language(code, each))
    return role_of(cell) or next(meant, "")
