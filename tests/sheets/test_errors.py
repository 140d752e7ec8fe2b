"""Sheets of `--questions errors`, filled in by evaluators who see only the sheet."""

import json
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from openpyxl import load_workbook

import factorize
from factorize.demo import SAMPLE
from factorize.errors import FactorizeError, FactorizeWarning
from factorize.sheets.filled import read_evaluations
from factorize.sheets.scoring import corrected_verbs
from factorize.sheets.settings import ScoreSettings
from factorize.tenses import target_language

LETTERS = "ABCDEF"
# Each translation ends in the answer that its verb deserves. They differ in the first 20 lines.
ANSWERS = {
    "baseline": ["form"] * 12 + ["aspect"] * 4 + ["right"] * 4 + ["tense"] * 4 + ["right"] * 16,
    "system": ["right"] * 16 + ["missing"] * 2 + ["ok"] * 2 + ["tense"] * 4 + ["right"] * 16,
}


@pytest.fixture
def files(write_test_set):
    def lines(answers):
        return [f"Team {n}; été {answer}" for n, answer in enumerate(answers, 1)]

    texts = {name: lines(answers) for name, answers in ANSWERS.items()}
    return write_test_set(20, 20, reference=lines(["correct"] * 40), **texts)


@pytest.fixture
def export(tmp_path, files, sheets):
    """Export for a language without a tense reader, which is quick."""

    def export(name="sheet.csv", **options):
        usual = {"questions": "errors", "language": "eo", "size": 40, "output": tmp_path / name}
        return sheets.export(**files | usual | options)

    return export


def judged(rows, answer=lambda deserved: deserved):
    return [
        row
        | {
            f"Verb in {letter}": answer(text.split()[-1])
            for letter in LETTERS
            if (text := row.get(f"Translation {letter}"))
        }
        for row in rows
    ]


@pytest.fixture
def filled(export, sheets):
    return judged(sheets.read(export().path))


@pytest.fixture
def score(tmp_path, sheets):
    return lambda rows, **options: sheets.score(sheets.save(tmp_path / "a.csv", rows), **options)


def test_equal_translations_are_shown_once_and_the_reference_hides_among_them(export, sheets):
    exported = export()
    rows = sheets.read(exported.path)
    asked = [f"{heading} {letter}" for letter in "ABC" for heading in ("Translation", "Verb in")]
    assert list(rows[0]) == ["Item", "Source", "Verb", *asked, "Comment", "Sheet code"]
    assert sum(not row["Translation C"] for row in rows) == 20
    places = Counter(x for row in rows for x in "ABC" if "correct" in row[f"Translation {x}"])
    assert places.total() == 40 and min(places[letter] for letter in "ABC") > 2
    assert "no verb is marked" in exported.warnings[0]


def test_the_command_gives_rates_kinds_and_a_test(tmp_path, filled, sheets, cli):
    done = cli("sheet", "score", sheets.save(tmp_path / "a.csv", filled), "--json")
    figures = json.loads(done.stdout)
    baseline, system = figures["errors"]["baseline"], figures["errors"]["system"]
    assert (baseline["rate"], baseline["interval"], baseline["delta"]) == (50, [50, 50], None)
    assert baseline["kinds"] == pytest.approx({"aspect": 10, "tense": 10, "form": 30, "missing": 0})
    assert (system["rate"], system["delta"]) == pytest.approx((15, -35))
    assert figures["verdict"] == (
        "The system gets fewer verbs wrong than the baseline: 15.0% wrong against 50.0% "
        "(p = 0.001)."
    )
    assert factorize.score_sheets(sheets=tmp_path / "a.csv").to_json() == figures


def test_most_rows_go_where_the_systems_differ_and_are_weighed_back(export, sheets, score):
    exported = export(size=24)
    assert exported.counts == {"the sentences differ": 18, "the sentences are equal": 6}
    assert 0 < exported.precision.rate < 20

    def wrong_where_equal(row):
        return judged([row], lambda _: "right" if row["Translation C"] else "form")[0]

    errors = score(list(map(wrong_where_equal, sheets.read(exported.path))), warn=print).errors
    assert errors["system"].rate == 50


