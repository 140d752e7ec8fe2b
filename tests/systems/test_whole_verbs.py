"""Choosing and mending a translation, with a few lemmas in place of a spaCy pipeline's."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems.engine import WholeVerbs
from factorize.systems.moses.whole_verbs import add_completions, choose
from factorize.systems.verb_roles import source_verbs
from factorize.systems.whole_verbs import Candidate, Chooser

VERBS = {
    "fr": "avoir être signer perdre venir opposer dérouler abstenir regretter savoir dire "
    "faire douter",
    "es": "haber ser estar firmar",
}


def settings(folder, language):
    nouns, adverbs = ["texte", "loi", "rôle", "doute"], ["vite", "bien", "très", "déjà"]
    lists = {"verb": VERBS[language].split(), "noun": nouns, "adj": ["important"], "adv": adverbs}
    (folder / language).write_text(json.dumps(lists))
    return WholeVerbs(language, folder / language, 100)


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    return settings(tmp_path_factory.mktemp("lists"), "fr")


@pytest.fixture(scope="module")
def chooser(french):
    return Chooser.load(french)


def candidate(text):
    """The words in [brackets] are the phrase that translates the source's verb."""
    words = text.replace("'", "&apos;").split()
    first, last = (next(n for n, word in enumerate(words) if mark in word) for mark in "[]")
    return Candidate([word.strip("[]") for word in words], [(range(9), range(first, last + 1))])


def best(chooser, source, *texts):
    tokens = chooser.best(source_verbs(source.split()), map(candidate, texts))
    return " ".join(tokens).replace("&apos;", "'")


@pytest.mark.parametrize(
    "faulty",
    [
        "il [a très vite signer]",
        "le ministre [signé]",
        "il [de] le texte",
        "il [signed]",
        "il [signe]",
        "il [signait]",
        "il [a été signé]",
        "il [a venu]",
        "il s' [a signé]",
        "avant de [a signé]",
        "ils [a signé]",
        "il est déjà [a signé]",
    ],
)
def test_a_later_candidate_wins_if_the_first_has_a_faulty_verb(chooser, faulty):
    assert best(chooser, "signed|PC", faulty, "il [a signé]", "elle [a signé]") == "il a signé"


@pytest.mark.parametrize(
    "sound",
    [
        "il [a très vite signé]",
        "il [est venu]",
        "je me [suis abstenu]",
        "nous [avons fait] référence",
        "ce que vous [avez dit] était juste",
        "la loi qu' il [a opposé] .",
        "il [a déroulé] le texte",
        "il l' [a déroulé] .",
        "il nous [a opposé] à la loi",
        "il y [a opposé] .",
        "je sais bien qu' il [a signé]",
        "aucun doute qu' il [a signé]",
        "le rôle important qu' il [a signé]",
        "je regrette qu' il [ait signé]",
    ],
)
def test_a_sound_first_candidate_is_kept_as_it_is(chooser, sound):
    assert best(chooser, "signed|PC", sound, "elle [a signé]") == sound.translate({91: "", 93: ""})


def test_a_passive_is_not_made_active_unless_its_subject_is_anyone(chooser):
    passive = "was|PC.be signed|PC.main"
    assert best(chooser, passive, "il [a signé]", "il [a été signé]") == "il a été signé"
    assert best(chooser, passive, "on l' [a signé]", "il [a été signé]") == "on l' a signé"


def test_another_past_is_better_than_a_broken_verb(chooser):
    assert best(chooser, "signed|PC", "il [a signer]", "il [signe]", "il [signait]") == "il signait"


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("nous avons tous [ont perdu]", "nous avons tous perdu"),
        ("je regrette qu' ils n' [ont pas signé]", "je regrette qu' ils n' aient pas signé"),
        ("bien qu' il s' [est opposé]", "bien qu' il se soit opposé"),
        ("il est dommage qu' il n' [était] pas là", "il est dommage qu' il n' ait pas été là"),
        ("jusqu' à ce qu' il [a signé]", "jusqu' à ce qu' il ait signé"),
        ("ils [ont opposé] à la loi", "ils se sont opposés à la loi"),
        ("nous [avons opposé] à la loi", "nous nous sommes opposés à la loi"),
        ("il [a déroulé] .", "il s' est déroulé ."),
        ("dommage , déjà , qu' il [a signé]", "dommage , déjà , qu' il ait signé"),
        ("j' [ai abstenu]", "je me suis abstenu"),
    ],
)
def test_what_no_candidate_has_right_is_mended(chooser, written, mended):
    assert best(chooser, "signed|PC", written) == mended


