import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from factorize.errors import FactorizeError
from factorize.evaluation.marking import mark_verb
from factorize.sheets.summary import verdict
from factorize.tenses import LANGUAGES, target_language
from factorize.tenses.meanings import explain_labels
from factorize.text.escaping import escape_reserved, split_tokens


def test_the_draw_is_even_by_label_and_by_column(sheets):
    rows = sheets.blank(bounded=90, unbounded=30, size=40)
    assert set(Counter((r["Label"], r["Translation A"].split()[-1]) for r in rows).values()) == {10}
    assert len({row["Source"] for row in rows}) == 40
    assert [row["Label"] for row in rows] != sorted(row["Label"] for row in rows)
    for row in rows:
        texts = (row[name] for name in ("Source", "Reference", "Translation A", "Translation B"))
        assert len({text.split()[1].rstrip(";") for text in texts}) == 1


def test_the_seed_decides_the_sheet(tmp_path, write_test_set, sheets):
    def exported(name, seed):
        return sheets.export(
            **write_test_set(), output=tmp_path / name, seed=seed
        ).path.read_bytes()

    assert exported("a.csv", 1) == exported("b.csv", 1) != exported("c.csv", 2)


@pytest.mark.parametrize("unbounded", [0, 2])
def test_too_few_verbs_of_a_label_are_reported(tmp_path, write_test_set, unbounded, sheets):
    exported = sheets.export(**write_test_set(20, unbounded), output=tmp_path / "s.csv", size=10)
    assert exported.counts == {"BOUNDED": 10 - unbounded, "UNBOUNDED": unbounded}
    assert [warning for warning in exported.warnings if "too few" in warning] == [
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
    assert sheets.score(tmp_path / "sheet.csv", tmp_path / "s.xlsx").verbs == 12


def test_odd_translations_are_shown_and_give_no_system_away(tmp_path, write_test_set, sheets):
    files = write_test_set(1, 1, baseline=["", "x" * 50_000], system=["l&apos;\x01 a|BOUNDED"] * 2)
    exported = sheets.export(**files, output=tmp_path / "s.xlsx", size=2)
    shown = {row[f"Translation {side}"] for row in sheets.read(exported.path) for side in "AB"}
    assert shown == {"", "x" * 10_000 + "…", "l' a"}


@pytest.mark.parametrize(
    "written",
    ["Oui , l&apos; ami part - seul .", "oui, l'ami part - seul.", "Oui, l’ami part – seul."],
)
def test_no_way_of_writing_gives_a_system_away(tmp_path, write_test_set, sheets, written):
    files = write_test_set(baseline=["Oui, l'ami partait - seul."] * 12, system=[written] * 12)
    for row in sheets.read(sheets.export(**files, output=tmp_path / "s.csv", size=4).path):
        a, b = row["Translation A"], row["Translation B"]
        assert a != b and a.replace("partait", "part") == b.replace("partait", "part")


def test_the_same_words_are_shown_as_the_same_text(tmp_path, write_test_set, sheets):
    files = write_test_set(
        baseline=["Il a « 1 000 » œufs."] * 12, system=['Il a "1000" oeufs.'] * 12
    )
    exported = sheets.export(**files, output=tmp_path / "s.csv", size=4)
    assert all(row["Translation A"] == row["Translation B"] for row in sheets.read(exported.path))
    assert "same words in every row" in exported.warnings[0]


def test_two_exports_with_one_baseline_share_their_verbs_but_no_order_or_sides(sheets):
    def baseline_is_a(name, system):
        rows = sheets.blank(name, 100, bounded=100, unbounded=100, system=[system] * 200)
        return {row["Source"]: row["Translation A"].endswith("baseline") for row in rows}

    first, second = baseline_is_a("a.csv", "Un."), baseline_is_a("b.csv", "Deux.")
    assert first.keys() == second.keys() and list(first) != list(second)
    assert 30 < sum(first[source] == second[source] for source in first) < 70


def test_markup_is_refused_and_a_forced_sheet_says_so_when_scored(tmp_path, write_test_set, sheets):
    options = write_test_set(system=["Il part.</s>"] * 12) | {"output": tmp_path / "s.csv"}
    with pytest.raises(FactorizeError, match=r"system.txt:1: .*</s>"):
        sheets.export(**options)
    assert not list(tmp_path.glob("s.*"))
    exported = sheets.export(**options, force=True)
    assert "--force" in exported.warnings[0]
    rows = sheets.fill(sheets.read(exported.path), [("yes", "yes", "baseline")] * 12)
    scores = sheets.score(sheets.save(tmp_path / "a.csv", rows))
    assert "</s>" in scores.forced[0] and "--force" in verdict(scores)


def test_a_failed_write_of_a_workbook_names_it_and_leaves_nothing(tmp_path, cli, write_test_set):
    paths = write_test_set(opening="The")
    # A common French word spares the language identifier, which would meet the full disk first.
    for role in ("reference", "baseline", "system"):
        paths[role].write_text(paths[role].read_text("utf-8").replace("\n", " et fin\n"), "utf-8")
    files = [f"--{role}={path}" for role, path in paths.items()]
    options = {"cwd": tmp_path, "largest_file": 2000, "status": 1}
    done = cli("sheet", "export", *files, "--size=12", "-o", "s.xlsx", **options)
    assert re.fullmatch(r"error: s\.(xlsx|key\.json): .*File too large.*\n", done.stderr)
    assert {path.suffix for path in tmp_path.iterdir()} == {".txt"}


@pytest.mark.parametrize("column", ["Label right? (yes / no)", "Comment", "My own notes"])
def test_a_sheet_with_any_writing_is_never_overwritten(tmp_path, sheets, column):
    rows = [{**row, "My own notes": ""} for row in sheets.blank()]
    rows[-1][column] = "hm"
    sheets.save(tmp_path / "sheet.csv", rows)
    before = {path: path.read_bytes() for path in tmp_path.glob("sheet*")}
    with pytest.raises(FactorizeError, match="may hold someone's answers"):
        sheets.blank(size=4)
    assert {path: path.read_bytes() for path in tmp_path.glob("sheet*")} == before


EDITS = {
    "worksheet": lambda book: book.create_sheet("Mine").append(["A thought"]),
    "comment": lambda book: setattr(book["Verbs"]["B2"], "comment", Comment("Odd", "")),
    "reference": lambda book: book["Verbs"].cell(2, 5, "Mieux dit."),
    "label": lambda book: book["Verbs"].cell(2, 4, "NEITHER"),
    "instructions": lambda book: book["Instructions"].append(["Our rule"]),
    "colour": lambda book: setattr(book["Verbs"]["B2"], "fill", PatternFill("solid", "FF0000")),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_workbook_with_any_change_is_never_overwritten(tmp_path, sheets, edit):
    sheets.blank("s.xlsx", size=2)
    workbook = load_workbook(path := tmp_path / "s.xlsx", rich_text=True)
    EDITS[edit](workbook)
    workbook.save(path)
    before = path.read_bytes()
    with pytest.raises(FactorizeError, match="may hold someone's answers"):
        sheets.blank("s.xlsx", size=2)
    assert path.read_bytes() == before


def test_a_sheet_whose_key_has_no_fingerprint_is_never_overwritten(tmp_path, sheets):
    shutil.copytree(Path(__file__).parent / "version-1", tmp_path, dirs_exist_ok=True)
    with pytest.raises(FactorizeError, match="may hold someone's answers"):
        sheets.blank()


def test_a_blank_sheet_of_version_1_is_replaced_and_its_key_kept(tmp_path, sheets):
    shutil.copytree(Path(__file__).parent / "version-1-blank", tmp_path, dirs_exist_ok=True)
    key = (tmp_path / "sheet.key.json").read_bytes()
    assert len(sheets.blank()) == 12
    assert [path.read_bytes() for path in tmp_path.glob("sheet.v1-*.key.json")] == [key]


def test_text_that_looks_like_an_escape_survives_a_workbook(tmp_path, sheets):
    for row in sheets.blank("s.xlsx", opening="a_x000D_x0041_b"):
        assert row["Source"].split()[0] == row["Reference"].split()[0] == "a_x000D_x0041_b"
    assert load_workbook(tmp_path / "s.xlsx")["Verbs"]["E2"].value.startswith("a_x005F_x000D")
    assert sheets.score(tmp_path / "s.xlsx").verbs == 12


@pytest.mark.parametrize(
    ("found", "language", "choices", "explained"),
    [
        (("PC", "IMP"), "fr", "IMP,PC,PQP,PRES,PS", "imparfait"),
        (("PRES", "IMP"), "es-MX", "IMP,PERF,PLUS,PRES,PRET", "imperfecto"),
        (("PRET", "IMP"), "fr", "IMP,PERF,PLUS,PRES,PRET", "imperfecto"),
        (("TELIC", "STATIVE"), "fr", "ATELIC,STATIVE,TELIC", "A state"),
        (("ONE", "TWO", "X+BOUNDED"), "fr", "ONE,TWO,X+BOUNDED", "reached its end"),
    ],
)
def test_a_sheet_explains_its_own_labels(
    tmp_path, write_test_set, found, language, choices, explained, sheets
):
    files = write_test_set(source=[f"It|NULL left|{label} .|NULL" for label in found * 6][:12])
    sheets.export(**files, output=tmp_path / "s.xlsx", language=language)
    workbook = load_workbook(tmp_path / "s.xlsx")
    assert workbook["Verbs"].data_validations.dataValidation[2].formula1 == f'"{choices}"'
    topics = dict(workbook["Instructions"].values)
    assert topics.keys() > set(choices.split(",")) and "UNBOUNDED" not in str(topics)
    assert explained in topics[found[-1]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_tense_label_is_explained(language):
    labels = list(target_language(language).abbreviations.values())
    assert list(explain_labels(labels, language)) == labels


def test_labels_too_many_for_a_list_are_offered_from_the_instructions(tmp_path, sheets):
    labels = [letter * 30 for letter in "ABCDEFGHIJKL"]
    sheets.blank("s.xlsx", source=[f"It|NULL left|{label} .|NULL" for label in labels])
    workbook = load_workbook(tmp_path / "s.xlsx")
    title, cells = workbook["Verbs"].data_validations.dataValidation[2].formula1.split("!")
    assert [cell.value for (cell,) in workbook[title][cells]] == labels


def test_a_csv_sheet_has_its_instructions_beside_it(tmp_path, sheets):
    sheets.blank()
    assert "UNBOUNDED\nThe sentence" in (tmp_path / "sheet.instructions.txt").read_text("utf-8")


def test_a_plain_source_of_a_folder_with_other_labels_is_refused(tmp_path, write_test_set, sheets):
    files = write_test_set(bounded=1, unbounded=0, source=["The ferry left."])
    stored = Path(__file__).parent.parent / "preparation/prepared-v1/manifest.json"
    manifest = json.loads(stored.read_bytes())
    manifest["files"]["source.txt"] = manifest["files"]["test.raw.en"]
    manifest["models"][0]["labels"] = ["IMP", "PC"]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(FactorizeError, match="was prepared with IMP, PC"):
        sheets.export(**files, output=tmp_path / "s.csv", size=1)
    manifest["models"][0]["labels"] = ["BOUNDED", "UNBOUNDED"]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert sheets.export(**files, output=tmp_path / "s.csv", size=1).counts["BOUNDED"] == 1


def test_edited_instructions_are_never_overwritten(tmp_path, sheets):
    sheets.blank()
    sheets.blank()
    instructions = tmp_path / "sheet.instructions.txt"
    instructions.write_text("Ask me about doubtful verbs.")
    with pytest.raises(FactorizeError, match=r"instructions.txt: this file exists"):
        sheets.blank()
    assert instructions.read_text() == "Ask me about doubtful verbs."


def test_shifted_lines_and_swapped_sides_are_refused(sheets):
    english = [f"The board adopted decision {n}." for n in range(100, 160)]
    french = [f"Le conseil a adopté la décision {n} avec les autres." for n in range(100, 160)]
    texts = {"source": english, "reference": french, "baseline": french, "system": french}
    with pytest.raises(FactorizeError, match=r"system.txt:.* shifted by 1"):
        sheets.blank(**texts | {"system": [*french[1:], ""]})
    with pytest.raises(FactorizeError, match="swapped"):
        sheets.blank(**texts | {"source": french, "reference": english})
    assert len(sheets.blank(**texts)) == 12


def test_a_wmt_test_set_is_read_as_its_sentences(tmp_path, write_test_set, sheets):
    def sgm(kind, text):
        segments = [f'<seg id="{n}">{text} {n}.</seg>' for n in (1, 2)]
        return [f'<{kind} setid="t">', '<doc docid="d">', *segments, "</doc>", f"</{kind}>"]

    texts = {"source": sgm("srcset", "She won race"), "reference": sgm("refset", "Course")}
    exported = sheets.export(**write_test_set(1, 1, **texts), output=tmp_path / "s.csv")
    assert sorted((row["Source"], row["Reference"]) for row in sheets.read(exported.path)) == [
        (f"She [[won]] race {n}.", f"Course {n}.") for n in (1, 2)
    ]


def test_copies_of_a_replaced_blank_sheet_can_still_be_scored(tmp_path, sheets):
    copy = sheets.fill(sheets.blank("sheet.xlsx"), [("yes", "yes", "system")] * 12)
    assert len(sheets.blank("sheet.xlsx", size=4)) == 4
    assert sheets.score(sheets.save(tmp_path / "a.csv", copy)).overall.translation.improved == 12


@pytest.mark.parametrize(
    ("test_set", "name", "message"),
    [
        ({"system": ["un"]}, "s.csv", r"baseline.txt has 12, .*system.txt has 1\."),
        ({"source": ["No|NULL past|NULL"] * 12}, "s.csv", "no labelled Simple Past verb"),
        ({}, "s.ods", "name in .xlsx or .csv"),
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
