"""docs/compare.md opens with a command's real output."""

import re
import shlex
import shutil

import pytest
from typer.testing import CliRunner

from experiments.data import ROOT
from factorize.cli import app
from factorize.demo import SAMPLE


def test_the_first_example(tmp_path, monkeypatch, spacy_model):
    spacy_model("fr_core_news_md")
    pytest.importorskip("thot", reason="needs the tense extra")
    page = (ROOT / "docs" / "compare.md").read_text("utf-8")
    command, *shown = re.search(r"(?s)```console\n\$ factorize (.*?)```", page)[1].splitlines()
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    printed = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False).stdout
    assert set(shown) - {line.rstrip() for line in printed.splitlines()} == {"..."}
