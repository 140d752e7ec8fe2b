import pytest

from factorize.tenses import TargetVerb, Word
from factorize.tenses.french import FRENCH, french_words, tense_by_ending
from factorize.text.tokenizer import tokenizer_for


@pytest.mark.parametrize(
    ("sentence", "words", "tense"),
    [
        ("Elle a écrit une lettre.", "a écrit", "passé composé"),
        ("Elle n’a jamais répondu.", "a répondu", "passé composé"),
        ("Ils sont partis hier.", "sont partis", "passé composé"),
        ("Nous nous sommes trompés.", "sommes trompés", "passé composé"),
        ("Le maire a, selon elle, refusé.", "a refusé", "passé composé"),
        ("Le maire a dans un premier temps refusé.", "a refusé", "passé composé"),
        ("Pourquoi a-t-il menti ?", "a-t-il menti", "passé composé"),
        ("Le pont a été construit en pierre.", "a été construit", "passé composé"),
        ("Le pont fut construit en pierre.", "fut construit", "passé simple"),
        ("Le pont était surveillé par la police.", "était surveillé", "imparfait"),
        ("Le pont est surveillé par la police.", "est surveillé", "présent"),
        ("Le pont avait été détruit.", "avait été détruit", "plus-que-parfait"),
        ("Elle s'était levée tôt.", "était levée", "plus-que-parfait"),
        ("Elle avait une voiture volée.", "avait", "imparfait"),
        ("Les enfants chantèrent.", "chantèrent", "passé simple"),
        ("Les enfants chantaient.", "chantaient", "imparfait"),
        ("Elle aurait accepté.", "aurait accepté", "other"),
    ],
)
def test_tenses(spacy_model, sentence, words, tense):
    spacy_model(FRENCH.pipeline)
    tokens = tokenizer_for("fr").tokenize(sentence)
    verb = FRENCH.verbs([tokens])[0][0]
    assert (" ".join(tokens[i] for i in verb.indices), verb.tense) == (words, tense)


def test_a_subject_after_it_makes_a_homograph_a_verb():
    words = [Word("a", "ADP"), Word("-t-elle", "PRON"), Word("dit", "VERB", "VerbForm=Part")]
    assert list(FRENCH.reader(words).verbs()) == [TargetVerb((0, 2), "passé composé")]


def test_a_joined_participle_shares_the_auxiliary(spacy_model):
    spacy_model(FRENCH.pipeline)
    (verbs,) = FRENCH.verbs(
        [tokenizer_for("fr").tokenize("Il avait signé le texte et quitté Lyon")]
    )
    assert [verb.tense for verb in verbs] == ["plus-que-parfait"] * 2


@pytest.mark.parametrize(
    ("forms", "tense"),
    [
        ("pouvais espérait entrait ouvrait faisait disaient cadrait montrait", "imparfait"),
        ("invita entra voulut vint prit fit remirent chantèrent montra", "passé simple"),
        ("rendit entendirent ouvrit écrivis conduisit partit", "passé simple"),
        ("ferait pourrait prendrait verra devrons mettraient connaîtra perdra", "other"),
        ("préfèrent paient conclut", "présent"),
        ("fait sait vais va tirait finirait dit veut peint connais grandit répartit", None),
    ],
)
def test_endings(forms, tense):
    assert {form: tense_by_ending(form) for form in forms.split()} == dict.fromkeys(
        forms.split(), tense
    )


@pytest.mark.parametrize("tokens", [["l&apos;", "a-t-il"], ["l", "’", "a-t-il"], ["l'a-t-il"]])
def test_words_are_split_as_in_the_treebanks(tokens):
    words, positions = french_words(tokens)
    assert words == ["l'", "a", "-t-il"]
    assert positions == [0, len(tokens) - 1, len(tokens) - 1]
