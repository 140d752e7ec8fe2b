import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.labelling.tagging.penn import penn_words
from factorize.labelling.tagging.verb_forms import past_lemma


@pytest.mark.parametrize(
    ("tokens", "words", "positions"),
    [
        ("didn &apos;t go", "did n't go", [0, 1, 2]),
        ("did n't go", "did n't go", [0, 1, 2]),
        ("didn ’ t go", "did n't go", [0, 1, 3]),
        ("didn't go", "did n't go", [0, 0, 1]),
        ("didnt go", "did n't go", [0, 0, 1]),
        ("WASNT didn`t Ive theyre", "WAS N'T did n't I 've they 're", [0, 0, 1, 1, 2, 2, 3, 3]),
        ("its were shed well IM", "its were shed well IM", [0, 1, 2, 3, 4]),
        ("WASN &apos;T", "WAS N'T", [0, 1]),
        ("it ’ s co @-@ led", "it 's co-led", [0, 1, 5]),
        ("@-@ a @-@ b @-@ c @-@", "- a-b-c -", [0, 5, 6]),
        ("it failed. mr. li agreed&apos;", "it failed . mr. li agreed '", [0, 1, 1, 2, 3, 4, 4]),
        ("&quot; O'Neill &quot;", '" O\'Neill "', [0, 1, 2]),
    ],
)
def test_contractions_are_split_as_in_the_penn_treebank(tokens, words, positions):
    penn = penn_words(tokens.split())
    assert (penn.words, list(penn.positions)) == (words.split(), positions)


@given(st.lists(st.text("ntsd'’N", min_size=1, max_size=4).filter("''".__ne__)))
def test_no_letter_is_lost_and_positions_never_go_back(tokens):
    penn = penn_words(tokens)
    assert "".join(penn.words) == "".join(tokens).replace("’", "'")
    assert all(penn.words)
    assert len(penn.words) == len(penn.positions)
    assert list(penn.positions) == sorted(penn.positions)


@pytest.mark.parametrize(
    "pair",
    ["were be", "written write", "co-chaired co-chair", "zorbified zorbify", "glipped glip"],
)
def test_lemmas(pair):
    form, lemma = pair.split()
    assert past_lemma(form) == lemma
