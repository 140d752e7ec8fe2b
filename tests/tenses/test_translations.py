import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.tenses import TargetVerb
from factorize.tenses.alignment import Alignment
from factorize.tenses.czech import czech_verbs, read_aspect_lexicon
from factorize.tenses.french import FRENCH
from factorize.tenses.matching import AlignedPair
from factorize.tenses.translations import EnglishVerb, SentencePair, czech_translations


def matches(english, french, heads, candidates, links):
    pair = SentencePair(english.split(), french.split(), [EnglishVerb((h,), h) for h in heads])
    sources = {j: i for i, j in links.items()}
    alignment = Alignment(
        [sources.get(j, -1) for j in range(len(pair.target))],
        [links.get(i, -1) for i in range(len(pair.english))],
    )
    return AlignedPair(pair, candidates, alignment, FRENCH).matches()


def chosen(*arguments):
    return [match and match.indices for match in matches(*arguments)]


def test_links_decide_even_against_the_order():
    verbs = [TargetVerb((1,), "imparfait"), TargetVerb((3,), "passé simple")]
    assert chosen("a b c d", "w x y z", [1, 3], verbs, {1: 3, 3: 1}) == [(3,), (1,)]


def test_an_unlinked_verb_is_found_between_its_neighbours_with_less_confidence():
    verbs = [TargetVerb((1,), "imparfait"), TargetVerb((3,), "imparfait")]
    (unlinked,) = matches("a b c d", "w x y z", [1], verbs, {0: 0, 2: 2})
    (linked,) = matches("a b c d", "w x y z", [1], verbs, {0: 0, 1: 1, 2: 2})
    assert unlinked.indices == linked.indices == (1,)
    assert 0.5 < unlinked.confidence < linked.confidence < 1


def test_a_verb_that_translates_another_word_is_not_taken():
    english, french = (
        "prices rise every year , Ann said",
        "selon Ann , les prix augmentent chaque an",
    )
    verbs = [TargetVerb((5,), "présent", lemma="augmenter")]
    assert chosen(english, french, [6], verbs, {0: 4, 1: 5, 2: 6, 3: 7, 5: 1}) == [None]


def test_an_inverted_verb_is_found():
    verbs = [TargetVerb((2, 3), "passé composé")]
    assert chosen("no , Ann said .", "non , a déclaré Ann .", [3], verbs, {2: 4, 4: 5}) == [(2, 3)]


def test_an_infinitive_gives_way_to_the_verb_that_governs_it():
    verbs = [TargetVerb((1, 2), "passé composé"), TargetVerb((4,), "other", finite=False)]
    assert chosen("he agreed", "il a fini par accepter", [1], verbs, {0: 0, 1: 4}) == [(1, 2)]


positions = st.integers(0, 5)


@given(st.sets(positions, min_size=1), st.sets(positions), st.dictionaries(positions, positions))
def test_no_verb_is_taken_twice_and_neither_aspect_is_favoured(heads, places, links):
    perfective, imperfective = (
        chosen(
            "a b c d e f", "u v w x y z", heads, [TargetVerb((p,), tense) for p in places], links
        )
        for tense in ("passé composé", "imparfait")
    )
    taken = list(filter(None, perfective))
    assert len(taken) == len(set(taken))
    assert perfective == imperfective


def lexicon_of(tmp_path, text):
    (tmp_path / "lexicon").write_bytes(text.encode())
    return read_aspect_lexicon(tmp_path / "lexicon")


def test_lexicon_as_people_save_it(tmp_path):
    text = "\ufeffpf napsat \r\n\r\nITER\tpsávat\r\nimpf dít2 se\r\n"
    text += "pf stát1\nimpf stát2\nbiasp jmenovat"
    assert lexicon_of(tmp_path, text) == {
        "napsat": "pf",
        "psávat": "impf",
        "dít": "impf",
        "stát": None,
        "jmenovat": None,
    }


@pytest.mark.parametrize(
    ("text", "message"), [("pf dát\nnapsat pf\n", "lexicon:2: expected an aspect"), ("\n", "empty")]
)
def test_bad_lexicon(tmp_path, text, message):
    with pytest.raises(FactorizeError, match=message):
        lexicon_of(tmp_path, text)


@given(st.lists(st.sampled_from(["pf", "impf", " ", "\n", "\r", "dát", "2", "\0"])).map("".join))
def test_any_lexicon_is_read_or_refused(tmp_path, text):
    try:
        assert set(lexicon_of(tmp_path, text).values()) <= {"pf", "impf", None}
    except FactorizeError as error:
        assert "lexicon" in str(error)


def test_czech_aspect():
    pytest.importorskip("simplemma", reason="needs the czech extra")
    pytest.importorskip("thot", reason="needs the czech extra")
    lexicon = {"napsat": "pf", "číst": "impf", "být": "impf"}
    ((verb,),) = czech_verbs([["Nenapsal", "jsem", "dopis"]], lexicon)
    assert (verb.indices, verb.lemma, verb.aspect) == ((0,), "napsat", "pf")
    pairs = [
        SentencePair([f"N{n}x", english], [f"N{n}x", czech], [EnglishVerb((1,), 1)])
        for n in range(50)
        for english, czech in (("wrote", "napsal"), ("read", "četl"))
    ]
    assert [found[0].aspect for found in czech_translations(pairs, lexicon)] == ["pf", "impf"] * 50
