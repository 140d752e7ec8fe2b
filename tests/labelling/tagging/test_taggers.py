import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from experiments.data import UN_HELD_OUT, lines_of
from factorize.errors import FactorizeError, MissingDependencyError
from factorize.labelling.tagging import load_tagger
from factorize.labelling.tagging.builtin import is_short
from factorize.labelling.tagging.lstm import BidirectionalLstm, Steps
from factorize.labelling.tagging.spacy_tagger import SpacyTagger
from factorize.text.tokenizer import tokenizer_for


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
    vectors, words = random.normal(size=(4, 5)).astype(np.float32), np.array([0, 1, 2, 0, 3, 1])
    vectors[3] *= 1000  # so large that exp overflows
    inputs = vectors[words]
    outputs = BidirectionalLstm(weights)(Steps(vectors, words, [2, 2, 1, 1])).vectors
    for rows in ([0, 2, 4, 5], [1, 3]):
        own = inputs[rows]
        forwards = list(textbook_lstm(weights[0], own))
        backwards = list(textbook_lstm(weights[1], own[::-1]))[::-1]
        expected = np.hstack([forwards, backwards])
        np.testing.assert_allclose(outputs[rows], expected, atol=1e-5)


word = st.text(min_size=1) | st.sampled_from(["was", "left", "up", "?"])


@given(st.lists(st.lists(word, max_size=8) | st.lists(word, min_size=15, max_size=20), max_size=5))
def test_builtin_tags_every_word_whatever_the_batch(sentences):
    tagger = load_tagger()
    together = tagger.tag(sentences)
    assert [len(tagged.tags) for tagged in together] == list(map(len, sentences))
    assert together == [tagger.tag([words])[0] for words in sentences]
    alone = [n for n, words in enumerate(sentences) if tagger.worth_tagging([words])]
    assert tagger.worth_tagging(sentences) == alone


def test_the_full_lstm_reads_the_lines_where_the_quick_one_is_uncertain(data):
    tagger = load_tagger()
    lines = map(tokenizer_for("en").tokenize, lines_of(UN_HELD_OUT)[:500])
    sentences = [words for words in lines if not is_short(words)]
    codes, lengths = tagger.encode(sentences)
    quick, uncertainties = tagger.quick_tags(codes, lengths, np.arange(len(sentences)))
    full = np.empty_like(quick)
    for places, scores in tagger.scores(sentences):
        full[places] = scores.argmax(axis=1)
    given = np.array([tag for sentence in tagger.tag(sentences) for tag in sentence.tags])
    uncertain, sure = (
        np.repeat(uncertainties > 0.3, lengths),
        np.repeat(uncertainties < 0.01, lengths),
    )
    assert (quick != full)[uncertain].any() and (quick != full)[sure].any()
    assert (given == tagger.tags[full])[uncertain].all()
    assert (given == tagger.tags[quick])[sure].all()


def test_the_prefilter_passes_past_verbs_and_skips_plain_lines():
    aside = "as all of us in this house know , and as the minister knows too ,"
    lines = [f"{aside} {end}" for end in ("it is late .", "they left .", "it is finished .")]
    lines += ["", "it wasn &apos;t", "It is late ."]
    assert load_tagger().worth_tagging([line.split() for line in lines]) == [1, 4]


def test_a_missing_spacy_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(MissingDependencyError, match=r'pip install "factorize-mt\[spacy\]"'):
        SpacyTagger()


def test_spacy_pipelines_by_folder_and_their_faults(spacy_model, tmp_path):
    folder = load_tagger("spacy", spacy_model("en_core_web_sm")).pipeline.path
    (tagged,) = SpacyTagger(str(folder), parse=True).tag([["She", "left", "."]])
    assert (tagged.tags[1], tagged.heads[0], tagged.lemmas[1]) == ("VBD", 1, "leave")
    with pytest.raises(MissingDependencyError, match="spacy download en_absent"):
        SpacyTagger("en_absent")
    with pytest.raises(FactorizeError, match="not a spaCy pipeline"):
        SpacyTagger(str(tmp_path))
