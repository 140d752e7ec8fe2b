import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesPunctNormalizer

from factorize.text.normalizer import normalize

# No letter here can be elided, so the French repair never applies.
PIECES = [*"ab1٣ .,:;!?%()<\"'`´„“”–—‘’‚…«»\u00a0\r\t\u2028", "nº", "ºC", "cm", "  ", '."']
LINES = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4)


@pytest.mark.parametrize("language", ["en", "fr", "cs", "ru"])
@settings(max_examples=200)
@given(lines=LINES)
def test_version_1_equals_sacremoses_line_by_line(language, lines):
    reference = MosesPunctNormalizer(language)
    assert normalize(lines, language, version=1) == list(map(reference.normalize, lines))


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


@pytest.mark.parametrize("language", ["en", "fr", "cs"])
@given(lines=LINES)
def test_version_2_differs_only_where_it_corrects(language, lines):
    lines = [line for line in lines if not re.search(r"\r|\d\u00a0\d|\.\d", line)]
    assert normalize(lines, language) == normalize(lines, language, version=1)


@pytest.mark.parametrize("language", ["en", "fr", "fr-CA", "es", "cs", "ru"])
@pytest.mark.parametrize("number", ["3_000", "1_250,75", "1_2_3", "12_345_678.9"])
@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2009", "\r"])
def test_a_space_in_a_number_never_becomes_a_mark(language, number, space):
    (normalized,) = normalize([number.replace("_", space)], language)
    assert normalized.split() == number.split("_")


def test_a_quoted_fraction_keeps_its_point():
    assert normalize(['It said ".5", not "5".'], "en") == ['It said ".5," not "5."']


@pytest.mark.parametrize("apostrophe", ["' ", " ' ", " '", " &apos; ", " ’ "])
def test_every_spacing_of_an_apostrophe_is_closed(apostrophe):
    assert normalize([f"de l{apostrophe}Assemblée"], "fr-CA") == ["de l'Assemblée"]
    english = "it didn't see the Chair's report"
    assert normalize([english.replace("'", apostrophe)], "en") == [english]


@pytest.mark.parametrize("text", ["add an 's' to it", "was 're-elected'", "the members' desks"])
def test_english_quotations_and_plurals_stay(text):
    assert normalize([text], "en") == [text]
