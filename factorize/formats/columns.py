"""Which columns of a table, or which fields of JSON or Parquet, hold the sentences."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from factorize.errors import FactorizeError
from factorize.formats.languages import find_language, is_language, matching
from factorize.formats.wmt import Role
from factorize.options import option_name

MAX_COLUMNS = 1000
SAMPLED_ROWS = 1000
_ROWS_ABOVE_HEADER = 10
_COLUMNS_SHOWN = 20
_CHARACTERS_SHOWN = 30
# A number, an address, a language code or an identifier such as `doc-12`.
_NOT_A_SENTENCE = re.compile(r"(?=\S*\d)\S+|https?://\S+|[a-z]{2,3}(?:[-_][A-Za-z]{2,4})?")

_SOURCE = {"source", "src", "original", "input"}
_REFERENCE = {"reference", "ref"}
_TARGET = {"target", "tgt", "trg", "translation"}
_OUTPUT = {"mt", "hyp", "hypothesis", "output", "prediction"}
_TEXT = {"text", "sentence", "segment"}
_ROLES = _SOURCE | _REFERENCE | _TARGET | _OUTPUT
# Words that stand beside a language in a heading: `source_en`, `sentence_fra_Latn`.
_BESIDE_LANGUAGE = (_ROLES | _TEXT) - {"mt"}


class Row(NamedTuple):
    line: int
    cells: Sequence[str | None]  # those asked for; none if the row is blank or flawed
    flaw: str = ""


@dataclass(frozen=True)
class Grid:
    """Rows and columns, whatever the format. Only its first rows have been read."""

    name: str
    headings: list[str]  # one for each column, empty without a header
    sample: list[list[str]]
    read: Callable[[Sequence[int]], Iterator[Row]]  # these columns of every row, once

    def __post_init__(self) -> None:
        if len(self.headings) > MAX_COLUMNS:
            raise FactorizeError(
                f"{self.name}: it has more than the limit of {MAX_COLUMNS:,} columns or fields. "
                "Export only those of the sentences."
            )

    @property
    def is_empty(self) -> bool:
        return not self.sample

    def title(self, column: int) -> str:
        """Name a column by its heading, or else by its number from 1."""
        return self.headings[column] or str(column + 1)

    def cells(self, column: int) -> list[str]:
        return [row[column].strip() if column < len(row) else "" for row in self.sample]


def pair_columns(grid: Grid, language: str, given: Sequence[str | int] | None) -> list[int]:
    """Choose the source's and the target's column, from 0, or list them all and ask."""
    option = option_name("--columns")
    if given:
        chosen = [_given_column(grid, each) for each in given]
        if len(chosen) != 2 or chosen[0] == chosen[1]:
            raise FactorizeError(f"{option} needs two different columns, such as 2,3 or src,ref.")
        return chosen
    if len(grid.headings) < 2:
        raise FactorizeError(
            f"{grid.name}: it has one column only. Put a tab between the English and its "
            "translation, or a header such as en,fr above other separators. One language a file "
            f"goes to {option_name('--source')} and {option_name('--target')}."
        )
    sources = _in_language(grid, "en") or _headed(grid, _SOURCE)
    targets = _in_language(grid, language) or _headed(grid, _REFERENCE | _TARGET | _OUTPUT)
    if not (sources and targets):
        unnamed = [
            column
            for column in _text_columns(grid, 2)
            if column not in sources + targets and not _language_of(grid.headings[column])
        ]
        sources = sources or (unnamed if targets else unnamed[:1])
        targets = targets or [column for column in unnamed if column not in sources]
    if len(sources) != 1 or len(targets) != 1 or sources == targets:
        remedy = f"Name two with {option}, English first."
        _refuse(grid, f"cannot tell which columns hold en and {language}", remedy)
    return sources + targets


def language_column(grid: Grid, text_column: int) -> int | None:
    """Find the column, such as `source_lang`, in which each row names this text's language."""
    role = _role_of(grid.headings[text_column])
    roles = _SOURCE if role in _SOURCE else _ROLES - _SOURCE if role in _ROLES else set()
    for column, heading in enumerate(grid.headings):
        words = set(_words(heading))
        if words & roles and words & {"lang", "language", "locale"}:
            return column
    return None


def sentence_column(
    grid: Grid, role: Role, language: str | None, field: str | None, spare_field: str | None
) -> int:
    """Choose the column for a role. `spare_field` serves only if the headings do not tell."""
    if field:
        return _given_column(grid, field)
    texts = _text_columns(grid, 1)
    found = _in_language(grid, language) if language else []
    if role == "source":
        found = found or _headed(grid, _SOURCE | _TEXT)
    elif role == "reference":
        found = found or _headed(grid, _REFERENCE) or _headed(grid, _TARGET)
    else:
        found = []  # the column in the language may be the reference
        if len(texts) == 1 and len(grid.headings) > 1 and _language_of(grid.headings[texts[0]]):
            texts = []
    if not any(grid.headings) and len(texts) == 2:
        found = texts[:1] if role == "source" else texts[1:] if role == "reference" else []
    if len(found) != 1 and spare_field:
        return _given_column(grid, spare_field)
    if len(found or texts) != 1:
        remedy = f"Name it with {option_name('--field')}."
        _refuse(grid, f"cannot tell which field holds the {role}", remedy)
    return (found or texts)[0]


