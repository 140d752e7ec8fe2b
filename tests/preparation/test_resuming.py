import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from attrs import evolve

import factorize
from factorize.errors import FactorizeError, FactorizeWarning
from factorize.jobs.workers import local_workers
from factorize.labelling.classifier.model import SHIPPED_MODEL, AspectModel
from factorize.preparation.folder import OutputFolder, claim_folder
from factorize.preparation.run import prepare_folder

# Six each to tokenise, count case and label, four that hold tune or test pairs, the two
# truecasers, and the tune and test sets, each tokenised and labelled.
ALL_BATCHES = 3 * 6 + 4 + 2 + 2 * 2
KILLED_RUN = """
import os, sys
from contextlib import nullcontext
from pathlib import Path
from factorize.preparation import reading
from factorize.preparation import run
from factorize.preparation import settings

source, target, output = map(Path, sys.argv[1:4])
fatal_step, batches_left = sys.argv[4], int(sys.argv[5])

def progress(description, total):
    def advance(lines):
        global batches_left
        batches_left -= description == fatal_step
        if not batches_left:
            os._exit(9)

    return nullcontext(advance)

reading.BATCH_PAIRS = 10
files = {"source": source, "target": target, "output": output}
run.prepare_folder(settings.PrepareSettings(**files, tune_size=4, test_size=3), progress=progress)
"""


def stop(*arguments):
    raise KeyboardInterrupt


@pytest.fixture
def interrupt(run, monkeypatch):
    """Run until every batch is finished, but nothing is published."""

    def interrupted(**options):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(OutputFolder, "publish", stop)
            run(**options)

    return interrupted


def reverse_labels(folder):
    model = AspectModel.load(folder)
    replace(model, weights=-model.weights).save(folder)


@pytest.mark.parametrize(
    ("step", "batches", "reused"),
    [
        ("Tokenising", 3, 3),
        ("Counting case", 2, 6 + 4 + 2 + 2),
        # The batch at which it died is not in the files yet, so it is labelled again.
        ("Labelling", 4, ALL_BATCHES - 8 + 3),
        ("Labelling", 8, ALL_BATCHES - 1),
    ],
)
def test_a_killed_run_resumes_to_the_same_bytes(
    run, corpus, out, tmp_path, contents, step, batches, reused
):
    arguments = [corpus.source[0], corpus.target[0], out, step, str(batches)]
    assert subprocess.run([sys.executable, "-c", KILLED_RUN, *arguments]).returncode == 9
    assert not contents(out)
    assert run().reused_batches == reused
    run(output=tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")


def test_a_stopped_run_resumes_after_its_folder_is_moved(run, out, tmp_path, interrupt):
    interrupt()
    assert run(output=out.rename(tmp_path / "moved")).reused_batches == ALL_BATCHES


def test_each_batch_is_deleted_once_it_is_labelled(corpus, out):
    on_disk = []

    def count_batches(lines):
        raw, tokens = ".prepare/raw/source/?", ".prepare/batches/tokenize_pairs-*.0"
        on_disk.append((len([*out.glob(raw)]), len([*out.glob(tokens)])))

    def progress(description, total):
        return nullcontext(count_batches if description == "Labelling" else lambda lines: None)

    prepare_folder(evolve(corpus, tune_size=0, test_size=0), progress=progress)
    assert on_disk == [(left, left) for left in (6, 5, 4, 3, 2, 1)]


@pytest.mark.parametrize("has_links", [True, False])
def test_the_training_target_is_stored_once_if_the_disk_allows(run, out, monkeypatch, has_links):
    def refuse(*paths):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    run()
    assert (out / "train.fr").samefile(out / "train.factored.fr") == has_links
    assert (out / "train.fr").read_bytes() == (out / "train.factored.fr").read_bytes() != b""
    assert not (out / "test.fr").samefile(out / "test.factored.fr")


def test_a_disk_that_is_too_small_is_refused(run, out, monkeypatch):
    def with_free_bytes(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free))

    needed = sum(run().manifest.files[name] for name in ("train.en", "train.fr"))
    needed += (out / "train.factored.en").stat().st_size
    shutil.rmtree(out)
    with_free_bytes(needed // 2)
    with pytest.raises(FactorizeError, match=r"60 pairs needs about .* this disk has"):
        run()
    assert not (out / ".prepare").exists()  # so nothing was tokenised
    assert not run(force=True).manifest.forced
    with_free_bytes(needed)
    run()


def test_no_pair_is_lost_if_only_the_start_of_a_corpus_seems_too_large(run, monkeypatch):
    long = [
        (f"It rained {'a lot ' * 30}{n}.", f"Il a plu {'si fort ' * 30}{n}.") for n in range(10)
    ]
    short = [(f"It is {n}.", f"Il est {n}.") for n in range(100)]
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=4500))
    with pytest.raises(FactorizeError, match="this disk has"):
        run(long + short, train_size=10)


