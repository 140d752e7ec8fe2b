from types import SimpleNamespace

import pytest

from factorize.text import doubts

ENGLISH = ["The miller said that the wheel was broken, and they mended it with care."] * 30
FRENCH = ["Le meunier a dit que la roue était cassée, et l'ouvrier l'a réparée avec soin."] * 30
SPANISH = ["El molinero dijo que la rueda estaba rota, y los obreros la arreglaron."] * 30
GERMAN = ["Der Müller sagte, dass das Rad gebrochen war, und die Arbeiter reparierten es."] * 30


def warnings(output, reference=FRENCH, source=ENGLISH, **options):
    ref, hyp, src = (
        SimpleNamespace(name=name, lines=lines)
        for name, lines in {"ref": reference, "hyp": output, "src": source}.items()
    )
    return doubts.about_translations([ref], [hyp], source=src if source else None, **options)


def test_clean_texts_get_no_warning():
    assert warnings(FRENCH) == []
    assert warnings(SPANISH, SPANISH, language="es-MX") == []
    assert warnings(GERMAN, GERMAN, language="de") == []
    assert warnings(["Accueil | Contact, voir <s> ou @@ ici.", *FRENCH[1:]]) == []


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ("{} |0-2|", "phrase spans"),
        ("7 ||| {} ||| LM0= -20.5 ||| -3.2", "n-best"),
        ("D-7\t-0.43\t{}", "fairseq"),
        ("{} vi@@ te", "subword"),
        ("▁{}", "subword"),
        ("<pad> {}</s>", "special tokens"),
        ("{0}\t{0}", "tab-separated"),
        ("{} mill|UNK|UNK", "factors"),
    ],
)
def test_markup_is_named_even_when_every_file_has_it(form, cause):
    marked = [form.format(line) for line in FRENCH]
    (in_output,) = warnings(marked)
    assert cause in in_output
    assert [cause in warning for warning in warnings(marked, marked)] == [True, True]


def test_other_apostrophes_are_named():
    (warning,) = warnings([line.replace("'", "’") for line in FRENCH])
    assert "100% are curly (’) in hyp, and 0% in ref. Add --normalize" in warning


@pytest.mark.parametrize("source", [ENGLISH, None])
def test_a_reference_in_another_language_is_named(source):
    (warning,) = warnings(SPANISH, SPANISH, source)
    assert "'es', not 'fr'" in warning


def test_swapped_source_and_reference_are_named():
    assert "swapped" in warnings(FRENCH, ENGLISH, FRENCH)[0]


def test_a_language_is_not_judged_without_evidence():
    assert doubts.other_language(["Hola."], "fr") is None
    assert doubts.other_language(GERMAN, "xx") is None
    assert "'de', not 'fr-CA'" in doubts.about_languages(ENGLISH, GERMAN, "fr-CA")


def test_pairs_are_not_taken_for_english():
    pairs = [f"{english}\t{french}" for english, french in zip(ENGLISH, FRENCH, strict=True)]
    (warning,) = doubts.about_english(pairs, tokenized=False)
    assert "prepare --tsv" in warning


@pytest.mark.parametrize(("output", "code"), [(SPANISH, "es"), (ENGLISH, "en")])
def test_an_output_in_another_language_is_named(output, code):
    assert f"hyp looks like the language '{code}', not 'fr'" in warnings(output)[0]
