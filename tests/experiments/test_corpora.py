"""The list of corpora is true, and the recipes name all that they lack before they start."""

import gzip
import hashlib
import lzma
import re
import tarfile
from dataclasses import replace

import pytest

from experiments import corpora
from experiments.corpora import CORPORA, checksum, faults_of_corpora
from experiments.data import ROOT
from experiments.recipes import __main__ as recipes

_DATA_PATH = re.compile(r'"((?:aspect|lexicons|parallel|translators|treebanks)/[^"{]+)')


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(corpora, "FOLDERS", dict.fromkeys(corpora.FOLDERS, tmp_path))
    return tmp_path


def test_the_corpora_that_the_recipes_read_are_as_listed(data):
    read = {name for stage in recipes.STAGES.values() for name in stage.corpora}
    names = [name for name in sorted(read) if CORPORA[name].under == "FACTORIZE_DATA"]
    assert faults_of_corpora(names) == []


def test_every_file_that_the_experiments_name_is_listed():
    listed = [file for corpus in CORPORA.values() for file in corpus.files]
    sources = (path.read_text("utf-8") for path in (ROOT / "experiments").rglob("*.py"))
    named = {name for source in sources for name in _DATA_PATH.findall(source)}
    assert named
    assert {name for name in named if not any(file.startswith(name) for file in listed)} == set()


def test_a_checksum_does_not_depend_on_the_packing(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    (folder / "a.gz").write_bytes(gzip.compress(b"It rained.\n"))
    (folder / "b.xz").write_bytes(lzma.compress(b"It rained.\n"))
    plain = hashlib.sha256(b"It rained.\n").hexdigest()
    assert checksum(folder / "a.gz") == checksum(folder / "b.xz") == plain
    with tarfile.open(tmp_path / "texts.tar.xz", "w:xz") as archive:
        for name in ("b.xz", "a.gz"):
            archive.add(folder / name, name)
    assert checksum(tmp_path / "texts.tar.xz") == checksum(folder)
    (folder / "a.gz").rename(folder / "c.gz")
    assert checksum(tmp_path / "texts.tar.xz") != checksum(folder)


def test_missing_changed_and_damaged_files_are_told_apart(empty_folder):
    (empty_folder / "treebanks").mkdir()
    packed = gzip.compress(b"# text = Another release.\n")
    (empty_folder / "treebanks/en_ewt-ud-dev.conllu.gz").write_bytes(packed)
    (empty_folder / "treebanks/en_ewt-ud-test.conllu.gz").write_bytes(packed[:-9])
    (fault,) = faults_of_corpora(["ewt"])
    assert "dev.conllu.gz differs" in fault
    assert "test.conllu.gz cannot be read" in fault
    assert "train.conllu.gz is missing" in fault
    assert f"UD_English-EWT {CORPORA['ewt'].commit}" in fault


def test_the_recipes_name_all_that_is_missing_and_run_nothing(empty_folder, monkeypatch):
    ran = []
    stages = {name: replace(stage, run=ran.append) for name, stage in recipes.STAGES.items()}
    monkeypatch.setattr(recipes, "STAGES", stages)
    monkeypatch.setattr(recipes, "is_installed", lambda name: False)
    with pytest.raises(SystemExit) as stop:
        recipes.main([])
    message = str(stop.value)
    for wanted in ("europarl.en.xz", "upr.en.xz", "index.verb", "torch", "en_core_web_trf"):
        assert wanted in message
    assert "--resolutions" in message
    assert ran == []


def test_a_stage_asks_only_for_what_it_reads(empty_folder):
    (fault,) = recipes.unmet_needs(["noun-classes", "window-1"], None)
    assert fault.startswith("wordnet, looked for under WNSEARCHDIR")
