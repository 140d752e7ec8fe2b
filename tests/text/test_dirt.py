import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorize.formats.language_identification import foreign_lines, other_language
from factorize.text.dirt import entity_in, has_words, is_copy, mojibake_in, tag_in
from factorize.text.numbers import number_changed, numbers_differ

FRENCH = "Le maire a ouvert l'école hier."
GERMAN = "Die Kommission hat den Vorschlag des Rates angenommen."


@pytest.mark.parametrize(
    ("english", "translation"),
    [
        ("It cost 1,000.5 euros in 1990.", "En 1990, il coûtait 1\u202f000,5 euros."),
        ("20 people and 3 dogs", "vingt personnes et 3 chiens"),
        ("1.5 million", "1 500 000"),
        ("EUR 1,300 million", "1,3 milliard d'euros"),
        ("at 3.30 p.m.", "à 15 h 30"),
        ("at 12.20 a.m.", "à 0h20"),
        ("in the 1990s", "dans les années 90"),
        ("in 1997-98", "en 1997-1998"),
        ("the 21st century", "le XXIe siècle"),
        ("pages 12, 345 and 7", "pages 12, 345 et 07"),
        ("in 1995", "في ١٩٩٥"),
        ("125 m2", "125 m²"),
    ],
)
def test_a_number_written_the_targets_way_is_no_difference(english, translation):
    assert not number_changed(english, translation)
    assert not numbers_differ(english, translation)


@pytest.mark.parametrize("other", ["5,5", "56", "550"])
def test_a_changed_number_is_found(other):
    assert number_changed("It rose by 55 points.", f"Il a gagné {other} points.")


def test_a_lost_hyphen_or_a_stray_space_changes_no_number():
    assert not number_changed("for 2006-2007", "pour 20062007")
    assert not number_changed("some 1, 400 jobs", "quelque 1400 emplois")


def test_a_lost_year_differs_but_is_no_change():
    assert numbers_differ("He left in 1995.", "Il est parti.")
    assert not number_changed("He left in 1995.", "Il est parti.")


@settings(max_examples=50, derandomize=True)
@given(st.integers(0, 10**12), st.integers(0, 99), st.sampled_from(" .\u00a0'"))
def test_separators_never_change_a_number(whole, cents, separator):
    written = f"{whole:,}".replace(",", separator)
    assert not numbers_differ(f"${whole:,}.{cents:02}", f"{written},{cents:02} $")


@pytest.mark.parametrize("text", [FRENCH, "l’eau", "Jiří", "Привет", "你好世界", "à la"])
def test_mojibake_is_found_and_sound_text_is_not(text):
    assert mojibake_in(text.encode().decode("latin-1"))
    assert mojibake_in(text.encode().decode("cp1252", errors="replace"))
    assert not mojibake_in(text)


def test_french_capitals_and_spaces_are_no_mojibake():
    assert not mojibake_in("«\u00a0ÉTÉ\u00a0» : l'été\u00a0» et l'ÂGE, SÃO PAULO, à\u00a0» ½")


def test_tags_and_entities():
    assert tag_in('<g id="1">Le</g>') == '<g id="1">'
    assert tag_in("un<br>deux") == "<br>"
    assert not tag_in("a < b > c, <<B>>, <name>, <http://un.org> et <a@un.org>")
    assert entity_in("l&#39;&eacute;cole") == "&#39;"
    assert entity_in("&amp;quot;") == "&amp;quot;"
    assert not entity_in("l&apos; école &amp; R&D; AT&T")


def test_copies_and_words():
    assert is_copy("The mayor opened it.", "the mayor opened it")
    assert is_copy("Thank you.", "Thank you.")
    assert not is_copy("Article 5", "Article 5")
    assert not is_copy("Ursula von der Leyen", "Ursula von der Leyen")
    assert has_words("1 m") and not has_words("1. - (2) *")


def test_only_lines_plainly_in_another_language_are_foreign():
    lines = [FRENCH, GERMAN, "Jiří Krejčí", "", "The mayor opened the school.", "A/55/12 (PPE)"]
    assert foreign_lines(lines, "fr-CA") == {1: "de", 4: "en"}
    assert foreign_lines(lines, "de") == {0: "fr", 4: "en"}
    assert foreign_lines(lines, "tlh") == {}  # the identifier knows no Klingon


def test_a_text_is_foreign_if_most_of_its_sentences_are():
    assert other_language([GERMAN, GERMAN, FRENCH, "1.", "2."], "fr") == "de"
    assert other_language([GERMAN, FRENCH, FRENCH], "fr") is None