def test_case_is_learnt_alike_in_groups_of_any_size(run, out, tmp_path, contents, monkeypatch):
    run(output=tmp_path / "one group")
    monkeypatch.setattr("factorize.preparation.truecasing.GROUP_SIZE", 2)
    run()
    assert contents(out) == contents(tmp_path / "one group")


@pytest.mark.parametrize(
    "change",
    ["input", "max_tokens", "seed", "normalize", "model", "version", "damage", "cut", "lost case"],
)
def test_stale_batches_are_not_reused(
    run, corpus, out, tmp_path, contents, interrupt, monkeypatch, change
):
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    options = {"models": [model]}
    interrupt(**options)
    if change == "input":
        corpus.source[0].write_text(corpus.source[0].read_text().replace("text 59", "TEXT 59"))
    elif change == "model":
        reverse_labels(model)
    elif change == "version":
        monkeypatch.setattr("factorize.jobs.batches.version_of", lambda step: 99)
    elif change == "damage":
        text = out / ".prepare/staging/train.factored.en"
        text.write_bytes(text.read_bytes().replace(b"59|", b"95|"))
    elif change == "cut":
        os.truncate(out / ".prepare/staging/train.fr", 700)
    elif change == "lost case":
        next(out.glob(".prepare/batches/*count_case-*.0")).write_bytes(b"")
    else:
        other = {"max_tokens": 70, "seed": 2, "normalize": False}
        options[change] = other[change]
    assert run(**options).reused_batches < ALL_BATCHES
    run(**options, output=tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")


def test_unchanged_batches_are_all_reused(run, interrupt):
    interrupt()
    assert run().reused_batches == ALL_BATCHES


def test_a_second_run_is_refused_while_the_first_holds_the_folder(run, out):
    with claim_folder(out) as first:
        with pytest.raises(FactorizeError, match="another `factorize prepare` is writing"):
            run()
        assert first.staging.is_dir()


def test_a_later_run_replaces_all_of_an_earlier_one(run, out, contents, interrupt):
    later = {"label": False, "seed": 2}
    run(format="sockeye")
    (out / "notes.txt").write_text("mine")
    before = contents(out)
    interrupt(**later)
    assert contents(out) == before
    manifest = run(**later).manifest
    assert contents(out).keys() == {*manifest.files, "manifest.json", "notes.txt"}


def test_a_run_stopped_while_publishing_is_cleared_by_the_next(run, out, contents, monkeypatch):
    move = Path.replace
    run()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            Path, "replace", lambda a, b: stop() if b == out / "truecase-model.en" else move(a, b)
        )
        run(format="sockeye")
    assert "manifest.json" not in contents(out) and "train.sockeye.en" in contents(out)
    manifest = run().manifest
    assert contents(out).keys() == {*manifest.files, "manifest.json"}


def test_inputs_and_foreign_manifests_are_never_overwritten(run, write_corpus, tmp_path):
    source, target = write_corpus(tmp_path / "train", 20)
    with pytest.raises(FactorizeError, match="also an input"):
        run(source=source, target=target, output=tmp_path)
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(FactorizeError, match="not written by factorize"):
        run(output=tmp_path)


def test_local_workers_give_the_same_bytes(run, corpus, tmp_path, contents):
    shown = []

    def progress(description, total):
        return nullcontext(lambda lines: description == "Reading" or shown.append(lines))

    run(output=tmp_path / "one")
    with local_workers(2) as workers:
        prepare_folder(evolve(corpus, output=tmp_path / "two"), workers=workers, progress=progress)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert len(shown) == ALL_BATCHES and shown[:6] == [10] * 6


def test_a_worker_that_reads_passes_on_its_warnings_and_errors(tmp_path):
    rows = [f"It rained on day {n}.\tIl a plu le jour {n}." for n in range(30)]
    (tmp_path / "a.tsv").write_text("\n".join(["en\tfr", *rows, "one cell", ""]))
    options = {"corpus": tmp_path / "a.tsv", "output": tmp_path / "out", "label": False}
    with pytest.warns(FactorizeWarning, match="a.tsv:32"):
        factorize.prepare(**options, tune_size=0, test_size=0, jobs=2)
    with pytest.raises(FactorizeError, match="give `documents`"), pytest.warns(FactorizeWarning):
        factorize.prepare(**options, by_document=True, jobs=2)


def test_fewer_models_leave_no_stale_factor_file_or_model(run, out):
    run(format="sockeye", models=["builtin", "builtin"])
    assert len([*out.glob("*.factor2"), *out.glob("models/2")]) == 4
    run(format="sockeye", models=[out / "models/2"])
    assert not [*out.glob("*.factor2"), *out.glob("models/2")]


@pytest.mark.parametrize("name", ["test.en", "models", "models/1/config.json"])
def test_a_users_file_with_the_name_of_an_output_is_kept(run, tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(FactorizeError, match="Move it"):
        run(output=tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_a_link_that_leads_to_itself_is_refused_as_the_folder(run, tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(FactorizeError, match="leads nowhere"):
        run(output=tmp_path / "loop")
