"""A blank sheet as xlsx or CSV. In both, users' text stays text and never becomes a formula."""

import csv
import io
import textwrap
from collections.abc import Callable, Collection, Iterator

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from factorize.evaluation.marking import MarkedSentence
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.sheets.columns import (
    BETTER,
    DIFFERENCE,
    GIVEN_HEADINGS,
    HEADINGS,
    IDENTIFIED,
    LABEL_RIGHT,
    QUESTIONS,
    Question,
)
from factorize.sheets.drawing import Sheet

_TASK = (
    "Each row of the Verbs worksheet shows an English sentence with one verb marked, the label "
    "that the verb was given, a reference translation and two machine translations. Answer in the "
    "yellow columns. Which system is A and which is B changes from row to row."
)
_SIMPLE_PAST = (
    "Yes: she [wrote]; they [did] not [agree]; it [was] finally [adopted]; we [cut] it [off]. "
    "Negation, adverbs and subjects stay unmarked. In “came and went”, each verb stands alone.\n"
    "No: only part of the verb is marked (it [was] adopted); or it is another form (had left, was "
    "leaving, could, the measures adopted by the Council)."
)
_BOUNDEDNESS = (
    f"{BOUNDED}: the sentence presents the event as having reached its end (she signed the treaty; "
    "he read the report in an hour).\n"
    f"{UNBOUNDED}: it presents a state, a habit or an activity with no end point of its own (the "
    "hall was cold; he read reports all day)."
)
_SAVING = (
    "Leave a cell empty if you cannot decide: it is counted as unanswered. You may sort whole rows "
    "and add columns. Keep the headings, and the Item, Source and Sheet code columns, as they are. "
    "Save as xlsx or as CSV in UTF-8, in a file of your own."
)


def instructions(labels: Collection[str]) -> list[tuple[str, str]]:
    """Topics and their text."""
    meanings = f"\n{_BOUNDEDNESS}" if BOUNDED in labels else ""
    return [
        ("The task", _TASK),
        (IDENTIFIED.title, f"{IDENTIFIED.prompt}\n{_SIMPLE_PAST}"),
        (LABEL_RIGHT.title, LABEL_RIGHT.prompt + meanings),
        (BETTER.title, f"{BETTER.prompt} The reference is a guide, not the only right answer."),
        (DIFFERENCE.title, DIFFERENCE.prompt),
        ("Saving", _SAVING),
    ]


_FORMULA_STARTS = ("=", "+", "-", "@")
_WIDTHS = (7, 36, 12, 14, 34, 34, 34, 13, 11, 15, 16, 18, 13)
_FONT, _POINTS = "Calibri", 11
_LINE_POINTS, _MAX_ROW_POINTS = 15, 409  # Excel allows no more
_PLAIN = InlineFont(rFont=_FONT, sz=_POINTS)
_MARKED = InlineFont(rFont=_FONT, sz=_POINTS, b=True, u="single", color="FFB3261E")
_WRAPPED = Alignment(wrap_text=True, vertical="top", horizontal="left")
_RULE = Side(style="thin", color="FFBFBFBF")
_BOXED = Border(_RULE, _RULE, _RULE, _RULE)


def _cells(sheet: Sheet, show: Callable[[MarkedSentence], object]) -> Iterator[list[object]]:
    blanks = [None] * (len(HEADINGS) - len(GIVEN_HEADINGS) - 1)
    for number, row in enumerate(sheet.rows, 1):
        given = [number, show(row.source), row.source.verb, row.label, row.reference, row.a, row.b]
        yield [*given, *blanks, sheet.key.code]


def _looks_like_formula(value: object) -> bool:
    return str(value).startswith(_FORMULA_STARTS)


