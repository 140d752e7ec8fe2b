"""The whole experiment, through the command, with each engine."""

import json
import shutil

import pytest
from filelock import FileLock
from openpyxl import load_workbook

from factorize.corpus.lines import read_lines
from factorize.factors.moses import split_factors
from factorize.files import write_lines
from factorize.smt.moses.installation import PROGRAMS
from factorize.workflows.experiment import controls
from factorize.workflows.experiment.run import MARKER

QUICK = "--runs", "1", "--iterations", "3", "--pop-limit", "50"
AWKWARD = [
    ([], ""),
    (["she|NULL", "danced|UNBOUNDED", "&#91;|NULL", "x|NULL", "&#93;|NULL"], "elle dansait"),
    (["the|NULL", "judge|NULL", "signed|NULL"], "le juge a signé"),
    (["the|NULL", "report|NULL"] * 105, "le rapport"),
]


def ran(done):
    return {line.partition(":")[0] for line in done.stderr.splitlines() if "running" in line}


def translation(folder, system):
    return list(read_lines(folder / "translations" / "test" / f"{system}-1" / "text"))


@pytest.fixture(scope="module", params=["thot", "moses"])
def finished(request, tmp_path_factory, make_prepared, cli, thot):
    folder = tmp_path_factory.mktemp(request.param)
    # Only the folders that Moses' scripts see must have plain names.
    prepared = make_prepared(folder / "it's a $corpus", AWKWARD)
    output, options = folder / 'l\'été "1"', ["--engine", "thot"]
    if request.param == "moses":
        request.getfixturevalue("moses_home")
        output, options = folder / "été", ["--system", "aspect", "--system", "backoff"]
    arguments = ["experiment", prepared, "-o", output, *QUICK, *options]
    return prepared, output, arguments, json.loads(cli(*arguments, "--json").stdout)["systems"]


def test_the_label_decides_the_tense(finished):
    prepared, output, _, systems = finished
    wanted = [" a " in line for line in read_lines(prepared / "test.fr")][:20]
    right = {
        system: sum((" a " in a) == b for a, b in zip(translation(output, system), wanted))  # noqa: B905
        for system in ("baseline", "aspect")
    }
    assert right["aspect"] == 20
    assert right["baseline"] < 16
    assert not any("English" in warning for warning in systems["aspect"]["warnings"])
    assert set(systems["aspect"]["subsets"]) >= {"all", "simple_past"}
    assert (
        "against aspect</h1>"
        in (output / "results" / "test" / "aspect" / "report.html").read_text()
    )


def test_awkward_sentences_keep_their_lines_and_leak_no_label(finished):
    empty, unknown, unseen_label, long = translation(finished[1], "aspect")[-len(AWKWARD) :]
    assert (empty, unknown) == ("", "She danced [x]")
    assert "signed" in unseen_label
    assert long.count("rapport") == 105
    if "backoff" in finished[3]:
        assert "signed" not in translation(finished[1], "backoff")[-2]


def test_a_second_run_does_nothing_and_keeps_a_filled_sheet(finished, cli):
    _, output, arguments, _ = finished
    sheet = output / "sheets" / "test-aspect.xlsx"
    book = load_workbook(sheet)
    page = next(page for page in book if page.data_validations.count)
    page[str(page.data_validations.dataValidation[0].sqref).partition(":")[0]] = "yes"
    book.save(sheet)
    filled = sheet.read_bytes()
    done = cli(*arguments)
    assert ran(done) == set()
    assert "BLEU, Simple Past" in done.stdout
    assert "may hold answers" in done.stderr
    assert sheet.read_bytes() == filled


def test_new_labels_leave_the_baseline_finished(finished, cli, tmp_path):
    prepared, _, arguments, _ = finished
    again = shutil.copytree(prepared, tmp_path / "again")
    labelled = again / "train.factored.en"
    labelled.write_text(labelled.read_text().replace("|BOUNDED", "|UNBOUNDED", 1))
    lines = cli("experiment", again, *arguments[2:], "--dry-run").stdout.splitlines()
    for step in "alignment", "lm", "models/baseline", "tuning/baseline-1":
        assert f"## {step}: finished" in lines
    assert {"## models/boundedness", "## tuning/aspect-1", "## results/test/aspect"} <= set(lines)


