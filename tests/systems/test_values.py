"""Values keep their meaning through a decoder, and get the target's form."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.text.lost_values import lost_numbers
from factorize.text.verbatim import STAND_IN
from tests.systems.test_delivery import translated


def spaced(text):
    return text.replace("_", "\u00a0")


def forgetful(words):
    """Stand in for a decoder that loses every sign and unit, and changes every number it sees."""
    dropped = re.compile(r"-|%|€|per|cent|[mb]illion|[ap]\.m\.?")
    kept = (word for word in words if not dropped.fullmatch(word))
    return [word if STAND_IN.search(word) else re.sub("[0-9]+", "777", word) for word in kept]


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("It rose at 4.45 p.m.", "It rose at 16_h_45."),
        ("It met at 10.15 a.m. and at 3 p.m. today", "It met at 10_h_15 and at 15_h today"),
        ("At 12:05 AM, or 12 pm", "At 0_h_05, or 12_h"),
        ("Open from 3 to 6 p.m.", "Open from 3 to 6 p.m."),
        ("It was -250, -3.5 per cent, or -1,200.", "It was -250, -3,5_%, or -1_200."),
        ("It was - 250.", "It was - 250."),
        ("It grew by 3.5, to $4,000.", "It grew by 3,5, to 4_000_$."),
        ("Of US$ 1.5 Million and €2bn", "Of 1,5_million_US$ and 2_milliards_€"),
        ("It had 3 billion on 31 May 2005", "It had 3_milliards on 31 May 2005"),
        ("Pay $4,000-5,000 or 5 € for 2.5km", "Pay 4_000-5_000_$ or 5 € for 2,5km"),
        ("About 3.5 in sections 3.5 and 3.6", "About 3,5 in sections 3.5 and 3.6"),
        ("3.5 Python 3.11 ran at 10.30", "3.5 Python 3.11 ran at 10.30"),
        ("Until 9 a.m. EST, not 12.00 noon", "Until 9_h EST, not 12.00 noon"),
        ("In 2005 $4,000, then 50$ 10 times", "In 2005 4_000_$, then 50_$ 10 times"),
        ("On 2020-06-05 it was 25%-30%", "On 2020-06-05 it was 25_%-30_%"),
        ("Total\t4,000\t3.5", "Total\t4_000\t3,5"),
        ("4,000\t3.5\tin all", "4_000\t3,5\tin all"),
        ("The 21st case of COVID-19", "The 21st case of COVID-19"),
    ],
)
def test_no_decoder_changes_a_value(english, french):
    assert translated(english, forgetful, "fr") == spaced(french)


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("es", "Paid 4_000,50_$, 1,2_mil millones_$ and 3,5_% at 16:45."),
        ("ru", "Paid 4_000,50_$, 1,2_млрд_$ and 3,5% at 16:45."),
        ("ja", "Paid $4,000.50, $1.2 billion and 3.5% at 4.45 p.m."),
    ],
)
def test_each_language_has_its_forms(language, written):
    english = "Paid $4,000.50, $1.2 billion and 3.5% at 4.45 p.m."
    assert translated(english, forgetful, language) == spaced(written)


@pytest.mark.parametrize(
    "line",
    [
        *("1", "00:00:01,000 --> 00:00:03,500", "00:01.000 --> 00:04.000 align:start line:0"),
        *("3.5", "* * *", " - 4,000 -", "<td>1,000</td>", "{name}: A/55/12", "♪ ... ♪"),
    ],
)
def test_a_line_without_words_never_meets_the_decoder(line):
    assert translated(line, lambda words: pytest.fail(f"decoded {words}"), "fr") == line


@pytest.mark.parametrize(
    ("masked", "tokens", "lost"),
    [
        ("on 1 May 2005", "le 1er mai 2005", set()),
        ("in 2000 and 2001", "en 2001 et 2002", {"2000"}),
        ("5 of 5", "5 sur", {"5"}),
        ("at 4.45 p.m.", "à 16 h 45 .", set()),
        ("at 10.15 a.m.", "à 10.15 .", {"10.15 a.m"}),
        ("at 4.45 p.m.", "à 16 05", {"4.45 p.m"}),
        ("at 4.45 p.m.", "à 4 h 45", {"4.45 p.m"}),
        ("at 3 p.m.", "à 15 heures", set()),
        ("at 3 p.m.", "à 15 h 10", {"3 p.m"}),
        ("at 12 noon", "à midi", set()),
        ("the 21st century, the 1990s", "le XXIe siècle , les années 90", set()),
        ("the 1990s", "les années 80", {"1990"}),
        ("0sym0x  per cent of 5%", "0sym0x % de 5 pour cent", set()),
        ("0sym0x  billion", "0sym0x millions", {"0sym0x"}),
        ("was -  0sym0x", "était 0sym0x", {"0sym0x"}),
        ("of  0tag1x  5", "de 0tag1x ٥", set()),
    ],
)
def test_only_a_changed_value_counts_as_lost(masked, tokens, lost):
    assert lost_numbers(masked, tokens, "fr") == lost


def test_a_language_without_an_hour_sign_may_write_a_point():
    assert not lost_numbers("at 4.45 p.m.", "a las 16.45 horas", "es")


@pytest.mark.parametrize(
    ("source", "tokens", "russian"),
    [
        ('He said: "no."', "он сказал : 0quote0x нет . 0quote0x", "Он сказал: «нет»."),
        ("Moscow is the capital!", "Москва - столица !", "Москва — столица!"),
        ("It was - 5", "было - 5", "Было - 5"),
        ("Item No. 5", "пункт № 5", "Пункт № 5"),
        (
            "“The ‘Mir’ station”",
            "0quote0x станция 0quote0x Мир 0quote0x 0quote0x",
            "«Станция „Мир“»",
        ),
    ],
)
def test_russian_gets_its_typography(source, tokens, russian):
    assert translated(source, lambda words: tokens.split(), "ru") == russian


PARTS = [*"0159 ,.:-–+$€%(", "000", "12", " million", " per cent", " p.m.", "am", "m", "th", "at "]


@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join))
def test_any_figure_keeps_its_digits_or_becomes_a_time(figure):
    line = f"So {figure} it was"
    assert re.findall("[0-9]", translated(line, forgetful, "ja")) == re.findall("[0-9]", line)
    assert "777" not in translated(line, forgetful, "fr")
