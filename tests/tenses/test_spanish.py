import pytest

from factorize.tenses.spanish import SPANISH, tense_by_ending
from factorize.text.tokenizer import tokenizer_for


def verbs_in(sentence):
    tokens = tokenizer_for("es").tokenize(sentence)
    (verbs,) = SPANISH.verbs([tokens])
    return [(" ".join(tokens[i] for i in verb.indices), verb.tense) for verb in verbs]


@pytest.mark.parametrize(
    ("sentence", "words", "tense"),
    [
        ("Ella escribió una carta.", "escribió", "pretérito"),
        ("Ella escribía cartas.", "escribía", "imperfecto"),
        ("Ella escribe cartas.", "escribe", "presente"),
        ("No ha escrito nada.", "ha escrito", "perfecto"),
        ("Se habían marchado.", "habían marchado", "pluscuamperfecto"),
        ("El puente fue finalmente construido.", "fue construido", "pretérito"),
        ("El plan fue, según ella, rechazado.", "fue rechazado", "pretérito"),
        ("El puente ha sido construido en piedra.", "ha sido construido", "perfecto"),
        ("Los niños estaban cantando.", "estaban cantando", "imperfecto"),
        ("Había heridos en la calle.", "Había", "imperfecto"),
        ("Hubo una reunión.", "Hubo", "pretérito"),
        ("En la era de los reyes hubo paz.", "hubo", "pretérito"),
        ("Ella habría aceptado.", "habría aceptado", "other"),
        ("Ojalá tuviera tiempo.", "tuviera", "other"),
    ],
)
def test_tenses(spacy_model, sentence, words, tense):
    spacy_model(SPANISH.pipeline)
    assert verbs_in(sentence)[0] == (words, tense)


def test_a_joined_participle_shares_the_auxiliary(spacy_model):
    spacy_model(SPANISH.pipeline)
    assert verbs_in("El tratado fue firmado y ratificado.")[1] == ("ratificado", "pretérito")


@pytest.mark.parametrize(
    ("forms", "tense"),
    [
        ("hablaba acababa íbamos quería prefería corría abrían moría variaba", "imperfecto"),
        ("habló comieron dijo mantuvo produjo hizo dio hablé compré viví", "pretérito"),
        ("hablaría querría tendría sabría hablará esté", "other"),
        ("acaba graba envía confían prevé", "presente"),
        ("hablamos vivimos tiene hable hablaré traje", None),
    ],
)
def test_endings(forms, tense):
    assert {form for form in forms.split() if tense_by_ending(form) != tense} == set()
