import shutil
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest

from factorize.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.corpus.cleaning import Limits
from factorize.errors import FactorizeError
from factorize.workflows.labelling.labeller import LabelSettings
from factorize.workflows.prepare.folder import OutputFolder, claim_folder
from factorize.workflows.prepare.new_text import prepare_new_text
from factorize.workflows.prepare.run import prepare
from factorize.workflows.prepare.settings import Inputs, Settings, TextSettings
from factorize.workflows.shards import local_workers

SMALL = Settings(tune_size=4, test_size=3)
ALL_SHARDS = 18  # six in each of three passes
KILLED_RUN = """
import os, sys
from contextlib import nullcontext
from pathlib import Path
from factorize.workflows.prepare import reading, run, settings

def progress(description, total):
    return nullcontext(lambda lines: description == "Labelling" and os._exit(9))

reading.SHARD_PAIRS = 10
source, target, output = map(Path, sys.argv[1:])
small = settings.Settings(tune_size=4, test_size=3)
run.prepare(settings.Inputs(source, target), output, small, progress=progress)
"""


def stop(*arguments):
    raise KeyboardInterrupt


@pytest.fixture
def interrupt(monkeypatch):
    """Run until every shard is finished, but nothing is published."""

    def run(*arguments):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(OutputFolder, "publish", stop)
            prepare(*arguments)

    return run


def reverse_labels(folder):
    model = AspectModel.load(folder)
    replace(model, weights=-model.weights).save(folder)


def test_a_killed_run_resumes_to_the_same_bytes(corpus, tmp_path, contents):
    out = tmp_path / "out"
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, corpus.source, corpus.target, out])
    assert killed.returncode == 9
    assert not contents(out)
    assert prepare(corpus, out, SMALL).reused_shards == 13
    prepare(corpus, tmp_path / "fresh", SMALL)
    assert contents(out) == contents(tmp_path / "fresh")


@pytest.mark.parametrize("change", ["input", "limits", "seed", "text", "model", "code", "damage"])
def test_stale_shards_are_not_reused(corpus, tmp_path, interrupt, contents, monkeypatch, change):
    out, model = tmp_path / "out", shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    settings = replace(SMALL, labelling=LabelSettings(models=(model,)))
    interrupt(corpus, out, settings)
    if change == "input":
        corpus.source.write_text(corpus.source.read_text().replace("text 59", "TEXT 59"))
    elif change == "model":
        reverse_labels(model)
    elif change == "code":
        monkeypatch.setattr("factorize.workflows.prepare.store.code_sha256", lambda: "newer")
    elif change == "damage":
        shard = next(out.glob(".prepare/shards/finish*"))
        shard.write_bytes(shard.read_bytes().replace(b"Council", b"Counsel"))
    else:
        other = {"limits": Limits(max_tokens=70), "seed": 2, "text": TextSettings(normalize=False)}
        settings = replace(settings, **{change: other[change]})
    assert prepare(corpus, out, settings).reused_shards < ALL_SHARDS
    prepare(corpus, tmp_path / "fresh", settings)
    assert contents(out) == contents(tmp_path / "fresh")


def test_unchanged_shards_are_all_reused(corpus, tmp_path, interrupt):
    interrupt(corpus, tmp_path / "out", SMALL)
    assert prepare(corpus, tmp_path / "out", SMALL).reused_shards == ALL_SHARDS


def test_a_second_run_is_refused_while_the_first_holds_the_folder(corpus, tmp_path):
    with claim_folder(tmp_path / "out") as first:
        with pytest.raises(FactorizeError, match="another `factorize prepare` is writing"):
            prepare(corpus, tmp_path / "out", SMALL)
        assert first.staging.is_dir()


def test_a_later_run_replaces_all_of_an_earlier_one(corpus, tmp_path, contents, interrupt):
    out, later = tmp_path / "out", replace(SMALL, labelling=None, seed=2)
    prepare(corpus, out, replace(SMALL, format="sockeye"))
    (out / "notes.txt").write_text("mine")
    before = contents(out)
    interrupt(corpus, out, later)
    assert contents(out) == before
    manifest = prepare(corpus, out, later).manifest
    assert contents(out).keys() == {*manifest.files, "manifest.json", "notes.txt"}


def test_a_run_stopped_while_publishing_is_cleared_by_the_next(
    corpus, tmp_path, contents, monkeypatch
):
    out, move = tmp_path / "out", Path.replace
    prepare(corpus, out, SMALL)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            Path, "replace", lambda a, b: stop() if b == out / "truecase-model.en" else move(a, b)
        )
        prepare(corpus, out, replace(SMALL, format="sockeye"))
    assert "manifest.json" not in contents(out) and "train.sockeye.en" in contents(out)
    manifest = prepare(corpus, out, SMALL).manifest
    assert contents(out).keys() == {*manifest.files, "manifest.json"}


def test_inputs_and_foreign_manifests_are_never_overwritten(write_corpus, corpus, tmp_path):
    with pytest.raises(FactorizeError, match="also an input"):
        prepare(Inputs(*write_corpus(tmp_path / "train", 20)), tmp_path, SMALL)
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(FactorizeError, match="not written by factorize"):
        prepare(corpus, tmp_path, SMALL)


def test_local_workers_give_the_same_bytes(corpus, tmp_path, contents):
    shown = []

    def progress(description, total):
        return nullcontext(shown.append)

    prepare(corpus, tmp_path / "one", SMALL)
    with local_workers(2) as workers:
        prepare(corpus, tmp_path / "two", SMALL, workers=workers, progress=progress)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert shown == [10] * ALL_SHARDS


def test_new_text_warns_of_a_changed_model(corpus, tmp_path):
    out, model = tmp_path / "out", shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    prepare(corpus, out, replace(SMALL, labelling=LabelSettings(models=(model,))))
    warnings = []
    prepare_new_text(out, corpus.source, tmp_path / "new", warn=warnings.append)
    assert not warnings
    reverse_labels(model)
    prepare_new_text(out, corpus.source, tmp_path / "new", warn=warnings.append)
    assert "has changed" in warnings[0]


def test_a_users_file_with_the_name_of_an_output_is_kept(corpus, tmp_path):
    (tmp_path / "test.en").write_text("mine")
    with pytest.raises(FactorizeError, match="`prepare` did not write it"):
        prepare(corpus, tmp_path, SMALL)
    assert (tmp_path / "test.en").read_text() == "mine"
