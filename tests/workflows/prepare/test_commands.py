import json
import shutil
from pathlib import Path

import pytest

from factorize.corpus.manifest import read_manifest
from factorize.errors import FactorizeError
from factorize.workflows.prepare.new_text import prepare_new_text

VERSION_1 = Path(__file__).parent / "prepared-v1"
SIZES = ("--tune-size", 2, "--test-size", 2)


def test_prepare_then_prepare_input(cli, corpus, tmp_path):
    out = tmp_path / "out"
    done = cli(
        "prepare",
        "--source",
        "-",
        "--target",
        corpus.target,
        "-o",
        out,
        *SIZES,
        "--train-size",
        50,
        stdin=corpus.source.read_bytes(),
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
    options = ("--source", corpus.source, "--target", "-", "-o", tmp_path / "out")
    done = cli("prepare", *options, *SIZES, stdin="Oui.\n" * 59, status=1)
    assert "corpus.en has 60, stdin has 59" in done.stderr
    assert not contents(tmp_path / "out")


def test_a_version_1_folder_still_opens(tmp_path):
    assert read_manifest(VERSION_1).splits["train"].pairs == 2
    (tmp_path / "in").write_text("The COUNCIL met.\n")
    prepare_new_text(VERSION_1, tmp_path / "in", tmp_path / "out", plain=True)
    assert (tmp_path / "out").read_text() == "the Council met .\n"


def test_a_newer_or_missing_manifest_is_refused(tmp_path):
    with pytest.raises(FactorizeError, match="not a finished output"):
        read_manifest(tmp_path)
    (tmp_path / "manifest.json").write_text('{"format_version": 2}')
    with pytest.raises(FactorizeError, match="Upgrade factorize"):
        read_manifest(tmp_path)


def test_new_text_cannot_replace_a_prepared_file(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "prepared")
    with pytest.raises(FactorizeError, match="Choose another name"):
        prepare_new_text(folder, folder / "manifest.json", folder / "truecase-model.en")
