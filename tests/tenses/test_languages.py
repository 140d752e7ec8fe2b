import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError, MissingDependencyError
from factorize.labels import is_safe_label
from factorize.tenses import LANGUAGES, Word, _morphologizer, has_tenses, target_language

each_language = pytest.mark.parametrize(
    "language", list(map(target_language, LANGUAGES)), ids=list(LANGUAGES)
)


@pytest.mark.parametrize(("code", "base"), [("fr-CA", "fr"), ("es_MX", "es"), ("ES-419", "es")])
def test_a_region_changes_nothing(code, base):
    assert target_language(code) is target_language(base)


def test_another_language_is_refused_with_the_choices():
    assert not has_tenses("fry")
    with pytest.raises(FactorizeError, match="It reads fr and es"):
        target_language("de-CH")


@each_language
def test_the_record_is_whole(language):
    assert language.boundedness.keys() == language.abbreviations.keys()
    assert all(map(is_safe_label, language.abbreviations.values()))
    assert len(language.plain_boundedness(with_present=False)) == 3
    assert len(set(language.dictionary())) > 1000
    assert pickle.loads(pickle.dumps(language)) is language


def test_a_missing_pipeline_is_named_with_its_remedy(spacy_model):
    spacy_model("thot")
    with pytest.raises(MissingDependencyError, match="spacy download es_absent"):
        replace(target_language("es"), pipeline="es_absent").load()


@each_language
def test_words_are_tagged_as_spacy_tags_them(spacy_model, language):
    pipeline = _morphologizer(spacy_model(language.pipeline))
    from spacy.tokens import Doc

    texts = ["Il a dit que le fait est connu .", "", "Ella dijo que el vino era bueno ."]
    sentences = [text.split() for text in texts]
    expected = [
        [(token.pos_, "".join(token.morph.get("Tense"))) for token in pipeline(doc)]
        for doc in (Doc(pipeline.vocab, words=words) for words in sentences)
    ]
    tagged = language.tag(sentences)
    assert [[(word.pos, word.feature("Tense")) for word in words] for words in tagged] == expected


SOME_WORDS = "a est été s' nous en et , parti -il pas ha sido fue siendo y se"
words = st.builds(
    Word,
    st.sampled_from(SOME_WORDS.split()),
    st.sampled_from(["VERB", "AUX", "ADV", "ADP", "NOUN"]),
    st.sampled_from(["", "Tense=Past|VerbForm=Part", "Mood=Ind|Tense=Imp|VerbForm=Fin"]),
)


@each_language
@given(st.lists(words, max_size=10))
def test_any_tagging_gives_verbs_inside_the_sentence(language, sentence):
    for verb in language.reader(sentence).verbs():
        assert verb.tense in language.tenses
        assert list(verb.indices) == sorted(set(verb.indices) & set(range(len(sentence))))
