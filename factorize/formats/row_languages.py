"""The columns in which each row of a table names its own languages."""

import re
from collections.abc import Callable
from typing import NamedTuple

from factorize.formats.grid import Grid
from factorize.formats.headings import ROLES, SOURCE, language_of, role_of, words_of
from factorize.formats.languages import base_language, is_language, is_registered

_LANGUAGE_WORDS = {"lang", "language", "locale"}
_BETWEEN = r"(?:[-_2/|:>→–]|[-=]>| (?:to|-|->|>|→) )"
# A region or a script has a capital, which tells the language en-US from the pair en-es.
_CODE = r"[a-z]{2,3}(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3})){0,2}"
_PAIRS = [
    re.compile(f"({each}){_BETWEEN}({each})") for each in (_CODE, "[A-Z]{2,3}", "[A-Z][a-z]{2,12}")
]
_ENGLISH = re.compile(r"(?:en|eng|english)(?![a-z])", re.IGNORECASE)


class LanguageColumn(NamedTuple):
    column: int
    code_in: Callable[[str], str]  # gives a cell's code for one text, or "" if it has none


def language_column(grid: Grid, text_column: int, *, is_source: bool) -> LanguageColumn | None:
    """Find the column, such as `source_lang` or `lp`, that gives this text's language in each row.

    `is_source` says which side the text is, unless its heading does.
    """
    heading = grid.headings[text_column]
    if language_of(heading):
        return None
    if (role := role_of(heading)) in ROLES:
        is_source = role in SOURCE
    words = [set(words_of(each)) for each in grid.headings]
    headed_language = {
        column: each
        for column, each in enumerate(words)
        if each & _LANGUAGE_WORDS and _may_hold_languages(grid.cells(column))
    }
    for column, each in headed_language.items():
        if each & (SOURCE if is_source else ROLES - SOURCE):
            return LanguageColumn(column, str.strip)
    for column, each in enumerate(words):
        if each.isdisjoint({"locale", *ROLES}) and _holds_pairs(grid.cells(column)):
            return LanguageColumn(column, lambda cell: _split_pair(cell)[0 if is_source else 1])
    for column, each in headed_language.items():
        if len(each) == 1 and not is_source:
            return LanguageColumn(column, _unless_english)
    return None


def _may_hold_languages(cells: list[str]) -> bool:
    """A column headed `language` may hold something else, such as `formal`."""
    values = set(filter(None, cells))
    return not values or any(is_registered(base_language(value)) for value in values)


def _holds_pairs(cells: list[str]) -> bool:
    """Whether most cells are like `en-fr`, and at least one pairs English with a language."""
    filled = list(filter(None, cells))
    pairs = [pair for pair in map(_split_pair, filled) if all(pair)]
    return 2 * len(pairs) > len(filled) and any(
        any(map(_ENGLISH.match, pair)) and all(map(is_registered, pair)) for pair in set(pairs)
    )


def _split_pair(cell: str) -> tuple[str, str]:
    for pattern in _PAIRS:
        if pair := pattern.fullmatch(cell.strip()):
            return pair[1], pair[2]
    return "", ""


def _unless_english(cell: str) -> str:
    """A lone `lang` names the translation's language, unless it names the source's."""
    return "" if is_language(cell, "en") else cell.strip()
