import pytest
from attrs import evolve

from factorize.preparation import reading
from factorize.preparation.run import prepare_folder
from factorize.preparation.settings import PrepareSettings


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
    """The settings that prepare six batches of ten pairs into `out`."""
    monkeypatch.setattr(reading, "BATCH_PAIRS", 10)
    source, target = write_corpus(tmp_path / "corpus", 60)
    files = {"source": source, "target": target, "output": tmp_path / "out"}
    return PrepareSettings(**files, tune_size=4, test_size=3)


@pytest.fixture
def run(corpus, write_corpus):
    """Prepare `corpus` with other options, or with other pairs, from which no set is drawn."""

    def prepare(pairs=None, *, warn=lambda message: None, workers=None, **options):
        if pairs is not None:
            write_corpus(corpus.source[0], pairs)
            options = {"tune_size": 0, "test_size": 0} | options
        return prepare_folder(evolve(corpus, **options), workers=workers, warn=warn)

    return prepare


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(scope="session")
def contents():
    """A folder's visible files, by name."""

    def read(folder):
        paths = [*folder.glob("[!.]*"), *folder.glob("models/*/*")]
        return {str(p.relative_to(folder)): p.read_bytes() for p in paths if p.is_file()}

    return read
