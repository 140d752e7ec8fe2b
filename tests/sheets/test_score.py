import json
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from factorize.errors import FactorizeError
from factorize.sheets.filled import read_evaluations
from factorize.sheets.layout import BETTER, DIFFERENCE, IDENTIFIED, LABEL_RIGHT, RIGHT_LABEL
from factorize.sheets.reading import is_sheet
from factorize.sheets.scoring import Accuracy, Outcomes, corrected_verbs
from factorize.sheets.settings import ScoreSettings
from factorize.sheets.summary import score_tables, uncounted_answers, verdict

QUESTIONS = (IDENTIFIED, LABEL_RIGHT, BETTER, DIFFERENCE)
ANSWERS = [
    *[("yes", "yes", "system", "tense")] * 4,
    *[("yes", "no", "baseline", "word choice")] * 2,
    ("yes", "yes", "same"),
    ("yes", "", "system"),
    ("yes", "yes", ""),
    ("no", "yes", "system"),
    ("", "yes", "system"),
]


def corrected(*paths):
    (evaluation,) = read_evaluations(ScoreSettings(sheets=paths), pytest.fail)
    return list(corrected_verbs(evaluation))


def assert_scores_of_answers(scores):
    (warning,) = uncounted_answers(scores)
    assert "leave it empty: 1," in warning
    tally = scores.overall
    assert tally.identification == Accuracy(correct=9, incorrect=1, unanswered=2, disputed=0)
    assert tally.label == Accuracy(correct=6, incorrect=2, unanswered=1, disputed=0)
    assert tally.translation == Outcomes(5, 1, 2, unanswered=1, disputed=0)
    assert tally.translation_by_label["not_judged"].improved == 1
    assert tally.translation_by_difference["tense"].improved == 4
    assert tally.translation_by_difference["word choice"].worsened == 2


def test_the_counts_of_the_paper_give_its_tables(tmp_path, sheets, cli):
    table_7 = {"yes": (31, 69, 17), "no": (15, 29, 21)}
    answers = [("no", "yes", "system")] * 18 + [
        ("yes", label, better)
        for label, counts in table_7.items()
        for better, count in zip(("system", "same", "baseline"), counts, strict=True)
        for _ in range(count)
    ]
    rows = sheets.fill(sheets.blank(bounded=100, unbounded=100, size=200), answers)
    path = sheets.save(tmp_path / "sheet.csv", rows)
    printed = " ".join(cli("sheet", "score", path).stdout.split())
    assert "Verb identification 182 (91%) 18 (9%) 200" in printed
    assert "Predicted label 117 (64%) 65 (36%) 182" in printed
    assert "Total 46 (25%) 98 (54%) 38 (21%) 182" in printed
    assert printed.endswith("46 improved, 38 worsened (sign test, p = 0.446).")
    figures = json.loads(cli("sheet", "score", path, "--json").stdout)
    assert figures["overall"]["translation_by_label"]["incorrect"]["worsened"] == 21


@pytest.mark.parametrize(("winner", "word"), [("system", "better"), ("baseline", "worse")])
def test_the_verdict_has_a_direction(tmp_path, sheets, winner, word):
    rows = sheets.fill(sheets.blank(), [("yes", "yes", winner)] * 12)
    scores = sheets.score(sheets.save(tmp_path / "a.csv", rows))
    assert scores.overall.p_value == pytest.approx(2 * 0.5**12)
    assert verdict(scores).startswith(f"The system translates the verbs {word} ")


@settings(max_examples=25)
@given(
    st.permutations(range(12)),
    st.sampled_from(",;\t"),
    st.sampled_from([str, str.upper, str.lower]),
    st.data(),
)
def test_the_way_of_saving_changes_nothing(tmp_path, sheets, order, separator, case, data):
    filled = sheets.fill(sheets.blank(), ANSWERS)
    headings = data.draw(st.permutations([*filled[0], "Mine"]))
    rows = [{case(h): f" {case(filled[n].get(h, 'x'))}" for h in headings} for n in order]
    extras = {"above": [["Second round"], []], "below": [[], [""] * len(headings)]}
    assert_scores_of_answers(
        sheets.score(sheets.save(tmp_path / "a.csv", rows, delimiter=separator, **extras))
    )


def test_deleted_rows_are_unanswered_and_notes_are_passed_over(tmp_path, sheets):
    rows = sheets.fill(sheets.blank(), ANSWERS)[:-1]
    assert_scores_of_answers(
        sheets.score(sheets.save(tmp_path / "a.csv", rows, below=[["Done on Monday"]]))
    )