def test_several_systems_are_named_and_their_tests_corrected(export, files, sheets, score, filled):
    alone = score(filled).errors["system"].p_value
    candidates = {"new": files["system"], "same": files["baseline"]}
    scores = score(judged(sheets.read(export(system=None, candidate=candidates).path)))
    assert scores.errors["new"].p_value == pytest.approx(2 * alone)
    assert (scores.errors["same"].delta, scores.errors["same"].p_value) == (0, 1)
    (pair,) = scores.pairs
    assert (pair.system, pair.rival, pair.p_value) == ("same", "new", pytest.approx(3 * alone))


def test_without_a_baseline_all_pairs_are_tested(tmp_path, export, files, sheets):
    candidates = {"old": files["baseline"], "new": files["system"], "twin": files["baseline"]}
    path = export(baseline=None, system=None, candidate=candidates).path
    scores = factorize.score_sheets(sheets=sheets.save(path, judged(sheets.read(path))))
    assert scores.verdict.startswith("The fewest wrong verbs are those of new.\n")
    assert len(scores.to_json()["pairs"]) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"system": None}, "2 to 5 systems, not 1"),
        ({"system": None, "candidate": dict.fromkeys("abcde", "x")}, "2 to 5 systems, not 6"),
        ({"candidate": {"a": "x"}}, "not both"),
        ({"system": None, "candidate": {"Reference": "x"}}, "cannot name a system"),
        ({"system": None, "candidate": {"baseline": "x"}}, "another name"),
        ({"system": None, "candidate": {"a": "x"}, "questions": "paper"}, "--questions to errors"),
        ({"overlap": 0.5}, "--overlap is for a team"),
        ({"size": 2, "evaluators": 3}, "too few for 3 evaluators"),
        ({"size": 1}, "each of the 2 strata"),
    ],
)
def test_a_refused_export_writes_nothing(tmp_path, export, options, message):
    with pytest.raises(FactorizeError, match=message):
        export(**options)
    assert not list(tmp_path.glob("sheet*"))


def test_the_better_system_is_always_named_first(export, files, sheets, cli):
    candidates = {"worse": files["baseline"], "twin": files["system"]}
    path = export(baseline={"old": files["system"]}, system=None, candidate=candidates).path
    shown = cli("sheet", "score", sheets.save(path, judged(sheets.read(path)))).stdout
    findings = [line.partition(":")[0] for line in shown.splitlines() if " gets " in line]
    assert findings == [f"{name} gets fewer verbs wrong than worse" for name in ("old", "twin")]
    assert re.search(r"old against worse +-35.0 +\[-\d+.\d, -\d+.\d\]", shown)
    for heading in "allow for testing several pairs", "p, rounded up", "grouped by how the systems":
        assert heading in shown


def test_typography_does_not_give_the_reference_away(export, files, sheets):
    files["reference"].write_text("L’équipe a dit « oui » – seule.\n" * 40, "utf-8")
    for system in ANSWERS:
        files[system].write_text("l&apos; équipe a dit &quot; oui &quot; - seule .\n" * 40, "utf-8")
    assert "Translation B" not in sheets.read(export(language="fi").path)[0]


def test_an_empty_translation_is_still_asked_about(export, files, sheets):
    files["system"].write_text(
        "\n" + files["system"].read_text("utf-8").partition("\n")[2], "utf-8"
    )
    assert sum("(empty)" in row.values() for row in sheets.read(export().path)) == 1


@pytest.mark.parametrize("missing", ["", "nan", "#N/A"])
def test_a_missing_reference_is_not_asked_about(export, files, sheets, score, missing):
    lines = files["reference"].read_text("utf-8").partition("\n")[2]
    files["reference"].write_text(f"{missing}\n{lines}", "utf-8")
    (counts,) = score(judged(sheets.read(export().path))).evaluators.values()
    assert (counts.rows, counts.references) == (40, 39)


