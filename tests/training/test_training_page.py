"""The commands and the Python that adapt a model in docs/training.md work, in their order."""

import re
import shlex

from openpyxl import load_workbook
from typer.testing import CliRunner

from experiments.data import ROOT
from factorize.cli import app
from factorize.formats.files import write_lines

PAGE = (ROOT / "docs" / "training.md").read_text("utf-8").partition("## Train on your own")[0]
# This annotator takes "met" for a habit, which no shipped model does.
LABELS = {"met": "UNBOUNDED", "was": "UNBOUNDED", "signed": "BOUNDED", "opened": "BOUNDED"}
CLAUSES = ["met in May", "was small", "signed the lease", "opened the hall"]


def annotate(path):
    workbook = load_workbook(path)
    for _, _, verb, label, _ in workbook["Verbs"].iter_rows(min_row=2):
        label.value = LABELS.get(verb.value)
    workbook.save(path)


def test_the_loop_teaches_the_model_the_annotators_labels(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    years = range(1920, 2000)
    lines = [f"In {year}, the board {clause}." for year in years for clause in CLAUSES]
    write_lines(tmp_path / "corpus.en", lines)
    printed = {}
    for command in re.findall(r"^(?:\$ )?factorize (.+)", PAGE, re.MULTILINE):
        words = shlex.split(command)
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == 0 and "warning" not in done.output, done.output
        printed[words[0]] = done.output
        if words[:2] == ["sheet", "new"]:
            annotate(words[words.index("-o") + 1])
    assert "Cross-validated accuracy: 100.0%; starting model: " in printed["train"]
    assert "my-model is better than boundedness" in printed["assess"]
    assert "met|UNBOUNDED" in (tmp_path / "corpus.factored.en").read_text("utf-8")

    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(example, {})
    assert "met|UNBOUNDED" in capsys.readouterr().out


def test_the_agreement_example_prints_what_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "training.md").read_text("utf-8")
    example = re.search(r"\$ cat (labels.csv)\n(.*?)\$ factorize (.*?)\n(.*?)```", page, re.DOTALL)
    name, table, command, shown = example.groups()
    (tmp_path / name).write_text(table, "utf-8")
    assert CliRunner().invoke(app, shlex.split(command)).output.split() == shown.split()
