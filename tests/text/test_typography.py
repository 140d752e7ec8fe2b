from dataclasses import replace

import pytest

from factorize.text.typography import Typography, count_habits, learn_typography, usual_typography

THIN = "\u202f"


def learnt(line, language, times=5):
    return learn_typography(count_habits([line] * times), language)


def test_each_habit_of_the_corpus_is_followed():
    line = f"L’un dit\u00a0: «{THIN}oui{THIN}»{THIN}; 5 %, 3€, n’est-ce pas{THIN}? Si{THIN}!"
    spaces = {":": "\u00a0", ";": THIN, "?": THIN, "!": THIN, "%": " "}
    assert learnt(line, "fr") == Typography(("«", "»"), THIN, "’", spaces)


@pytest.mark.parametrize("quotes", ['""', "«»", "»«", "“”", "„“", "„”", ("<<", ">>")])
def test_any_pair_of_quotes_is_learnt(quotes):
    typography = learnt("Il dit {}oui{} et part.".format(*quotes), "fr")
    assert (typography.quotes, typography.space_in_quotes) == (tuple(quotes), "")


def test_a_rare_mark_is_spaced_like_its_family_and_a_url_does_not_count():
    spaced = learnt("Voir http://a.org/?b;c et ftp://a.org : 5% de plus.", "fr").space_before
    assert spaced == dict.fromkeys(":;!?", " ")


def test_inverted_marks_follow_the_corpus():
    assert learnt("¿Por qué?", "gl").inverted_marks
    assert learnt("Por qué?", "es") == replace(usual_typography("es"), inverted_marks=False)


def test_too_little_or_tokenised_text_leaves_the_usual_rules():
    assert learnt('Il dit: "oui".', "fr-CA", times=2) == usual_typography("fr")
    assert learnt('dijo : " sí , claro " ?', "es") == usual_typography("es")
