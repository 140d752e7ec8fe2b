"""The small encoder, which runs in numpy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorize.jobs.store import content_sha256
from factorize.labelling.classifier.features import Features, encoder, window
from factorize.labelling.simple_past import FoundVerb, VerbGroup
from factorize.labelling.tagging import TaggedSentence

FEATURES = Features(["window-1"])
WORDS = st.sampled_from(["the", "Board", "often", "met", "in", "1999", ","]) | st.text(min_size=1)


def verb_at(words, head, lemma="meet"):
    sentence = TaggedSentence(words, ["NN"] * len(words))
    return FoundVerb(sentence, VerbGroup((head,), "simple", head, lemma), (head,), head)


def vector_of(text, lemma="meet"):
    words = text.split()
    return FEATURES.of(verb_at(words, words.index("met"), lemma)).vector


@st.composite
def verbs(draw):
    words = draw(st.lists(WORDS, min_size=1, max_size=40))
    return verb_at(words, draw(st.integers(0, len(words) - 1)), draw(st.sampled_from(["be", "go"])))


@settings(max_examples=40)
@given(st.lists(verbs(), max_size=6))
def test_a_verb_gets_the_same_vector_in_any_batch(batch):
    together = FEATURES.rows(batch)
    assert len(together) == len(batch)
    for verb, row in zip(batch, together, strict=True):
        assert FEATURES.of(verb).vector == pytest.approx(row.vector, abs=1e-4)


def test_it_reads_the_window_and_no_more():
    before, after = "x " * (window.BEFORE - 1), " x" * (window.AFTER - 1)
    plain = vector_of(f"x {before}met{after} x")
    assert np.array_equal(plain, vector_of(f"often x {before}met{after} x often"))
    assert not np.array_equal(plain, vector_of(f"often {before}met{after} x"))
    assert not np.array_equal(plain, vector_of(f"x {before}met{after} often"))


def test_letter_case_and_the_digits_of_a_number_do_not_count():
    assert np.array_equal(vector_of("The Board met in 1999"), vector_of("the board met in 2004"))
    assert not np.array_equal(vector_of("We met in 1999"), vector_of("We met in 19"))


def test_no_word_of_a_text_counts_as_the_end_of_the_sentence():
    assert not np.array_equal(vector_of("<outside> met"), vector_of("met"))


def test_be_gets_no_vector():
    assert vector_of("We met").any()
    assert not vector_of("We met", lemma="be").any()


@pytest.mark.parametrize(
    ("path", "sha256"),
    [
        (window.WEIGHTS, "7e20f4d3f3861733"),
        (encoder.ADAPTERS, "27396ef423855908"),
    ],
)
def test_the_weights_of_a_feature_set_are_frozen(path, sha256):
    """Users' models rely on them, so weights that were trained again need a new set."""
    assert content_sha256(path).startswith(sha256)
