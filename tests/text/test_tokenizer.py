import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from factorize.formats.lines import read_lines
from factorize.text.escaping import RESERVED, escape_reserved, unescape
from factorize.text.tokenizer import tokenizer_for

MOSES = {language: MosesTokenizer(language) for language in ("en", "fr", "cs")}
PIECES = [*"   ..,,''aBs5é-\"|[<&(`\t\u00a0", "Mr", "No", "pp", "U.S", "qu", "’"]
tricky_text = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=1500)
@given(tricky_text, st.sampled_from(list(MOSES)))
def test_tokens_equal_those_of_sacremoses(text, language):
    assert tokenizer_for(language).tokenize(text) == MOSES[language].tokenize(text)


plain_chunk = st.tuples(
    st.sampled_from(["", "(", "l'", "qu'"]),
    st.sampled_from(["a", "B", "5", "é", "No", "Mr", "M", "-", "s", "x", "X", "a-5"]),
    st.sampled_from(["", "", "'s"]),
    st.sampled_from(["", *".,;:?!)"]),
).map("".join)


@settings(max_examples=500)
@given(st.lists(plain_chunk, max_size=4).map(" ".join), st.sampled_from(list(MOSES)))
def test_the_short_cut_for_plain_words_equals_sacremoses(text, language):
    assert tokenizer_for(language).tokenize(text) == MOSES[language].tokenize(text)


def test_a_long_run_of_accents_is_normalised_in_short_parts(monkeypatch):
    sizes = []
    normalize = unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: sizes.append(len(text)) or normalize(form, text),
    )
    accents = "\u0301\u0323" * 500
    tokens = tokenizer_for("en").tokenize(f"a{accents} cafe\u0301s")
    assert max(sizes) <= 30
    assert (len(tokens), tokens[-1]) == (1 + len(accents) + 1, "caf\u00e9s")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_tokens_equal_those_of_sacremoses_on_real_text(data, language):
    for line in list(read_lines(data / f"parallel/ntrex/ntrex.{language}"))[:600]:
        line = line.replace("\u200b", "").replace("\u00ad", "")
        assert tokenizer_for(language).tokenize(line) == MOSES[language].tokenize(unescape(line))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("R&amp;D &lt;b&gt; a&#124;b", "R &amp; D &lt; b &gt; a &#124; b"),
        ("it didn &apos;t work", "it didn &apos;t work"),
        ("\ufeffadop\u00adted \u200b it", "adopted it"),
        ("cafe\u0301s", "caf\u00e9s"),
    ],
)
def test_escaped_text_and_invisible_marks(text, tokens):
    assert tokenizer_for("en").tokenize_to_text(text) == tokens


@given(st.text() | tricky_text)
def test_no_reserved_character_survives(text):
    assert not RESERVED.search(tokenizer_for("en").tokenize_to_text(text))
    escaped = escape_reserved(text)
    assert escape_reserved(escaped) == escaped
    assert unescape(escaped) == unescape(text)
