import json
import shutil
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.lines import read_lines
from factorize.labelling.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.preparation.input_settings import InputSettings
from factorize.preparation.manifest import read_manifest
from factorize.preparation.new_text import Preparation, prepare_new_text

# Written by the first release, from a.en.
VERSION_1 = Path(__file__).parent / "prepared-v1"
NUMBER = "The COUNCIL paid 240\u00a0000 euros."


@pytest.fixture
def older(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "older")


@pytest.fixture
def prepared(run, tmp_path):
    """A folder whose model, a user's own, is gone."""
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    run(output=tmp_path / "prepared", tune_size=0, models=[model])
    shutil.rmtree(model)
    return tmp_path / "prepared"


def edit_manifest(folder, edit):
    stored = json.loads((folder / "manifest.json").read_text())
    edit(stored)
    (folder / "manifest.json").write_text(json.dumps(stored))


def test_a_moved_folder_prepares_text_as_its_corpus_was(prepared, tmp_path):
    moved, warnings = prepared.rename(tmp_path / "moved"), []
    settings = InputSettings(folder=moved, source=moved / "test.raw.en", output=tmp_path / "new")
    prepare_new_text(settings, warnings.append)
    assert (tmp_path / "new").read_bytes() == (moved / "test.factored.en").read_bytes()
    assert not warnings


def test_a_saved_preparation_needs_nothing_else(prepared, tmp_path):
    raw, factored = (list(read_lines(prepared / f"test.{kind}.en")) for kind in ("raw", "factored"))
    Preparation.open(prepared).save(tmp_path / "saved")
    shutil.rmtree(prepared)
    saved = Preparation.open(tmp_path / "saved")
    assert saved.factored(["", *raw]) == ["", *factored]
    assert saved.plain([]) == saved.factored([]) == []


def test_each_folder_keeps_the_rules_for_numbers_that_its_corpus_met(prepared):
    assert Preparation.open(prepared).plain([NUMBER]) == ["the Council paid 240 000 euros ."]
    assert Preparation.open(VERSION_1).plain([NUMBER]) == ["the Council paid 240.000 euros ."]


def test_a_version_1_folder_keeps_the_model_that_it_calls_builtin():
    preparation = Preparation.open(VERSION_1)
    (model,) = preparation.labelling.settings.models
    assert AspectModel.load(model).fingerprint == read_manifest(VERSION_1).models[0]["sha256"]
    raw, factored = (list(read_lines(VERSION_1 / name)) for name in ("a.en", "train.factored.en"))
    assert preparation.factored(raw) == factored


def test_a_newer_or_missing_manifest_is_refused(tmp_path):
    with pytest.raises(FactorizeError, match="not a finished output"):
        read_manifest(tmp_path)
    (tmp_path / "manifest.json").write_text('{"format_version": 99}')
    with pytest.raises(FactorizeError, match="Upgrade factorize"):
        read_manifest(tmp_path)


@pytest.mark.parametrize(
    "edit",
    [
        lambda stored: stored.update(settings=None),
        lambda stored: stored.update(models=[None]),
        lambda stored: stored.update(target_language=None),
        lambda stored: stored["splits"].update(train=None),
        lambda stored: stored["settings"].update(min_confidence=None),
        lambda stored: stored["settings"].pop("tokenize"),
        lambda stored: stored["settings"].update(format="nematus"),
    ],
)
def test_a_damaged_manifest_is_named(older, edit):
    edit_manifest(older, edit)
    with pytest.raises(FactorizeError, match=r"manifest\.json: damaged"):
        Preparation.open(older)


def test_a_changed_truecaser_is_refused(older):
    (older / "truecase-model.en").write_text("the (1/1)\n")
    with pytest.raises(FactorizeError, match="has changed"):
        Preparation.open(older, plain=True)
    warnings = []
    Preparation.open(older, plain=True, force=True, warn=warnings.append)
    assert len(warnings) == 1 and "has changed" in warnings[0]


def test_new_text_cannot_replace_a_prepared_file(older):
    files = {"source": older / "a.en", "output": older / "truecase-model.en"}
    with pytest.raises(FactorizeError, match="Choose another name"):
        prepare_new_text(InputSettings(folder=older, **files), print)


def test_new_text_is_read_from_any_format(older, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"id": "a1", "line": "It ended.", "note": "Why not"}\n')
    files = {"source": tmp_path / "in.jsonl", "output": tmp_path / "out"}
    prepare_new_text(InputSettings(folder=older, plain=True, field="line", **files), print)
    assert (tmp_path / "out").read_text().lower() == "it ended .\n"


def test_another_model_than_that_of_the_corpus_is_refused():
    with pytest.raises(FactorizeError, match="labelled by another model"):
        Preparation.open(VERSION_1, models=[SHIPPED_MODEL])