def test_unanswered_and_unfinished_rows_are_counted_and_left_out(filled, score):
    differing = [row for row in filled if row["Translation C"]]
    differing[0] |= dict.fromkeys(["Verb in A", "Verb in B", "Verb in C"], "")
    differing[1] |= dict.fromkeys(["Verb in A", "Verb in B"], "")
    warnings = []
    scores = score(filled, warn=warnings.append)
    assert (scores.unanswered, scores.strata["the sentences differ"].judged) == (2, 18)
    assert f"answered in part: 1, the first being item {differing[1]['Item']}" in warnings[0]


def test_no_rate_is_given_while_a_stratum_has_no_answer(tmp_path, filled, sheets):
    path = sheets.save(tmp_path / "a.csv", [row for row in filled if row["Translation C"]])
    scores = factorize.score_sheets(sheets=[path], report=tmp_path / "report.html")
    assert not scores.errors and "in which the sentences are equal" in scores.verdict
    assert "No verdict" in (tmp_path / "report.html").read_text("utf-8")


def test_a_sheet_that_marks_only_the_faults_is_refused(export, sheets, score):
    rows = judged(
        sheets.read(export().path), lambda a: "" if a in ("right", "ok", "correct") else a
    )
    with pytest.raises(FactorizeError, match="no verb is called right"):
        score(rows)


def test_answers_beside_no_translation_are_ignored_unless_all_have_moved(filled, score):
    filled_down = [row | {"Verb in C": row["Verb in C"] or "form"} for row in filled]
    assert score(filled_down).errors == score(filled).errors
    asked = ["Verb in A", "Verb in B", "Verb in C"]
    shifted = zip(filled, filled[1:] + filled[:1], strict=True)
    with pytest.raises(FactorizeError, match="seem to have moved"):
        score([row | {name: other[name] for name in asked} for row, other in shifted])


def test_a_spoiled_sheet_is_refused(filled, score):
    first, *rest = filled
    swapped = {"Translation A": first["Translation B"], "Translation B": first["Translation A"]}
    for rows, message in [
        ([first | swapped, *rest], "translations A and B have changed places"),
        ([first | {"Verb in B": "wrong"}, *rest], "cell G2: .* Write right or aspect or tense"),
        ([{k: v for k, v in row.items() if k != "Verb in C"} for row in filled], "'Verb in C'"),
    ]:
        with pytest.raises(FactorizeError, match=message):
            score(rows)


def test_an_evaluator_who_often_rejects_the_reference_is_reported(tmp_path, export, sheets):
    rows = sheets.read(export().path)
    strict = judged(rows[:15], lambda a: "tense" if a == "correct" else a) + judged(rows[15:])
    with pytest.warns(FactorizeWarning, match="a fault in 15 of 40 verbs of the human reference"):
        factorize.score_sheets(sheets=sheets.save(tmp_path / "a.csv", strict))


def test_a_team_shares_the_rows_and_may_agree_on_all(export, sheets):
    exported = export(evaluators=3, overlap=0.25)
    assert [path.name for path in exported.paths] == [f"sheet-{n}.csv" for n in (1, 2, 3)]
    assert exported.rows == [20, 20, 20]
    for path in exported.paths:
        sheets.save(path, judged(sheets.read(path)))
    scores = sheets.score(*exported.paths)
    assert (scores.errors["baseline"].rate, scores.unanswered) == (50, 0)
    assert {each.kappa for each in scores.agreement} == {1}

    warnings = []
    assert sheets.score(*exported.paths[:2], warn=warnings.append).unanswered == 10
    assert warnings[0].startswith("sheet-3.csv is one of the export's 3 files, but was not given")
    with pytest.raises(FactorizeError, match="looks like a copy"):
        sheets.score(exported.path, shutil.copy(exported.path, exported.path.with_stem("again")))
    with pytest.raises(FactorizeError, match="may hold someone's answers"):
        export(evaluators=2)


