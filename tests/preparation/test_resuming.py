import shutil
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.jobs.workers import local_workers
from factorize.labelling.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.preparation.folder import OutputFolder, claim_folder
from factorize.preparation.run import prepare_folder
from factorize.preparation.settings import Inputs, Settings

SMALL = Settings(tune_size=4, test_size=3)
# Six each to tokenise, count case and label, four that hold tune or test pairs, two truecasers,
# and the tune and test sets, each tokenised and labelled.
ALL_BATCHES = 3 * 6 + 4 + 2 + 2 * 2
KILLED_RUN = """
import os, sys
from contextlib import nullcontext
from pathlib import Path
from factorize.preparation import reading
from factorize.preparation import run
from factorize.preparation import settings

def progress(description, total):
    return nullcontext(lambda lines: description == "Labelling" and os._exit(9))

reading.BATCH_PAIRS = 10
source, target, output = map(Path, sys.argv[1:])
small = settings.Settings(tune_size=4, test_size=3)
run.prepare_folder(settings.Inputs(source, target), output, small, progress=progress)
"""


def stop(*arguments):
    raise KeyboardInterrupt


@pytest.fixture
def interrupt(monkeypatch):
    """Run until every batch is finished, but nothing is published."""

    def run(*arguments):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(OutputFolder, "publish", stop)
            prepare_folder(*arguments)

    return run


def reverse_labels(folder):
    model = AspectModel.load(folder)
    replace(model, weights=-model.weights).save(folder)


def test_a_killed_run_resumes_to_the_same_bytes(corpus, tmp_path, contents):
    out = tmp_path / "out"
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, corpus.source, corpus.target, out])
    assert killed.returncode == 9
    assert not contents(out)
    assert prepare_folder(corpus, out, SMALL).reused_batches == ALL_BATCHES - 7
    prepare_folder(corpus, tmp_path / "fresh", SMALL)
    assert contents(out) == contents(tmp_path / "fresh")


@pytest.mark.parametrize(
    "change", ["input", "max_tokens", "seed", "normalize", "model", "version", "damage"]
)
def test_stale_batches_are_not_reused(corpus, tmp_path, interrupt, contents, monkeypatch, change):
    out, model = tmp_path / "out", shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    settings = replace(SMALL, models=(model,))
    interrupt(corpus, out, settings)
    if change == "input":
        corpus.source.write_text(corpus.source.read_text().replace("text 59", "TEXT 59"))
    elif change == "model":
        reverse_labels(model)
    elif change == "version":
        monkeypatch.setattr("factorize.jobs.batches.version_of", lambda step: 99)
    elif change == "damage":
        batch = next(out.glob(".prepare/batches/finish*/*.msgpack"))
        batch.write_bytes(batch.read_bytes().replace(b"Council", b"Counsel"))
    else:
        other = {"max_tokens": 70, "seed": 2, "normalize": False}
        settings = replace(settings, **{change: other[change]})
    assert prepare_folder(corpus, out, settings).reused_batches < ALL_BATCHES
    prepare_folder(corpus, tmp_path / "fresh", settings)
    assert contents(out) == contents(tmp_path / "fresh")


def test_unchanged_batches_are_all_reused(corpus, tmp_path, interrupt):
    interrupt(corpus, tmp_path / "out", SMALL)
    assert prepare_folder(corpus, tmp_path / "out", SMALL).reused_batches == ALL_BATCHES


def test_a_second_run_is_refused_while_the_first_holds_the_folder(corpus, tmp_path):
    with claim_folder(tmp_path / "out") as first:
        with pytest.raises(FactorizeError, match="another `factorize prepare` is writing"):
            prepare_folder(corpus, tmp_path / "out", SMALL)
        assert first.staging.is_dir()


def test_a_later_run_replaces_all_of_an_earlier_one(corpus, tmp_path, contents, interrupt):
    out, later = tmp_path / "out", replace(SMALL, label=False, seed=2)
    prepare_folder(corpus, out, replace(SMALL, format="sockeye"))
    (out / "notes.txt").write_text("mine")
    before = contents(out)
    interrupt(corpus, out, later)
    assert contents(out) == before
    manifest = prepare_folder(corpus, out, later).manifest
    assert contents(out).keys() == {*manifest.files, "manifest.json", "notes.txt"}


def test_a_run_stopped_while_publishing_is_cleared_by_the_next(
    corpus, tmp_path, contents, monkeypatch
):
    out, move = tmp_path / "out", Path.replace
    prepare_folder(corpus, out, SMALL)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            Path, "replace", lambda a, b: stop() if b == out / "truecase-model.en" else move(a, b)
        )
        prepare_folder(corpus, out, replace(SMALL, format="sockeye"))
    assert "manifest.json" not in contents(out) and "train.sockeye.en" in contents(out)
    manifest = prepare_folder(corpus, out, SMALL).manifest
    assert contents(out).keys() == {*manifest.files, "manifest.json"}


def test_inputs_and_foreign_manifests_are_never_overwritten(write_corpus, corpus, tmp_path):
    with pytest.raises(FactorizeError, match="also an input"):
        prepare_folder(Inputs(*write_corpus(tmp_path / "train", 20)), tmp_path, SMALL)
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(FactorizeError, match="not written by factorize"):
        prepare_folder(corpus, tmp_path, SMALL)


def test_local_workers_give_the_same_bytes(corpus, tmp_path, contents):
    shown = []

    def progress(description, total):
        return nullcontext(shown.append)

    prepare_folder(corpus, tmp_path / "one", SMALL)
    with local_workers(2) as workers:
        prepare_folder(corpus, tmp_path / "two", SMALL, workers=workers, progress=progress)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert len(shown) == ALL_BATCHES and shown[:6] == [10] * 6


def test_fewer_models_leave_no_stale_factor_file_or_model(corpus, tmp_path):
    out, sockeye = tmp_path / "out", replace(SMALL, format="sockeye")
    prepare_folder(corpus, out, replace(sockeye, models=(Path("builtin"), Path("builtin"))))
    assert len([*out.glob("*.factor2"), *out.glob("models/2")]) == 4
    prepare_folder(corpus, out, replace(sockeye, models=(out / "models/2",)))
    assert not [*out.glob("*.factor2"), *out.glob("models/2")]


@pytest.mark.parametrize("name", ["test.en", "models", "models/1/config.json"])
def test_a_users_file_with_the_name_of_an_output_is_kept(corpus, tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(FactorizeError, match="Move it"):
        prepare_folder(corpus, tmp_path, SMALL)
    assert (tmp_path / name).read_text() == "mine"


def test_a_link_that_leads_to_itself_is_refused_as_the_folder(corpus, tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(FactorizeError, match="leads nowhere"):
        prepare_folder(corpus, tmp_path / "loop", SMALL)
