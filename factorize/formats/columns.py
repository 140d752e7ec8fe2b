"""Which columns of a table, or which fields of JSON or Parquet, hold the sentences.

A column is chosen by what the user or its heading says. If another could be meant, the file is
refused with a list of its columns.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NoReturn

from factorize.errors import FactorizeError
from factorize.formats.grid import Grid
from factorize.formats.headings import (
    NOT_A_SENTENCE,
    OUTPUT,
    REFERENCE,
    SOURCE,
    TARGET,
    TEXT,
    language_of,
    mentions_language,
    role_of,
    words_of,
)
from factorize.formats.language_identification import english_by_common_words, english_of
from factorize.formats.languages import base_language, is_language, matching
from factorize.formats.row_languages import language_column
from factorize.formats.wmt import Role
from factorize.options import option_name

_COLUMNS_SHOWN = 20
_CHARACTERS_SHOWN = 30
# With one of these words, a heading offers another version of the translation.
_REVISION = {"human", "gold", "final", "pe", "postedit", "postedited", "edit", "edited", "edition"}
_REVISION |= {"corrected", "correction", "revised", "revision", "reviewed"}
_REMARK = {"note", "notes", "comment", "comments", "context", "description", "licence", "license"}
# Two translations of a sentence seldom differ in length by more.
_LENGTH_RATIO = 2
# As in column:2, which is the second column even where another is headed 2.
_NUMBER_PREFIX = "column:"


def pair_columns(grid: Grid, language: str, requested: Sequence[str | int] | None) -> list[int]:
    """Choose the source's and the target's column, from 0, or list them all and ask."""
    option = option_name("--columns")
    if requested:
        chosen = _requested_columns(grid, [str(each).strip() for each in requested])
        if len(chosen) != 2 or chosen[0] == chosen[1]:
            raise FactorizeError(f"{option} needs two different columns, such as 2,3 or src,ref.")
        return chosen
    if len(grid.headings) < 2 and not grid.nested:
        raise FactorizeError(
            f"{grid.name}: it has one column only. Put a tab between the English and its "
            "translation, or a header such as en,fr above other separators. One language a file "
            f"goes to {option_name('--source')} and {option_name('--target')}."
        )
    sources = _in_language(grid, "en") or _headed(grid, SOURCE)
    targets = _in_language(grid, language) or _headed(grid, REFERENCE | TARGET | OUTPUT)
    if not (sources and targets):
        unnamed = [
            column
            for column in _text_columns(grid, 2)
            if column not in sources + targets and not language_of(grid.headings[column])
        ]
        if targets:
            sources = unnamed
        elif sources:
            targets = unnamed
        else:
            sources = _source_among(grid, unnamed)
            targets = [column for column in unnamed if column not in sources]
    if (
        len(sources) != 1
        or len(targets) != 1
        or sources == targets
        or _has_rival(grid, targets[0], language, besides=sources)
    ):
        remedy = f"Name two with {option}, English first."
        _refuse(grid, f"cannot tell which columns hold en and {language}", remedy)
    return sources + targets


def _source_among(grid: Grid, columns: list[int]) -> list[int]:
    """Give the one of two unnamed columns that is the source, or none if the file does not show."""
    if len(columns) != 2:
        return []
    if language_column(grid, columns[0], is_source=True):
        return columns[:1]  # each row says which language comes first
    texts = [grid.cells(column) for column in columns]
    if english_of(*texts) == 0:
        return columns[:1]
    # English seldom comes second, so that takes the surer sign.
    return columns[1:] if english_by_common_words(*texts) == 1 else []


def sentence_column(
    grid: Grid,
    role: Role,
    language: str | None,
    field: str | None,
    *,
    fallback_field: str | None = None,
    holds_systems: bool = False,
) -> int:
    """Choose the column of the source or of the reference.

    `field` always decides, and `fallback_field` only if the headings do not. `holds_systems` says
    that systems' outputs are read from this file too, so its other columns may be those.
    """
    if field:
        return _column_named_or_numbered(grid, field)
    texts = _text_columns(grid, 1)
    found = _in_language(grid, language) if language else []
    if role == "source":
        # `source` may also say where each sentence comes from.
        found = found or [column for column in _headed(grid, SOURCE | TEXT) if column in texts]
    elif not found:
        found = _headed(grid, REFERENCE) or _headed(grid, TARGET)
    if not any(grid.headings) and len(texts) == 2:
        english = english_of(*map(grid.cells, texts))
        if english is not None:
            found = [texts[english if role == "source" else 1 - english]]
    if (
        role == "reference"
        and len(found) == 1
        and role_of(grid.headings[found[0]]) not in REFERENCE
    ):
        not_rivals = _in_language(grid, "en") + _headed(grid, SOURCE | OUTPUT)
        if holds_systems:
            not_rivals += [n for n, each in enumerate(grid.headings) if not _is_revision(each)]
        if _is_machine(grid.headings[found[0]]) or _has_rival(grid, found[0], language, not_rivals):
            found = []
    if len(found) != 1 and fallback_field:
        return _column_named_or_numbered(grid, fallback_field)
    is_only_text = len(texts) == 1 and not grid.nested
    if not found and is_only_text and not _names_other_side(grid.headings[texts[0]], role):
        found = texts
    if len(found) != 1:
        remedy = (
            f"Head it '{role}'." if holds_systems else f"Name it with {option_name('--field')}."
        )
        _refuse(grid, f"cannot tell which field holds the {role}", remedy)
    return found[0]


def output_column(grid: Grid, language: str | None, system: str, field: str | None) -> int:
    """Choose a system's column: that of its name, or `field`, or the file's only text."""
    of_system = _columns_called(grid, system) if system else []
    if len(of_system) == 1:
        if field and _columns_called(grid, field) not in ([], of_system):
            remedy = f"Leave out {option_name('--field')}, or give the system another name."
            _refuse(grid, f"both {system} and {field} could hold this system's output", remedy)
        return of_system[0]
    if field:
        return _column_named_or_numbered(grid, field)
    texts = _text_columns(grid, 1)
    if (
        len(texts) != 1
        or grid.nested
        or (len(grid.headings) > 1 and _names_test_set(grid.headings[texts[0]], language))
    ):
        remedy = f"Name it with {option_name('--field')}."
        _refuse(grid, "cannot tell which field holds the translation", remedy)
    return texts[0]


def _names_test_set(heading: str, language: str | None) -> bool:
    """Whether a heading names a language, the source or the reference, and so no system."""
    if _is_machine(heading):
        return False
    code = language_of(heading) or ""
    # Most words of three letters, such as `sys` and `new`, are the code of some language.
    is_known = is_language(code, language) if language else len(base_language(code)) == 2
    return is_known or is_language(code, "en") or role_of(heading) in SOURCE | REFERENCE


def _names_other_side(heading: str, role: Role) -> bool:
    if role == "source":
        return role_of(heading) in REFERENCE
    is_english = is_language(language_of(heading) or "", "en")
    return is_english or role_of(heading) in SOURCE or _is_machine(heading)


def _has_rival(grid: Grid, target: int, language: str | None, besides: Collection[int]) -> bool:
    """Whether another column could as well be the translation that the user means."""
    heading = grid.headings[target]
    for column, other in enumerate(grid.headings):
        if column == target or column in besides or not _holds_phrases(grid, column):
            continue
        if not other or not heading or _REMARK.intersection(words_of(other)):
            continue
        if _is_machine(heading) or _is_revision(other):
            return True
        if language_of(heading):
            # The heading is clear, unless a second one is like `French, second draft`.
            is_alike = language and not language_of(other) and mentions_language(other, language)
            if is_alike and not _is_machine(other):
                return True
        elif _is_about_as_long(grid, column, target):
            return True
    return False


def _is_machine(heading: str) -> bool:
    return bool((OUTPUT | {"machine"}).intersection(words_of(heading)))


def _is_revision(heading: str) -> bool:
    return bool(_REVISION.intersection(words_of(heading)))


def _is_about_as_long(grid: Grid, column: int, target: int) -> bool:
    both = [pair for pair in zip(grid.cells(column), grid.cells(target), strict=True) if all(pair)]
    alike = sum(max(map(len, pair)) <= _LENGTH_RATIO * min(map(len, pair)) for pair in both)
    return 2 * alike >= len(both)


def _in_language(grid: Grid, language: str) -> list[int]:
    codes = [language_of(heading) or "" for heading in grid.headings]
    meant = matching(codes, language)
    # `id` and `no` are codes of languages too.
    found = [n for n, code in enumerate(codes) if code in meant and not _holds_numbers(grid, n)]
    return [column for column in found if _texts_in(grid, column)] or found


def _holds_numbers(grid: Grid, column: int) -> bool:
    """Whether a column has numbers or identifiers such as `doc-12`. JSON's are sampled as ""."""
    cells = list(filter(None, grid.cells(column)))
    if not cells:
        return grid.headings[column].casefold() in ("id", "no")
    return all(NOT_A_SENTENCE.fullmatch(cell) and not cell.isalpha() for cell in cells)


