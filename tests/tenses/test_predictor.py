import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize import label
from factorize.errors import FactorizeError
from factorize.labelling.classifier.features import VECTOR_SETS, encoder
from factorize.labelling.classifier.model import AspectModel
from factorize.tenses import predictor as tense
from factorize.tenses import target_language
from factorize.tenses.predictor import (
    TenseSettings,
    learn_tenses,
    project_tenses,
    score_tenses,
    tense_examples,
    train_tense_model,
)

FRENCH = TenseSettings("fr-CA")
PAIRS = [
    ("the Council adopted the report .", "le Conseil a adopté le rapport ."),
    ("", ""),
    ("it is late .", "il est tard ."),
    ("the text was long .", "le texte était long ."),
    ("prices fell .", "la chute des prix ."),
]
PROJECTED = [
    "the|NULL|- Council|NULL|- adopted|PC|2-3 the|NULL|- report|NULL|- .|NULL|-",
    "",
    "it|NULL|- is|NULL|- late|NULL|- .|NULL|-",
    "the|NULL|- text|NULL|- was|IMP|2-2 long|NULL|- .|NULL|-",
    "prices|NULL|- fell|OTHER|- .|NULL|-",
]
needs_french = pytest.mark.skipif(
    not target_language("fr").is_installed(), reason="needs the tense extra and fr_core_news_md"
)


def numbered(count):
    """Distinct projected lines, half of them with each tense."""
    return [f"{line} {n}|NULL|-" for n in range(count // 2) for line in PROJECTED[::3]]


@needs_french
def test_an_interrupted_projection_resumes_at_the_unfinished_shard(tmp_path, monkeypatch):
    monkeypatch.setattr(tense, "SHARD_PAIRS", 3)
    assert list(project_tenses(PAIRS[:3], FRENCH, tmp_path)) == PROJECTED[:3]
    read, verbs_of = [], tense._verbs_of
    monkeypatch.setattr(tense, "_verbs_of", lambda new, s: read.extend(new) or verbs_of(new, s))
    assert list(project_tenses(PAIRS, FRENCH, tmp_path)) == PROJECTED
    assert read == [english.split() for english, _ in PAIRS[3:]]


@needs_french
def test_a_changed_translation_is_projected_again(tmp_path):
    list(project_tenses(PAIRS[:1], FRENCH, tmp_path))
    changed = [(PAIRS[0][0], "le Conseil adoptait le rapport .")]
    assert list(project_tenses(changed, FRENCH, tmp_path)) == [
        PROJECTED[0].replace("PC|2-3", "IMP|2-2")
    ]


@needs_french
def test_a_large_corpus_is_sampled_and_the_model_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(tense, "SAMPLE_PAIRS", 40)
    pairs = [(f"{n} {PAIRS[n // 50 * 3][0]}", f"{n} {PAIRS[n // 50 * 3][1]}") for n in range(100)]
    learnt = learn_tenses(iter(pairs), 100, tmp_path / "model", FRENCH, tmp_path / "cache")
    assert learnt.model.training["verbs"] == {"PC": 20, "IMP": 20}
    config = json.loads((tmp_path / "model" / "config.json").read_text())
    assert "40 of the 100 training pairs" in config["training"]["sample"]


def test_the_model_labels_new_text(tmp_path):
    learnt = train_tense_model(numbered(400) + PROJECTED[4:], tmp_path, FRENCH)
    assert learnt.model.training["verbs"] == {"PC": 200, "IMP": 200}
    assert re.findall(r"\d+\.\d", learnt.summary) == ["100.0", "50.0", "100.0"]
    (sentence,) = label(["They adopted a law that was short."], models=[tmp_path])
    assert [verb.label for verb in sentence.verbs] == ["PC", "IMP"]


@pytest.mark.parametrize(("balance", "tense"), [(0, "PC"), (1, "IMP")])
def test_balance_gives_a_doubtful_verb_to_the_rarer_aspect(tmp_path, balance, tense):
    adopted, was = PROJECTED[::3]
    kinds = [adopted] * 300 + [was.replace("IMP", "PC")] * 120 + [was] * 80
    lines = [f"{line} {n}|NULL|-" for n, line in enumerate(kinds)]
    train_tense_model(lines, tmp_path, replace(FRENCH, balance=balance))
    sentences = label(["the text was long.", "the Council adopted the report."], models=[tmp_path])
    assert [sentence.verbs[0].label for sentence in sentences] == [tense, "PC"]


def test_any_perfective_tense_is_right_in_the_aspect_score():
    scores = score_tenses(["PS", "PRES", "IMP", "PC"], ["PC", "PC", "IMP", "PRES"], "PC", FRENCH)
    assert (scores.accuracy, scores.constant, scores.aspect_score) == (25, 50, 75)


def test_many_sentences_are_sampled_from_the_whole_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(tense, "SAMPLE_SENTENCES", 50)
    learnt = train_tense_model(sorted(numbered(400)), tmp_path, FRENCH)
    assert sum(learnt.model.training["verbs"].values()) == 50
    assert min(learnt.model.training["verbs"].values()) > 10
    assert "50 sentences drawn at random from 400 training pairs" in learnt.summary


def test_the_encoder_learns_from_a_smaller_sample(tmp_path, monkeypatch):
    def vectors(verbs, advance):
        signs = [[1.0 if verb.group.lemma == "be" else -1.0] for verb in verbs]
        return np.float32(signs).repeat(encoder.DIMENSIONS, axis=1)

    stand_in = replace(VECTOR_SETS["roberta-1"], vectors=vectors)
    monkeypatch.setitem(VECTOR_SETS, "roberta-1", stand_in)
    monkeypatch.setattr(tense, "ENCODER_SENTENCES", 30)
    learnt = train_tense_model(numbered(100), tmp_path, replace(FRENCH, features=("roberta-1",)))
    assert "30 sentences drawn at random" in learnt.summary
    verbs = [example.verb for example in tense_examples(PROJECTED, FRENCH)]
    assert [each.label for each in AspectModel.load(tmp_path).predict(verbs)] == ["PC", "IMP"]


@pytest.mark.parametrize("lines", [[], numbered(10), numbered(100)[::2]])
def test_too_little_to_learn_from(tmp_path, lines):
    with pytest.raises(FactorizeError, match="too few to learn tenses"):
        train_tense_model(lines, tmp_path / "model", FRENCH)
    assert not (tmp_path / "model").exists()


@given(st.integers(0, 300))
def test_the_sample_has_the_stated_size(count):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tense, "SAMPLE_PAIRS", 40)
        assert sum(tense._is_sampled(n, count) for n in range(count)) == min(count, 40)
