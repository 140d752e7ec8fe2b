"""The examples of docs/python.md give what the page shows."""

import doctest
import shutil

import pytest

from experiments.data import ROOT
from factorize.demo import SAMPLE

SECTIONS = (ROOT / "docs" / "python.md").read_text("utf-8").split("\n## ")


@pytest.mark.parametrize(
    "section",
    [section for section in SECTIONS if ">>>" in section],
    ids=lambda section: section.splitlines()[0],
)
def test_the_examples(section, tmp_path, monkeypatch):
    if "import spacy" in section:
        pytest.importorskip("spacy", reason="needs the spacy extra")
    monkeypatch.chdir(shutil.copytree(SAMPLE, tmp_path / "demo"))
    text = f">>> import factorize\n{section}".replace("\n", "\n\n", 1)
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0
