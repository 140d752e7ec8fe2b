import json
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from factorize.errors import FactorizeError, MissingDependencyError
from factorize.labels import is_safe_label
from factorize.tenses import LANGUAGES, has_tenses, target_language
from factorize.tenses.pipeline import _pipeline, tag_words


@pytest.mark.parametrize(("code", "base"), [("fr-CA", "fr"), ("es_MX", "es"), ("ES-419", "es")])
def test_a_region_changes_nothing(code, base):
    assert target_language(code) is target_language(base)


def test_another_language_is_refused_with_the_choices():
    assert not has_tenses("fry")
    with pytest.raises(FactorizeError, match="It reads fr, es and ru"):
        target_language("de-CH")


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_record_is_whole(code):
    language = target_language(code)
    assert LANGUAGES[language.code] == language.name
    assert language.present in language.abbreviations
    assert all(map(is_safe_label, language.abbreviations.values()))
    assert set(language.past_boundedness.values()) == {"BOUNDED", "UNBOUNDED"}
    assert len(set(language.dictionary())) > 1000
    assert pickle.loads(pickle.dumps(language)) is language


def test_a_missing_pipeline_is_named_with_its_remedy(spacy_model):
    spacy_model("thot")
    with pytest.raises(MissingDependencyError, match="spacy download es_absent"):
        replace(target_language("es"), pipeline="es_absent").load()


@pytest.mark.parametrize("language", ["fr", "es"], indirect=True)
def test_words_are_tagged_as_spacy_tags_them_in_the_whole_sentence(language):
    pipeline = _pipeline(language.pipeline)
    from spacy.tokens import Doc

    words = ("Il a dit que le fait est connu , y ella dijo que el vino era bueno . " * 2).split()
    tags = [token.pos_ for token in pipeline(Doc(pipeline.vocab, words=words))]
    wanted = [[], *([index, (index + 15) % len(words)] for index in range(len(words)))]
    found = tag_words(language.pipeline, [words] * len(wanted), wanted)
    assert list(map(list, found)) == wanted
    assert all(f"POS={tags[index]}" in label for each in found for index, label in each.items())


SOME_WORDS = "a est été s' nous en et , ( parti porte -il pas ha sido fue vino siendo y se A que"
SOME_WORDS += " был принят стали и бы она не пуст из есть пила Вели ."


@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None, max_examples=50
)
@given(st.lists(st.sampled_from(SOME_WORDS.split()), max_size=10))
def test_any_words_give_verbs_inside_the_sentence(language, sentence):
    for verb in language.verbs([sentence])[0]:
        assert verb.tense in language.tenses
        assert set(verb.indices) <= set(range(len(sentence)))


def test_stored_word_lists_read_verbs_without_spacy(spacy_model, tmp_path):
    french = target_language("fr")
    spacy_model(french.pipeline)
    (tmp_path / "lists.json").write_text(json.dumps(french.word_lists()))
    script = """
import json, sys
sys.modules["spacy"] = None
from factorize.tenses import target_language
read = target_language("fr").untagged_reader(json.load(open(sys.argv[1])))
for likely_verbs in ((), {6}):
    verbs = read("il a dit que le maire porte plainte .".split(), likely_verbs)
    print([verb.indices for verb in verbs if verb.finite])
"""
    command = [sys.executable, "-c", script, tmp_path / "lists.json"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["[(1, 2)]", "[(1, 2), (6,)]"]