def system_column(grid: Grid, system: str) -> int | None:
    """Find the column that is headed by a system's name."""
    found = [n for n, each in enumerate(grid.headings) if each.casefold() == system.casefold()]
    return found[0] if system and len(found) == 1 else None


def find_header(rows: list[list[str]], language: str | None, named: Collection[str]) -> int | None:
    """Find the place of the header among a table's first rows, if it has one."""
    given = {name.strip().casefold() for name in named}
    several_columns = 2 * sum(len(row) > 1 for row in rows) > len(rows)
    is_first = True
    for place, row in enumerate(rows[: _ROWS_ABOVE_HEADER + 1]):
        cells = [cell.strip().strip('"') for cell in row[:MAX_COLUMNS] if cell.strip()]
        if not cells or (several_columns and len(cells) == 1 and not any(map(_role_of, cells))):
            continue  # a title
        known = {
            meaning
            for cell in cells
            if (meaning := cell if cell.casefold() in given else _meaning_of(cell, language))
            # Codes that most rows repeat are data: each row names its languages.
            and sum(cell in other for other in rows) <= max(1, len(rows) / 2)
        }
        is_short = all(len(cell.split()) <= 3 and cell[-1] not in ".!?" for cell in cells)
        is_names = all(re.fullmatch(r"[a-z]+(?:_\w+|\d)", cell) for cell in cells)
        if len(known) > 1 or (is_first and (is_names or (known and is_short))):
            return place
        is_first = is_first and len(cells) == 1 and several_columns
    return None


def _meaning_of(cell: str, language: str | None) -> str:
    """Give the role or the wanted language that a cell would name as a heading, if any."""
    if cell.casefold() == "id":
        return "id"
    code = _language_of(cell) or ""
    meant = (each for each in ("en", language) if each and is_language(code, each))
    return _role_of(cell) or next(meant, "")


def _words(heading: str) -> list[str]:
    """Split `translation.en`, `sourceText` or `English (UK)` into words in lower case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def _role_of(heading: str) -> str:
    """Give the word of a heading such as `source_text` or `ref2`, if it is a known one."""
    words = [word.rstrip("0123456789") for word in _words(heading)]
    others = [word for word in words if word and word not in _TEXT] or words
    return others[0] if len(others) == 1 and others[0] in _ROLES | _TEXT else ""


def _language_of(heading: str) -> str | None:
    """Give the language that a heading such as `EN-GB`, `French (Canada)` or `text_en` names."""
    words = [word for word in _words(heading.rpartition(".")[2]) if word not in _BESIDE_LANGUAGE]
    if not words or len(words) > 3 or _role_of(heading):
        return None
    if len(words[0]) > 3:  # a name, which only a remark in brackets may follow
        return find_language(words[0]) if len(words) == 1 or "(" in heading else None
    is_code = all(re.fullmatch(r"[a-z]{2}|\d{3}|latn|cyrl|arab|han[st]", w) for w in words[1:])
    return find_language("-".join(words)) if is_code and words[1:] != ["id"] else None


def _in_language(grid: Grid, language: str) -> list[int]:
    codes = [_language_of(heading) or "" for heading in grid.headings]
    meant = matching(codes, language)
    found = [column for column, code in enumerate(codes) if code in meant]
    # `id` and `no` are codes of languages too.
    return [column for column in _text_columns(grid, 2) if column in found] or found


def _headed(grid: Grid, words: set[str]) -> list[int]:
    return [column for column, heading in enumerate(grid.headings) if _role_of(heading) in words]


def _text_columns(grid: Grid, wanted: int) -> list[int]:
    """Find the columns of sentences. Single words count only if there would be too few."""
    columns = range(len(grid.headings))
    if len(columns) <= wanted:
        return list(columns)
    phrases: list[int] = []
    words: list[int] = []
    for column in columns:
        filled = list(filter(None, grid.cells(column)))
        texts = [cell for cell in filled if not _NOT_A_SENTENCE.fullmatch(cell)]
        if 2 * len(texts) <= len(filled):
            continue
        # A licence or a remark after the sentences starts in the same way in most rows.
        ((_, alike),) = Counter(cell[:10] for cell in texts).most_common(1)
        if len(words) >= 2 and alike > max(1, len(texts) / 2):
            continue
        words.append(column)
        if 2 * sum(" " in cell or not cell.isascii() for cell in texts) >= len(texts):
            phrases.append(column)
    return phrases if len(phrases) >= wanted else words


def _given_column(grid: Grid, given: str | int) -> int:
    """Find a column by its heading, by the heading's last part, or by its number from 1."""
    name = str(given).strip()
    headings = grid.headings
    for spellings in headings, [heading.rpartition(".")[2] for heading in headings]:
        found = [n for n, each in enumerate(spellings) if each.casefold() == name.casefold()]
        if len(found) == 1:
            return found[0]
    if not (name.isdecimal() and len(name) < 10 and 1 <= int(name) <= len(headings)):
        _refuse(grid, f"it has no column {name}, or several", "Give one of those.")
    return int(name) - 1


def _refuse(grid: Grid, cause: str, remedy: str) -> NoReturn:
    listing = [
        heading[:_CHARACTERS_SHOWN]
        or f"{column + 1} ({grid.cells(column)[0][:_CHARACTERS_SHOWN]!r})"
        for column, heading in enumerate(grid.headings[:_COLUMNS_SHOWN])
    ]
    raise FactorizeError(f"{grid.name}: {cause}. It has: {', '.join(listing)}. {remedy}")
