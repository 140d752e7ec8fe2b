"""Whose scores are whose, and lines that people did not rate."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.evaluation.segment_scores import read_segment_scores
from factorize.evaluation.texts import Text
from factorize.formats.files import write_lines

CASES = Path(__file__).with_name("cases")
SAME_NAME = "--reference ref.fr --baseline old/out.fr --system new/out.fr"
PEOPLE = "--reference ref.fr --baseline a.fr --system b.fr"
SYSTEMS = {"old": [Text("old.fr", ["a", "b", "c"])], "new": [Text("new.fr", ["d", "e", "f"])]}


def printed_by_comet(path, scores):
    return [f"{path}\tSegment {n}\tscore: {score}" for n, score in enumerate(scores)]


def read(tmp_path, lines, systems=SYSTEMS, kept=()):
    write_lines(tmp_path / "scores", lines)
    found = read_segment_scores("mqm", [tmp_path / "scores"], systems, kept)
    return found.by_output[:, found.rated].tolist()


def test_files_of_one_name_are_told_apart_by_their_folders(command, tmp_path):
    printed = command(f"{SAME_NAME} --scores comet=comet.txt", case="comet-same-name").stdout
    assert "The system is significantly better than the baseline" in printed
    shutil.copytree(CASES / "comet-same-name", tmp_path / "run")
    from_above = "--reference run/ref.fr --baseline ./run/old/out.fr --system run/new/out.fr"
    assert "significantly better" in command(f"{from_above} --scores comet=run/comet.txt").stdout


def test_scores_for_another_path_are_refused(command):
    options = "--reference ref.fr --baseline baseline.fr --system tuned.fr --scores comet=comet.txt"
    with pytest.raises(FactorizeError, match=r"no scores for baseline.fr, only for tuned.fr, base"):
        command(options, case="comet-one-column-twice")


def test_each_folders_own_scores_in_either_order(command, tmp_path):
    shutil.copytree(CASES / "comet-same-name", tmp_path, dirs_exist_ok=True)
    for folder, score in ("old", 0.5), ("new", 0.7):
        write_lines(tmp_path / folder / "log", printed_by_comet("out.fr", [score] * 30))
    figures = json.loads(
        command(f"{SAME_NAME} --scores c=new/log --scores c=old/log --json").stdout
    )
    assert figures["subsets"]["all"]["c"]["delta"] == pytest.approx(0.2)


def test_a_path_with_two_meanings_is_refused(command, files, tmp_path):
    files()
    (tmp_path / "new").mkdir()
    (tmp_path / "system").rename(tmp_path / "new" / "baseline")
    write_lines(tmp_path / "new" / "log", printed_by_comet("baseline", [0.5] * 7))
    with pytest.raises(FactorizeError, match="may be the scores of baseline or of new/baseline"):
        command(
            "--reference reference --baseline baseline --system new/baseline --scores c=new/log"
        )


def test_plain_numbers_in_the_wrong_order_are_refused(run):
    reference = [f"Le meunier a dit que la roue {n} était cassée." for n in range(40)]
    poor = [line.replace("a dit", "prétendait") for line in reference]
    texts = {"baseline": reference[:10] + poor[10:], "system": poor[:10] + reference[10:]}
    old, new = [1] * 10 + [0.5] * 30, [0.5] * 10 + [1] * 30
    noise = [n % 2 * 9 for n in range(40)]  # so that one file alone does not show it
    old, new = ([a + b for a, b in zip(each, noise, strict=True)] for each in (old, new))
    texts |= {"reference": reference, "source": None}
    assert run(**texts, scores={"c": [old, new]}).difference("c").delta == 0.25
    with pytest.raises(FactorizeError, match="in this order: baseline, system"):
        run(**texts, scores={"c": [new, old]})


def test_unrated_lines_are_left_out_and_counted(command, tmp_path):
    options = f"{PEOPLE} --scores mqm=a.mqm --scores mqm=b.mqm --report {tmp_path}/r.html --json"
    figures = json.loads(command(options, case="human-scores").stdout)
    a, b = ((CASES / "human-scores" / name).read_text().split() for name in ("a.mqm", "b.mqm"))
    gains = [float(y) - float(x) for x, y in zip(a, b, strict=True) if "None" not in (x, y)]
    assert (len(gains), figures["unrated"]) == (25, {"mqm": 5})
    assert figures["subsets"]["all"]["mqm"]["delta"] == pytest.approx(sum(gains) / 25)
    assert figures["verdict"].startswith("The system is significantly better")
    assert "25 lines that are rated for every system, and leaves out 5" in figures["notes"][0]


def test_a_subset_without_ratings_has_no_score(run, tmp_path):
    scores = {"mqm": [[None, 1, 1, 1, 1, 1, 1], [2, float("nan"), 3, 3, 3, 3, 3]]}
    found = run(scores=scores, subsets=list("aabbbbb"), report=tmp_path / "report.html")
    assert found.difference("mqm").delta == 2
    assert found.to_json()["subsets"]["by:a"]["mqm"] is None


@pytest.mark.parametrize(
    "table",
    [
        "new -1|new None|new -3|old\t-4|old\t-5|old\t-6|ref None|ref 0|ref None",
        "system mqm_avg_score seg_id|new\t-3.0 3|new\t-1.0 1|old\t-4 1|old\t-5 2|old\t-6 3",
        "Ratings||System;Line;Score|new;1;-0,5|new;1;-1,5|new;3.0;-3|old;1;-4|old;2;|old;3;-6|",
        "sys\thyp\tscore\tseg_id|X\td\t-1\t1|X\tf\t-3\t3|Y\ta\t-4\t1|Y\tc\t-6\t3",
    ],
)
def test_tables_with_a_system_on_each_row(tmp_path, table):
    assert read(tmp_path, table.split("|")) == [[-4, -6], [-1, -3]]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("old.1 1|old.1 1|old.1 1|new 1|new 1|new 1", "named 'old', only for old.1, new"),
        ("old 1|old 1|new 1|new 1", "has 2 scores, but old.fr has 3 lines"),
        ("system,seg_id,score|old,0,1|new,0,1", "scores:2: '0' is not the number of a line"),
        ("system,seg_id,score|old,4,1|new,4,1", "has 4 scores"),
        ("system,seg_id,score|old,1,1|new,2,1", "no line has a score of mqm for every output"),
        ("system,seg_id,score|old,1,1|Old,2,1", "scores:3: are 'Old' and 'old' one system"),
        ("system,seg_id,score", "no rows"),
        ("system,seg_id,score|old,1,good", "scores:2: 'good' is not a score"),
        ("system,line,translation,score|old,1,a,1|new,1,x,1", "new.fr:1: this is not the transl"),
        ("system\tseg_id\tcategory\tseverity|old\t1\tStyle\tMinor", "single MQM errors"),
        ("a\tSegment 0\tscore: 1|a\tSegment 0\tscore: 1", "where segment 1 should"),
    ],
)
def test_refusals(tmp_path, table, message):
    with pytest.raises(FactorizeError, match=message):
        read(tmp_path, table.split("|"))


def test_tuning_runs_do_not_share_their_systems_ratings(tmp_path):
    runs = {"old": [*SYSTEMS["old"], *SYSTEMS["new"]]}
    with pytest.raises(FactorizeError, match=r"may be the scores of old.fr or of new.fr"):
        read(tmp_path, ["old 1"] * 3, runs)


def test_line_numbers_count_a_test_suite_that_is_left_out(tmp_path):
    table = ["system,seg_id,score", "old,2,1", "old,4,2", "new,2,3", "new,4,4"]
    assert read(tmp_path, table, kept=[False, True, True, True, False]) == [[1, 2], [3, 4]]


@settings(max_examples=20)
@given(st.permutations([(name, line) for name in SYSTEMS for line in (1, 2, 3)]))
def test_the_order_of_numbered_rows_does_not_matter(tmp_path_factory, rows):
    table = [f"{name},{line},{line * (1 if name == 'old' else 10)}" for name, line in rows]
    found = read(tmp_path_factory.mktemp("table"), ["system,seg_id,score", *table])
    assert found == [[1, 2, 3], [10, 20, 30]]
