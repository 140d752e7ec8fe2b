from factorize.systems.verb_roles import (
    BE,
    DO,
    WHOLE,
    source_verbs,
    with_finite_labels,
    with_roles,
)

LINE = (
    "it|NULL was|PC adopted|PC and|NULL they|NULL gave|PC up|PC "
    "but|NULL did|IMP not|NULL care|IMP .|NULL"
)


def labelled(line):
    return [token for token in line.split() if not token.endswith("|NULL")]


def test_the_finite_word_and_the_main_verb_are_told_apart():
    line, empty = with_roles([LINE, ""])
    roles = ["was|PC.be", "adopted|PC.main", "gave|PC", "did|IMP.do", "care|IMP.main"]
    assert (labelled(line), empty) == (roles, "")
    verbs = [(verb.positions, verb.tense, verb.role) for verb in source_verbs(line.split())]
    assert verbs == [((1, 2), "PC", BE), ((5,), "PC", WHOLE), ((8, 10), "IMP", DO)]


def test_a_lone_short_sentence_keeps_its_tense():
    assert with_roles(["he|NULL sang|IMP"]) == ["he|NULL sang|IMP"]


def test_an_earlier_system_sees_a_tense_on_the_finite_word_alone():
    assert labelled(with_finite_labels([LINE])[0]) == ["was|PC", "gave|PC", "did|IMP"]


def test_a_main_verb_that_a_cut_has_parted_from_its_auxiliary_is_no_verb():
    assert source_verbs(["later", "adopted|PC.main", ".|NULL"]) == []
