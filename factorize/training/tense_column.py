"""The column of an annotated table that has each verb's tense in the translation."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from factorize.errors import FactorizeError
from factorize.formats.tables import TableRow, fold
from factorize.tenses import LANGUAGES, TargetLanguage, target_language
from factorize.training.settings import AgreementSettings

_DEFAULT_LANGUAGE = "fr"
_PLAIN_HEADING = "tense"


def tense_headings(settings: AgreementSettings) -> dict[str, Sequence[str]]:
    """List the columns that may have the tenses, each with the other headings that it may have."""
    if settings.tense_column:
        return {settings.tense_column: ()}
    codes = [target_language(settings.language).code] if settings.language else LANGUAGES
    return {_heading(code): [f"{code} tense"] for code in codes} | {_PLAIN_HEADING: ()}


def _heading(code: str) -> str:
    return f"{LANGUAGES[code]} tense"


def _languages_in(headings: Collection[str]) -> list[str]:
    """List the languages that have a column of tenses among these headings."""
    folded = set(map(fold, headings))
    return [
        code
        for code in LANGUAGES
        if not folded.isdisjoint([fold(_heading(code)), fold(f"{code} tense")])
    ]


@dataclass(frozen=True)
class TenseColumn:
    language: TargetLanguage
    headings: Sequence[str]  # a table may have any one of them

    @classmethod
    def find(cls, rows: Sequence[TableRow], settings: AgreementSettings) -> "TenseColumn":
        """The language is the one that the user names, or a heading names, or else French."""
        headings_by_file = {row.header.file: row.header.positions for row in rows}
        by_file = {file: _languages_in(headings) for file, headings in headings_by_file.items()}
        by_file = {file: codes for file, codes in by_file.items() if codes}
        if settings.language:
            named = [settings.language]
        elif all(_DEFAULT_LANGUAGE in codes for codes in by_file.values()):
            named = [_DEFAULT_LANGUAGE]
        else:
            named = list(dict.fromkeys(code for codes in by_file.values() for code in codes))
        if len(named) > 1:
            raise FactorizeError(
                f"{', '.join(by_file)}: there are tenses of several languages "
                f"({', '.join(named)}). Choose one with --language."
            )
        language = target_language(named[0])
        usual = [_heading(language.code), _PLAIN_HEADING]
        return cls(language, [settings.tense_column] if settings.tense_column else usual)

    def cell(self, row: TableRow) -> str | None:
        """Give the row's tense as it is written, or None if its table has no such column."""
        return next((row[each] for each in self.headings if each in row.header.positions), None)

    def names(self, cells: Collection[str]) -> dict[str, str]:
        """Give the full name of each tense. One that factorize does not know keeps its own."""
        own = _spellings(self.language)
        return {cell: own.get(_unaccented(cell), fold(cell)) for cell in cells}

    def other_language(self, cells: Collection[str]) -> str | None:
        """Object if the tenses are those of another language, whose past would not be counted."""
        written = set(map(_unaccented, cells))
        known = {
            code: len(written & _spellings(target_language(code)).keys()) for code in LANGUAGES
        }
        best = max(known, key=known.__getitem__)
        if known[best] == known[self.language.code]:
            return None
        return (
            f"the tenses are read as {self.language.name} ones, but they look {LANGUAGES[best]}. "
            f"Give --language {best}."
        )


def _spellings(language: TargetLanguage) -> dict[str, str]:
    return {
        _unaccented(spelling): tense.name
        for tense in language.main_tenses
        for spelling in (tense.name, tense.label)
    }


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", text)
    return fold("".join(letter for letter in letters if not unicodedata.combining(letter)))
