"""The steps around a decoder, with the decoder's answer given by the test."""

import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.preparation.raw_text import tokenized
from factorize.preparation.settings import TextSettings
from factorize.systems.delivery import WALL, Delivery
from factorize.text.splitting import split_sentences
from factorize.text.typography import Typography, usual_typography
from factorize.text.verbatim import without_tags

TEXT = TextSettings("fr")


def translated(line, decode=lambda words: words, language="en"):
    delivery = Delivery(TextSettings(language), True, usual_typography(language))
    raw = split_sentences(line)
    prepared = tokenized(list(map(without_tags, raw)), "en", TEXT)
    sentences = list(map(delivery.for_decoder, raw, prepared))

    def decode_all(lines):
        return [" ".join(decode(line.replace(WALL, "").split())) for line in lines]

    return "".join(delivery.translated(sentences, decode_all))


@pytest.mark.parametrize(
    "line",
    [
        *Path(__file__).with_name("verbatim.en").read_text("utf-8").splitlines(),
        "  (c) R&D in C++ [X|Y], and/or child(ren) at 5°C on 3 m² — see **this**.  Next",
        '<p>The <a href="a?b&amp;c">report</a>, (<i>see "a.txt"</i>).</p> <p>Is it?!</p>',
        "In the '90s, the workers' rights, O'Neil's and {user}'s; <desk@example.org>.",
        "Name\tValue\t\tun<b>believ</b>able Mr.&nbsp;Smith, Hello,{name}",
        *("", " ", "<br/>", "A/55/12", "\u200b"),
    ],
)
def test_a_decoder_that_copies_gives_back_the_line(line):
    assert translated(line) == line.replace("5 €", "5€")


@pytest.mark.parametrize(
    ("source", "tokens", "french"),
    [
        ('He said: "no".', "il a dit : &quot; non . &quot;", "Il a dit_: «_non_»."),
        ("Note: The end", "note : la fin", "Note_: La fin"),
        ("Why? 5%; 3€!", "pourquoi ? 5 % ; 3 € !", "Pourquoi_? 5_%_; 3_€_!"),
        ('the end," he said', "la fin , &quot; dit-il", "la fin_», dit-il"),
        ('"It began.', "&quot; cela commença .", "«_Cela commença."),
        ("(a) Helping", "A ) aider", "a) Aider"),
        ('84. A "b"', "0sym0x . un &lt; &lt; b &gt; &gt;", "84. Un «_b_»"),
        ("It cost 50$", "pour 0sym0x $", "Pour 50_$"),
        ('A 12" disk', "un disque 12 0quote0x", 'Un disque 12"'),
        ('A "b"', "un &lt; 0quote0x b &quot; 0quote0x", "Un «_b_»"),
        ("The base", "&quot; la base", "La base"),
        ("About 10,000 or 1,234.5", "près de 0sym0x ou 0sym1x", "Près de 10_000 ou 1_234,5"),
        ("Up 3.5% in part 3.5", "0sym0x % dans la partie 0sym1x", "3,5_% dans la partie 3.5"),
        ("It was ‘Ed’s plan’.", "le 0quote0x plan 0quote0x .", "Le «_plan_»."),
        ("Reports, etc.", "rapports , etc. .", "Rapports, etc."),
        ("20 June", "20 juin", "20 juin"),
        ("2019 ended", "l&apos; année 2019", "L'année 2019"),
        ("ANNEX {name}", "annexe 0sym0x", "ANNEXE {name}"),
        ("HIV/AIDS", "VIH / sida", "VIH/SIDA"),
        ("Item No. 5 and HIV", "point n ° 5 et VIH / sida", "Point n° 5 et VIH/sida"),
        ("In the <b>Union</b>:", "dans l&apos; 0tag0x Union 0tag1x :", "Dans l'<b>Union</b>_:"),
        ("The (A/1) text", "le ( texte 0sym0x )", "Le (texte A/1)"),
    ],
)
def test_french_gets_its_typography_and_the_capitals_of_the_source(source, tokens, french):
    delivery = Delivery(TEXT, True, usual_typography("fr"))
    (text,) = delivery.delivered([delivery.for_decoder(source, "x")], [tokens])
    assert text == french.replace("_", "\u00a0")


