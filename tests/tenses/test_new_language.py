"""A language that is added by the steps of docs/tense.md works in the commands."""

import ast
import json
import re
import shlex
import sys
from itertools import product

import pytest
from typer.testing import CliRunner

from experiments.data import ROOT
from experiments.recipes import dictionary
from factorize import tenses
from factorize.cli import app
from factorize.formats.files import write_lines
from factorize.tenses.meanings import explain_labels

STEPS = (ROOT / "docs" / "tense.md").read_text("utf-8").partition("## Adding a language")[2]
SUBJECTS = {"The boy": "La knabo", "The woman": "La virino", "My friend": "Mia amiko"}
VERBS = {"signed": "subskrib", "painted": "pentr", "opened": "malferm", "washed": "lav"}
OBJECTS = {"the letter": "la leteron", "the door": "la pordon", "the box": "la skatolon"}
TIMES = [("yesterday", "hieraŭ", "is"), ("every day", "ĉiun tagon", "adis")]


def block(kind):
    (text,) = re.findall(rf"```{kind}\n(.*?)```", STEPS, re.DOTALL)
    return text


def write_corpus(folder):
    english, esperanto = [], []
    for subject, verb, thing, (time, tempo, ending) in product(SUBJECTS, VERBS, OBJECTS, TIMES):
        english.append(f"{subject} {verb} {thing} {time}.")
        esperanto.append(f"{SUBJECTS[subject]} {VERBS[verb]}{ending} {OBJECTS[thing]} {tempo}.")
    write_lines(folder / "corpus.en", english)
    write_lines(folder / "corpus.eo", esperanto)
    write_lines(folder / "one-aspect.eo", [line.replace("adis", "is") for line in esperanto])


@pytest.fixture
def esperanto(tmp_path, monkeypatch):
    """Follow the steps, in a folder that stands for factorize/tenses."""
    pytest.importorskip("thot", reason="needs the thot extra")
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path)
    (tmp_path / "esperanto.py").write_text(block("python"), "utf-8")
    monkeypatch.setattr(tenses, "__path__", [*tenses.__path__, str(tmp_path)])
    ((code, name),) = ast.literal_eval(f"{{{block('text')}}}").items()
    monkeypatch.setitem(tenses.LANGUAGES, code, name)
    dictionary.main(shlex.split(block("sh").partition(dictionary.__name__)[2]))
    yield
    del sys.modules["factorize.tenses.esperanto"], tenses.esperanto


def run(command):
    done = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_a_toy_language_is_added_by_the_manual(esperanto, tmp_path):
    corpus = "--source corpus.en --target corpus.eo --language eo --jobs 1"
    projected = json.loads(run(f"project {corpus} -o verbs.jsonl --json"))
    assert projected["labels"] == {"BOUNDED": 36, "UNBOUNDED": 36}

    run(f"prepare {corpus} --factor tense --tune-size 4 --test-size 4 -o prepared")
    factored = (tmp_path / "prepared" / "train.factored.en").read_text("utf-8").splitlines()
    assert all(("|DUR" if "every" in line else "|PAST") in line for line in factored)

    texts = "--reference corpus.eo --baseline one-aspect.eo --system corpus.eo --source corpus.en"
    score = json.loads(run(f"compare {texts} --language eo --jobs 1 --force --json"))["aspect"]
    assert (score["score"]["baseline"], score["score"]["system"]) == (50, 100)

    write_lines(tmp_path / "verbs.csv", ["label,Esperanto tense", "bounded,PAST", "unbounded,DUR"])
    assert json.loads(run("agreement verbs.csv --json"))["tense"]["match"]["matching"] == 2
    assert "the Esperanto verb" in explain_labels(["DUR"], "eo")["DUR"]
    assert tenses.language_names().endswith(" or Esperanto")
