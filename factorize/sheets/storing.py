"""Saving a blank form without ever replacing what someone has written."""

import hashlib
import io
import zipfile
from collections.abc import Collection
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import safe_outputs
from factorize.sheets.forms import Form
from factorize.sheets.writing import as_csv, as_xlsx, instructions_as_text

INSTRUCTIONS_SUFFIX = ".instructions.txt"


def instructions_path_for(sheet: Path) -> Path | None:
    """Name the file that holds a CSV sheet's instructions. A workbook holds its own."""
    is_csv = sheet.suffix.lower() == ".csv"
    return sheet.with_name(sheet.stem + INSTRUCTIONS_SUFFIX) if is_csv else None


def files_of(form: Form, sheet: Path) -> dict[Path, bytes]:
    """Give the bytes of each file to write. Refuse to replace instructions that differ."""
    instructions_path = instructions_path_for(sheet)
    if not instructions_path:
        return {sheet: as_xlsx(form)}
    instructions = instructions_as_text(form)
    refuse_replacing(instructions_path, [fingerprint(instructions)])
    return {sheet: as_csv(form), instructions_path: instructions}


def fingerprint(content: bytes) -> str:
    """Hash a written form, leaving out the time at which a workbook was saved."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except zipfile.BadZipFile:
        return hashlib.sha256(content).hexdigest()
    checksums = [(p.filename, p.CRC) for p in parts if p.filename != "docProps/core.xml"]
    return hashlib.sha256(repr(checksums).encode()).hexdigest()


def refuse_replacing(path: Path, blank_fingerprints: Collection[str]) -> None:
    """Refuse a file that has content, unless that is known to be a blank form."""
    content = path.read_bytes() if path.is_file() else b""
    if content and fingerprint(content) not in blank_fingerprints:
        raise FactorizeError(
            f"{path}: this file exists, and may hold someone's answers or changes. "
            "Choose another name, or move it away."
        )


def write_files(files: dict[Path, bytes]) -> None:
    """Write all the files or none."""
    with safe_outputs(*files) as streams:
        for stream, content in zip(streams, files.values(), strict=True):
            stream.write(content)
