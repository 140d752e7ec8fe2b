"""The list of corpora in `corpora.toml`, and a check of a copy against it.

python -m experiments.corpora
"""

import hashlib
import lzma
import tarfile
import tomllib
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

from experiments.data import DATA, NLTK_CORPORA, WORDNET

FOLDERS = {"FACTORIZE_DATA": DATA, "WNSEARCHDIR": WORDNET, "NLTK_DATA": NLTK_CORPORA}
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError)


@dataclass(frozen=True)
class Corpus:
    """An entry of `corpora.toml`, which explains the fields."""

    credit: str
    licence: str
    address: str
    how_to_get: str
    files: dict[str, str]
    commit: str = ""
    under: str = "FACTORIZE_DATA"


CORPORA = {
    name: Corpus(**fields)
    for name, fields in tomllib.loads(
        Path(__file__).with_suffix(".toml").read_text("utf-8")
    ).items()
}


def checksum(path: Path) -> str:
    """Hash the unpacked content, so that it does not matter which program compressed it."""
    if path.is_dir() or path.name.endswith(".tar.xz"):
        listing = "".join(
            f"{hashlib.sha256(content).hexdigest()}  {name}\n"
            for name, content in sorted(_files_in(path))
        )
        return hashlib.sha256(listing.encode()).hexdigest()
    with xopen(path, "rb", threads=0) as file:
        return hashlib.sha256(file.read()).hexdigest()


def _files_in(path: Path) -> Iterator[tuple[str, bytes]]:
    """Yield the relative name and the content of each file in a folder or an archive."""
    if path.is_dir():
        for each in filter(Path.is_file, path.rglob("*")):
            yield each.relative_to(path).as_posix(), each.read_bytes()
        return
    with tarfile.open(path) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                yield member.name, file.read()


def _fault_of(path: Path, expected: str) -> str | None:
    if not path.exists():
        return "is missing"
    try:
        if expected and checksum(path) != expected:
            return "differs from the file that was used"
    except _DAMAGE as error:
        return f"cannot be read: {error}"
    return None


def faults_of_corpora(names: Iterable[str]) -> list[str]:
    """Describe each of these corpora that has a missing or different file, with its source."""
    described = []
    for name in names:
        corpus = CORPORA[name]
        faults = []
        for file, expected in corpus.files.items():
            path = FOLDERS[corpus.under] / file
            if fault := _fault_of(path, expected):
                faults.append(f"{path} {fault}")
        if faults:
            source = " ".join(filter(None, [corpus.address, corpus.commit]))
            lines = [f"{name}, looked for under {corpus.under}:", *faults]
            lines += [f"Source: {source or 'none is recorded'}", corpus.how_to_get]
            described.append("\n    ".join(lines))
    return described


if __name__ == "__main__":
    if found := faults_of_corpora(CORPORA):
        raise SystemExit("\n".join(found))
    print(f"All {len(CORPORA)} corpora are as listed.")
