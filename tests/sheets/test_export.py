from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from factorize.corpus.escaping import escape_reserved, split_tokens
from factorize.errors import FactorizeError
from factorize.evaluation.marking import mark_verb
from factorize.workflows.sheets import export_sheet, score_sheets


def test_the_draw_is_even_by_label_and_by_column(sheets):
    rows = sheets.blank(bounded=90, unbounded=30, size=40)
    assert set(Counter((r["Label"], r["Translation A"].split()[-1]) for r in rows).values()) == {10}
    assert len({row["Source"] for row in rows}) == 40
    assert [row["Label"] for row in rows] != sorted(row["Label"] for row in rows)
    for row in rows:
        texts = (row[name] for name in ("Source", "Reference", "Translation A", "Translation B"))
        assert len({text.split()[1].rstrip(";") for text in texts}) == 1


def test_the_seed_decides_the_sheet(tmp_path, write_test_set):
    def exported(name, seed):
        return export_sheet(**write_test_set(), output=tmp_path / name, seed=seed).path.read_bytes()

    assert exported("a.csv", 1) == exported("b.csv", 1) != exported("c.csv", 2)


@pytest.mark.parametrize("unbounded", [0, 2])
def test_too_few_verbs_of_a_label_are_reported(tmp_path, write_test_set, unbounded):
    exported = export_sheet(**write_test_set(20, unbounded), output=tmp_path / "s.csv", size=10)
    assert exported.counts == {"BOUNDED": 10 - unbounded, "UNBOUNDED": unbounded}
    assert exported.warnings == [
        f"too few UNBOUNDED verbs: the source has {unbounded}, and an even draw needs 5."
    ]


def test_the_workbook_is_ready_to_fill(tmp_path, sheets):
    sheets.blank("s.xlsx", opening="Team" * 20)
    workbook = load_workbook(tmp_path / "s.xlsx", rich_text=True)
    verbs = workbook["Verbs"]
    assert workbook.sheetnames == ["Verbs", "Instructions"]
    assert verbs.freeze_panes == "C2"
    assert verbs["B2"].alignment.wrap_text and verbs.row_dimensions[2].height > 45
    assert [block.text for block in verbs["B2"].value if block.font.b] == [verbs["C2"].value]
    assert {str(v.sqref): v.formula1 for v in verbs.data_validations.dataValidation} == {
        "H2:H13": '"yes,no"',
        "I2:I13": '"yes,no"',
        "J2:J13": '"A,B,same"',
        "K2:K13": '"tense,word choice,both"',
    }
    assert all(len(v.prompt) <= 255 for v in verbs.data_validations.dataValidation)


