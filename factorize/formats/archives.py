"""The files in a zip, a tar or a folder, read in the same way and without unpacking."""

import io
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from factorize.errors import FactorizeError
from factorize.formats.files import STANDARD_STREAM, compression_suffix, writing_to
from factorize.formats.languages import matching
from factorize.formats.lines import (
    BLOCK_BYTES,
    ZIP_START,
    BlockStream,
    check_expansion,
    expand,
    name_of,
    read_blocks,
)

# A tar can only be read from its start, so files up to this size are put aside as it is listed.
MAX_SPOOLED_BYTES = 16_000_000
# What comes with a corpus and is none of it. macOS adds the hidden files and __MACOSX.
_NOT_CORPUS = re.compile(
    r"(?:^|/)(?:\.[^/.]|__MACOSX/|(?:README|LICEN[CS]E|DISCLAIMER|INFO)(?:\.(?!xml)\w+)?$)"
)
# These members mark a zip as a file of Microsoft Office or LibreOffice.
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_NAMES_SHOWN = 8
_TAR_MARKS = (tarfile.POSIX_MAGIC, tarfile.GNU_MAGIC)
# The UN Parallel Corpus is downloaded as UNv1.0.en-fr.tar.gz.00, .01 and so on.
_PART_OF_TAR = re.compile(r"(.+\.(?:tar\.gz|tgz))\.\d+")


@dataclass(frozen=True, slots=True)
class Member:
    """A file in an archive or a folder."""

    archive: Path
    name: str  # its path inside, with slashes
    read: Callable[[], Iterator[bytes]] = field(repr=False)

    def __str__(self) -> str:
        return name_of(self.archive / self.name.lstrip("/"))

    @property
    def plain_name(self) -> str:
        """Give the name without `.gz` or the like."""
        return self.name.removesuffix(compression_suffix(self.name))

    @property
    def suffix(self) -> str:
        """Give what follows the last dot of the plain name, in lower case."""
        return PurePosixPath(self.plain_name).suffix[1:].lower()


File = Path | Member


def name_of_file(file: File) -> str:
    return name_of(file) if isinstance(file, Path) else str(file)


def read_file(file: File) -> Iterator[bytes]:
    """Read the bytes of a file on disk or in an archive, decompressed if need be."""
    if isinstance(file, Path):
        _refuse_part_of_tar(file)
        return read_blocks(file)
    if compression_suffix(file.name):
        return expand(BlockStream(file.read()), str(file))
    return file.read()


def starts_archive(start: bytes) -> bool:
    """Whether the first decompressed bytes of a file are those of a zip or a tar."""
    return start.startswith(ZIP_START) or start[257:265] in _TAR_MARKS


def list_members(path: Path) -> list[Member]:
    """List the files of a zip, a tar or a folder, in the order of their names.

    fsspec lists them too, but takes a tar that is cut short for whole.
    """
    members: Iterable[Member]
    if path.is_dir():
        members = _folder_members(path)
    elif path == STANDARD_STREAM or (path.exists() and not path.is_file()):
        raise FactorizeError(f"{name_of(path)}: an archive cannot come from a pipe. Name its file.")
    elif not starts_archive(start := next(read_file(path), b"")):
        raise FactorizeError(
            f"{name_of(path)}: this is not a zip or a tar archive. Check the option that it is "
            "given to, or download it again."
        )
    else:
        members = _zip_members(path) if start.startswith(ZIP_START) else _tar_members(path)
    by_name = {member.name: member for member in members}  # the last copy wins, as on unpacking
    if _OFFICE_MEMBERS & by_name.keys():
        raise FactorizeError(
            f"{name_of(path)}: this is a workbook or a document. Save it as CSV or as text."
        )
    return [by_name[name] for name in sorted(by_name) if not _NOT_CORPUS.search(name)]


def in_language(members: list[Member], language: str) -> list[Member]:
    """Choose the members that end in a language's code, such as `.fr` or `.fra_Latn`."""
    suffixes = set(matching({member.suffix for member in members}, language))
    return [member for member in members if member.suffix in suffixes]


def some_names(members: list[Member]) -> str:
    """List the first few members, for a message."""
    names = [member.name for member in members[:_NAMES_SHOWN]]
    if len(members) > _NAMES_SHOWN:
        names.append("and more")
    return ", ".join(names) or "nothing"