@pytest.mark.parametrize(
    ("column", "written", "message"),
    [
        (IDENTIFIED.heading, "maybe", r"a.csv:3: cell H3: cannot read the answer 'maybe'"),
        (LABEL_RIGHT.heading, "?", r"cell I3: cannot read the answer '\?'"),
        (LABEL_RIGHT.heading, "-1", "cell I3: cannot read"),
        (BETTER.heading, "A/B", "cell J3: .* Write A or B or same"),
        ("Label", "TELIC", "cell D3: item 2 had the Label"),
        ("Item", "13", "cell A3: '13' is not an item of this sheet"),
        ("Item", "1", "cell A3: item 1 is also at .*cell A2"),
        ("Sheet code", "v1-00000000", "cell M3: 'v1-00000000' is not this sheet's code"),
        ("Sheet code", "v4-00000000", "cell M3: this has format version 4"),
    ],
)
def test_a_fault_names_its_cell(tmp_path, sheets, column, written, message):
    rows = sheets.blank()
    rows[1][column] = written
    with pytest.raises(FactorizeError, match=message):
        sheets.score(sheets.save(tmp_path / "a.csv", rows))


def test_nothing_is_counted_twice(tmp_path, sheets):
    rows = sheets.blank()
    with pytest.raises(FactorizeError, match=r"cell A14: item 1 is also at .*cell A2"):
        sheets.score(sheets.save(tmp_path / "a.csv", [*rows, rows[0]]))
    with pytest.raises(FactorizeError, match="given twice"):
        sheets.score(*[tmp_path / "sheet.csv"] * 2)


def test_only_the_sheets_own_key_will_do(tmp_path, sheets):
    sheets.blank()
    sheets.blank("other.csv", size=10)
    sheet, key = tmp_path / "sheet.csv", tmp_path / "sheet.key.json"
    with pytest.raises(FactorizeError, match="this key has the code"):
        sheets.score(sheet, key=tmp_path / "other.key.json")
    with pytest.raises(FactorizeError, match="different exports"):
        sheets.score(sheet, tmp_path / "other.csv")
    stored = key.read_text()
    for text, message in {
        stored.replace('"a": "system"', '"a": "baseline"', 1): "changed after the export",
        stored.replace('"format_version": 3', '"format_version": 4'): "format version 4",
        stored[:99]: "cannot read this as JSON",
        "[]": "not a usable key",
        "[" * 100_000: "nests deeper",
    }.items():
        key.write_text(text)
        with pytest.raises(FactorizeError, match=message):
            sheets.score(sheet)
    moved = key.rename(tmp_path / "moved.json")
    moved.write_text(stored)
    with pytest.raises(FactorizeError, match="its key is not beside it"):
        sheets.score(sheet)
    assert sheets.score(sheet, key=moved).verbs == 12


def test_several_evaluators_give_kappa_and_one_vote_a_verb(tmp_path, sheets, cli):
    rows = sheets.blank()
    paths = [
        sheets.save(tmp_path / name, sheets.fill(rows, [("yes", a, "system") for a in labels]))
        for name, labels in {"a.csv": "yyyyyynnnn", "b.csv": "yyyyynynnny"}.items()
    ]
    scores = sheets.score(*paths)
    identified, label, _ = scores.agreement
    assert identified.kappa is None
    assert (label.verbs, label.agreed) == (10, 8)
    assert label.kappa == pytest.approx((0.8 - 0.52) / (1 - 0.52))
    assert scores.overall.label == Accuracy(correct=7, incorrect=4, unanswered=0, disputed=2)
    assert scores.overall.translation.improved == 11
    assert "label 10 8 (80%) 0.58" in " ".join(cli("sheet", "score", *paths).stdout.split())


def test_disagreements_count(tmp_path, sheets):
    """Two sheets that accept 91% and 88% of the labels, and never reject the same one."""
    rows = sheets.blank(bounded=50, unbounded=50, size=100)
    labels = {"a.csv": "n" * 9 + "y" * 91, "b.csv": "y" * 88 + "n" * 12}
    paths = [
        sheets.save(tmp_path / name, sheets.fill(rows, [("yes", a, "same") for a in answers]))
        for name, answers in labels.items()
    ]
    tally = sheets.score(*paths).overall
    assert tally.label == Accuracy(89.5, 10.5, unanswered=0, disputed=21)
    low, high = tally.rates["label"].interval
    assert 80 < low < tally.rates["label"].rate == 89.5 < high < 95


def test_the_label_accuracy_of_running_text_undoes_the_even_draw(tmp_path, sheets):
    rows = sheets.blank(bounded=90, unbounded=10, size=20)
    always_bounded = [("yes", "yes" if row["Label"] == "BOUNDED" else "no") for row in rows]
    tally = sheets.score(sheets.save(tmp_path / "a.csv", sheets.fill(rows, always_bounded))).overall
    assert tally.rates["label"].rate == 50
    assert tally.rates["label_in_running_text"].rate == pytest.approx(90)
    assert tally.commonest_label_in_running_text == 100


