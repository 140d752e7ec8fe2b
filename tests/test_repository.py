"""The repository holds no stray or large file, and gives one version number."""

import shutil
import subprocess
from pathlib import PurePosixPath

import pytest

import factorize
from experiments.data import ROOT

TOP_LEVEL_FILES = {
    ".gitignore",
    "CHANGELOG.md",
    "CITATION.cff",
    "CREDITS.md",
    "LICENSE",
    "README.md",
    "justfile",
    "pyproject.toml",
}
SAMPLES = {".en", ".fr", ".es", ".txt", ".csv", ".tsv", ".json", ".jsonl", ".ini"}
# The kinds of file in each folder. A new kind needs a reason, and a pickle is never one of them.
SUFFIXES = {
    ".ci": {""},
    ".github": {".yml"},
    "docs": {".md", ".png"},
    "moses_configs": {".ems", ".sh"},
    "experiments": {".py", ".md", ".toml", ".xz", *SAMPLES},
    "factorize": {".py", ".md", ".toml", ".typed", ".html", ".css", ".npy", ".npz", ".gz", *SAMPLES}
    | {""},  # a licence
    "tests": {".py", ".md", ".npy", ".gz", ".tgz", ".zip", ".xml", ".sgm", ".tmx", ".xlf", *SAMPLES}
    | {"", ".xz", ".ids", ".ref", ".baseline", ".system", ".ru", ".srt", ".mqm"}
    | {".mqxliff", ".sdlxliff", ".mxliff", ".parquet", ".xlsx"},
}
LARGEST_FILE = 500_000
LARGEST_MODEL_FILE = 10_000_000
ALL_MODELS = 25_000_000


@pytest.fixture(scope="module")
def sizes():
    """The size in bytes of each file that git tracks."""
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs a git checkout")
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    paths = [PurePosixPath(name) for name in listed.split("\0") if name]
    return {path: (ROOT / path).stat().st_size for path in paths if (ROOT / path).exists()}


def is_stray(path):
    if len(path.parts) == 1:
        return path.name not in TOP_LEVEL_FILES
    return path.suffix not in SUFFIXES.get(path.parts[0], ())


def is_model(path):
    return path.is_relative_to("factorize/models")


@pytest.mark.parametrize("name", ["S.pk", "notes.md", "tests/verbs.pickle", "out/train.en"])
def test_what_counts_as_stray(name):
    assert is_stray(PurePosixPath(name))


def test_no_file_is_stray(sizes):
    assert [str(path) for path in sizes if is_stray(path)] == []


def test_no_file_is_large(sizes):
    def limit(path):
        return LARGEST_MODEL_FILE if is_model(path) else LARGEST_FILE

    assert {str(path): size for path, size in sizes.items() if size > limit(path)} == {}
    assert sum(size for path, size in sizes.items() if is_model(path)) < ALL_MODELS


def test_the_changelog_and_the_citation_give_this_version():
    assert f"\n## {factorize.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert f"\nversion: {factorize.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