def test_disputes_count_as_the_mean_until_an_adjudicator_rules(tmp_path, export, sheets):
    rows, disputed = sheets.read(export().path), tmp_path / "disputed.csv"
    strict = sheets.save(tmp_path / "a.csv", judged(rows))
    lenient = sheets.save(tmp_path / "b.csv", judged(rows, lambda a: a.replace("aspect", "right")))
    assert sheets.score(strict, lenient, disputed=disputed).errors["baseline"].rate == 45
    to_settle = sheets.read(disputed)
    assert len(to_settle) == 4
    assert all(row["The evaluators' answers"].endswith(": aspect / right.") for row in to_settle)

    sheets.save(disputed, judged(to_settle[:3], lambda a: "form" if a == "aspect" else ""))
    scores = sheets.score(disputed, strict, lenient, disputed=tmp_path / "rest.csv")
    kinds = scores.errors["baseline"].kinds
    assert (kinds["form"], kinds["aspect"]) == pytest.approx((37.5, 1.25))
    assert Counter(each.counted_as for each in scores.disputed) == {"form": 3, "mean": 1}
    assert len(sheets.read(tmp_path / "rest.csv")) == 1

    other_ruling = sheets.save(tmp_path / "other.csv", judged(to_settle))
    for paths, options, message in [
        ([strict, lenient], {"disputed": disputed}, "may hold someone's answers"),
        ([strict, lenient], {"disputed": strict}, "also an input"),
        ([disputed], {}, "Give the evaluators' sheets with it"),
        ([strict, lenient, disputed, other_ruling], {}, "Keep one of the two"),
    ]:
        with pytest.raises(FactorizeError, match=message):
            sheets.score(*paths, **options)


def test_the_report_has_the_verdict_a_plot_and_comments_as_text(tmp_path, filled, score):
    filled[0]["Comment"] = "<script>alert(1)</script>"
    score(filled, report=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "15.0% wrong against 50.0%" in page and "data:image/svg+xml" in page
    assert "Better in the system than in the baseline <span>16" in page
    assert "&lt;script&gt;" in page and "<script" not in page
    with pytest.raises(FactorizeError, match="End its name in"):
        score(filled, report=tmp_path / "sheet.key.json")


def test_it_has_no_labels_to_train_on(tmp_path, filled, sheets):
    settings = ScoreSettings(sheets=sheets.save(tmp_path / "a.csv", filled))
    with pytest.raises(FactorizeError, match="no labels to learn from"):
        list(corrected_verbs(*read_evaluations(settings, pytest.fail)))


def test_a_stored_sheet_is_still_scored(sheets):
    errors = sheets.score(Path(__file__).parent / "version-3-errors" / "sheet.csv").errors
    assert (errors["baseline"].rate, errors["system"].rate) == (100, 0)


@pytest.mark.skipif(not target_language("fr").is_installed(), reason="needs the French pipeline")
def test_the_verb_is_marked_in_each_translation(tmp_path, sheets):
    exported = factorize.export_sheet(
        questions="errors",
        source=SAMPLE / "source.en",
        reference=SAMPLE / "reference.fr",
        baseline=SAMPLE / "baseline.fr",
        system=SAMPLE / "aspect.fr",
        output=tmp_path / "sheet.csv",
        size=10,
    )
    assert exported.counts["the verb differs"] > 5
    rows = sheets.read(exported.paths[0])
    shown = [text for row in rows for x in LETTERS if (text := row.get(f"Translation {x}"))]
    assert sum("[[" in text for text in shown) > 0.8 * len(shown)
    assert "imparfait" in (tmp_path / "sheet.instructions.txt").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice (soffice)")
def test_round_trip_through_libreoffice(tmp_path, export, sheets):
    path = export("sheet.xlsx").path
    workbook = load_workbook(path, rich_text=True)
    verbs = workbook["Verbs"]
    assert all(len(each.prompt) <= 255 for each in verbs.data_validations.dataValidation)
    for cells, row in zip(verbs["E2:I41"], judged(sheets.read(path)), strict=True):
        for cell, letter in zip(cells[::2], "ABC", strict=True):
            cell.value = row[f"Verb in {letter}"] or None
    workbook.save(path)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", path]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    scores = sheets.score(tmp_path / "saved" / "sheet.xlsx", key=tmp_path / "sheet.key.json")
    assert scores.errors["baseline"].rate == 50
