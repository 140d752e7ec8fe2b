from collections import Counter

import pytest

from experiments.papers import corpora

pytestmark = pytest.mark.usefixtures("data")


def counts(verbs):
    labels = Counter(verb.telicity or verb.aspectual_class for verb in verbs)
    return labels["telic"], labels["atelic"], labels["stative"]


def test_masc_votes_give_the_published_gold_standard():
    assert counts(corpora.masc()) == (1527, 336, 1247)
    assert len({verb.document for verb in corpora.masc()}) == 10
    assert {annotator for verb in corpora.masc() for annotator in verb.votes} == set("1234")


def test_intercorp_votes_give_the_published_sample():
    assert counts(corpora.intercorp_study()) == (1622, 504, 477)


def test_sitent_is_read_from_its_archive_without_the_masc_texts():
    verbs = corpora.sitent_without_masc()
    assert len({verb.document for verb in verbs}) == 367 - 11 - 8  # 8 mark no verbs
    assert {verb.boundedness for verb in verbs} == {"BOUNDED", "UNBOUNDED", None}


def test_listed_masc_verbs_still_point_at_their_words():
    listed = corpora.masc_simple_past()
    assert len(listed) == 1670
    for item in listed:
        assert item.verb.boundedness
        assert item.head_position in item.positions
        stem = item.verb.word.partition("’")[0].rstrip(".")
        assert any(stem in item.tokens[at] for at in item.positions)
