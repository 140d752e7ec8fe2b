import dataclasses
import shutil
import subprocess
import sys
from itertools import pairwise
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


def described(doc):
    verbs = [
        (doc[verb.head].text, [doc[index].text for index in verb.indices], verb.spans, verb.label)
        for verb in doc._.simple_past
    ]
    return verbs, [token._.aspect for token in doc]


@pytest.mark.filterwarnings("error")
def test_cut_and_joined_docs_are_as_if_labelled_anew():
    nlp = pipeline()
    doc = nlp("We left. It was cold. They didn't go. So it is.")
    first, second, third, last = (
        doc[start:end].as_doc(copy_user_data=True) for start, end in pairwise([0, 3, 7, 12, 16])
    )
    for parts in ([third], [last], [first, third], [third, last, second], [last, doc, first]):
        joined = spacy.tokens.Doc.from_docs(parts)
        assert described(joined) == described(nlp(joined.text))
    label_in_whole = doc[10]._.aspect
    assert label_in_whole in ("BOUNDED", "UNBOUNDED")
    assert described(third)[0] == [("go", ["did", "go"], ((5, 11), (12, 14)), label_in_whole)]


def test_a_group_that_is_cut_keeps_the_words_that_are_left():
    doc = pipeline()("They did not go.")
    assert described(doc[2:].as_doc(copy_user_data=True))[0][0][:3] == ("go", ["go"], ((4, 6),))


def test_labelling_twice_gives_each_verb_once():
    nlp = pipeline()
    assert described(nlp(nlp(TEXT))) == described(nlp(TEXT))