def _headed(grid: Grid, words: set[str]) -> list[int]:
    return [column for column, heading in enumerate(grid.headings) if role_of(heading) in words]


def _texts_in(grid: Grid, column: int) -> list[str]:
    """Give a column's sampled texts, or none if most of its cells are numbers or identifiers."""
    filled = list(filter(None, grid.cells(column)))
    texts = [cell for cell in filled if not NOT_A_SENTENCE.fullmatch(cell)]
    return texts if 2 * len(texts) > len(filled) else []


def _holds_phrases(grid: Grid, column: int) -> bool:
    texts = _texts_in(grid, column)
    return 0 < len(texts) <= 2 * sum(" " in cell or not cell.isascii() for cell in texts)


def _text_columns(grid: Grid, wanted: int) -> list[int]:
    """Find the columns of sentences. Single words count only if there would be too few."""
    columns = range(len(grid.headings))
    if len(columns) <= wanted:
        return list(columns)
    words: list[int] = []
    for column in columns:
        if _texts_in(grid, column) and not (len(words) >= 2 and _is_licence(grid, column, words)):
            words.append(column)
    phrases = [column for column in words if _holds_phrases(grid, column)]
    return phrases if len(phrases) >= wanted else words


def _is_licence(grid: Grid, column: int, sentences: Sequence[int]) -> bool:
    """Whether nearly all cells start alike, as Tatoeba's licences do, and unlike the sentences."""
    texts = _texts_in(grid, column)
    ((start, count),) = Counter(cell[:10] for cell in texts).most_common(1)
    if count <= max(1, 0.9 * len(texts)):
        return False
    return not any(cell.startswith(start) for each in sentences[:2] for cell in grid.cells(each))