@pytest.mark.parametrize("opening", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_a_sentence_never_becomes_a_formula(tmp_path, sheets, opening):
    texts = ("Source", "Reference", "Translation A", "Translation B")
    assert all(r[t].startswith(f"'{opening}") for r in sheets.blank(opening=opening) for t in texts)
    rows = sheets.blank("s.xlsx", opening=opening)
    assert all(row[text].startswith(opening) for row in rows for text in texts)
    cells = load_workbook(tmp_path / "s.xlsx")["Verbs"]["B2:G13"]
    assert {cell.data_type for row in cells for cell in row} == {"s"}
    assert score_sheets([tmp_path / "sheet.csv", tmp_path / "s.xlsx"]).verbs == 12


def test_odd_translations_are_shown_and_give_no_system_away(tmp_path, write_test_set, sheets):
    files = write_test_set(1, 1, baseline=["", "x" * 50_000], system=["l&apos;\x01 a|BOUNDED"] * 2)
    exported = export_sheet(**files, output=tmp_path / "s.xlsx", size=2)
    shown = {row[f"Translation {side}"] for row in sheets.read(exported.path) for side in "AB"}
    assert shown == {"", "x" * 10_000 + "…", "l' a"}
    assert "system.txt:1: this translation still has factors" in exported.warnings[0]


def test_a_difference_that_unblinds_is_pointed_out(tmp_path, write_test_set):
    files = write_test_set(baseline=["Oui, il part."] * 12, system=["Oui , il part ."] * 12)
    (warning,) = export_sheet(**files, output=tmp_path / "s.csv", size=4).warnings
    assert warning.startswith("only the system looks tokenised")


@pytest.mark.parametrize("column", ["Label right? (yes / no)", "Comment", "My own notes"])
def test_a_sheet_with_any_writing_is_never_overwritten(tmp_path, sheets, column):
    rows = [{**row, "My own notes": ""} for row in sheets.blank()]
    rows[-1][column] = "hm"
    sheets.save(tmp_path / "sheet.csv", rows)
    before = {path: path.read_bytes() for path in tmp_path.glob("sheet*")}
    with pytest.raises(FactorizeError, match="may hold answers"):
        sheets.blank(size=4)
    assert {path: path.read_bytes() for path in tmp_path.glob("sheet*")} == before


def test_copies_of_a_replaced_blank_sheet_can_still_be_scored(tmp_path, sheets):
    copy = sheets.fill(sheets.blank("sheet.xlsx"), [("yes", "yes", "system")] * 12)
    assert len(sheets.blank("sheet.xlsx", size=4)) == 4
    assert score_sheets([sheets.save(tmp_path / "a.csv", copy)]).overall.translation.improved == 12


@pytest.mark.parametrize(
    ("test_set", "name", "message"),
    [
        ({"system": ["un"]}, "s.csv", r"baseline.txt has 12, .*system.txt has 1\."),
        ({"source": ["No|NULL past|NULL"] * 12}, "s.csv", "no labelled Simple Past verb"),
        ({}, "s.ods", "ends in .xlsx or .csv"),
    ],
)
def test_a_refused_export_writes_nothing(tmp_path, sheets, test_set, name, message):
    with pytest.raises(FactorizeError, match=message):
        sheets.blank(name, **test_set)
    assert {path.suffix for path in tmp_path.iterdir()} == {".txt"}


def test_a_plain_source_is_labelled_and_keeps_its_spacing(tmp_path, cli, write_test_set, sheets):
    files = write_test_set(1, 0, source=["Yes, the chair signed it."])
    done = cli(
        "sheet", "export", *(f"--{r}={p}" for r, p in files.items()), "-o", tmp_path / "s.csv"
    )
    assert "the sheet holds all 1 verbs of the source, not 200" in done.stderr
    assert sheets.read(tmp_path / "s.csv")[0]["Source"] == "Yes, the chair [[signed]] it."
    assert (tmp_path / "s.key.json").is_file()


@pytest.mark.parametrize(
    ("line", "tokens", "indices", "expected"),
    [
        ("We cut it off.", "We cut it off .", (1, 3), "We [[cut]] it [[off]]."),
        ("It was read.", "It was read .", (1, 2), "It [[was read]]."),
        ("I had had it.", "I had had it .", (2,), "I had [[had]] it."),
        ("I didn't go", "I didn &apos;t go", (1, 3), "I [[did]]n't [[go]]"),
        ("A|NULL &amp;|NULL B|NULL met|X", "A &amp; B met", (3,), "A & B [[met]]"),
    ],
)
def test_marking(line, tokens, indices, expected):
    assert mark_verb(line, tokens.split(), indices).bracketed == expected


@given(st.text("ab &<|\xa0\x01"), st.text("ab &<|\xa0\x01"))
def test_the_marked_word_is_the_verb_whatever_surrounds_it(before, after):
    line = f"{before} ab {after}"
    tokens = split_tokens(escape_reserved(line))
    marked = mark_verb(line, tokens, [len(split_tokens(before))])
    assert marked.verb == "ab"
    assert marked.parts[0].split() == before.replace("\x01", " ").split()
