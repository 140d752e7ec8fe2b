import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.labelling.classifier.cross_validation import HeldOutScores
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import AspectModel
from factorize.labelling.classifier.training import FitSettings, adapt, fit_rows
from factorize.labelling.simple_past import verbs_of
from factorize.labelling.tagging import TaggedSentence

FIXTURES = Path(__file__).parent / "fixtures"
SHIPPED = AspectModel.load(Path("builtin"))


def verbs(tagged):
    words, tags = zip(*(token.rsplit("/", 1) for token in tagged.split()), strict=True)
    return verbs_of(TaggedSentence(words, tags), range(len(words)))


@pytest.mark.parametrize("name", ["clause-1", "clause-2"])
def test_clause_features_are_frozen(name):
    for tagged, features in json.loads((FIXTURES / f"{name}.json").read_bytes()).items():
        assert [Features([name]).of(verb) for verb in verbs(tagged)] == features


WORDS = [
    "was",
    "did",
    "had",
    "ran",
    "for",
    "in",
    "two",
    "hours",
    "May",
    "1999",
    "the",
    "often",
    "not",
    ",",
    "that",
    "by",
    "up",
    "it",
    "every",
    "last",
    "year",
    "to",
    "and",
]
TAGS = [
    "VBD",
    "VBD",
    "VBN",
    "VB",
    "RP",
    "RB",
    "IN",
    "TO",
    "DT",
    "NN",
    "NNS",
    "NNP",
    "PRP",
    "CD",
    "JJ",
    "POS",
    ",",
    ".",
    "WDT",
    "EX",
    "CC",
]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(TAGS)), min_size=1, max_size=99))
def test_any_tagging_gets_the_same_prediction_in_any_batch(tokens):
    found = verbs(" ".join(map("/".join, tokens)))
    together = SHIPPED.predict(found)
    alone = [SHIPPED.predict([verb])[0] for verb in found]
    assert [each.label for each in together] == [each.label for each in alone]
    chances = [each.probability for each in alone]
    assert [each.probability for each in together] == pytest.approx(chances, abs=1e-5)
    assert all(0.5 <= prediction.probability <= 1 for prediction in together)


def test_prediction_needs_neither_scipy_nor_scikit_learn():
    script = (
        "import sys, factorize; list(factorize.label(['It ended .'], tokenized=True)); "
        "sys.exit(bool({'scipy', 'sklearn'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_version_1_model_keeps_its_output():
    model = AspectModel.load(FIXTURES / "model-1")
    (prediction,) = model.predict(verbs("It/PRP ended/VBD"), explain=True)
    assert prediction.label == "EVENT"
    assert prediction.probability == pytest.approx(1 / (1 + np.exp(-1.5)))
    assert prediction.reasons == (("verb=end", 2.0), ("bias", -0.5))


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("labels", ["AB", "ABCD"])
def test_a_saved_model_decides_as_the_fitted_one(tmp_path, labels, penalty):
    rows = [["bias", f"verb={name}\n"] for name in labels]
    model = fit_rows(rows * 20, list(labels) * 20, FitSettings(penalty=penalty))
    model.save(tmp_path)
    loaded = AspectModel.load(tmp_path)
    assert [loaded.decide(row).label for row in rows] == list(labels)
    assert [loaded.decide(row) for row in rows] == [model.decide(row) for row in rows]
    assert loaded.fingerprint == model.fingerprint != SHIPPED.fingerprint


def test_adapting_changes_only_what_the_new_verbs_hold():
    base = AspectModel.load(FIXTURES / "model-1")
    adapted = adapt(base, [["verb=linger"]] * 9, ["STATE"] * 9, c=1)
    assert adapted.decide(["verb=linger"]).probability > 0.8
    assert adapted.decide(["verb=linger"]).label == "STATE"
    assert adapted.decide(["bias", "verb=end"]) == base.decide(["bias", "verb=end"])


def test_calibration_finds_the_scale_of_overconfident_scores():
    rng = np.random.default_rng(0)
    odds = rng.normal(size=20_000)
    gold = (rng.random(len(odds)) < 1 / (1 + np.exp(-odds))).astype(int)
    scores = HeldOutScores(np.column_stack([0 * odds, 2 * odds]), gold)
    assert scores.best_scale() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("config.json", b'"format_version": 1', b'"format_version": 2', "Upgrade factorize"),
        ("config.json", b"STATE", b"A|B", "cannot be factors"),
        ("config.json", b"lemma-1", b"os:system", "no feature set"),
        ("config.json", b"{", b"[" * 100_000, "damaged"),
        ("features.json", b'"bias",', b"", "do not match"),
        ("weights.npy", b"(2, 1)", b"(9, 9)", "damaged"),
        ("weights.npy", b"NUMPY", b"", "damaged"),
    ],
    ids=range(7),
)
def test_a_damaged_model_is_refused(tmp_path, name, old, new, message):
    folder = shutil.copytree(FIXTURES / "model-1", tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))
    with pytest.raises(FactorizeError, match=message):
        AspectModel.load(folder)