def as_csv(sheet: Sheet) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(HEADINGS)
    for cells in _cells(sheet, lambda source: source.bracketed):
        writer.writerow(f"'{cell}" if _looks_like_formula(cell) else cell for cell in cells)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def as_xlsx(sheet: Sheet) -> bytes:
    workbook = Workbook()
    # The verbs come first, as saving to CSV keeps one worksheet only.
    _fill_verbs(workbook.worksheets[0], sheet)
    _fill_instructions(workbook.create_sheet("Instructions"), sheet)
    for worksheet in workbook:
        _fit_row_heights(worksheet)
        worksheet.page_setup.orientation = "landscape"
        worksheet.page_setup.fitToHeight = 0
        worksheet.sheet_properties.pageSetUpPr.fitToPage = True
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


def _fit_row_heights(worksheet: Worksheet) -> None:
    """LibreOffice leaves a row without a height at one line, and overprints wrapped text."""
    widths = [int(column.width) for _, column in sorted(worksheet.column_dimensions.items())]
    for number, values in enumerate(worksheet.values, 1):
        lines = max(
            sum(len(textwrap.wrap(part, width)) for part in str(value or "").split("\n"))
            for value, width in zip(values, widths, strict=True)
        )
        worksheet.row_dimensions[number].height = min(_MAX_ROW_POINTS, _LINE_POINTS * (lines + 0.5))


def _rich_text(source: MarkedSentence) -> CellRichText:
    return CellRichText(
        [TextBlock(_MARKED if n % 2 else _PLAIN, p) for n, p in enumerate(source.parts) if p]
    )


def _fill_verbs(worksheet: Worksheet, sheet: Sheet) -> None:
    worksheet.title = "Verbs"
    for cells in (HEADINGS, *_cells(sheet, _rich_text)):
        worksheet.append(cells)
    for width, (heading, *cells) in zip(_WIDTHS, worksheet.columns, strict=True):
        worksheet.column_dimensions[heading.column_letter].width = width
        heading.font = Font(name=_FONT, size=_POINTS, bold=True, color="FFFFFFFF")
        heading.fill = PatternFill("solid", fgColor="FF1F3A5F")
        for cell in (heading, *cells):
            cell.alignment, cell.border = _WRAPPED, _BOXED
            if cell.data_type in "fe":  # openpyxl takes =A1 for a formula and #N/A for an error
                cell.data_type = "s"
            cell.quotePrefix = _looks_like_formula(cell.value)  # still text once edited
    for question in QUESTIONS:
        _add_drop_down(worksheet, question)
    worksheet.freeze_panes = "C2"
    worksheet.auto_filter.ref = worksheet.dimensions
    worksheet.print_title_rows = "1:1"


def _add_drop_down(worksheet: Worksheet, question: Question) -> None:
    letter = get_column_letter(HEADINGS.index(question.heading) + 1)
    drop_down = DataValidation(
        type="list",
        formula1=f'"{",".join(question.answers)}"',
        sqref=f"{letter}2:{letter}{worksheet.max_row}",
        allow_blank=True,
        showInputMessage=True,
        promptTitle=question.title,
        prompt=f"{question.prompt} See the Instructions worksheet.",
        showErrorMessage=True,
        error=f"Answer {' or '.join(question.answers)}, or leave the cell empty.",
    )
    worksheet.add_data_validation(drop_down)
    yellow = PatternFill("solid", fgColor="FFFFF8DC")
    for cell in worksheet[letter][1:]:
        cell.fill = yellow


def _fill_instructions(worksheet: Worksheet, sheet: Sheet) -> None:
    for topic_and_text in instructions(sheet.key.labels):
        worksheet.append(topic_and_text)
    for topic, text in worksheet.rows:
        topic.font = Font(name=_FONT, size=_POINTS, bold=True)
        topic.alignment = text.alignment = _WRAPPED
        topic.border = text.border = Border(bottom=_RULE)
    worksheet.column_dimensions["A"].width = 24
    worksheet.column_dimensions["B"].width = 100
    worksheet.sheet_view.showGridLines = False
