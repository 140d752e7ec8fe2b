"""Recovering the translations for a key of version 1, which holds only one hash of them all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.evaluation.texts import BASELINE, SYSTEM
from factorize.formats.sentences import read_sentences
from factorize.labelling.annotations.readers import without_formula_guard
from factorize.sheets.key import KEY_SUFFIX, PaperKey, sha256_of
from factorize.sheets.layout import TRANSLATION_A, TRANSLATION_B, as_cell
from factorize.sheets.reading import FilledSheet, read_sheet

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

Pairs = list[tuple[str, str]]  # each item's translations A and B


def recover_translations(key: PaperKey, key_path: Path, sheets: Sequence[FilledSheet]) -> bool:
    """Give the key's items their translations, if any file at hand still has the key's hash."""
    for pairs in _candidates(key, key_path, sheets):
        if sha256_of(pairs) == key.translations_sha256:
            for item, (a, b) in zip(key.items, pairs, strict=True):
                item.translations.update({TRANSLATION_A: a, TRANSLATION_B: b})
            return True
    return False


def _candidates(key: PaperKey, key_path: Path, sheets: Sequence[FilledSheet]) -> Iterator[Pairs]:
    """Try the filled sheets, the blank sheet beside the key, and the files that were compared."""
    for sheet in sheets:
        yield _in_sheet(sheet)
        yield [(_plain(a), _plain(b)) for a, b in _in_sheet(sheet)]
    for suffix in (".xlsx", ".csv"):
        with suppress(FactorizeError):
            blank = key_path.with_name(key_path.name.removesuffix(KEY_SUFFIX) + suffix)
            yield _in_sheet(read_sheet(blank))
    for folder in (Path(), key_path.parent):
        paths = [folder / key.files.get(role, "") for role in (BASELINE, SYSTEM)]
        if all(path.is_file() for path in paths):
            with suppress(FactorizeError, IndexError):
                yield _in_files(key, *paths)


def _in_sheet(sheet: FilledSheet) -> Pairs:
    return [
        (without_formula_guard(row[TRANSLATION_A]), without_formula_guard(row[TRANSLATION_B]))
        for _, row in sorted(sheet.rows.items())
    ]


def _plain(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT_QUOTES).split())


def _in_files(key: PaperKey, baseline_path: Path, system_path: Path) -> Pairs:
    baseline = list(read_sentences(baseline_path, "translation"))
    system = list(read_sentences(system_path, "translation"))
    pairs = []
    for item in key.items:
        a, b = (baseline, system) if item.a == BASELINE else (system, baseline)
        pairs.append((as_cell(a[item.line - 1]), as_cell(b[item.line - 1])))
    return pairs