@pytest.mark.parametrize(
    ("tokens", "spanish"),
    [
        ("por qué ?", "¿Por qué?"),
        ("si es así , ¿ por qué ?", "Si es así, ¿por qué?"),
        ("¿ lo sabe .", "Lo sabe."),
        ("dijo : &quot; basta ! &quot;", "Dijo: «¡basta!»"),
        ("vio ( ayer ) &quot; eso &quot; ?", "¿Vio (ayer) «eso»?"),
    ],
)
def test_spanish_marks_come_in_pairs(tokens, spanish):
    assert translated("Why", lambda words: tokens.split(), "es") == spanish


def test_the_apostrophe_of_the_corpus_is_used_outside_pieces():
    delivery = Delivery(TEXT, False, Typography(apostrophe="’"))
    sentence = delivery.for_decoder("the http://a.org/l'un", "x")
    assert delivery.delivered([sentence], ["l&apos; 0sym0x"]) == ["l’http://a.org/l'un"]


@pytest.mark.parametrize(("other", "expected"), [("b", "<<a>>"), ("<p>b", "«a»")])
def test_angle_brackets_are_no_quotes_for_a_text_with_tags(other, expected):
    delivery = Delivery(TEXT, False, Typography(("<<", ">>")))
    sentences = [delivery.for_decoder(raw, "x") for raw in ('"a"', other)]
    assert delivery.delivered(sentences, ["&quot; a &gt; &gt;", "b"])[0] == expected


def test_quotes_are_hidden_between_walls():
    sentence = Delivery(TEXT, True, Typography()).for_decoder('a "b', "a|X &quot;|X b|X")
    assert sentence.decoder_lines == [f"a|X {WALL} 0quote0x|X {WALL} b|X"]


def decoder_input(raw):
    (prepared,) = tokenized([without_tags(raw)], "en", TEXT)
    (line,) = Delivery(TEXT, True, Typography()).for_decoder(raw, prepared).decoder_lines
    return re.sub("0(sym|tag|quote)[0-9]+x", r"\1", line).replace(WALL, "/")


@pytest.mark.parametrize(
    ("raw", "walled"),
    [
        ("Pay $40 or $50.", "Pay sym / or / sym ."),
        ("Pay $4,000 and get $500.", "Pay sym / and get sym ."),
        ("From -5 to -10", "From sym / to / sym"),
        ("From 3.5 per cent to 45%", "From sym per cent / to / sym %"),
        ("Pay $40 or leave", "Pay sym or leave"),
        ("See A/55/1 and A/55/2", "See sym and sym"),
    ],
)
def test_several_values_keep_their_sides_of_a_linking_word(raw, walled):
    assert decoder_input(raw) == walled


@pytest.mark.parametrize("mark", ".,?!")
def test_a_mark_before_a_closing_quote_stays_last(mark):
    assert (
        decoder_input(f'It is "a mistake{mark}"') == f"It is / quote / a mistake / {mark} / quote /"
    )


def test_russian_has_its_stop_after_the_quote():
    assert translated('It is "a mistake."', language="ru") == "It is «a mistake»."


@pytest.mark.parametrize(
    "line",
    ["Mr. O'Brien met d’Artagnan at 11 o'clock.", "O'Brien's son didn't see Smith-O'Neil."],
)
def test_a_word_that_the_decoder_cuts_at_its_apostrophe_is_copied(line):
    def decode(words):
        return ["&apos;" if word in ("O", "o", "d", "Smith-O") else word for word in words]

    assert translated(line, decode) == line


@pytest.mark.parametrize(
    ("raw", "tokens"),
    [("Côte d'Ivoire", "Кот-д &apos; Ивуар"), ("Ed's, DON'T", "Ed &apos;s , DON &apos;T")],
)
def test_known_names_and_contractions_are_not_translated_again(raw, tokens):
    delivery = Delivery(TEXT, True, Typography())
    assert not delivery.to_translate_again([delivery.for_decoder(raw, "x")], [tokens])


@pytest.mark.parametrize(
    "opening", ["- ", "-", "— ", "<i>- ", "- <i>", r"{\an8}", r"{\an8} ", r"{\an8}- "]
)
def test_the_opening_of_a_subtitle_stays_first_and_is_not_translated(opening):
    assert decoder_input(f"{opening}He left") == "He left"
    assert translated(f"{opening}He left", reversed) == f"{opening}Left He"


def test_each_speaker_of_a_line_keeps_a_dash():
    assert split_sentences("- Where? - At home.") == ["- Where? ", "- At home."]
    assert split_sentences('"Where?" - Ed asked.') == ['"Where?" - Ed asked.']


