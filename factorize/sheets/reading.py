"""Reading a filled sheet, and undoing its blinding with the key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.files import check_format_version
from factorize.sheets import columns
from factorize.sheets.columns import (
    BETTER,
    ITEM,
    LABEL,
    SAME,
    SHEET_CODE,
    SOURCE,
    Question,
)
from factorize.sheets.key import FORMAT_VERSION, SYSTEM, Key
from factorize.tables.reading import Row, fold, is_skipped, read_table

IMPROVED, UNCHANGED, WORSENED = "improved", "unchanged", "worsened"
_CODE = re.compile(r"v(\d{1,9})-\w+")
_FAULTS_SHOWN = 10
_REQUIRED = {
    **dict.fromkeys((ITEM, SOURCE, SHEET_CODE), ()),
    **{question.title: [question.heading] for question in columns.MAIN_QUESTIONS},
}
_OPTIONAL = {LABEL: [], columns.DIFFERENCE.title: [columns.DIFFERENCE.heading]}

# One verb's answers, without the unanswered. BETTER has IMPROVED, UNCHANGED or WORSENED.
Judgement = dict[Question, str]


@dataclass(frozen=True)
class FilledSheet:
    code: str
    rows: Sequence[Row]


def is_sheet(path: Path) -> bool:
    """Tell an evaluation sheet from any other table, whatever it has been renamed to."""
    try:
        read_table(path, {SHEET_CODE: ()})
    except FactorizeError:
        return False
    return True


def is_blank(path: Path) -> bool:
    """Whether this is a sheet in which nobody has written, even in a column of their own."""
    given = set(map(fold, (*columns.GIVEN_HEADINGS, SHEET_CODE)))
    try:
        rows = read_table(path, _REQUIRED)
    except FactorizeError:
        return False
    headings = list(map(fold, rows[0].header.headings)) if rows else []
    ours = {position for position, heading in enumerate(headings) if heading in given}
    return all(
        row[SHEET_CODE] and all(n in ours or not cell.strip() for n, cell in enumerate(row.cells))
        for row in rows
    )


def read_sheet(path: Path) -> FilledSheet:
    # A row with neither a code nor a sentence is the evaluator's own: a note, or totals.
    rows = [r for r in read_table(path, _REQUIRED, _OPTIONAL) if r[SHEET_CODE] or r[SOURCE]]
    if not rows:
        raise FactorizeError(f"{path}: there are no verbs below the header.")
    code = rows[0][SHEET_CODE].lower()
    for row in rows:
        written = _CODE.fullmatch(row[SHEET_CODE].lower())
        if written:
            check_format_version(int(written[1]), FORMAT_VERSION, row.address(SHEET_CODE))
        if not written or written[0] != code:
            raise FactorizeError(
                f"{row.address(SHEET_CODE)}: {row[SHEET_CODE][:40]!r} is not this sheet's code. "
                "Restore it from the blank sheet, or remove a row that comes from elsewhere."
            )
    return FilledSheet(code, rows)


def judgements_of(sheet: FilledSheet, key: Key) -> list[Judgement]:
    """One for each item of the key, in its order. A deleted row is unanswered."""
    rows: dict[int, Row] = {}
    judgements: list[Judgement] = [{} for _ in key.items]
    faults = []
    for row in sheet.rows:
        index = _item_index(row, key)
        if (first := rows.setdefault(index, row)) is not row:
            raise FactorizeError(
                f"{row.address(ITEM)}: item {index + 1} is also in row {first.number}. "
                "Keep one row an item, and one file an evaluator."
            )
        if row[LABEL] and fold(row[LABEL]) != fold(label := key.items[index].label):
            faults.append(
                f"{row.address(LABEL)}: the label was {label}. Restore it, and answer "
                f"'{columns.LABEL_RIGHT.title}' with no instead."
            )
        for question in columns.QUESTIONS:
            try:
                if answer := _answer(row, question):
                    unblinded = _outcome(answer, key.items[index].a)
                    judgements[index][question] = unblinded if question is BETTER else answer
            except FactorizeError as fault:
                faults.append(str(fault))
    if more := faults[_FAULTS_SHOWN:]:
        faults[_FAULTS_SHOWN:] = [f"and {len(more)} more cells."]
    if faults:
        raise FactorizeError("\n".join(faults))
    return judgements


def _item_index(row: Row, key: Key) -> int:
    number = re.fullmatch(r"(\d{1,9})(?:[.,]0*)?", row[ITEM])
    if not number or not 1 <= int(number[1]) <= len(key.items):
        raise FactorizeError(
            f"{row.address(ITEM)}: {row[ITEM][:40]!r} is not an item from 1 to {len(key.items)}. "
            "Restore the number from the blank sheet."
        )
    index = int(number[1]) - 1
    if _letters(row[SOURCE]) != _letters(key.items[index].source):
        raise FactorizeError(
            f"{row.address(SOURCE)}: this is not the sentence of item {index + 1}, which starts "
            f"{key.items[index].source[:40]!r}. Undo the edit, or a sort that left columns behind."
        )
    return index


def _letters(sentence: str) -> str:
    return fold(sentence).replace(" ", "")


def _answer(row: Row, question: Question) -> str | None:
    written = row[question.title]
    if is_skipped(written):
        return None
    plain = " ".join(written.casefold().split()).removesuffix(".")
    for answer, spellings in question.answers.items():
        if plain in (answer.casefold(), *spellings):
            return answer
    raise FactorizeError(
        f"{row.address(question.title)}: cannot read the answer {written[:40]!r}. "
        f"Write {' or '.join(question.answers)}, or leave the cell empty."
    )


def _outcome(better: str, author_of_a: str) -> str:
    if better == SAME:
        return UNCHANGED
    return IMPROVED if (better == columns.A) == (author_of_a == SYSTEM) else WORSENED
