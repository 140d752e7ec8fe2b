import pytest

from factorize.preparation import reading
from factorize.preparation.settings import Inputs


@pytest.fixture(scope="session")
def write_corpus():
    """Write two sides. Given a number, it makes that many pairs, each with its number in both."""

    def write(stem, pairs):
        if isinstance(pairs, int):
            pairs = [
                (f"The Council adopted the text {n}.", f"Le Conseil a adopté le texte {n} d' hier.")
                for n in range(pairs)
            ]
        paths = stem.with_suffix(".en"), stem.with_suffix(".fr")
        for side, path in enumerate(paths):
            path.write_bytes("".join(f"{pair[side]}\n" for pair in pairs).encode())
        return paths

    return write


@pytest.fixture
def corpus(tmp_path, write_corpus, monkeypatch):
    """Six batches of ten pairs."""
    monkeypatch.setattr(reading, "BATCH_PAIRS", 10)
    return Inputs(*write_corpus(tmp_path / "corpus", 60))


@pytest.fixture(scope="session")
def contents():
    """A folder's visible files, by name."""

    def read(folder):
        paths = [*folder.glob("[!.]*"), *folder.glob("models/*/*")]
        return {str(p.relative_to(folder)): p.read_bytes() for p in paths if p.is_file()}

    return read
