"""Evaluators whose answers are doubtful, and what `sheet score` says of them and of disputes."""

import random
import sys
from contextlib import redirect_stderr
from itertools import count

import pytest

from factorize.cli.sheet import score
from factorize.sheets.settings import ScoreSettings
from tests.sheets.test_errors import export, files, judged  # noqa: F401 (two are fixtures)


def careful(deserved):
    return deserved


def lazy(_):
    return "right"


def guessing(seed=0):
    rng = random.Random(seed)
    return lambda _: rng.choice(["right", "form"])


def slipping(seed):
    rng = random.Random(seed)
    return lambda deserved: rng.choice(["right", "form"]) if rng.random() < 0.1 else deserved


@pytest.fixture
def team(export, sheets):  # noqa: F811
    numbers = count()

    def fill(*evaluators, overlap=0.55):
        name = f"team{next(numbers)}.csv"
        paths = export(name, evaluators=len(evaluators), overlap=overlap).paths
        for path, answer in zip(paths, evaluators, strict=True):
            sheets.save(path, judged(sheets.read(path), answer))
        return paths

    return fill


@pytest.fixture
def evaluators(sheets):
    return lambda paths: list(sheets.score(*paths, warn=print).evaluators.values())


@pytest.fixture
def terminal(capsys):
    """Give all that `sheet score` prints, in the order in which a terminal shows it."""

    def run(*paths, **options):
        with redirect_stderr(sys.stdout):
            score(ScoreSettings(sheets=paths, **options))
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    "answers", [(careful, careful, lazy), (careful, lazy), (careful, lazy, lazy)]
)
def test_only_those_who_accept_everything_are_reported(team, evaluators, answers):
    for counts, answer in zip(evaluators(team(*answers)), answers, strict=True):
        assert counts.is_doubtful == counts.finds_few_faults == (answer is lazy)


def test_one_who_guesses_is_reported(team, sheets):
    paths, warnings = team(careful, careful, guessing(), overlap=1), []
    sheets.score(*paths, warn=warnings.append)
    (warning,) = warnings
    assert f"{paths[2].name}: this evaluator" in warning and "agrees with no other" in warning
    assert "No verb rests on this evaluator alone" in warning


def test_one_who_rejects_everything_does_not_make_the_others_look_lenient(team, evaluators):
    found = evaluators(team(careful, careful, lambda _: "form"))
    assert [each.is_doubtful for each in found] == [False, False, True]


def test_a_poor_reference_does_not_hide_a_lazy_evaluator(team, evaluators):
    found = evaluators(team(lambda a: a.replace("correct", "tense"), lazy))
    assert [each.finds_few_faults for each in found] == [False, True]


def test_slips_and_too_few_shared_rows_report_nobody(team, evaluators):
    for paths in team(*map(slipping, range(3))), team(careful, lazy, overlap=0.1):
        assert not any(each.is_doubtful for each in evaluators(paths))


def test_an_adjudicator_judges_a_reported_evaluators_verbs_again(tmp_path, team, sheets, terminal):
    paths, disputed = team(careful, careful, lazy), tmp_path / "disputed.csv"
    shown = terminal(*paths, disputed=disputed)
    assert "Verbs that rest on this evaluator alone: 6." in shown
    assert "It also has the verbs that only a doubtful evaluator judged: 6." in shown
    assert f"This may be wrong, since it counts doubtful answers in {paths[2]}." in shown
    rows = sheets.read(disputed)
    assert sum("Judge every translation" in row["The evaluators' answers"] for row in rows) == 6

    shown = terminal(*paths, disputed)
    assert "disputed.csv: this adjudicator's sheet has no answers" in shown
    assert f"Settled by an adjudicator: 0. Still in dispute: {len(rows) - 6}." in shown
    assert sheets.score(*paths, disputed, warn=print).errors["baseline"].rate < 40

    shown = terminal(*paths, sheets.save(disputed, judged(rows)))
    assert f"Settled by an adjudicator: {len(rows) - 6}. Still in dispute: 0." in shown
    assert "that an adjudicator judged again: 6." in shown
    assert "15.0% wrong against 50.0%" in shown and "may be wrong" not in shown
    assert "No verb rests on this evaluator alone" in shown


def test_the_terminal_counts_what_the_report_lists(tmp_path, team, sheets, terminal):
    paths, report = team(careful, lazy, overlap=1), tmp_path / "report.html"
    sheets.save(paths[0], [row | {"Comment": "<b>unsure"} for row in sheets.read(paths[0])])
    shown = terminal(*paths, report=report)
    assert "unsure" not in shown and "[[" not in shown and "Comments: 40." in shown
    page = report.read_text("utf-8")
    for text in shown, page:
        assert "Verbs on which evaluators differ: 22 (in 22 of their translations)." in text
    assert "Translations on which evaluators differ <span>22" in page and "<b>unsure" not in page
    assert "A: reference; B: baseline, system" in page


def test_the_warning_stands_beside_the_verdict(tmp_path, team, terminal):
    # Three files are not given, and the report folds so many warnings away.
    paths, report = team(careful, lazy, careful, careful, careful)[:2], tmp_path / "report.html"
    after_verdict = terminal(*paths, report=report).partition("This may be wrong")[2]
    assert "this evaluator finds a fault in 0 of" in after_verdict
    unfolded = report.read_text("utf-8").partition('id="verdict"')[2].partition("<details")[0]
    assert "this evaluator finds a fault in 0 of" in unfolded
