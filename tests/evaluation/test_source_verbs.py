import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.labelling.source_verbs import label_source


def groups(line):
    (sentence,) = label_source([line], "source")
    return [(verb.indices, verb.label) for verb in sentence.verbs]


def test_labels_are_taken_as_given_and_parted_words_are_one_verb():
    line = "They|NULL did|UNBOUNDED not|NULL arrive|UNBOUNDED and|NULL we|NULL left|NULL .|NULL"
    assert groups(line) == [((1, 3), "UNBOUNDED")]


def test_a_labelled_word_counts_even_if_it_is_no_past_verb():
    line = "We|NULL|X are|BOUNDED|X going|bounded|X home|NULL|X"
    assert groups(line) == [((1, 2), "BOUNDED")]


def test_a_partly_factored_file_is_refused():
    with pytest.raises(FactorizeError, match=r"source:3: 'It' is not word\|LABEL"):
        label_source(["He|NULL ran|BOUNDED", "", "It rained"], "source")


token = st.builds(
    "{}|{}".format,
    st.sampled_from(["he", "was", "did", "n&apos;t", "didn&apos;t", "go", "signed", "off", "and"]),
    st.sampled_from(["NULL", "BOUNDED", "UNBOUNDED"]),
)


@settings(max_examples=60)
@given(st.lists(token, max_size=9).map(" ".join))
def test_a_factored_line_survives_the_round_trip(line):
    (sentence,) = label_source([line], "source")
    assert sentence.factored == line
    indices = [index for verb in sentence.verbs for index in verb.indices]
    assert len(indices) == len(set(indices))
    assert all(verb.head in verb.indices for verb in sentence.verbs)