def _refuse_part_of_tar(path: Path) -> None:
    if part := _PART_OF_TAR.fullmatch(path.name):
        raise FactorizeError(
            f"{name_of(path)}: this is one part of an archive. "
            f"Join the parts first: `cat {part[1]}.* > {part[1]}`."
        )


def _folder_members(path: Path) -> Iterator[Member]:
    def refuse(error: OSError) -> None:
        raise FactorizeError(f"{error.filename}: cannot read it ({error.strerror}).") from error

    visited = set()
    for folder, subfolders, files in os.walk(path, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()  # a link has led back here
            continue
        visited.add(real)
        subfolders.sort()
        for file in (Path(folder, name) for name in files):
            yield Member(path, file.relative_to(path).as_posix(), partial(read_blocks, file))


def _zip_members(path: Path) -> Iterator[Member]:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise FactorizeError(
            f"{name_of(path)}: this is a zip, but damaged or cut short ({error}). "
            "Download it again."
        ) from error
    expanded = sum(entry.file_size for entry in archive.infolist())
    check_expansion(name_of(path), compressed=path.stat().st_size, expanded=expanded)
    for entry in archive.infolist():
        if not entry.filename.endswith("/"):
            yield Member(path, entry.filename, partial(_read_zipped, archive, entry))


def _read_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    name = f"{archive.filename}/{entry.filename}"
    # zipfile gives no more bytes than the index declares.
    check_expansion(name, compressed=entry.compress_size, expanded=entry.file_size)
    try:
        with archive.open(entry) as stream:
            while block := stream.read(BLOCK_BYTES):
                yield block
    except Exception as error:  # each decompressor has its own exception class
        raise FactorizeError(
            f"{name}: cannot unpack it ({error}). Download it again, or unpack it yourself."
        ) from error


def _tar_members(path: Path) -> Iterator[Member]:
    stream, spool = _TarStream(read_blocks(path)), _Spool()
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for entry in filter(tarfile.TarInfo.isfile, archive):
                if entry.size <= MAX_SPOOLED_BYTES and (content := archive.extractfile(entry)):
                    read = spool.keep(content.read())
                else:
                    read = partial(_read_slice, path, entry.offset_data, entry.size)
                yield Member(path, PurePosixPath(entry.name).as_posix(), read)
            end = archive.offset
        # tarfile takes a missing or damaged header for the end, which is truly a run of zeros.
        while stream.read(BLOCK_BYTES):
            pass
        if stream.last_nonzero > end or stream.tell() < end + tarfile.BLOCKSIZE:
            raise tarfile.ReadError("a header is missing")
    except tarfile.TarError as error:
        raise FactorizeError(
            f"{name_of(path)}: the tar is damaged or cut short ({error}). Download it again."
        ) from error


def _read_slice(path: Path, start: int, size: int) -> Iterator[bytes]:
    """Read part of a decompressed file. Each slice has its own stream, so two can be paired."""
    position, end = 0, start + size
    for block in read_blocks(path):
        if position + len(block) > start:
            yield block[max(start - position, 0) : end - position]
        position += len(block)
        if position >= end:
            return


class _TarStream(BlockStream):
    last_nonzero = 0  # the position after the last byte so far that is not zero

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer)
        if content := len(bytes(buffer[:size]).rstrip(b"\0")):
            self.last_nonzero = self.tell() - size + content
        return size


class _Spool:
    """Keeps small files, compressed, in one temporary file that has no name."""

    def __init__(self) -> None:
        self._file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 (members outlive any block)

    def __del__(self) -> None:
        self._file.close()

    def keep(self, content: bytes) -> Callable[[], Iterator[bytes]]:
        """Store a file's bytes, and return the function that reads them."""
        start = self._file.seek(0, os.SEEK_END)
        with writing_to(tempfile.gettempdir()):
            size = self._file.write(zlib.compress(content, level=1))
            self._file.flush()
        return partial(self._read, start, size)

    def _read(self, start: int, size: int) -> Iterator[bytes]:
        self._file.seek(start)
        content = io.BytesIO(zlib.decompress(self._file.read(size)))
        yield from iter(partial(content.read, BLOCK_BYTES), b"")
