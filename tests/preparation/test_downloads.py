"""The files that users have, each through the whole command."""

import os
import random
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from factorize.cli import app
from factorize.formats.lines import read_lines
from factorize.preparation.manifest import SPLITS, read_dropped, read_manifest

CASES = Path(__file__).parent / "cases"
NO_SPLIT = "--tune-size 0 --test-size 0"


@pytest.fixture
def prepare(out, monkeypatch):
    """Run the command in a folder, and give its warnings."""

    def run(folder, options):
        monkeypatch.chdir(CASES / folder)
        arguments = ["prepare", "-o", str(out), "--no-truecase", *shlex.split(options)]
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return [line for line in done.stderr.splitlines() if line.startswith("warning")]

    return run


def lines(path):
    return list(read_lines(path))


def test_every_number_keeps_its_value(prepare, out):
    assert not prepare("numbers", f"--source a.en --target a.fr {NO_SPLIT}")
    assert lines(out / "train.en")[0] == "The town paid 240 000 euros ."
    assert lines(out / "train.fr")[1:] == [
        "Le toit a coûté 1 250,75 euros .",
        "Le moulin a vendu 3 000 sacs .",
    ]


def test_every_spacing_of_an_apostrophe_gives_the_same_tokens(prepare, out):
    prepare("typography", f"--source spaced.en --target spaced.fr --no-deduplicate {NO_SPLIT}")
    assert lines(out / "train.fr") == ["Le vote de l&apos; Assemblée ."] * 5
    assert len(set(lines(out / "train.en"))) == 2


def test_a_break_in_a_tmx_is_a_space(prepare, out):
    prepare("tmx-break", f"--tmx a.tmx {NO_SPLIT}")
    assert lines(out / "train.en") == ["The baker closed early .", "Step one ended well ."]


@pytest.mark.parametrize(
    ("folder", "options", "pairs"),
    [
        ("tabs", "--tsv pairs.tsv", 10),
        ("tabs", "--corpus pairs.tsv --columns 1,2", 10),
        ("un-corpus", "--zip UNv1.0.en-fr.tar.gz", 40),
        ("un-corpus", "--zip . --by-document", 40),
        ("xces-unpacked", "--xces en-fr.xml.gz", 40),
        ("tmx-control", "--tmx a.tmx", 3),
        ("tmx-zip", "--tmx a.tmx.zip", 2),
    ],
)
def test_a_download_is_read_as_it_is(prepare, out, folder, options, pairs):
    assert not prepare(folder, f"{options} {NO_SPLIT}")
    manifest = read_manifest(out)
    assert manifest.pairs_read == manifest.pairs_kept == pairs
    assert len(lines(out / "train.factored.en")) == len(lines(out / "train.fr")) == pairs


def test_a_wmt_test_set_gives_its_segments(prepare, out):
    supplied = "--test-source src.en.sgm --test-target ref.fr.sgm"
    prepare("wmt", f"--source train.en --target train.fr {supplied} --tune-size 0")
    assert lines(out / "test.raw.en")[2:] == ["Salt & pepper arrived late."]
    assert lines(out / "test.raw.fr")[2:] == ["Le sel et le poivre sont arrivés tard."]


@pytest.mark.parametrize(
    "options",
    [
        "--source UNv1.0.en-fr.en --target UNv1.0.en-fr.fr --documents UNv1.0.en-fr.ids",
        "--corpus UNv1.0.en-fr.tar.gz --by-document",
    ],
)
def test_the_un_corpus_is_split_by_whole_documents(prepare, out, options):
    prepare("un-corpus", f"{options} --tune-size 10 --test-size 10")
    documents = [
        {int(line.split()[-2]) // 10 for line in lines(out / f"{split}.en")} for split in SPLITS
    ]
    assert list(map(len, documents)) == [2, 1, 1]
    assert len(set.union(*documents)) == 4


def test_another_corpus_in_the_folder_is_left_alone(prepare, out):
    prepare("xces-two-corpora", f"--corpus en-fr.xml.gz {NO_SPLIT}")
    english = lines(out / "train.en")
    assert len(english) == 40 and not any("Another book" in line for line in english)


@pytest.mark.parametrize(
    ("folder", "alignment", "kept", "named"),
    [
        ("xces-flaws", "missing-id.xml", 2, "s3"),
        ("xces-flaws", "bad-document.xml", 2, "b.xml"),
        ("xces-missing-document", "en-fr.xml.gz", 40, "b_.xml"),
    ],
)
def test_flawed_links_are_dropped_counted_and_named(prepare, out, folder, alignment, kept, named):
    (warning,) = prepare(folder, f"--xces {alignment} {NO_SPLIT}")
    manifest, dropped = read_manifest(out), read_dropped(out)
    assert manifest.pairs_kept == kept
    assert manifest.dropped["flawed"] == len(dropped) == manifest.pairs_read - kept > 0
    assert f"{len(dropped)} of {manifest.pairs_read} links" in warning
    assert all(pair.reason == "flawed" and named in pair.flaw for pair in dropped)


def test_a_shift_is_placed_and_dropped(prepare, out, write_corpus, corpus, monkeypatch):
    monkeypatch.setattr("factorize.preparation.reading.BATCH_PAIRS", 200)
    generator = random.Random(1)
    numbers = [generator.sample(range(9999), generator.randint(1, 12)) for _ in range(601)]
    listings = [" ".join(map(str, some)) for some in numbers]
    sources = [f"The panel saw {listing}." for listing in listings]
    targets = [f"Le groupe a vu les {listing} du jour." for listing in listings]
    folder, options = corpus.source[0].parent, f"--source a.en --target a.fr --no-label {NO_SPLIT}"
    write_corpus(folder / "a", list(zip(sources, targets, strict=True)))
    assert not prepare(folder, options)
    targets[299:329] = targets[300:330]
    write_corpus(folder / "a", list(zip(sources, targets, strict=True)))
    (warning,) = prepare(folder, options)
    assert "shifted by 1 against a.en" in warning
    assert abs(int(warning.split(":")[2]) - 300) <= 3
    dropped = {pair.line for pair in read_dropped(out) if pair.reason == "misaligned"}
    assert set(range(300, 330)) <= dropped <= set(range(297, 333))


def test_a_latin_1_file_name_reaches_the_manifest(prepare, write_corpus, tmp_path, out):
    name = os.fsdecode(b"\xe9t\xe9")
    write_corpus(tmp_path / name, 3)
    prepare(tmp_path, f"--source {name}.en --target {name}.fr {NO_SPLIT}")
    assert read_manifest(out).inputs["source"]["path"] == f"{name}.en"
