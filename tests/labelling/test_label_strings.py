import dataclasses
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import factorize
from factorize.labelling.classifier.model import AspectModel
from factorize.labelling.labeller import LabelSettings, labeller_for
from factorize.text.escaping import unescape
from factorize.text.tokenizer import INVISIBLE

AWKWARD = [
    *"&|<>[]'\"’.,-\t\n\u00a0\u00ad\u200b\ufeff\x07\u0301",
    *["&amp;", "&apos;", "&#124;", "...", "DOTMULTI", "cafe\u0301", "한", "ﬁ", " ", "said"],
]
noise = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=12).map("".join)


def comparable(text):
    return unicodedata.normalize("NFC", unescape(INVISIBLE.sub("", text)))


@given(noise, noise, st.booleans())
def test_spans_hold_the_verb_whatever_was_escaped_or_normalised(before, after, tokenized):
    line = f"x{before} . Then the baker opened the shop , and it was cold {after}"
    (sentence,) = factorize.label([line], tokenized=tokenized)
    assert "was" in [verb.text for verb in sentence.verbs]
    for verb in sentence.verbs:
        words = [line[start:end] for start, end in verb.spans]
        assert verb.text == " ".join(words)
        tokens = [sentence.tokens[index] for index in verb.indices]
        assert list(map(comparable, words)) == list(map(comparable, tokens))


def test_a_verb_keeps_its_own_spelling():
    line = "\ufeffR&D  wasn't sign\u00aded, and they saute\u0301ed it."
    (sentence,) = factorize.label([line])
    assert [verb.text for verb in sentence.verbs] == ["wasn't sign\u00aded", "saute\u0301ed"]


@pytest.mark.parametrize(
    ("line", "tokenized", "text"),
    [
        ("She didn't go.", False, "didn't go"),
        ("She didn’t go.", False, "didn’t go"),
        ("SHE DIDN'T GO.", False, "DIDN'T GO"),
        ("They weren't ready.", False, "weren't"),
        ("She did not go.", False, "did go"),
        ("She didn &apos;t go .", True, "didn &apos;t go"),
        ("She didn't go .", True, "didn't go"),
        ("She won 'the cup' twice.", False, "won"),
    ],
)
def test_a_contraction_stays_whole_in_the_text_of_a_verb(line, tokenized, text):
    (sentence,) = factorize.label([line], tokenized=tokenized)
    (verb,) = sentence.verbs
    assert verb.text == text
    assert " ".join(line[start:end] for start, end in verb.spans) == text


def test_token_lists_are_kept_and_may_mix_with_strings():
    first, second, third = factorize.label([["A|B", "cut", "it", "off."], "It was cold.", []])
    assert list(first.tokens) == ["A&#124;B", "cut", "it", "off."]
    assert first.verbs[0].spans[0] == (4, 7)
    assert (second.tokens[-1], list(third.tokens)) == (".", [])
    with pytest.raises(factorize.FactorizeError, match="white space"):
        list(factorize.label([["New York", "grew"]]))


def test_tables_are_refused_but_their_columns_are_not():
    class Column(list):
        def keys(self):
            return range(len(self))

    class Table(list):
        columns = ("text",)

    for table in ({"text": "It rained."}, Table(["text"])):
        with pytest.raises(TypeError, match="keys"):
            factorize.label(table)
    assert next(factorize.label(Column(["It rained."]))).verbs[0].text == "rained"


def test_explanations_and_jobs():
    lines = ["She signed it.", "It was cold."]
    explained = list(factorize.label(lines, explain=True, jobs=2))
    assert explained == list(factorize.label(lines, explain=True))
    assert explained[0].verbs[0].reasons
    assert explained[0].verbs[0].spans == ((4, 10),)


def test_messages_name_keywords():
    with pytest.raises(
        factorize.FactorizeError, match=r"^`min_confidence` is a number from 0 to 1"
    ):
        factorize.label([], min_confidence=2)


def test_a_model_that_was_trained_again_is_read_again(tmp_path):
    model = AspectModel.load(Path("builtin"))
    for labels in [("A", "B"), ("C", "D")]:
        dataclasses.replace(model, labels=labels).save(tmp_path)
        (sentence,) = factorize.label(["It was cold."], models=[tmp_path])
        assert sentence.verbs[0].label == labels[1]
        assert labeller_for(LabelSettings(models=(tmp_path,))).models[0].labels == labels


def test_french_is_refused_unless_forced():
    french = ["Le Conseil a adopté le texte."] * 100
    with pytest.raises(factorize.FactorizeError, match=r"(?s)language 'fr'.*`force` goes on"):
        list(factorize.label(french))
    with pytest.warns(factorize.FactorizeWarning, match="may be wrong"):
        assert len(list(factorize.label(french, force=True))) == 100
