import dataclasses
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from factorize.labelling.classifier.model import AspectModel

spacy = pytest.importorskip("spacy", reason="needs the spacy extra")
TEXT = "It was cold.  They didn't cut R&D off, and re-elected her."


def pipeline(name=None, **config):
    nlp = spacy.load(name) if name else spacy.blank("en")
    nlp.add_pipe("factorize", config=config)
    return nlp


def labelled(doc):
    return [token.text for token in doc if token._.aspect]


def test_it_needs_no_import():
    program = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('factorize');"
        "print([token._.aspect for token in nlp('It was cold.')])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == "[None, 'UNBOUNDED', None, None]\n"


def test_groups_point_into_the_doc():
    doc = pipeline()(TEXT)
    first, second, *_ = doc._.simple_past
    assert [doc[index].text for index in second.indices] == ["did", "cut", "off"]
    assert (doc[second.head].text, first.label, first.spans) == ("cut", "UNBOUNDED", ((3, 6),))
    assert labelled(doc) == ["was", "did", "cut", "off", "re", "elected"]
    restored = spacy.tokens.Doc(doc.vocab).from_bytes(doc.to_bytes())
    assert restored._.simple_past == doc._.simple_past


def test_batches_and_a_trained_pipeline_give_the_same_labels(spacy_model):
    texts = [TEXT, "", " ", "Nothing here.", TEXT]
    expected = [doc._.simple_past for doc in map(pipeline(), texts)]
    nlp = pipeline(spacy_model("en_core_web_sm"))
    assert [doc._.simple_past for doc in nlp.pipe(texts, batch_size=2)] == expected


def test_a_saved_pipeline_holds_its_model(tmp_path):
    model = dataclasses.replace(AspectModel.load(Path("builtin")), labels=("EVENT", "STATE"))
    model.save(tmp_path / "model")
    pipeline(models=[str(tmp_path / "model")]).to_disk(tmp_path / "own")
    pipeline().to_disk(tmp_path / "default")
    shutil.rmtree(tmp_path / "model")
    assert spacy.load(tmp_path / "own")("It was cold.")[1]._.aspect == "STATE"
    assert spacy.load(tmp_path / "default")("It was cold.")[1]._.aspect == "UNBOUNDED"
