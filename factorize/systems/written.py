"""Checking what Moses and Thot wrote. Neither notices a write that fails, and both exit with 0."""

import os
import tempfile
from pathlib import Path

from factorize.errors import FactorizeError

# More than a file system keeps free after it has refused a write.
_TRIAL_BYTES = 1 << 16
# KenLM checks its own writes, and a cut gzip file fails when it is unpacked.
_BINARY_SUFFIXES = (".bin", ".gz")
_MESSAGE_SUFFIXES = (".log", ".err")


def cut_short(name: str) -> FactorizeError:
    return FactorizeError(f"{name} was cut short, as by a full disk or a limit on file sizes")


def require_room(folder: Path) -> None:
    """Refuse a full disk. A trial write also finds a full quota, which free space does not show."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(_TRIAL_BYTES))
    except OSError as error:
        raise FactorizeError(f"its folder takes no more data: {error.strerror}") from error


def require_whole_lines(text: Path) -> None:
    """Refuse a text that stops in the middle of a line."""
    if not text.stat().st_size:
        return
    with text.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":
            raise cut_short(text.name)


def require_whole_texts(folder: Path) -> None:
    """Check each text in a step's folder. A link leads to a file that the step did not write."""
    for file in sorted(folder.iterdir()):
        is_text = file.suffix not in _BINARY_SUFFIXES + _MESSAGE_SUFFIXES
        if is_text and file.is_file() and not file.is_symlink():
            require_whole_lines(file)
