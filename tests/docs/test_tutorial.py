"""The commands of docs/tutorial.md lead from a zip like OPUS' to a translated document."""

import random
import re
import shlex
import subprocess
from itertools import chain

import pytest
from typer.testing import CliRunner

from experiments import tutorial
from factorize.cli import app
from tests.systems.experiment.test_translate import corpus

PAGE = tutorial.PAGE.read_text("utf-8")
# In place of the page's own options, to suit a corpus of 200 pairs.
SMALLER = {
    "prepare": {"--train-size": "160", "--tune-size": "10", "--test-size": "20", "--jobs": "1"},
    "experiment": {"--iterations": "2", "--restarts": "1", "--jobs": "1"},
}


def test_the_tutorial(tmp_path, monkeypatch, spacy_model):
    spacy_model("fr_core_news_md")
    pytest.importorskip("thot", reason="needs the thot extra")
    monkeypatch.chdir(tmp_path)
    english, french = zip(*random.Random(2).sample(list(corpus()), 200), strict=True)
    tutorial.write_download(tmp_path, english, french)

    commands = list(chain(*tutorial.commands_by_block().values()))
    assert commands == re.findall(r"^\$ (.+)", PAGE, re.MULTILINE)
    for command in commands:
        program, *words = shlex.split(command)
        if program != "factorize":
            subprocess.run(command, shell=True, check=True)
            continue
        for option, value in SMALLER.get(words[0], {}).items():
            if option in words:
                words[words.index(option) + 1] = value
            else:
                words += [option, value]
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == 0, done.output

    (report,) = re.findall(r"`(run/\S+\.html)`", PAGE)
    assert (tmp_path / report).is_file()
    first, second = (tmp_path / "report.fr").read_text("utf-8").replace("\u00a0", " ").splitlines()
    assert "le rapport (A/55/12)" in first and first.endswith("16 h 45.")
    assert second.endswith("4 000 $.")
