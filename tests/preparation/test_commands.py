import json
import os
import signal
import subprocess
import sys
import time

import pytest

import factorize
from factorize.errors import FactorizeError, FactorizeWarning
from factorize.preparation.manifest import read_manifest

SIZES = ("--tune-size", 2, "--test-size", 2)


def test_prepare_then_prepare_input(cli, corpus, tmp_path):
    out = tmp_path / "out"
    done = cli(
        "prepare",
        "--source",
        "-",
        "--target",
        corpus.target[0],
        "-o",
        out,
        *SIZES,
        "--train-size",
        50,
        stdin=corpus.source[0].read_bytes(),
    )
    assert done.stdout == ""
    rows = [line.split() for line in done.stderr.splitlines()]
    assert ["train", "50", "350", "500", "50"] in [row[:5] for row in rows]
    assert ["not_sampled", "6"] in [row[:2] for row in rows]
    new = cli("prepare-input", out, stdin=b"\n" + (out / "test.raw.en").read_bytes())
    assert new.stdout == "\n" + (out / "test.factored.en").read_text()


def test_tmx_with_json(cli, tmp_path):
    english, czech = (f'<tuv xml:lang="{code}"><seg>( a )</seg></tuv>' for code in ("en", "cs"))
    tmx = tmp_path / "a.tmx"
    tmx.write_text(f"<tmx><body><tu>{english}{czech}</tu><tu>{english}</tu></body></tmx>")
    options = [
        "--language",
        "cs",
        "--tune-size",
        "0",
        "--test-size",
        "0",
        "--no-clean",
        "--no-tokenize",
        "--json",
    ]
    manifest = json.loads(cli("prepare", "--tmx", tmx, "-o", tmp_path / "out", *options).stdout)
    assert (manifest["pairs_kept"], manifest["dropped"]["unaligned"]) == (1, 1)
    assert (tmp_path / "out/train.cs").read_text() == "( a )\n"


def test_unequal_sides_leave_no_output(cli, corpus, tmp_path, contents):
    options = ("--source", corpus.source[0], "--target", "-", "-o", tmp_path / "out")
    done = cli("prepare", *options, *SIZES, stdin="Oui.\n" * 59, status=1)
    assert "corpus.en has 60, stdin has 59" in done.stderr
    assert not contents(tmp_path / "out")


def test_the_function_writes_the_commands_bytes(cli, corpus, tmp_path, contents):
    files = {"source": str(corpus.source[0]), "target": corpus.target[0]}
    manifest = factorize.prepare(**files, output=tmp_path / "a", tune_size=2, test_size=2)
    options = ("--source", corpus.source[0], "--target", corpus.target[0], *SIZES)
    cli("prepare", *options, "-o", tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert manifest == read_manifest(tmp_path / "b")


def test_the_function_speaks_of_keywords(corpus, tmp_path):
    files = {"source": corpus.source[0], "target": corpus.target[0], "output": tmp_path / "out"}
    with pytest.raises(FactorizeError, match="Lower `tune_size` and `test_size`"):
        factorize.prepare(**files)
    with pytest.warns(FactorizeWarning, match="fewer than `train_size`") as caught:
        factorize.prepare(**files, tune_size=0, test_size=0, train_size=99)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_stops_a_run_with_workers(write_corpus, tmp_path, contents, number):
    source, target = write_corpus(tmp_path / "a", 100_000)
    out = tmp_path / "out"
    options = ["--source", source, "--target", target, "-o", out, "--jobs", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "factorize", "prepare", *options],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(out.glob(".prepare/batches/*")):
            time.sleep(0.01)
        os.killpg(process.pid, number)
        # The pipe closes only when the workers have ended too.
        assert process.communicate(timeout=120)[1] == b""
    assert process.returncode == 128 + number
    assert not contents(out) and not (out / ".prepare/staging").exists()
