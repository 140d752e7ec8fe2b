"""Ordinary files given to `label`, and faults that must give no traceback."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from factorize.cli import app
from factorize.errors import FactorizeError

CASES = Path(__file__).with_name("cases")
BILINGUAL = Path(__file__).parent.parent / "formats" / "cases"
ANNOTATED = Path(__file__).parent.parent / "training" / "annotated.csv"


def run(command):
    done = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def labelled_words(line):
    tokens = (token.split("|") for token in line.split())
    return " ".join(word for word, label in tokens if label != "NULL")


@pytest.mark.parametrize(
    ("arguments", "verbs"),
    [
        ("wmt/src.en.sgm", ["opened", "closed", "arrived"]),
        ("wmt/src.xml", ["opened", "closed"]),
        ("dfki/multiUN.en.tgz", ["met", "voted", "met", "voted"]),
        ("dfki/un/xml/en", ["met", "voted", "met", "voted"]),
        ("treetagger-prob/a.txt --input-format treetagger", ["voted", "rained"]),
        ("split-hyphens/a.en --tokenized", ["re @-@ elected", "co @-@ sponsored"]),
        ("joined-punctuation/a.en", ["answered agreed&apos;", "failed. resumed"]),
    ],
)
def test_each_sentence_is_a_line_with_its_verbs(monkeypatch, arguments, verbs):
    monkeypatch.chdir(CASES)
    done = run(f"label {arguments}")
    assert list(map(labelled_words, done.stdout.splitlines())) == verbs
    assert "warning" not in done.stderr


def test_french_is_not_labelled_in_silence(monkeypatch):
    monkeypatch.chdir(CASES)
    with pytest.raises(FactorizeError, match="does not look English"):
        run("label xml-language/a.xml")


@pytest.mark.parametrize("name", ["hub.jsonl", "memory.xlf", "pairs.csv", "a.tsv"])
def test_only_the_english_of_a_bilingual_file_is_labelled(monkeypatch, name):
    monkeypatch.chdir(BILINGUAL)
    lines = run(f"label {name}").stdout.splitlines()
    assert list(map(labelled_words, lines)) == ["opened", "thought was", "signed", "lived"]
    assert lines[0].startswith("The|NULL mayor|NULL opened|")


@pytest.mark.parametrize(
    "command",
    [
        "label loop.csv",
        "label a.en -o loop.csv",
        "label a.en --model loop.csv",
        "sheet new a.en -o loop.csv",
        "sheet score loop.csv",
        "train loop.csv -o model",
        "train verbs.csv -o loop.csv",
        "agreement loop.csv",
    ],
)
def test_a_loop_of_links_is_named(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("a.en").write_text("The ferry left.\n")
    Path("loop.csv").symlink_to("loop.csv")
    shutil.copy(ANNOTATED, "verbs.csv")
    with pytest.raises(FactorizeError, match=r"^loop\.csv"):
        run(command)


def test_a_name_in_latin_1_can_be_printed_as_json(tmp_path, cli):
    model = tmp_path / os.fsdecode(b"caf\xe9")
    shutil.copytree(ANNOTATED.with_name("model-1"), model)
    printed = cli("assess", ANNOTATED, "--model", model, "--json").stdout
    assert list(json.loads(printed)["models"]) == [str(model)]
