import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorize.tenses.alignment import MAX_TOKENS, Alignment, align, stem
from factorize.tenses.french import FRENCH

pytest.importorskip("thot", reason="needs the thot extra")


def cipher(size):
    """Sentences of made-up words, translated word for word, with the first two swapped."""
    chance = random.Random(0)
    numbers = [chance.sample(range(40), chance.randint(4, 9)) for _ in range(size)]
    return [
        ([f"s{n}" for n in row], [f"t{n}" for n in (row[1], row[0], *row[2:])]) for row in numbers
    ]


def test_it_learns_links_that_leave_the_diagonal():
    pairs = cipher(300)
    right = sum(
        alignment.symmetrized() == [(0, 1), (1, 0), *((i, i) for i in range(2, len(source)))]
        for (source, _), alignment in zip(pairs, align(pairs), strict=True)
    )
    assert right >= 290


def test_it_repeats():
    pairs = cipher(12)  # too few to be sure of, so chance would show
    assert align(pairs) == align(pairs)
    assert align(pairs) != align(pairs, seed=2)


def test_the_dictionary_aligns_a_single_sentence():
    pair = (
        ["the", "children", "wanted", "water"],
        ["les", "enfants", "voulaient", "de", "l'", "eau"],
    )
    (alignment,) = align([pair], dictionary=FRENCH.dictionary())
    assert {(1, 1), (2, 2), (3, 5)} <= set(alignment.symmetrized())


def test_empty_and_overlong_pairs_keep_their_places():
    pairs = [([], ["x"]), (["a"] * (MAX_TOKENS + 1), ["x"]), *cipher(100), (["a"], [])]
    links = [alignment.symmetrized() for alignment in align(pairs)]
    assert [n for n, found in enumerate(links) if not found] == [0, 1, 102]
    assert align([]) == []


def test_symmetrising_grows_from_the_agreed_links():
    alignment = Alignment(source_of=[0, 0, 2, 0], target_of=[0, -1, 2, 3])
    assert alignment.intersection() == [(0, 0), (2, 2)]
    assert alignment.symmetrized() == [(0, 0), (0, 1), (2, 2), (3, 3)]


def test_stems_ignore_case_accents_escapes_and_enclitics():
    assert stem("Décidé") == stem("decided") == "decid"
    assert stem("l&apos;") == stem("L’")
    assert stem("dit-il") == stem("dit")


sentences = st.lists(st.text(min_size=1, max_size=6) | st.sampled_from(["NULL", "-"]), max_size=6)


@settings(max_examples=30)
@given(st.lists(st.tuples(sentences, sentences), max_size=5))
def test_links_lie_between_the_intersection_and_the_union(pairs):
    for (source, target), alignment in zip(pairs, align(pairs), strict=True):
        assert (len(alignment.target_of), len(alignment.source_of)) == (len(source), len(target))
        assert set(alignment.intersection()) <= set(alignment.symmetrized())
        assert all(alignment.votes(i, j) for i, j in alignment.symmetrized())


def test_a_pair_that_is_not_learnt_from_is_aligned_alike_beside_any_other():
    learnt = [(f"the cat {n} slept".split(), f"le chat {n} dormait".split()) for n in range(30)]
    pair = (["the", "cat", "slept"], ["le", "matou", "a", "dormi"])
    rivals = [(["the", "cat", "slept"], ["dormi", f"mot{n}", "le"]) for n in range(30)]
    hints = [("slept", "dormi")] * 3
    alone = align([*learnt, pair], dictionary=hints, learn_from=30)[-1]
    assert align([*learnt, *rivals, pair], dictionary=hints, learn_from=30)[-1] == alone
    assert (2, 3) in alone.intersection()
