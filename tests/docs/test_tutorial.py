"""The commands of docs/tutorial.md lead from a zip like OPUS' to a translated document."""

import random
import re
import shlex
import zipfile

import pytest
from typer.testing import CliRunner

from experiments.data import ROOT
from factorize.cli import app
from tests.systems.experiment.test_translate import corpus

PAGE = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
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
    with zipfile.ZipFile("en-fr.txt.zip", "w") as download:
        download.writestr("README", "Corpus Name: MultiUN\n")
        download.writestr("MultiUN.en-fr.en", "\n".join(english) + "\n")
        download.writestr("MultiUN.en-fr.fr", "\n".join(french) + "\n")
    (tmp_path / "report.en").write_text("Usually the judge of Lyon signed a letter.\n")

    for command in re.findall(r"^\$ factorize (.+)", PAGE, re.MULTILINE):
        words = shlex.split(command)
        for option, value in SMALLER.get(words[0], {}).items():
            if option in words:
                words[words.index(option) + 1] = value
            else:
                words += [option, value]
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == 0, done.output

    (report,) = re.findall(r"`(run/\S+\.html)`", PAGE)
    assert (tmp_path / report).is_file()
    translation = (tmp_path / "report.fr").read_text("utf-8")
    assert translation == "Habituellement le juge de Lyon signait une lettre.\n"
