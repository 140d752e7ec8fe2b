"""A blank form as xlsx or CSV. In both, users' text stays text and never becomes a formula."""

import csv
import io
import textwrap
import zipfile

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from factorize.evaluation.marking import MarkedSentence
from factorize.formats.tables import FORMULA_STARTS
from factorize.formats.workbooks import escape_cell
from factorize.sheets.forms import Cell, Column, Form

_FONT, _POINTS, _LINE_POINTS = "Calibri", 11, 15
# Excel allows no more.
_MAX_ROW_POINTS, _MAX_LIST_CHARACTERS = 409, 255
_PLAIN = InlineFont(rFont=_FONT, sz=_POINTS)
_MARKED = InlineFont(rFont=_FONT, sz=_POINTS, b=True, u="single", color="FFB3261E")
_WRAPPED = Alignment(wrap_text=True, vertical="top", horizontal="left")
_RULE = Side(style="thin", color="FFBFBFBF")
_BOXED = Border(_RULE, _RULE, _RULE, _RULE)
_YELLOW = PatternFill("solid", fgColor="FFFFF8DC")
_GREY = PatternFill("solid", fgColor="FFE4E4E4")


def as_csv(form: Form) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(column.heading for column in form.columns)
    for row in form.rows:
        writer.writerow(_csv_cell(row.get(column.heading)) for column in form.columns)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _csv_cell(cell: Cell) -> object:
    value = cell.bracketed if isinstance(cell, MarkedSentence) else cell
    return f"'{value}" if str(value).startswith(FORMULA_STARTS) else value


def instructions_as_text(form: Form) -> bytes:
    """Write the instructions for the reader of a CSV file, which has no room for them."""
    return "\n".join(f"{title}\n{text}\n" for title, text in form.instructions).encode()


def as_xlsx(form: Form) -> bytes:
    workbook = Workbook()
    # The verbs come first, as saving to CSV keeps one worksheet only.
    _fill_verbs(workbook.worksheets[0], form)
    _fill_instructions(workbook.create_sheet("Instructions"), form)
    for worksheet in workbook:
        _fit_row_heights(worksheet)
        worksheet.page_setup.orientation = "landscape"
        worksheet.page_setup.fitToHeight = 0
        worksheet.sheet_properties.pageSetUpPr.fitToPage = True
    stream = io.BytesIO()
    _MemoryWriter(workbook, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED)).save()
    return stream.getvalue()


class _MemoryWriter(ExcelWriter):
    """Needs no temporary files. On a full disk, openpyxl's own end in tracebacks or a cut sheet."""

    def write_worksheet(self, ws: Worksheet) -> None:
        ws._drawing = SpreadsheetDrawing()
        writer = WorksheetWriter(ws, io.BytesIO())
        writer.write()
        ws._rels = writer._rels
        self._archive.writestr(ws.path.removeprefix("/"), writer.read())
        self.manifest.append(ws)


def _fit_row_heights(worksheet: Worksheet) -> None:
    """Give each row a height. LibreOffice would leave it at one line, and overprint the text."""
    widths = [int(column.width) for _, column in sorted(worksheet.column_dimensions.items())]
    for number, values in enumerate(worksheet.values, 1):
        lines = max(
            sum(len(textwrap.wrap(part, width)) for part in str(value or "").split("\n"))
            for value, width in zip(values, widths, strict=True)
        )
        worksheet.row_dimensions[number].height = min(_MAX_ROW_POINTS, _LINE_POINTS * (lines + 0.5))


def _xlsx_cell(cell: Cell, shows_brackets: bool) -> object:
    if not isinstance(cell, MarkedSentence):
        return escape_cell(cell) if isinstance(cell, str) else cell
    blocks = []
    for number, part in enumerate(map(escape_cell, cell.parts)):
        is_verb = number % 2 == 1
        if is_verb:
            blocks.append(TextBlock(_MARKED, f"[[{part}]]" if shows_brackets else part))
        elif part:
            blocks.append(TextBlock(_PLAIN, part))
    return CellRichText(blocks)


def _fill_verbs(worksheet: Worksheet, form: Form) -> None:
    worksheet.title = "Verbs"
    headings = [column.heading for column in form.columns]
    worksheet.append(headings)
    for row in form.rows:
        worksheet.append([_xlsx_cell(row.get(name), form.shows_brackets) for name in headings])
    for column, (heading, *cells) in zip(form.columns, worksheet.columns, strict=True):
        letter = heading.column_letter
        worksheet.column_dimensions[letter].width = column.width
        heading.font = Font(name=_FONT, size=_POINTS, bold=True, color="FFFFFFFF")
        heading.fill = PatternFill("solid", fgColor="FF1F3A5F")
        for cell in (heading, *cells):
            cell.alignment, cell.border = _WRAPPED, _BOXED
            if cell.data_type in "fe":  # openpyxl takes =A1 for a formula and #N/A for an error
                cell.data_type = "s"
            cell.quotePrefix = str(cell.value).startswith(FORMULA_STARTS)  # text once edited too
        if column.answers:
            answer_cells = f"{letter}2:{letter}{worksheet.max_row}"
            worksheet.add_data_validation(_drop_down(column, answer_cells, form))
        for cell, row in zip(cells, form.rows, strict=True):
            if column.only_beside and column.only_beside not in row:
                cell.fill = _GREY
            elif column.answers:
                cell.fill = _YELLOW
    worksheet.freeze_panes = "C2"
    worksheet.auto_filter.ref = worksheet.dimensions
    worksheet.print_title_rows = "1:1"


def _drop_down(column: Column, cells: str, form: Form) -> DataValidation:
    choices = f'"{",".join(column.answers)}"'
    if len(choices) > _MAX_LIST_CHARACTERS:  # only labels are so many, and each has its topic
        first = [title for title, _ in form.instructions].index(column.answers[0]) + 1
        choices = f"Instructions!$A${first}:$A${first + len(column.answers) - 1}"
    return DataValidation(
        type="list",
        formula1=choices,
        sqref=cells,
        allow_blank=True,
        showInputMessage=True,
        prompt=f"{column.prompt} See the Instructions worksheet.",
        showErrorMessage=True,
        error="Choose an answer from the list, or leave the cell empty.",
    )


def _fill_instructions(worksheet: Worksheet, form: Form) -> None:
    for topic in form.instructions:
        worksheet.append(topic)
    for title, text in worksheet.rows:
        title.font = Font(name=_FONT, size=_POINTS, bold=True)
        title.alignment = text.alignment = _WRAPPED
        title.border = text.border = Border(bottom=_RULE)
    worksheet.column_dimensions["A"].width = 24
    worksheet.column_dimensions["B"].width = 100
    worksheet.sheet_view.showGridLines = False
