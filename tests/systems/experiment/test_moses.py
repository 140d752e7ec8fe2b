"""The configurations and the filtered tables, against Moses' own scripts."""

import subprocess

import pytest

from factorize.formats.lines import read_lines
from factorize.systems import phrases
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.runner import Runner
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.systems.moses import installation

VALUES = {
    "moses": "/m",
    "work": "/w",
    "prepared": "/p",
    "language": "de-CH",
    "detokenizer_language": "de",
    "lm_text": "/w/lm",
}


@pytest.mark.parametrize("name", installation.NAMES)
def test_every_path_of_a_template_is_filled_in(name):
    before, after = (installation.filled(name, values).splitlines() for values in ({}, VALUES))
    changed = [new for old, new in zip(before, after, strict=True) if old != new]
    assert [line.split("=")[1].strip() for line in changed] == list(VALUES.values())
    assert not any("/path/to" in line for line in after)


@pytest.fixture(scope="module")
def configured(tmp_path_factory, make_prepared, cli, moses_home):
    folder = tmp_path_factory.mktemp("configs")
    cli("moses-config", make_prepared(folder / "prepared"), "-o", folder / "work")
    return folder / "prepared", folder / "work"


def run_script(work, system):
    arguments = ["bash", work / "run.sh", system, "--maximum-iterations", "2"]
    return subprocess.run([*arguments, "--mertargs", "-r 1"], capture_output=True, text=True)


@pytest.fixture(scope="module")
def trained(configured):
    for system in installation.EMS_SYSTEMS:
        done = run_script(configured[1], system)
        assert done.returncode == 0, done.stderr[-2000:]
    return configured


def follows_the_labels(output, prepared):
    pairs = zip(read_lines(output), read_lines(prepared / "test.raw.fr"), strict=True)
    return all((" a " in line) == (" a " in wanted) and line[0].isupper() for line, wanted in pairs)


@pytest.mark.parametrize("system", installation.EMS_SYSTEMS)
def test_the_plain_commands_use_the_factor(trained, system):
    prepared, work = trained
    assert follows_the_labels(work / system / "test.fr", prepared) == (system != "baseline")


def test_the_plain_commands_take_word_classes(configured):
    prepared, work = configured
    done = run_script(work, "aspect+classes")
    assert done.returncode == 0, done.stderr[-2000:]
    assert "LM1=" in (work / "aspect+classes" / "tuning" / "moses.ini").read_text()
    assert follows_the_labels(work / "aspect+classes" / "test.fr", prepared)


def test_stale_files_are_never_reused(trained, cli):
    prepared, work = trained
    assert "would reuse its old files" in run_script(work, "aspect").stderr
    assert "not empty" in cli("moses-config", prepared, "-o", work, status=1).stderr


@pytest.mark.parametrize("system", installation.EMS_SYSTEMS)
def test_the_ems_configuration_runs_to_its_report(configured, moses_home, system):
    prepared, work = configured
    config = work / f"{system}.ems"
    quick = 'tuning-settings = "--maximum-iterations 1 '
    config.write_text(config.read_text().replace('tuning-settings = "', quick))
    ems = moses_home / "scripts" / "ems" / "experiment.perl"
    arguments = [ems, "-config", config, "-exec", "-no-graph", "-sleep", "1"]
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=work)
    results = work / f"ems-{system}" / "evaluation"
    assert (results / "report.1").exists(), done.stdout[-2000:] + done.stderr[-2000:]
    assert follows_the_labels(results / "test.detokenized.1", prepared) == (system != "baseline")


def test_filtered_tables_have_the_scores_of_train_model_perl(trained, moses_home, tmp_path):
    prepared, work = trained
    settings = ExperimentSettings(
        prepared=prepared,
        output=tmp_path,
        moses_home=moses_home,
        alignment=work / "aligned.grow-diag-final-and",
        lm=work / "aspect" / "lm.arpa",
    )
    wanted = ("text/", "alignment", "lm", "reordering", "models/aspect")
    runner = Runner(tmp_path)
    runner.run([step for step in Plan(settings).steps if runner.name(step).startswith(wanted)])
    usable = phrases.phrases_in(prepared / f"{split}.en" for split in ("tune", "test"))
    model = work / "aspect" / "model"
    full = list(read_lines(model / "phrase-table.0,1-0.gz"))
    expected = {line for line in full if phrases.bare(line.split(" ||| ")[0].encode()) in usable}
    assert set(read_lines(tmp_path / "models" / "aspect" / "phrases")) == expected
    assert 100 < len(expected) < len(full)
    reordering = set(read_lines(tmp_path / "models" / "aspect" / "reordering"))
    assert len(reordering) > 100
    assert reordering < set(read_lines(model / "reordering-table.0-0.wbe-msd-bidirectional-fe.gz"))
    assert (tmp_path / "lm" / "lm.bin").read_bytes() == (work / "aspect" / "lm.bin").read_bytes()