def test_a_key_that_does_not_count_the_labels_gives_no_running_text(sheets):
    tally = sheets.score(Path(__file__).parent / "version-2" / "sheet.csv").overall
    assert tally.rates["label"] and tally.rates["label_in_running_text"] is None


def test_an_adjudicator_settles_the_papers_questions(tmp_path, sheets):
    rows = sheets.blank()
    first = sheets.save(tmp_path / "a.csv", sheets.fill(rows, [("yes", "yes", "system")] * 2))
    answers = [("yes", "yes", "system"), ("yes", "no", "baseline")]
    second = sheets.save(tmp_path / "b.csv", sheets.fill(rows, answers))
    scores = sheets.score(first, second, disputed=tmp_path / "d.csv", report=tmp_path / "r.html")
    assert scores.overall.translation == Outcomes(1.5, 0, 0.5, unanswered=0, disputed=1)
    assert "1.5 improved, 0.5 worsened" in (tmp_path / "r.html").read_text("utf-8")
    (row,) = sheets.read(tmp_path / "d.csv")
    assert row["The evaluators' answers"] == "Label right: no / yes. Better translation: A / B."

    ruling = sheets.save(tmp_path / "d.csv", sheets.fill([row], [("", "no", "baseline")]))
    tally = sheets.score(first, second, ruling).overall
    assert (tally.label, tally.translation) == (Accuracy(1, 1, 0, 0), Outcomes(1, 0, 1, 0, 0))
    assert (len(corrected(first, second)), len(corrected(first, second, ruling))) == (1, 2)


@pytest.mark.parametrize("folder", ["version-1-blank", "version-2"])
def test_an_earlier_sheet_can_go_to_an_adjudicator(tmp_path, sheets, folder):
    shutil.copytree(Path(__file__).parent / folder, tmp_path, dirs_exist_ok=True)
    rows = sheets.read(tmp_path / "sheet.csv")
    paths = [
        sheets.save(tmp_path / f"{answer}.csv", sheets.fill(rows, [("yes", answer, "same")] * 6))
        for answer in ("yes", "no")
    ]
    sheets.score(*paths, disputed=tmp_path / "d.csv", report=tmp_path / "r.html")
    ruled = sheets.fill(sheets.read(tmp_path / "d.csv"), [("", "yes")] * 6)
    tally = sheets.score(*paths, sheets.save(tmp_path / "d.csv", ruled)).overall
    assert tally.label == Accuracy(len(rows), 0, 0, 0)


def test_rows_of_other_members_are_not_an_evaluators_unanswered(tmp_path, sheets, write_test_set):
    exported = sheets.export(**write_test_set(), output=tmp_path / "s.csv", size=12, evaluators=2)
    for path in exported.paths:
        sheets.save(path, sheets.fill(sheets.read(path), [("yes", "yes", "system")] * 12))
    scores = sheets.score(*exported.paths)
    assert scores.overall.translation.improved == 12
    assert [each.identification for each in scores.evaluators.values()] == [
        Accuracy(7, 0, 0, 0)
    ] * 2


def test_disputed_verbs_are_listed_with_each_answer(tmp_path, sheets):
    rows = sheets.blank()
    agreed = ("yes", "yes", "system")
    answers = {
        "a.csv": [agreed, agreed, agreed],
        "b.csv": [agreed, ("yes", "no", "system"), ("yes", "yes", "baseline")],
        "c.csv": [agreed, ("yes", "no", "system")],
    }
    paths = [sheets.save(tmp_path / name, sheets.fill(rows, answers[name])) for name in answers]
    scores = sheets.score(*paths)
    assert [(d.item, d.question, [*d.answers.values()], d.counted_as) for d in scores.disputed] == [
        (2, "label", ["yes", "no", "no"], "mean"),
        (3, "translation", ["improved", "worsened"], "mean"),
    ]
    listed = ["3", rows[2]["Source"], rows[2]["Label"], "translation"]
    assert score_tables(scores)[0].rows[1] == [*listed, "improved", "worsened", "–", "mean"]
    assert sheets.score(*paths[:1]).disputed == []


@pytest.fixture
def name_labels(tmp_path, sheets):
    """Fill a sheet of tenses, all PC, with an answer on the label and the right label a row."""
    blank = sheets.blank(source=[f"Team|NULL {n}|NULL left|PC" for n in range(1, 13)])

    def fill(name, *answers):
        rows = sheets.fill(blank, [("yes", is_right) for is_right, _ in answers])
        for row, (_, label) in zip(rows, answers, strict=False):
            row[RIGHT_LABEL.heading] = label
        return sheets.save(tmp_path / name, rows)

    return fill