def test_a_bare_participle_gets_each_auxiliary_of_its_tense(chooser):
    def completions(source, target):
        return [each.decode() for each in chooser.completions(source.encode(), target.encode())]

    assert completions("signed|PC the|NULL", "signé le")[:2] == ["ai signé le", "a signé le"]
    assert "sont venu" in completions("came|PC", "venu")
    assert "avait signé" in completions("signed|PQP", "signé")
    for source in "signed|IMP", "signed|NULL", "signed|PC.main", "he|NULL signed|PC":
        assert completions(source, "signé") == []
    assert completions("signed|PC", "signer") == []


def test_spanish_verbs_are_checked_and_completed(tmp_path):
    spanish = Chooser.load(settings(tmp_path, "es"))
    assert best(spanish, "signed|PRET", "él [ha firmar]", "él [firmado]", "[firmó]") == "firmó"
    assert b"han firmado" in spanish.completions(b"signed|PERF", b"firmado")


def test_a_language_without_a_grammar_still_prefers_a_verb_in_its_tense(tmp_path):
    pytest.importorskip("pymorphy3", reason="needs the tense extra")
    (tmp_path / "lists").write_text("{}")
    russian = Chooser.load(WholeVerbs("ru", tmp_path / "lists", 100))
    texts = "он [подписать]", "он [подписывал]", "он [подписал]"
    assert best(russian, "signed|PF", *texts) == "он подписал"


WORDS = (
    "a ont est était signé opposé signer que qu&apos; s&apos; pas regrette , a-t-il l&apos;a 0tag0x"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=8), st.sampled_from(["PC", "IMP.be"]))
def test_any_words_come_back_with_few_changes(chooser, words, label):
    only = Candidate(words, [(range(1), range(len(words)))])
    chosen = chooser.best(source_verbs([f"was|{label}"]), [only])
    assert len(words) - 1 <= len(chosen) <= len(words)
    assert len(set(chosen) - set(words)) <= 4


def test_moses_gets_completions_in_both_tables(french, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(Path("phrases"), ["signed|PC it|NULL ||| signé ça ||| 1 2 3 4 0.2 ||| 0-0 1-1"])
    write_lines(Path("reordering"), ["signed it ||| signé ça ||| 6 5"])
    add_completions(french, "phrases", "reordering")
    rows = list(read_lines(Path("phrases")))
    assert len(rows) == 6
    assert "signed|PC it|NULL ||| a signé ça ||| 1 2 3 4 0.7 ||| 0-0 0-1 1-2" in rows
    assert "signed it ||| ont signé ça ||| 6 5" in read_lines(Path("reordering"))


def test_moses_lists_are_read_past_walls_and_lines_without_verbs(french, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(Path("text"), ["yes|NULL", "<wall/> 0tag0x|NULL <wall/> he|NULL signed|PC"])
    write_lines(Path("first"), ["oui ", "0tag0x il signé "])
    lists = [
        "0 ||| oui  ||| LM0= -1 ||| -1 ||| 0=0 ||| 0-0 ",
        "1 ||| 0tag0x il signé  ||| LM0= -1 ||| -1 ||| 0=0 1=1 2=2 ||| 0-0 1-1 2-2 ",
        "1 ||| 0tag0x il a signé  ||| LM0= -2 ||| -2 ||| 0=0 1=1 2=2-3 ||| 0-0 1-1 2-3 ",
    ]
    write_lines(Path("n-best"), lists)
    choose(french, Path("text"), "first", "n-best", "tokens")
    assert list(read_lines(Path("tokens"))) == ["oui ", "0tag0x il a signé"]
    write_lines(Path("n-best"), lists[:1])
    with pytest.raises(FactorizeError, match="no n-best list for line 2"):
        choose(french, Path("text"), "first", "n-best", "tokens")
