import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesPunctNormalizer

from factorize.corpus.normalizer import normalize

# No letter here can be elided, so the French repair never applies.
PIECES = [*"ab1٣ .,:;!?%()<\"'`´„“”–—‘’‚…«»\u00a0\r\t\u2028", "nº", "ºC", "cm", "  ", '."']
LINES = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4)


@pytest.mark.parametrize("language", ["en", "fr", "cs", "ru"])
@settings(max_examples=200)
@given(lines=LINES)
def test_equals_sacremoses_line_by_line(language, lines):
    reference = MosesPunctNormalizer(language)
    assert normalize(lines, language) == list(map(reference.normalize, lines))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L' Union d’ aujourd' hui", "L'Union d'aujourd'hui"),
        ("jusqu' à ce qu' Il parte", "jusqu'à ce qu'Il parte"),
        ("le mot 'final' est long", "le mot 'final' est long"),
        ("la 'vitamine c' pour tous", "la 'vitamine c' pour tous"),
    ],
)
def test_closes_french_elisions_but_not_quotations(text, expected):
    assert normalize([text], "fr") == [expected]


def test_leaves_elisions_in_other_languages():
    assert normalize(["l' Union"], "en") == ["l' Union"]
