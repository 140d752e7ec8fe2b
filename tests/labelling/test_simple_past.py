import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.data import FINDER_CASES
from factorize.labelling.simple_past import find_groups, find_verbs
from factorize.labelling.tagging import TaggedSentence, load_tagger

CASES = [line.split("\t")[:2] for line in FINDER_CASES.read_text("utf-8").splitlines()[1:]]


def groups_in(sentence, tagger):
    tokens = sentence.split()
    (verbs,) = find_verbs(tagger, [tokens])
    return "; ".join(" ".join(tokens[i] for i in verb.positions) for verb in verbs)


@pytest.mark.parametrize(("sentence", "groups"), CASES)
def test_cases_with_the_builtin_tagger(sentence, groups):
    assert groups_in(sentence, load_tagger()) == groups


def test_cases_with_spacy(spacy_model):
    tagger = load_tagger("spacy", spacy_model("en_core_web_sm"))
    assert [[sentence, groups_in(sentence, tagger)] for sentence, _ in CASES] == CASES


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("it/PRP was/VBD ,/, in/IN short/JJ ,/, lost/VBN", [("passive", "was lost", "lose")]),
        (
            "it/PRP was/VBD read/VBN ,/, signed/VBN and/CC sent/VBN off/RP",
            [("passive", "was read signed sent off", "read")],
        ),
        (
            "aid/NN was/VBD sent/VBN to/IN towns/NNS hit/VBN and/CC flooded/VBN",
            [("passive", "was sent", "send")],
        ),
        ("we/PRP did/VBD not/RB eat/VB or/CC drink/VB", [("do-support", "did eat drink", "eat")]),
        ("why/WRB did/VBD the/DT old/JJ dam/NN fail/VB ?/.", [("do-support", "did fail", "fail")]),
        (
            "did/VBD the/DT man/NN who/WP called/VBD leave/VB ?/.",
            [("do-support", "did leave", "leave"), ("simple", "called", "call")],
        ),
        ("we/PRP did/VBD our/PRP$ best/JJS to/TO help/VB", [("simple", "did", "do")]),
        ("there/EX was/VBD limited/VBN progress/NN", [("simple", "was", "be")]),
        ("they/PRP were/VBD skilled/JJ workers/NNS", [("simple", "were", "be")]),
        ("we/PRP had/VBD it/PRP mended/VBN", [("simple", "had", "have")]),
        ("she/PRP has/VBZ just/RB said/VBD so/RB", []),
        ("it/PRP was/VBD curtly/VBN refused/VBN", [("passive", "was refused", "refuse")]),
        ("Had/VBD she/PRP known/VBN", []),
        ("she/PRP 'd/VBD gone/VBN", []),
        ("Were/VBD they/PRP waiting/VBG ?/.", []),
        ("you/PRP had/VBD better/RBR go/VB", []),
    ],
)
def test_patterns_from_given_tags(tagged, expected):
    words, tags = zip(*(token.rsplit("/", 1) for token in tagged.split()), strict=True)
    assert [
        (group.pattern, " ".join(words[i] for i in group.indices), group.lemma)
        for group in find_groups(TaggedSentence(words, tags))
    ] == expected


WORDS = "was/VBD had/VBD did/VBD got/VBD ran/VBD run/VBN run/VB not/RB and/CC ,/, up/RP he/PRP ?/."


@given(st.lists(st.sampled_from([*WORDS.split(), "tired/JJ", "of/IN", "course/NN", "dog/NN"])))
def test_groups_never_overlap_or_leave_the_sentence(tagged):
    words, tags = [t.split("/")[0] for t in tagged], [t.split("/")[1] for t in tagged]
    groups = find_groups(TaggedSentence(words, tags))
    indices = [index for group in groups for index in group.indices]
    assert len(indices) == len(set(indices))
    assert set(indices) <= set(range(len(words)))
    assert all(group.head in group.indices for group in groups)


def test_a_long_line_is_tagged_in_pieces():
    assert groups_in("They didn &apos;t reply . " * 300, load_tagger()) == "; ".join(
        ["didn reply"] * 300
    )


def test_a_verb_split_at_its_hyphen_gets_all_its_tokens():
    assert groups_in("They re @-@ elected her .", load_tagger()) == "re @-@ elected"


def test_the_plain_sentences_of_the_development_set():
    from experiments.measures.finder import PLAIN_DEVELOPMENT, FormTagger, mistaken, plain_sentences

    sentences = plain_sentences(PLAIN_DEVELOPMENT)
    wrong, of_baseline = (len(mistaken(each, sentences)) for each in (load_tagger(), FormTagger()))
    assert wrong <= 0.03 * len(sentences) < of_baseline


def test_whole_groups_on_the_development_treebank(data):
    from experiments.data import DEVELOPMENT_TREEBANK
    from experiments.measures.finder import FormTagger, score, treebank

    marked = treebank(DEVELOPMENT_TREEBANK)
    assert score(load_tagger(), marked).f1 > 0.93 > 0.6 > score(FormTagger(), marked).f1


def test_a_sign_is_never_a_verb():
    sentence = TaggedSentence(["She", "😀", "WALKED", "."], ["PRP", "VBD", "VBD", "."])
    assert [group.indices for group in find_groups(sentence)] == [(2,)]
