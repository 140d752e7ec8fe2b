"""In each language's file of cases, a star marks the first word of the verb."""

import csv
from pathlib import Path

import pytest

from factorize.labelling.source_verbs import label_source
from factorize.tenses import OTHER
from factorize.tenses.french import FRENCH
from factorize.tenses.translations import EnglishVerb, SentencePair, translated_by
from factorize.text.tokenizer import tokenizer_for


def cases(name):
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def verbs_in(language, sentence):
    tokens = tokenizer_for(language.code).tokenize(sentence)
    (verbs,) = language.verbs([tokens])
    return [(" ".join(tokens[i] for i in verb.indices), verb.tense) for verb in verbs]


def test_the_marked_verb_has_its_tense(language):
    tokenize = tokenizer_for(language.code).tokenize
    rows = cases(f"{language.name.lower()}.tsv")
    read = language.verbs([tokenize(row["sentence"].replace("*", "")) for row in rows])
    wrong = {}
    for row, verbs in zip(rows, read, strict=True):
        marked = len(tokenize(row["sentence"].partition("*")[0] + "x")) - 1
        found = [
            language.abbreviations.get(v.tense, OTHER) for v in verbs if v.indices[0] == marked
        ]
        if found != [row["tense"]]:
            wrong[row["sentence"]] = found
    assert wrong == {}


@pytest.mark.parametrize(
    ("language", "sentence", "groups"),
    [
        ("fr", "Le pont a, dit-on, été vite construit.", ["a été construit", "dit-on"]),
        ("fr", "Il y a deux ans, les avions ont décollé.", ["ont décollé"]),
        ("fr", "Marie porte une montre.", ["porte"]),
        ("fr", "Ce pays n'est pas partie à la Convention.", ["est"]),
        ("fr", "Le maire avait prise sur eux.", ["avait"]),
        ("fr", "Il est revenu au traité, n'est-ce pas ?", ["est revenu"]),
        ("es", "Hace un año, el caso ha estado siendo juzgado.", ["ha estado siendo juzgado"]),
        ("es", "El traje era para la fiesta.", ["era"]),
        ("ru", "Мост был, по его словам, быстро построен.", ["был построен"]),
        ("ru", "Производство стали выросло.", ["выросло"]),
        ("ru", "Ножи делали из нержавеющей стали.", ["делали"]),
        ("ru", "Жители села не знали правил.", ["знали"]),
        ("ru", "На столе лежала пила.", ["лежала"]),
        ("ru", "Начало матча перенесли, то есть отложили.", ["перенесли", "отложили"]),
        ("ru", "Он сказал, что его отец врач.", ["сказал"]),
    ],
    indirect=["language"],
)
def test_a_group_has_its_words_and_nouns_are_no_verbs(language, sentence, groups):
    assert [words for words, _ in verbs_in(language, sentence)] == groups


@pytest.mark.parametrize("tokens", [["l'", "a-t-il"], ["l", "'", "a-t-il"], ["l'a-t-il"]])
def test_words_are_split_as_in_the_treebanks(tokens):
    words, positions = FRENCH.reader.split_words(tokens)
    assert words == ["l'", "a", "-t-il"]
    assert positions == [0, len(tokens) - 1, len(tokens) - 1]


def test_each_plain_pair_gives_its_english_verb_the_tense(language):
    rows = [row for row in cases("pairs.tsv") if row["language"] == language.code]
    tokenize = tokenizer_for(language.code).tokenize
    pairs = [
        SentencePair(
            english.tokens,
            tokenize(row["translation"]),
            [EnglishVerb(verb.indices, verb.head) for verb in english.verbs],
        )
        for row, english in zip(rows, label_source([r["english"] for r in rows], "-"), strict=True)
    ]
    found = {
        row["translation"]: [match and language.abbreviations.get(match.tense) for match in matches]
        for row, matches in zip(rows, translated_by(pairs, language), strict=True)
    }
    assert found == {row["translation"]: [row["tense"]] for row in rows}
