"""Finding the rows whose texts are not their own, as after an edit or a sort of some columns."""

from factorize.evaluation.marking import MarkedSentence
from factorize.formats.tables import fold
from factorize.formats.workbooks import cell_text
from factorize.sheets.key import Key
from factorize.sheets.layout import SHEET_CODE, TRANSLATION
from factorize.sheets.reading import FilledSheet

# Enough for a whole sentence, so that the user can put it back.
_SHOWN = 1000


def altered_texts(sheet: FilledSheet, key: Key) -> str | None:
    """Describe the first such row, and count them all."""
    headings = [TRANSLATION[letter] for letter in key.letters]
    if key.format_version > 1 and sheet.lacking(headings):
        return (
            f"{sheet.path}: without the columns {' and '.join(headings)}, "
            "nothing shows which translation an answer is about. Restore their headings."
        )
    faults = [fault for item in sheet.rows if (fault := _fault_in(sheet, item, key))]
    if not faults:
        return None
    return (
        f"{faults[0]} Rows with a text that is not their own: {len(faults):,} of "
        f"{len(sheet.rows):,}. Their answers may be about other texts. Undo the edit, or the sort "
        "that left columns behind."
    )


def _fault_in(sheet: FilledSheet, number: int, key: Key) -> str | None:
    row, cells = sheet.rows[number], key.items[number - 1].cells
    own_texts = {
        heading: cell.text if isinstance(cell, MarkedSentence) else cell
        for heading, cell in cells.items()
    }
    own_texts[SHEET_CODE] = key.row_code(number, sheet.recipient)
    letter_of = {TRANSLATION[letter]: letter for letter in key.letters}
    for heading, own in own_texts.items():
        if heading not in row.header.positions or _comparable(row[heading]) == _comparable(own):
            continue
        for other in letter_of if heading in letter_of else ():
            is_here = _comparable(row[heading]) == _comparable(own_texts.get(other, ""))
            if is_here and _comparable(row[other]) == _comparable(own):
                pair = f"{letter_of[heading]} and {letter_of[other]}"
                return f"{row.address(heading)}: translations {pair} have changed places."
        return f"{row.address(heading)}: item {number} had the {heading} {own[:_SHOWN]!r}."
    return None


def _comparable(text: str) -> str:
    """Take away what spreadsheets change: spaces, quotes, dashes and case."""
    # A stored workbook may hold a sentence's _x000D_ unescaped, and so show another character.
    return fold(cell_text(text)).replace(" ", "")
