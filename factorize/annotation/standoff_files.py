"""The XML and text files of a stand-off corpus, from a folder or a tar archive."""

import lzma
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from xml.etree import ElementTree

from factorize.corpus.xml_stream import read_tree
from factorize.errors import FactorizeError

MAX_FILE_BYTES = 20_000_000
MAX_CORPUS_BYTES = 500_000_000
_ARCHIVE_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_ARCHIVE_ENDINGS)


def is_standoff_corpus(path: Path) -> bool:
    return path.is_dir() or _is_archive(path)


def _is_wanted(path: PurePath) -> bool:
    # macOS leaves a hidden `._NAME` beside each file.
    return path.suffix.lower() in (".xml", ".txt") and not path.name.startswith(".")


def _check_size(name: PurePath, size: int, limit: int) -> None:
    if size > limit:
        raise FactorizeError(f"{name}: larger than the limit of {limit:,} bytes. Split it up.")


def _archive_files(path: Path) -> Iterator[tuple[PurePath, bytes]]:
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = path / member.name.lstrip("/")
                _check_size(name, member.size, MAX_FILE_BYTES)
                _check_size(path, member.offset_data + member.size, MAX_CORPUS_BYTES)
                if member.isfile() and _is_wanted(name) and (file := archive.extractfile(member)):
                    yield name, file.read()
    except (tarfile.TarError, EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "not a whole tar archive"
        raise FactorizeError(f"{path}: cannot read it ({cause}).") from error


def corpus_files(path: Path) -> dict[PurePath, bytes]:
    """A folder without XML files stands for the archives that lie directly in it."""
    if not path.is_dir():
        return dict(sorted(_archive_files(path)))
    names = sorted(name for name in path.rglob("*") if _is_wanted(name) and name.is_file())
    if not any(name.suffix.lower() == ".xml" for name in names):
        archives = filter(_is_archive, path.iterdir())
        return dict(sorted(file for archive in archives for file in _archive_files(archive)))
    for name in names:
        _check_size(name, name.stat().st_size, MAX_FILE_BYTES)
    _check_size(path, sum(name.stat().st_size for name in names), MAX_CORPUS_BYTES)
    return {name: name.read_bytes() for name in names}


def decode_text(name: PurePath, data: bytes) -> str:
    """Offsets count a line end as one character, and do not count a byte-order mark."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FactorizeError(f"{name}:{line}: not valid UTF-8. Save the file as UTF-8.") from error


def parse_xml(name: PurePath, data: bytes) -> ElementTree.Element:
    # The published telicity corpus has remains of an earlier export after some roots.
    document, closing, _ = data.partition(b"</document>")
    root = read_tree(str(name), document + closing)
    if root.tag != "document":
        raise FactorizeError(f"{name}: neither the telicity nor the SitEnt format. Move it away.")
    return root
