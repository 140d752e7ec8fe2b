"""The commands and configurations that Moses gets, against the files in checked/.

With MOSES_HOME set, the same ones run on real Moses. Do that before changing a checked file.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.systems.engine import Command, CorpusSide, Model, SearchSettings, SharedData
from factorize.systems.experiment.runner import Runner
from factorize.systems.moses import Moses
from factorize.systems.moses.ini import write_ini
from factorize.systems.moses.installation import Installation, find_moses
from factorize.systems.thot import Thot

CHECKED = Path(__file__).with_name("checked")
TABLE = {
    "phrases0": "a ||| x ||| 1 1 1 1",
    "phrases1": "b ||| y ||| 1 1 1 1",
    "reordering": "a ||| x ||| 0.6 0.2 0.2 0.6 0.2 0.2",
}
CONFIGURATIONS = {
    "baseline.ini": ([1], None, TABLE["phrases0"], "x b"),
    "backoff.ini": ([2, 1], None, "a|A ||| x ||| 1 1 1 1", "x y"),
    "tense.ini": ([2], 4.0, "a|A ||| x ||| 1 1 1 1 0.5", "x b"),
}


@pytest.fixture(scope="module", params=["stand_in_moses", "real_moses"])
def home(request):
    return request.getfixturevalue(request.param)


def all_steps(home, folder):
    moses = Moses(Installation(home), SearchSettings(iterations=2, restarts=1))
    source, target = CorpusSide(folder / "en"), CorpusSide(folder / "fr")
    shared = SharedData(folder, source, target, folder / "links", [target["train"]], None)
    model = Model(folder / "model", moses.language_model(shared), word_classes=folder / "classes")
    weights = folder / "tuning" / "weights"
    return [
        *moses.shared_steps(shared),
        moses.class_model(model.word_classes, shared),
        moses.train(model.tables, shared, source),
        moses.train_unfiltered(folder / "unfiltered", shared, source),
        moses.tune(weights.parent, model, source["tune"], target["tune"], seed=1),
        moses.translate(folder / "translation", model, weights, source["test"]),
    ]


def test_the_commands_are_those_that_were_checked():
    actions = (
        action for step in all_steps(Path("/moses"), Path("/run")) for action in step.actions
    )
    commands = [str(action) for action in actions if isinstance(action, Command)]
    assert commands == (CHECKED / "commands.txt").read_text().splitlines()


def test_the_commands_run_on_real_moses(real_moses, tmp_path):
    for split in "train", "tune", "test":
        write_lines(tmp_path / "en" / split, ["a b c d e", "c b a e d", "a c"])
        write_lines(tmp_path / "fr" / split, ["v w x y z", "x w v z y", "v x"])
    write_lines(tmp_path / "links", ["0-0 1-1 2-2 3-3 4-4"] * 2 + ["0-0 1-1"])
    Runner(tmp_path).run(all_steps(real_moses, tmp_path))
    assert (tmp_path / "translation" / "tokens").read_text().startswith("v w x y z")


def run(home, program, *arguments, stdin=""):
    command = [Installation(home)[program], *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


@pytest.fixture
def decoder_folder(home, tmp_path, monkeypatch):
    """The working folder, with tables and a language model that likes `x y` side by side."""
    monkeypatch.chdir(tmp_path)
    options = "--order", "3", "--memory", "50M", "--temp_prefix", ".", "--discount_fallback"
    Path("arpa").write_text(run(home, "lmplz", *options, stdin="x y\n" * 50 + "z\n").stdout)
    run(home, "build_binary", "arpa", "lm")
    for name, row in TABLE.items():
        write_lines(Path(name), [row])


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_each_configuration_is_the_checked_one_and_decodes(home, decoder_folder, name):
    factors, tense_weight, row, translation = CONFIGURATIONS[name]
    write_lines(Path("phrases0"), [row])
    write_ini(factors, Path("lm"), 400, None, tense_weight)
    assert Path("start.ini").read_text() == (CHECKED / name).read_text()
    done = run(home, "moses", "-config", "start.ini", stdin="a|A b|B\n")
    assert done.stdout.strip() == translation, done.stderr


def test_walls_keep_real_moses_from_moving_a_tag(real_moses, home, decoder_folder):
    if home != real_moses:
        pytest.skip("the stand-in moves no word")
    write_lines(Path("phrases0"), [TABLE["phrases0"], TABLE["phrases1"]])
    write_ini([1], Path("lm"), 400, None)
    text = "a 0tag0x b\na <wall/> 0tag0x <wall/> b\n"
    free, walled = run(home, "moses", "-config", "start.ini", stdin=text).stdout.splitlines()
    assert "x y" in free and walled.strip() == "x 0tag0x y"


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("[stack]", "[stak]", "a"),
        ("num-features=4", "num-features=5", "a"),
        ("path=phrases0", "path=absent", "a"),
        ("path=phrases0", "path=reordering", "a"),
        ("[input-factors]\n0", "[input-factors]\n0\n1", "a"),
        ("", "", "a [x]"),
    ],
)
def test_the_stand_in_decoder_refuses_what_the_real_one_does(home, decoder_folder, old, new, line):
    shutil.copyfile("lm", "lm.bin")
    Path("start.ini").write_text((CHECKED / "baseline.ini").read_text().replace(old, new))
    assert run(home, "moses", "-config", "start.ini", stdin=f"{line}\n").returncode


def test_windows_is_refused_in_one_line(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    for start in find_moses, lambda _: Thot(SearchSettings()).require_installed():
        with pytest.raises(FactorizeError, match=r"^[^\n]*do not run on Windows"):
            start(None)
