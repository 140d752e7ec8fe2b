import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.labelling.annotations.records import Example
from factorize.labelling.classifier.cross_validation import make_folds, out_of_fold
from factorize.labelling.classifier.training import FitSettings
from factorize.labelling.simple_past import FoundVerb, VerbGroup
from factorize.labelling.tagging import TaggedSentence
from factorize.training.ablation import ablation_plot
from factorize.training.assessment import assess
from factorize.training.tables import assessment_tables

LEMMA = FitSettings(("lemma-1",))


def example(subject, lemma, label, document="", **columns):
    sentence = TaggedSentence([str(subject), lemma], ["NN", "VBD"])
    verb = FoundVerb(sentence, VerbGroup((1,), "simple", 1, lemma), (1,), 1)
    return Example(verb, label, document, columns)


@given(
    st.lists(st.integers(0, 14), min_size=2).filter(lambda u: len(set(u)) > 1), st.integers(2, 12)
)
def test_each_verb_is_tested_once_and_apart_from_its_document(units, count):
    folds = make_folds(units, count)
    assert len(folds) == min(count, len(set(units)))
    assert out_of_fold(folds, lambda fold: fold.test) == list(range(len(units)))
    for fold in folds:
        assert {units[n] for n in fold.test}.isdisjoint(units[n] for n in fold.training)
        assert len(fold.test) + len(fold.training) == len(units)


def test_what_holds_only_within_a_document_earns_nothing():
    def accuracy(with_documents):
        examples = [
            example(n, f"verb{n % 10}", "AB"[n % 2], f"text{n % 10}" * with_documents)
            for n in range(100)
        ]
        result = assess(examples, LEMMA, fold_count=3)
        return result.folds_by, result.model.accuracy

    assert accuracy(False) == ("sentence", 1)
    assert accuracy(True) <= ("document", 0.5)


def test_a_fold_that_trains_on_one_label_predicts_it():
    examples = [example(1, "sit", "A", "one"), example(2, "win", "B", "two")]
    result = assess(examples, LEMMA)
    assert (result.folds, result.model.accuracy) == (2, 0)
    assert "be/have" not in result.baselines


def test_one_sentence_is_refused():
    with pytest.raises(FactorizeError, match="at least two sentences"):
        assess([example(1, "sit", "A"), example(1, "sit", "B")], LEMMA)


@pytest.fixture(scope="module")
def assessment():
    noise = random.Random(0)
    labels = {"be": "UNBOUNDED", "sit": "UNBOUNDED", "win": "BOUNDED", "sign": "BOUNDED"}
    examples = [
        example(n, lemma, label, f"text{n % 5}", no=noise.choice("xy"))
        for n in range(20)
        for lemma, label in labels.items()
    ]
    settings = FitSettings(("lemma-1", "column:$\\no{$"))
    return assess(examples, settings, against=["column:$\\no{$"], with_ablation=True)


def test_baselines_are_tested_against_the_model(assessment):
    assert assessment.model.accuracy == 1
    rule = assessment.baselines["be/have"]
    assert rule.scores.confusion["UNBOUNDED"] == {"BOUNDED": 20, "UNBOUNDED": 20}
    assert (rule.mcnemar.only_first_right, rule.mcnemar.only_second_right) == (20, 0)
    assert rule.t_test.t == pytest.approx(0.25 / (0.25 * 0.75 / 79) ** 0.5)
    assert assessment.baselines["majority"].scores.accuracy == 0.5
    assert assessment.baselines["against"].scores.accuracy < 0.7


def test_ablation_finds_the_feature_that_matters(assessment):
    verb, noise = assessment.ablation.values()
    assert next(iter(assessment.ablation)) == "verb"
    assert max(verb.f1_changes["BOUNDED"]) < 0
    assert noise.f1_changes["BOUNDED"] == [0] * 5
    assert assessment_tables(assessment)[-1].rows[1][:2] == ["column:$\\no{$", "0.0"]


def test_the_plot_shows_users_names_as_text_and_repeats(assessment):
    image = ablation_plot(assessment.ablation, "svg")
    assert b"column:$\\no{$" in image
    assert image == ablation_plot(assessment.ablation, "svg")
