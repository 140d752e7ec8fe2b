"""A model that commit 9314ae5 trained from `annotated.csv` gives the labels that it gave then."""

import json
from pathlib import Path

import pytest

import factorize

FOLDER = Path(__file__).with_name("model-1")


def test_a_version_1_model_gives_the_same_labels():
    stored = list(map(json.loads, (FOLDER / "labels.jsonl").read_text("utf-8").splitlines()))
    lines = [" ".join(sentence["tokens"]) for sentence in stored]
    labelled = factorize.label(lines, tokenized=True, models=[FOLDER])
    now = [verb for sentence in labelled for verb in sentence.verbs]
    then = [verb for sentence in stored for verb in sentence["verbs"]]
    assert {verb["label"] for verb in then} == {"BOUNDED", "UNBOUNDED"}
    assert [verb.label for verb in now] == [verb["label"] for verb in then]
    probabilities = [verb["probability"] for verb in then]
    assert [verb.probability for verb in now] == pytest.approx(probabilities, abs=1e-3)