@pytest.mark.parametrize("raw", ["-5 is cold", "-US$5 is due"])
def test_a_leading_minus_belongs_to_its_number(raw):
    assert Delivery(TEXT, True, Typography()).for_decoder(raw, "x").source.opening == ""


def test_single_quotes_are_hidden_too_and_apostrophes_are_not():
    assert translated("It was 'Ed's plan', not the workers'.") == (
        "It was \"Ed's plan\", not the workers'."
    )


@pytest.mark.parametrize(
    ("raw", "delivered"),
    [
        ("He said 'the workers' rights matter'.", 'He said "the workers\' rights matter".'),
        ("He likes 'cats' and 'dogs' too.", 'He likes "cats" and "dogs" too.'),
        ("He said 'yes' ('oui') and left.", 'He said "yes" ("oui") and left.'),
        ("He called them 'idiots' and left.", 'He called them "idiots" and left.'),
    ],
)
def test_a_plural_possessive_does_not_close_a_quotation(raw, delivered):
    assert translated(raw) == delivered


@pytest.mark.parametrize("raw", ["I saw 'em at my parents' house.", "We like rock 'n' roll."])
def test_a_shortened_word_opens_no_quotation(raw):
    assert translated(raw) == raw


@pytest.mark.parametrize("keeps_tags", [False, True])
def test_words_keep_their_case_and_labels_around_hidden_pieces(keeps_tags):
    raw = "<p>Ed <b>read</b> read.txt and read A/5.</p>"
    (plain,) = tokenized([raw if keeps_tags else without_tags(raw)], "en", TEXT)
    labels = iter(["ONE", "NULL", "TWO"])
    labelled = [
        f"{word.lower()}|{next(labels) if 'read' in word else 'NULL'}" for word in plain.split()
    ]
    sentence = Delivery(TEXT, True, Typography()).for_decoder(raw, " ".join(labelled))
    assert sentence.decoder_lines == [
        f"ed|NULL {WALL} 0tag0x|NULL {WALL} read|ONE {WALL} 0tag1x|NULL {WALL} 0sym2x|NULL "
        "and|NULL read|TWO 0sym3x|NULL .|NULL"
    ]


@pytest.mark.parametrize(("decoded", "message"), [([], "0 lines for 1"), (["a|NULL"], "leaked")])
def test_a_faulty_answer_is_refused(decoded, message):
    delivery = Delivery(TEXT, True, Typography())
    with pytest.raises(FactorizeError, match=message):
        delivery.translated([delivery.for_decoder("a", "a")], lambda lines: decoded)


SYMBOLS = ["A/55/12", "https://a.org/b?c=1&d", "a@b.org", "2019/20", "{name}", "%d", "x.pdf"]
WORDS = st.sampled_from([*SYMBOLS, "the", "Log", "ended.", "Why?", '"so"', "(and)", "a,", "5%"])
MARKED_UP = st.recursive(
    WORDS,
    lambda inner: (
        st.lists(inner, min_size=1, max_size=4).map(" ".join)
        | st.builds("<{0}>{1}</{0}>".format, st.sampled_from("biu"), inner)
    ),
)


@given(MARKED_UP, st.randoms(use_true_random=False), st.sampled_from(["fr", "es"]))
def test_pieces_survive_and_tags_nest_whatever_a_decoder_moves_or_loses(line, chance, language):
    output = translated(line, lambda words: chance.choices(words, k=len(words)), language)
    assert re.findall("<[^>]*>", output) == re.findall("<[^>]*>", line)
    assert list(map(output.count, SYMBOLS)) == list(map(line.count, SYMBOLS))


@given(MARKED_UP)
def test_tags_and_symbols_stay_joined_as_they_were(line):
    assert translated(line).lower() == line.lower()


@given(st.text(st.sampled_from("aZ09 \t.,:?!'\"“<>/|&;#%{}()[]-—_\\$€¿é\u0301\u200b"), max_size=30))
@example("Z\u0301")
def test_any_text_gives_lines_that_moses_can_read(line):
    def decode(words):
        assert not any(mark in word for word in words for mark in "|<>[]")
        return words

    def letters(text):
        decomposed = unicodedata.normalize("NFD", text)  # preparing joins Z and its accent
        return [character.lower() for character in decomposed if character in "zZ09"]

    assert letters(translated(line, decode, "es")) == letters(line)
