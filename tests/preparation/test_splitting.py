import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.preparation.cleaning import Decision, judge, keys_of, sentence_keys, wording_keys
from factorize.preparation.settings import Limits
from factorize.preparation.splitting import Pool, Sizes, draw_splits, drop_duplicates


def keys(values):
    return keys_of(map(str, values))


def drawn(sources, sizes, *, documents=None, seed=1):
    decisions = np.zeros(len(sources), np.uint8)
    pool = Pool(keys(sources), keys(sources), documents and keys(documents), decisions == 0)
    draw_splits(decisions, pool, sizes, seed)
    return decisions


@pytest.mark.parametrize(
    ("source", "target", "limits", "decision"),
    [
        (80, 80, Limits(), Decision.TRAIN),
        (80, 81, Limits(), Decision.TOO_LONG),
        (1, 9, Limits(), Decision.TRAIN),
        (10, 1, Limits(), Decision.RATIO),
        (0, 3, Limits(), Decision.EMPTY),
        (0, 3, Limits(min_tokens=0), Decision.TRAIN),
        (2, 3, Limits(min_tokens=3), Decision.TOO_SHORT),
    ],
)
def test_limits_are_inclusive(source, target, limits, decision):
    assert judge([" ".join("a" * source)], [" ".join("b" * target)], limits).tolist() == [decision]


def test_sentence_keys_ignore_case_and_spacing_only():
    first, same, other = sentence_keys(["Thank you .", "thank you.", "Thank you !"])
    assert first == same != other


@pytest.mark.parametrize(
    "copy",
    [
        "12. The firm's 2 offices closed.",
        "(b) The firm’s 2 offices closed;",
        "3.1 The firm &apos;s 2 offices closed .",
        "iv) the firm&#39;s 2 offices closed",
        "• The ﬁrm's 2 oﬃces closed",
        "\u200e4. The firm&amp;apos;s 2 offices\u200f closed.",
    ],
)
def test_near_copies_have_one_wording(copy):
    texts = ["The firm's 2 offices closed.", copy, "The firm's 3 offices closed."]
    first, same, other = wording_keys(texts)
    assert first == same != other


def test_a_leading_quantity_is_no_numbering():
    assert len(set(wording_keys(["20 people left.", "30 people left.", "1.5 people left."]))) == 3


@given(st.lists(st.integers(0, 5)))
def test_only_the_first_copy_stays(values):
    decisions = np.zeros(len(values), np.uint8)
    drop_duplicates(decisions, keys(values), preferred=decisions == 0)
    assert (decisions == Decision.TRAIN).tolist() == [
        v not in values[:n] for n, v in enumerate(values)
    ]


@given(st.lists(st.integers(0, 12)), st.integers(0, 5), st.integers(0, 5), st.integers())
def test_splits_have_their_sizes_and_share_no_source(repeats, tune, test, seed):
    sources = np.array([*repeats, *range(13)])
    decisions = drawn(sources, Sizes(tune, test, 3), seed=seed)
    splits = [
        sources[decisions == split] for split in (Decision.TRAIN, Decision.TUNE, Decision.TEST)
    ]
    assert list(map(len, splits)) == [3, tune, test]
    assert len(set(np.concatenate(splits))) == len(set(splits[0])) + tune + test


def test_the_seed_decides_and_a_smaller_sample_lies_within_a_larger():
    small, large = (drawn(range(200), Sizes(10, 10, size)) for size in (20, 50))
    assert np.all(large[small != Decision.NOT_SAMPLED] == small[small != Decision.NOT_SAMPLED])
    assert not np.array_equal(small, drawn(range(200), Sizes(10, 10, 20), seed=2))


@given(st.lists(st.integers(1, 6), min_size=20, max_size=30), st.integers())
def test_documents_stay_whole(lengths, seed):
    documents = np.repeat(np.arange(len(lengths)), lengths)
    decisions = drawn(
        range(len(documents)), Sizes(5, 4, None), documents=list(documents), seed=seed
    )
    assert len(set(zip(documents, decisions, strict=True))) == len(lengths)
    assert 5 <= np.sum(decisions == Decision.TUNE) < 11
    assert 4 <= np.sum(decisions == Decision.TEST) < 10


@pytest.mark.parametrize(
    "options", [{"sources": [1, 2, 3, 4, 4, 4]}, {"sources": range(9), "documents": [0] * 9}]
)
def test_a_corpus_that_leaves_nothing_to_train_on_is_refused(options):
    with pytest.raises(FactorizeError, match=r"too small.*--tune-size"):
        drawn(sizes=Sizes(2, 2, None), **options)