def _columns_called(grid: Grid, name: str) -> list[int]:
    """Find the columns with this heading, or else those whose heading ends in `.name`."""
    wanted = name.strip().casefold()
    headings = list(enumerate(heading.casefold() for heading in grid.headings))
    whole = [column for column, heading in headings if heading == wanted]
    return whole or [column for column, heading in headings if heading.endswith(f".{wanted}")]


def _column_numbered(grid: Grid, name: str) -> int | None:
    """Find the column that `2` or `column:2` counts to from 1, if there is one."""
    number = name.removeprefix(_NUMBER_PREFIX)
    if number.isdecimal() and len(number) < 10 and 1 <= int(number) <= len(grid.headings):
        return int(number) - 1
    return None


def _requested_columns(grid: Grid, names: list[str]) -> list[int]:
    """Find several columns. Numerals are all headings or all numbers, if only one of those fits.

    So of a table that pandas headed 0,1, both `0,1` and `1,2` give the two columns in order.
    """
    if all(map(str.isdecimal, names)):
        called = [_columns_called(grid, name) for name in names]
        as_headings = [found[0] for found in called if len(found) == 1]
        numbered = [_column_numbered(grid, name) for name in names]
        as_numbers = [column for column in numbered if column is not None]
        fitting = [columns for columns in (as_headings, as_numbers) if len(columns) == len(names)]
        if len(fitting) == 1:
            return fitting[0]
    return [_column_named_or_numbered(grid, name) for name in names]


def _column_named_or_numbered(grid: Grid, requested: str) -> int:
    """Find a column by its heading or by its number from 1, and refuse if those disagree."""
    name = requested.strip()
    called, numbered = _columns_called(grid, name), _column_numbered(grid, name)
    if len(called) == 1:
        if numbered not in (None, called[0]):
            remedy = (
                f"Give {_NUMBER_PREFIX}{called[0] + 1} for the one that is headed "
                f"{grid.headings[called[0]]}, or {_NUMBER_PREFIX}{name} to count from 1."
            )
            _refuse(grid, f"{name} is the name of one column and the number of another", remedy)
        return called[0]
    if numbered is None:
        cause = f"several columns are called {name}" if called else f"it has no column {name}"
        _refuse(grid, cause, "Give one of those, by its name or by its number from 1.")
    return numbered


def _refuse(grid: Grid, cause: str, remedy: str) -> NoReturn:
    listing = []
    for column, heading in enumerate(grid.headings[:_COLUMNS_SHOWN]):
        title = grid.title(column)
        if title == heading:
            listing.append(heading[:_CHARACTERS_SHOWN])
        else:
            listing.append(f"{title} ({(heading or grid.cells(column)[0])[:_CHARACTERS_SHOWN]!r})")
    if grid.nested:
        lists = ", ".join(name[:_CHARACTERS_SHOWN] for name in grid.nested[:_COLUMNS_SHOWN])
        unread = (
            f"The text nested in {lists} cannot be read. To use it, write one row for each "
            "sentence or pair, with each text in a field of its own."
        )
        remedy = f"{remedy} {unread}" if set(grid.headings) - set(grid.nested) else unread
    raise FactorizeError(f"{grid.name}: {cause}. It has: {', '.join(listing)}. {remedy}")