def test_an_evaluator_names_the_right_label_among_many(name_labels, sheets):
    path = name_labels("a.csv", ("no", " imp"), ("", "IMP"), ("", "PC"), ("no", "PQP"))
    assert [verb.label for verb in corrected(path)] == ["IMP", "IMP", "PC", "PQP"]
    tally = sheets.score(path).overall
    assert (tally.label, tally.commonest_label_correct) == (Accuracy(1, 3, 0, 0), 2)
    assert tally.right_labels == {"PC": {"IMP": 2, "PQP": 1}}


def test_a_wrong_label_with_no_agreed_replacement_teaches_nothing(name_labels, sheets):
    first = name_labels("a.csv", ("no", "IMP"), ("no", ""), ("no", ""))
    second = name_labels("b.csv", ("no", "PRES"), ("no", ""), ("no", "PS"))
    assert [verb.label for verb in corrected(first, second)] == ["PS"]
    scores = sheets.score(first, second)
    assert [each.question for each in scores.disputed] == ["right_label"]
    assert scores.overall.commonest_label_correct is None


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (("no", "future"), "cell J2: 'future' is not a label of this sheet. Write IMP or PC"),
        (("yes", "IMP"), "IMP contradicts the answer yes"),
        (("no", "PC"), "PC contradicts the answer no"),
    ],
)
def test_a_named_label_must_fit(name_labels, answer, message, sheets):
    with pytest.raises(FactorizeError, match=message):
        sheets.score(name_labels("a.csv", answer))


def test_answers_become_training_data(tmp_path, sheets):
    rows = sheets.fill(sheets.blank(), ANSWERS)
    path = sheets.save(tmp_path / "a.csv", rows)
    opposite = {"BOUNDED": "UNBOUNDED", "UNBOUNDED": "BOUNDED"}
    expected = [
        (row["Source"], row["Label"] if answer == "yes" else opposite[row["Label"]])
        for row in rows
        if row[IDENTIFIED.heading] == "yes" and (answer := row[LABEL_RIGHT.heading])
    ]
    verbs = corrected(path)
    assert [
        (f"Team {v.tokens[1]} [[{v.tokens[v.positions[0]]}]] .", v.label) for v in verbs
    ] == expected
    bounded = sum(label == "BOUNDED" for _, label in expected)
    assert sheets.score(path).overall.commonest_label_correct == max(bounded, 8 - bounded)
    assert is_sheet(path) and not is_sheet(tmp_path / "source.txt")


@pytest.mark.parametrize("folder", ["version-1", "version-2", "version-3"])
def test_a_stored_sheet_is_still_scored(sheets, folder):
    tally = sheets.score(Path(__file__).parent / folder / "sheet.csv").overall
    assert (tally.label, tally.translation) == (Accuracy(1, 1, 0, 0), Outcomes(1, 1, 0, 0, 0))


def test_comments_are_kept_with_the_author_of_a(tmp_path, sheets):
    rows = sheets.blank()
    rows[2]["Comment"] = "A drops\nthe [negation]"
    scores = sheets.score(sheets.save(tmp_path / "a.csv", rows))
    (comment,) = scores.comments
    assert (comment.item, comment.sentence) == (3, rows[2]["Source"])
    assert (comment.comment, comment.a) == (
        rows[2]["Comment"],
        rows[2]["Translation A"].split()[-1],
    )
    assert score_tables(scores)[0].rows[0][-1] == "A drops the [negation]"


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice (soffice)")
def test_round_trip_through_libreoffice(tmp_path, sheets):
    def convert(path, target):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        folder = tmp_path / "saved"
        command = ["soffice", profile, "--headless", "--convert-to", target, "--outdir", folder]
        subprocess.run([*command, path], check=True, capture_output=True, timeout=300)
        return folder / f"{path.stem}.{target.partition(':')[0]}"

    rows = sheets.fill(sheets.blank("sheet.xlsx", opening="=1+1_x000D_"), ANSWERS)
    workbook = load_workbook(tmp_path / "sheet.xlsx")
    for row, cells in zip(rows, workbook["Verbs"]["H2:K13"], strict=True):
        for question, cell in zip(QUESTIONS, cells, strict=True):
            cell.value = row[question.heading] or None
    workbook.save(tmp_path / "sheet.xlsx")

    saved = convert(tmp_path / "sheet.xlsx", "xlsx")
    semicolons = convert(tmp_path / "sheet.xlsx", "csv:Text - txt - csv (StarCalc):59,34,76")
    shutil.copy(tmp_path / "sheet.key.json", saved.parent)
    assert semicolons.read_text(encoding="utf-8").startswith("Item;Source;")
    assert len(load_workbook(saved)["Verbs"].data_validations.dataValidation) == len(QUESTIONS)
    for path in saved, semicolons:
        assert sheets.read(path) == rows
        assert_scores_of_answers(sheets.score(path))