def test_a_dry_run_needs_no_moses_and_writes_nothing(prepared, cli, tmp_path):
    options = "--moses-home", tmp_path / "absent", "--system", "shuffled", "--dry-run"
    script = cli("experiment", prepared, "-o", tmp_path / "out", *options).stdout
    assert [script.count(f"--mertargs '-r {seed}'") for seed in (1, 2, 3, 4)] == [1, 1, 1, 0]
    assert "## translations/test/shuffled-3" in script
    assert script.index("## text/shuffled") < script.index("## alignment")
    assert not (tmp_path / "out").exists()


def test_a_variant_is_checked_before_the_slow_oracle(prepared, cli, tmp_path):
    options = "--system", "oracle-tense", "--variant", f"mine={prepared}", "--dry-run"
    script = cli("experiment", prepared, "-o", tmp_path, "--moses-home", tmp_path, *options).stdout
    assert script.index("## text/mine") < script.index("## text/oracle-tense")


def test_all_that_moses_lacks_is_listed_before_any_work(prepared, cli, tmp_path):
    (tmp_path / "moses" / "bin").mkdir(parents=True)
    (tmp_path / "moses" / "bin" / "mert").touch(0o755)
    options = "-o", tmp_path / "out", "--moses-home", tmp_path / "moses"
    message = cli("experiment", prepared, *options, status=1).stderr
    assert [program for program in PROGRAMS if f"{program}," not in message] == [
        "bin/mert",
        PROGRAMS[-1],
    ]
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "out"], "Set MOSES_HOME"),
        (["-o", "my out", "--moses-home", "m"], "cannot take a path with ' '"),
        (["-o", "out", "--moses-home", "it's"], 'cannot take a path with "\'"'),
        (["-o", "out", "--engine", "thot", "--system", "backoff"], "needs --engine moses"),
        (["-o", "out", "--engine", "thot", "--lm", "prepared/train.fr"], "--lm needs Moses"),
        (["-o", "out", "--engine", "thot", "--variant", "mine=."], "lacks train.factored.en"),
    ],
)
def test_impossible_requests_are_refused(prepared, cli, monkeypatch, options, message):
    monkeypatch.delenv("MOSES_HOME", raising=False)
    assert message in cli("experiment", prepared, *options, cwd=prepared.parent, status=1).stderr
    assert [path.name for path in prepared.parent.iterdir()] == ["prepared"]


def test_a_folder_in_other_use_is_refused(prepared, cli, tmp_path, thot):
    arguments = "experiment", prepared, "--engine", "thot", "-o"
    assert "holds other files" in cli(*arguments, prepared, status=1).stderr
    (tmp_path / MARKER).touch()
    with FileLock(tmp_path / ".lock"):
        assert "another experiment" in cli(*arguments, tmp_path, status=1).stderr


def splits(prepared, suffix):
    return [prepared / f"{split}.{suffix}" for split in ("train", "tune", "test")]


def labels_of(path):
    return [label for line in read_lines(path) for (label,) in split_factors(line)[1]]


def test_shuffling_moves_labels_among_the_verbs_alone(prepared, monkeypatch):
    monkeypatch.chdir(prepared)
    controls.shuffle_labels(splits(prepared, "factored.en"))
    real, shuffled = labels_of(prepared / "train.factored.en"), labels_of(prepared / "train")
    assert sorted(real) == sorted(shuffled)
    assert [label == "NULL" for label in real] == [label == "NULL" for label in shuffled]
    assert 100 < sum(a != b for a, b in zip(real, shuffled, strict=True)) < 200


def test_the_oracle_reads_labels_off_the_french(prepared, monkeypatch, spacy_model, thot):
    spacy_model("fr_core_news_md")
    right = labels_of(prepared / "test.factored.en")
    labelled = splits(prepared, "factored.en")
    for path in labelled:
        write_lines(path, [line.replace("UNBOUNDED", "BOUNDED") for line in read_lines(path)])
    monkeypatch.chdir(prepared)
    controls.label_with_tenses(labelled, splits(prepared, "fr"))
    assert {"PC", "IMP"} <= set(labels_of(prepared / "test"))
    monkeypatch.chdir(prepared.parent)
    controls.label_from_tenses(labelled, [prepared / name for name in ("train", "tune", "test")])
    oracle = labels_of(prepared.parent / "test")
    assert sum(a != b for a, b in zip(right, oracle, strict=True)) <= 2
