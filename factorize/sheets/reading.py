"""Reading a filled sheet, and undoing its blinding with the key."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.evaluation.texts import SYSTEM
from factorize.formats.files import check_format_version
from factorize.formats.tables import TableRow, is_skipped, read_table
from factorize.labelling.annotations.readers import label_in
from factorize.sheets import layout
from factorize.sheets.key import FORMAT_VERSION, Key, PaperKey
from factorize.sheets.layout import (
    BETTER,
    IMPROVED,
    ITEM,
    LABEL_RIGHT,
    NO,
    RIGHT_LABEL,
    SAME,
    SHEET_CODE,
    SOURCE,
    TRANSLATION,
    UNCHANGED,
    VERB_IN,
    WORSENED,
    YES,
    Question,
)

_ROW_CODE = re.compile(
    r"(?P<code>v(?P<version>\d{1,9})-[0-9a-f]+)(?:_\d+)?(?:_(?P<recipient>e\d{1,9}|adj))?"
)
_FAULTS_SHOWN = 10
_REQUIRED = dict.fromkeys((ITEM, SOURCE, SHEET_CODE), ())
# Which of these a sheet must have depends on its key.
_OPTIONAL = {
    **dict.fromkeys((layout.VERB, layout.LABEL, layout.REFERENCE, layout.COMMENT), ()),
    **dict.fromkeys(TRANSLATION.values(), ()),
    **{each.title: [each.heading] for each in (*layout.QUESTIONS, *VERB_IN.values())},
}

# One verb's answers, without the unanswered. BETTER has IMPROVED, UNCHANGED or WORSENED.
Judgement = dict[Question, str]


@dataclass(frozen=True)
class FilledSheet:
    path: Path
    code: str
    recipient: str  # as in `Key.row_code`
    rows: dict[int, TableRow]  # by item, from 1

    def lacking(self, headings: Iterable[str]) -> list[str]:
        """List those of the headings that it lacks, in any of its worksheets."""
        rows = self.rows.values()
        return [name for name in headings if any(name not in r.header.positions for r in rows)]


def is_sheet(path: Path) -> bool:
    """Tell an evaluation sheet from any other table, whatever it has been renamed to."""
    try:
        read_table(path, {SHEET_CODE: ()})
    except FactorizeError:
        return False
    return True


def read_sheet(path: Path) -> FilledSheet:
    # A row with neither a code nor a sentence is the evaluator's own: a note, or totals.
    rows = [r for r in read_table(path, _REQUIRED, _OPTIONAL) if r[SHEET_CODE] or r[SOURCE]]
    if not rows:
        raise FactorizeError(f"{path}: there are no verbs below the header.")
    code = _code_of(rows[0])
    by_item: dict[int, TableRow] = {}
    for row in rows:
        if _code_of(row) != code:
            raise _wrong_code_error(row)
        item = _item_of(row)
        if (first := by_item.setdefault(item, row)) is not row:
            raise FactorizeError(
                f"{row.address(ITEM)}: item {item} is also at {first.address(ITEM)}. "
                "Keep one row an item, and one file an evaluator."
            )
    return FilledSheet(path, *code, by_item)


def _code_of(row: TableRow) -> tuple[str, str]:
    """Give the code of the row's key, and for whom the row was written."""
    written = _ROW_CODE.fullmatch(row[SHEET_CODE].lower())
    if not written:
        raise _wrong_code_error(row)
    check_format_version(int(written["version"]), FORMAT_VERSION, row.address(SHEET_CODE))
    return written["code"], written["recipient"] or ""


def _wrong_code_error(row: TableRow) -> FactorizeError:
    return FactorizeError(
        f"{row.address(SHEET_CODE)}: {row[SHEET_CODE][:40]!r} is not this sheet's code. "
        "Restore it from the blank sheet, or remove a row that comes from elsewhere."
    )


def _item_of(row: TableRow) -> int:
    number = re.fullmatch(r"(\d{1,9})(?:[.,]0*)?", row[ITEM])
    if not number:
        raise _wrong_item_error(row)
    return int(number[1])


def _wrong_item_error(row: TableRow) -> FactorizeError:
    return FactorizeError(
        f"{row.address(ITEM)}: {row[ITEM][:40]!r} is not an item of this sheet. "
        "Restore the number from the blank sheet."
    )


def judgements_of(sheet: FilledSheet, key: Key) -> list[Judgement]:
    """Give the answers for each item of the key, in its order. A deleted row is unanswered."""
    if lacking := sheet.lacking(question.title for question in key.required_questions):
        raise FactorizeError(
            f"{sheet.path}: found no column headed {' or '.join(map(repr, lacking))}. "
            "Restore the heading from the blank sheet."
        )
    judgements: list[Judgement] = [{} for _ in key.items]
    faults = []
    for item, row in sheet.rows.items():
        if not 1 <= item <= len(key.items):
            raise _wrong_item_error(row)
        for question in key.questions:
            try:
                _record(row, question, key, item, judgements[item - 1])
            except FactorizeError as fault:
                faults.append(str(fault))
    if more := faults[_FAULTS_SHOWN:]:
        faults[_FAULTS_SHOWN:] = [f"and {len(more)} more cells."]
    if faults:
        raise FactorizeError("\n".join(faults))
    return judgements


def _record(row: TableRow, question: Question, key: Key, item: int, judgement: Judgement) -> None:
    """Add the row's answer to one question to the judgement, if there is an answer."""
    if isinstance(key, PaperKey) and question is RIGHT_LABEL:
        predicted = key.items[item - 1].label
        judgement |= _named_label(row, key.labels, predicted, judgement.get(LABEL_RIGHT))
    elif answer := _answer(row, question):
        if isinstance(key, PaperKey) and question is BETTER:
            answer = outcome_of(answer, key.items[item - 1].a)
        judgement[question] = answer


def _named_label(
    row: TableRow, labels: Sequence[str], predicted: str, is_right: str | None
) -> Judgement:
    """Read the label that the evaluator names, which also says whether the given one is right."""
    written = row[RIGHT_LABEL.title]
    if not (named := label_in(written)):
        return {}
    where = row.address(RIGHT_LABEL.title)
    if named not in labels:
        raise FactorizeError(
            f"{where}: {written[:40]!r} is not a label of this sheet. "
            f"Write {' or '.join(labels)}, or leave the cell empty."
        )
    implied = YES if named == predicted else NO
    if is_right not in (None, implied):
        raise FactorizeError(
            f"{where}: the verb was labelled {predicted}, so {named} contradicts the answer "
            f"{is_right} to '{LABEL_RIGHT.title}'. Change one of the two."
        )
    return {LABEL_RIGHT: YES} if named == predicted else {LABEL_RIGHT: NO, RIGHT_LABEL: named}


def _answer(row: TableRow, question: Question) -> str | None:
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


def outcome_of(better: str, author_of_a: str) -> str:
    if better == SAME:
        return UNCHANGED
    return IMPROVED if (better == layout.A) == (author_of_a == SYSTEM) else WORSENED
