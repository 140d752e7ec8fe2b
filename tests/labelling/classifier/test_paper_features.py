import pytest

from factorize.errors import FactorizeError
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.features.papers import temporal_adverbs
from factorize.labelling.simple_past import FoundVerb, VerbGroup
from factorize.labelling.tagging import TaggedSentence

PASSIVE = """
    Meanwhile/RB/4/advmod the/DT/2/det gates/NNS/4/nsubjpass/gate were/VBD/4/auxpass/be
    painted/VBN/4/ROOT/paint for/IN/4/prep hours/NNS/5/pobj/hour until/IN/4/prep dusk/NN/7/pobj
"""
PERFECT = """
    We/PRP/1/nsubj came/VBD/1/ROOT/come and/CC/1/cc have/VBP/5/aux been/VBN/5/aux/be
    stacking/VBG/1/conj/stack crates/NNS/5/dobj/crate
"""


def verb_of(parse, indices, lemma):
    rows = [[*word.split("/"), word.split("/")[0]] for word in parse.split()]
    words, tags, heads, relations, lemmas = ([row[n] for row in rows] for n in range(5))
    sentence = TaggedSentence(words, tags, list(map(int, heads)), relations, lemmas)
    return FoundVerb(
        sentence, VerbGroup(indices, "simple", indices[-1], lemma), indices, indices[-1]
    )


def test_loaiciga_grisot_gives_the_nine_features_of_experiment_2():
    assert Features(["loaiciga-grisot-1"]).of(verb_of(PASSIVE, (3, 4), "paint")) == [
        "bias",
        "verb-token=were painted",
        "infinitive=paint",
        "position=4",
        "verb-tags=VBD+VBN",
        "head=word ROOT",
        "head=tag ROOT",
        "child-relations=prep",
        "child-relations=nsubjpass",
        "child-tags=IN",
        "child-tags=NNS",
        "adverb=meanwhile",
        "adverb=until",
        "adverb-type=synchrony",
        "adverb-type=asynchrony",
    ]


def test_friedrich_gateva_describes_tense_voice_and_arguments():
    features = Features(["friedrich-gateva-1"])
    passive = set(features.of(verb_of(PASSIVE, (3, 4), "paint")))
    perfect = set(features.of(verb_of(PERFECT, (5,), "stack")))
    assert passive - perfect >= {
        "tense=past",
        "voice=passive",
        "modifier=temporal",
        "subject=determiner definite",
        "prepositional-object=lemma dusk",
    }
    assert perfect - passive >= {
        "tense=present perfect progressive",
        "subject=person 1",
        "object=bare plural",
    }


def test_the_longest_adverb_wins():
    assert temporal_adverbs(
        ["At", "once", ",", "as", "soon", "as", "it", "rained", ",", "once"]
    ) == [
        "at once",
        "as soon as",
        "once",
    ]


def test_a_sentence_without_a_parse_is_refused():
    verb = FoundVerb(TaggedSentence(["ran"], ["VBD"]), VerbGroup((0,), "simple", 0, "run"), (0,), 0)
    with pytest.raises(FactorizeError, match="--tagger spacy"):
        Features(["loaiciga-grisot-1"]).of(verb)
