"""Finding the rows whose texts are not their own, as after an edit or a sort of some columns."""

from factorize.formats.tables import TableRow, fold
from factorize.formats.workbooks import cell_text
from factorize.sheets.key import Key
from factorize.sheets.layout import LABEL, SHEET_CODE, SOURCE, TRANSLATION_A, TRANSLATION_B, VERB
from factorize.sheets.reading import FilledSheet

# Enough for a whole sentence, so that the user can put it back.
_SHOWN = 1000


def foreign_texts(sheet: FilledSheet, key: Key) -> str | None:
    """Describe the first such row, and count them all."""
    if key.format_version > 1 and not sheet.has_translations:
        return (
            f"{sheet.path}: without the columns {TRANSLATION_A} and {TRANSLATION_B}, "
            "nothing shows what the answers A and B mean. Restore their headings."
        )
    faults = [fault for item, row in sheet.rows.items() if (fault := _fault_in(row, item, key))]
    if not faults:
        return None
    return (
        f"{faults[0]} Rows with a text that is not their own: {len(faults):,} of "
        f"{len(sheet.rows):,}. Their answers may be about other texts. Undo the edit, or the sort "
        "that left columns behind."
    )


def _fault_in(row: TableRow, number: int, key: Key) -> str | None:
    item = key.items[number - 1]
    own_texts = {
        SOURCE: item.source,
        VERB: item.marked.verb,
        LABEL: item.label,
        **item.translations,
        SHEET_CODE: key.row_code(number),
    }
    for heading, own in own_texts.items():
        if heading not in row.header.positions or _letters(row[heading]) == _letters(own):
            continue
        other = {TRANSLATION_A: TRANSLATION_B, TRANSLATION_B: TRANSLATION_A}.get(heading)
        if other and _letters(row[other]) == _letters(own):
            return f"{row.address(heading)}: translations A and B have changed places."
        return f"{row.address(heading)}: item {number} had the {heading} {own[:_SHOWN]!r}."
    return None


def _letters(text: str) -> str:
    """Take away what spreadsheets change: spaces, quotes, dashes and case."""
    # An early workbook holds a sentence's _x000D_ unescaped, and shows another character for it.
    return fold(cell_text(text)).replace(" ", "")
