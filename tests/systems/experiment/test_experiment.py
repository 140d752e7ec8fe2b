"""The whole experiment, through the command, with each engine."""

import copy
import json
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from filelock import FileLock
from openpyxl import load_workbook

from factorize.formats.lines import read_lines
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.results import summary_table, table_notes
from factorize.systems.experiment.run import MARKER
from factorize.systems.experiment.runner import Runner
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.systems.moses.installation import PROGRAMS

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
    # On so small a corpus, tuning may find nothing better than the starting weights.
    caveat = " (with untuned weights)" if any(systems["aspect"]["untuned_runs"].values()) else ""
    report = (output / "results" / "test" / "aspect" / "report.html").read_text()
    assert f"<h1>Baseline against aspect{caveat}</h1>" in report


def test_awkward_sentences_keep_their_lines_and_leak_no_label(finished):
    empty, unknown, unseen_label, long = translation(finished[1], "aspect")[-len(AWKWARD) :]
    assert (empty, unknown) == ("", "She danced [x]")
    assert "signed" not in unseen_label
    assert long.count("rapport") == 105
    if "backoff" in finished[3]:
        assert "signed" not in translation(finished[1], "backoff")[-2]


def test_mert_gets_another_seed_in_each_iteration(finished):
    if "backoff" not in finished[3]:
        pytest.skip("only Moses has MERT")
    log = (finished[1] / "logs" / "tuning.baseline-1.log").read_text()
    (seed,) = set(re.findall(r"bin/mert .* -r (\$\(\(.*\)\))", log))
    seeds = []
    for iteration in 1, 2:
        (finished[0] / f"run{iteration}.moses.ini").touch()
        seeds.append(subprocess.check_output(f"echo {seed}", shell=True, cwd=finished[0]))
    assert seeds == [b"1001\n", b"2001\n"]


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
    assert "no new sheet was written" in done.stderr
    assert sheet.read_bytes() == filled


def test_new_labels_leave_the_baseline_finished(finished, cli, tmp_path):
    prepared, _, arguments, _ = finished
    again = shutil.copytree(prepared, tmp_path / "again")
    labelled = again / "train.factored.en"
    labelled.write_text(labelled.read_text().replace("|BOUNDED", "|UNBOUNDED", 1))
    lines = cli("experiment", again, *arguments[2:], "--dry-run").stdout.splitlines()
    for step in "alignment", "lm", "models/baseline", "tuning/baseline-1":
        assert f"## {step}: finished" in lines
    assert {"## models/aspect", "## tuning/aspect-1", "## results/test/aspect"} <= set(lines)


def test_a_dry_run_needs_no_moses_and_writes_nothing(prepared, cli, tmp_path):
    options = "--moses-home", tmp_path / "absent", "--system", "shuffled", "--dry-run"
    script = cli("experiment", prepared, "-o", tmp_path / "out", *options).stdout
    assert [script.count(f" + {seed}))'") for seed in (1, 2, 3, 4)] == [1, 1, 1, 0]
    assert "## translations/test/shuffled-3" in script
    assert script.index("## text/aspect") < script.index("## alignment")
    assert not (tmp_path / "out").exists()


def test_a_variant_is_checked_before_the_slow_oracle(prepared, cli, tmp_path):
    options = "--system", "oracle-tense", "--variant", f"mine={prepared}", "--dry-run"
    folders = "-o", tmp_path / "out", "--moses-home", tmp_path
    script = cli("experiment", prepared, *folders, *options).stdout
    assert script.index("## text/mine") < script.index("## tenses/train")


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
        (["-o", "out", "--engine", "thot", "--variant", "source=."], "not reference, source"),
        (["-o", "out", "--engine", "thot", "--weights", "prepared/test.fr"], "7 numbers"),
        (["-o", "out", "--moses-home", "m", "--weights", "prepared/test.fr"], "no section"),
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


def test_a_corrected_reference_is_scored_and_nothing_is_decoded_again(finished, cli, tmp_path):
    prepared, output, arguments, systems = finished
    corrected, run = (
        shutil.copytree(prepared, tmp_path / "p"),
        shutil.copytree(output, tmp_path / "r"),
    )
    reference = corrected / "test.raw.fr"
    reference.write_text(reference.read_text().replace("Le ", "Ce "))
    done = cli("experiment", corrected, "-o", run, *arguments[4:], "--json")
    assert ran(done) == {f"results/test/{name}" for name in systems}
    before, after = (
        each["aspect"]["subsets"]["all"]["bleu"]
        for each in (systems, json.loads(done.stdout)["systems"])
    )
    assert after["system"] < before["system"]


@pytest.mark.parametrize(
    ("edited", "read"),
    [("test.fr", "test.raw.fr"), ("test.raw.en", "test.en"), ("tune.raw.fr", "tune.fr")],
)
def test_a_correction_that_would_be_ignored_is_refused(prepared, cli, tmp_path, edited, read):
    (prepared / edited).write_text("Well " + (prepared / edited).read_text())
    done = cli("experiment", prepared, "-o", tmp_path / "out", "--engine", "thot", status=1)
    assert re.search(f"{edited} was edited, but .* {read}", done.stderr)
    assert not (tmp_path / "out").exists()


def test_the_slow_steps_of_the_first_release_are_kept(prepared, tmp_path, thot):
    with tarfile.open(Path(__file__).with_name("run-v1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    plan = Plan(
        ExperimentSettings(
            prepared=prepared, output=tmp_path / "run", engine="thot", runs=1, iterations=3
        )
    )
    runner = Runner(plan.folder)
    unfinished = [runner.name(step) for step in plan.steps if not runner.is_finished(step)]
    # A table of labelled words has gained the entries that stand in for unseen labels.
    slow = {"models/aspect", "tuning/aspect-1"}
    assert {name.partition("/")[0] for name in unfinished if name not in slow} == {
        "inputs",
        "decodings",
        "translations",
        "results",
    }
    assert runner.outdated_for(plan.parts_of(plan.systems[1], run=1), plan.steps) is None


def test_the_table_shows_the_constant_and_marks_untuned_weights(finished):
    figures = copy.deepcopy(finished[3]["aspect"])
    figures["untuned_runs"] = {"baseline": [], "system": [1]}
    rows = summary_table({"aspect": figures}).rows
    assert [(row[2].endswith("†"), row[3].endswith("†")) for row in rows[:1]] == [(False, True)]
    assert any(note.startswith("†") for note in table_notes({"aspect": figures}))
    if figures["tense"]:
        assert (rows[0][1], rows[0][-1]) == ("Aspect score", "50.00")
        assert rows[-1][-1] == f"{figures['tense']['labels']['all']['commonest_share']:.2f}"
