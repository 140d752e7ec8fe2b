"""Reading the members of a zip without unpacking it."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from factorize.corpus.lines import BLOCK_BYTES, check_expansion
from factorize.errors import FactorizeError


@dataclass(frozen=True, slots=True)
class Member:
    # Shared by all members, since opening an archive reads its whole index.
    archive: zipfile.ZipFile = field(repr=False)
    name: str

    def __str__(self) -> str:
        return f"{self.archive.filename}/{self.name}"


def list_members(path: Path) -> list[Member]:
    """Its files, less the copies of attributes that macOS adds."""
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise FactorizeError(f"{path}: cannot read it ({error.strerror}).") from error
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise FactorizeError(
            f"{path}: not a zip archive, or cut short ({error}). Download it again."
        ) from error
    return [
        Member(archive, name)
        for name in archive.namelist()
        if not name.endswith("/") and not name.startswith("__MACOSX/")
    ]


def read_member(member: Member) -> Iterator[bytes]:
    entry = member.archive.getinfo(member.name)
    # zipfile gives no more bytes than the index declares.
    check_expansion(str(member), compressed=entry.compress_size, expanded=entry.file_size)
    try:
        with member.archive.open(entry) as stream:
            while block := stream.read(BLOCK_BYTES):
                yield block
    except Exception as error:  # each decompressor has its own exception class
        raise FactorizeError(
            f"{member}: cannot unpack it ({error}). Download it again, or unpack it yourself."
        ) from error
