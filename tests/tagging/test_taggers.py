import sys
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from factorize.corpus.lines import read_lines
from factorize.corpus.tokenizer import tokenizer_for
from factorize.errors import FactorizeError, MissingDependencyError
from factorize.simple_past import find_verbs
from factorize.tagging import builtin, layers, load_tagger
from factorize.tagging.layers import BidirectionalLstm, convolve
from factorize.tagging.spacy_tagger import SpacyTagger


def textbook_lstm(weights, inputs):
    hidden = cell = np.zeros(len(weights) // 4)
    for step in inputs:
        admit, keep, emit, candidate = np.split(weights @ np.r_[step, hidden, 1], 4)
        cell = expit(keep) * cell + expit(admit) * np.tanh(candidate)
        hidden = expit(emit) * np.tanh(cell)
        yield hidden


def test_the_lstm_equals_the_textbook_for_sentences_of_unequal_length():
    random = np.random.default_rng(0)
    weights = random.normal(size=(2, 4 * 3, 5 + 3 + 1)).astype(np.float32)
    inputs = random.normal(size=(6, 5)).astype(np.float32)
    outputs = BidirectionalLstm(weights)(inputs, [2, 2, 1, 1])
    for rows in ([0, 2, 4, 5], [1, 3]):
        own = inputs[rows]
        forwards = list(textbook_lstm(weights[0], own))
        backwards = list(textbook_lstm(weights[1], own[::-1]))[::-1]
        expected = np.hstack([forwards, backwards])
        np.testing.assert_allclose(outputs[rows], expected, atol=1e-5)


def test_a_convolution_equals_the_textbook_across_its_parts(monkeypatch):
    monkeypatch.setattr(layers, "CACHED_WORDS", 2)
    random = np.random.default_rng(0)
    words, weights, bias = (random.normal(size=size).astype("f4") for size in [(5, 2), (6, 2), 2])
    states = np.vstack([words, np.zeros((1, 2), "f4")])
    neighbours = np.array([[5, 0, 1], [0, 1, 2], [1, 2, 5], [5, 3, 4], [3, 4, 5]])
    expected = words + [np.maximum(states[rows].ravel() @ weights + bias, 0) for rows in neighbours]
    changed = convolve(states, neighbours, weights, bias)
    np.testing.assert_allclose(changed, [*expected, [0, 0]], atol=1e-5)


def test_the_quick_pass_gives_nearly_the_groups_of_the_lstm_alone(data, monkeypatch):
    lines = islice(read_lines(data / "parallel/news-en-fr/newstest2008-2013.en.gz"), 600)
    sentences = list(map(tokenizer_for("en").tokenize, lines))

    def groups():
        found = find_verbs(load_tagger(), sentences)
        return {(line, verb.positions) for line, verbs in enumerate(found) for verb in verbs}

    with_quick_pass = groups()
    monkeypatch.setattr(builtin, "PAST_MARGIN", np.inf)  # so every long sentence is doubted
    of_lstm = groups()
    assert len(of_lstm) > 300
    assert len(with_quick_pass ^ of_lstm) < 0.02 * len(of_lstm)


word = st.text(min_size=1) | st.sampled_from(["was", "left", "up", "?"])


@given(st.lists(st.lists(word, max_size=8) | st.lists(word, min_size=15, max_size=20), max_size=5))
def test_builtin_tags_every_word_whatever_the_batch(sentences):
    tagger = load_tagger()
    together = tagger.tag(sentences)
    assert [len(tagged.tags) for tagged in together] == list(map(len, sentences))
    assert together == [tagger.tag([words])[0] for words in sentences]
    alone = [n for n, words in enumerate(sentences) if tagger.worth_tagging([words])]
    assert tagger.worth_tagging(sentences) == alone


def test_the_screen_passes_past_verbs_and_skips_plain_lines():
    aside = "as all of us in this house know , and as the minister knows too ,"
    lines = [f"{aside} {end}" for end in ("it is late .", "they left .", "it is finished .")]
    lines += ["", "it wasn &apos;t", "It is late ."]
    assert load_tagger().worth_tagging([line.split() for line in lines]) == [1, 4]


def test_a_missing_spacy_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(MissingDependencyError, match=r'pip install "\.\[spacy\]"'):
        SpacyTagger()


def test_spacy_pipelines_by_folder_and_their_faults(spacy_model, tmp_path):
    folder = load_tagger("spacy", spacy_model("en_core_web_sm")).pipeline.path
    (tagged,) = SpacyTagger(str(folder), parse=True).tag([["She", "left", "."]])
    assert (tagged.tags[1], tagged.heads[0], tagged.lemmas[1]) == ("VBD", 1, "leave")
    with pytest.raises(MissingDependencyError, match="spacy download en_absent"):
        SpacyTagger("en_absent")
    with pytest.raises(FactorizeError, match="not a spaCy pipeline"):
        SpacyTagger(str(tmp_path))
