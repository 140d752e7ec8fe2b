import warnings
from pathlib import Path

import pytest
from typer.testing import CliRunner

from factorize import compare
from factorize.cli import app
from factorize.errors import FactorizeWarning
from factorize.formats.files import write_lines

# Source, reference, baseline. The system is the reference, but for one wrong word.
SENTENCES = [
    (
        "The school was|U closed|U at night",
        "L'école était fermée la nuit",
        "L'école a été fermée la nuit",
    ),
    (
        "The minister had|U a good idea",
        "Le ministre avait une bonne idée",
        "Le ministre a eu une bonne idée",
    ),
    (
        "My father worked|U in the city",
        "Mon père travaillait dans la ville",
        "Mon père a travaillé dans la ville",
    ),
    (
        "The people wanted|U a new law",
        "Le peuple voulait une nouvelle loi",
        "Le peuple veut une nouvelle loi",
    ),
    (
        "The council adopted|B the report",
        "Le conseil a adopté le rapport",
        "Le conseil a adopté ce rapport",
    ),
    (
        "The president signed|B the text",
        "Le président a signé le texte",
        "Le président signait le texte",
    ),
    ("The situation is very serious", "La situation est très grave", "La situation est bien grave"),
]


def factored(sentence):
    labels = {"": "NULL", "B": "BOUNDED", "U": "UNBOUNDED"}
    tokens = (token.partition("|") for token in f"{sentence} .".split())
    return " ".join(f"{word}|{labels[label]}" for word, _, label in tokens)


@pytest.fixture
def lines():
    source, reference, baseline = zip(*SENTENCES, strict=True)
    reference = [f"{line}." for line in reference]
    return {
        "source": list(map(factored, source)),
        "reference": reference,
        "baseline": [f"{line}." for line in baseline],
        "system": [line.replace("ville", "cité") for line in reference],
    }


@pytest.fixture
def files(tmp_path, lines):
    """Call it to write the test set, with other lines, or None, for some of its files."""

    def write(**changed):
        texts = {name: text for name, text in (lines | changed).items() if text is not None}
        for name, text in texts.items():
            write_lines(tmp_path / name, text)
        return {name: tmp_path / name for name in texts}

    return write


@pytest.fixture
def run(lines):
    """Call it with changed texts and options, all by name."""

    def quietly(**options):
        with warnings.catch_warnings(action="ignore", category=FactorizeWarning):
            return compare(**lines | {"tense": False, "samples": 200} | options)

    return quietly


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run `factorize compare` in this process, in the test's folder or in that of a case."""

    def invoke(options, *, case=None, status=0):
        monkeypatch.chdir(Path(__file__).parent / "cases" / case if case else tmp_path)
        done = CliRunner().invoke(app, ["compare", *options.split()], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return invoke


@pytest.fixture
def tense_extra(spacy_model):
    spacy_model("fr_core_news_md")
    pytest.importorskip("thot", reason="needs the tense extra")
