import csv
import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from factorize.errors import FactorizeError
from factorize.formats import tables as reading
from factorize.formats.tables import read_table
from factorize.formats.workbooks import cell_text, escape_cell

REQUIRED = {"sentence": [], "label": ["boundedness"]}
EXPECTED = [("Yes, she ran; he did not.", "UNBOUNDED"), ('"Stop," he said.', "BOUNDED")]


def read(path):
    return [(row["sentence"], row["label"]) for row in read_table(path, REQUIRED)]


def write_csv(path, rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def write_xlsx(path, **worksheets):
    workbook = Workbook()
    for title, rows in worksheets.items():
        worksheet = workbook.create_sheet(title)
        for row in rows:
            worksheet.append(row)
    workbook.save(path)
    return path


UNTIDY = [
    ["My verbs, second try"],
    [],
    ["Notes", " BOUNDEDNESS ", "Sentence:"],
    ["", "UNBOUNDED", EXPECTED[0][0]],
    ["", "", ""],
    ["two\nlines", " BOUNDED", EXPECTED[1][0]],
]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_untidy_text_reads_like_clean(tmp_path, separator, encoding, quoting):
    path = write_csv(tmp_path / "t.csv", UNTIDY, encoding, delimiter=separator, quoting=quoting)
    assert read(path) == EXPECTED
    assert read_table(path, REQUIRED)[1].address("label") == f"{path}:6: cell B6"


def test_every_worksheet_with_the_header_is_read(tmp_path):
    path = write_xlsx(
        tmp_path / "t.XLSX", Help=[["Read me"]], One=UNTIDY, Two=[["label", "sentence"], [1, 2]]
    )
    assert read(path) == [*EXPECTED, ("2", "1")]
    assert read_table(path, REQUIRED)[1].address("sentence") == f"{path}:6: cell C6 of 'One'"


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_worksheet_is_not_read(tmp_path, state):
    workbook = load_workbook(path := write_xlsx(tmp_path / "t.xlsx", Old=UNTIDY, New=UNTIDY))
    workbook["Old"].sheet_state = state
    workbook["New"].row_dimensions[4].hidden = True  # as a filter leaves it
    workbook.save(path)
    assert read(path) == EXPECTED
    workbook["New"].sheet_state = state
    workbook.save(path)
    with pytest.raises(FactorizeError, match="Hidden worksheets are not read"):
        read(path)


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path):
    rows = [["sentence", "label", "document"], [], ["a", "X", "one"], [], ["b", "X"], ["c", "X"]]
    workbook = load_workbook(path := write_xlsx(tmp_path / "t.xlsx", Verbs=[*rows, ["A note"]]))
    for cells in "A1:A2", "B1:B2", "C1:C2", "C3:C5", "A7:C7":
        workbook["Verbs"].merge_cells(cells)
    workbook["Verbs"]["D2"] = "a lower heading"
    workbook.save(path)
    assert [row.cells for row in read_table(path, REQUIRED)] == [
        ["a", "X", "one"],
        ["b", "X", "one"],
        ["c", "X"],
        ["A note"],
    ]


def test_escapes_in_cells_are_resolved(tmp_path):
    rows = [list(REQUIRED), ["a_x000D_\nb", "_x005F_x000D_"], ["_xD83D__xDE00_", "_xD83D_"]]
    assert read(write_xlsx(tmp_path / "t.xlsx", A=rows)) == [
        ("a\r\nb", "_x000D_"),
        ("😀", "\ufffd"),
    ]


@given(st.lists(st.sampled_from(["_", "x", "000D", "005F", "_x000D_", "a"])).map("".join))
def test_any_text_survives_escaping(text):
    assert cell_text(escape_cell(text)) == text


def test_an_absent_optional_column_is_empty(tmp_path):
    path = write_csv(tmp_path / "t.csv", UNTIDY)
    assert [row["verb"] for row in read_table(path, REQUIRED, {"verb": []})] == ["", ""]


@pytest.mark.parametrize(
    "sentences", [['"Stop," he said.', "Go."], ['"It rained.', "It poured.", 'It stopped."']]
)
def test_quotes_in_unquoted_tsv_are_text(tmp_path, sentences):
    path = tmp_path / "t.tsv"
    path.write_text("sentence\tlabel\n" + "".join(f"{s}\tX\n" for s in sentences))
    assert read(path) == [(sentence, "X") for sentence in sentences]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "no column headed 'sentence' or 'label'"),
        ("t.csv", b"sentence;class\na;b\n", "no column headed 'label'"),
        ("t.csv", b"sentence,label,Label\n", ":1: two columns are headed 'label'"),
        ("t.csv", b"sentence,label\nYes, she ran,X\n", ":2: this row has 3 cells"),
        ("t.csv", b'sentence,label\na,X\n"open,X\nb,X\n', ":3: cannot split this row"),
        ("t.csv", b"sentence,label\ncaf\xe9,X\n", ":2: not valid UTF-8"),
        ("t.xlsx", b"sentence,label\n", "not a readable xlsx file"),
        ("t.ods", b"", "Save it as xlsx or CSV"),
    ],
)
def test_faults_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FactorizeError, match=message):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("start", "repeated", "times", "message"),
    [
        (b"", b" ", 13_000_000, "limit of 200 times"),
        (b"", b"<si>", 100_000, "nest deeper than the limit"),
        (b"<worksheet><sheetData><row>", b"<c/>", 20_000, "16,384 cells in a row"),
        (b"<worksheet><sheetData>", b"<row><c/></row>", 100_000, "5 elements for each byte"),
        (b"<t>", b"a", 2_000_000, "longer than the limit"),
    ],
)
def test_a_workbook_past_a_limit_is_refused(tmp_path, monkeypatch, start, repeated, times, message):
    monkeypatch.setattr("factorize.formats.lines.FREE_EXPANSION_BYTES", 12_000_000)
    path = tmp_path / "t.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", start + repeated * times)
    with pytest.raises(FactorizeError, match=message):
        read(path)


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROWS", 5)
    for path in write_csv(tmp_path / "t.csv", UNTIDY), write_xlsx(tmp_path / "t.xlsx", A=UNTIDY):
        with pytest.raises(FactorizeError, match="limit of 5 rows"):
            read(path)


CELLS = st.text("ab ,;\"\n'é", min_size=1).filter(str.strip)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t"))
def test_any_cells_come_back(tmp_path, rows, separator):
    path = write_csv(tmp_path / "t.csv", [list(REQUIRED), *rows], delimiter=separator)
    assert read(path) == [(sentence.strip(), label.strip()) for sentence, label in rows]


@given(st.text('a,;\t"\r\n\0 '), st.sampled_from(",;\t"))
def test_any_text_gives_filled_rows_or_a_message(tmp_path, body, separator):
    path = tmp_path / "t.csv"
    path.write_bytes(f"sentence{separator}label\n{body}".encode())
    with suppress(FactorizeError):
        assert all(sentence or label for sentence, label in read(path))
