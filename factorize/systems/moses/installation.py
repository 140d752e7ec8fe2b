"""The user's own Moses: its programs, the paths they can take, and the shipped templates."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.systems.settings import refuse_windows

PROGRAMS = (
    "bin/moses",
    "bin/lmplz",
    "bin/build_binary",
    "bin/extract",
    "bin/score",
    "bin/consolidate",
    "bin/lexical-reordering-score",
    "bin/mert",
    "bin/extractor",
    # mert-moses.pl requires these three, though it does not run them.
    "bin/evaluator",
    "bin/pro",
    "bin/kbmira",
    "scripts/training/get-lexical.perl",
    "scripts/training/mert-moses.pl",
)
SYSTEM_PROGRAMS = ("perl", "sort", "gzip")
_UNSAFE = re.compile(r"[^\w./+-]")


@dataclass(frozen=True)
class Installation:
    home: Path

    def __getitem__(self, name: str) -> Path:
        return self.home / next(path for path in PROGRAMS if path.endswith(f"/{name}"))

    def require_complete(self) -> None:
        missing = [
            path
            for path in PROGRAMS
            if not ((self.home / path).is_file() and os.access(self.home / path, os.X_OK))
        ]
        missing += [f"{name} (on the PATH)" for name in SYSTEM_PROGRAMS if not shutil.which(name)]
        if missing:
            raise FactorizeError(
                f"{self.home}: these parts of Moses are missing or not executable: "
                f"{', '.join(missing)}. MOSES_HOME must name a built mosesdecoder folder. "
                "Without one, use `factorize experiment --engine thot`."
            )

    def require_decoder(self) -> None:
        if not shutil.which(self["moses"]):
            raise FactorizeError(
                f"{self['moses']}: the decoder is missing or not executable. "
                "MOSES_HOME must name a built mosesdecoder folder."
            )


def find_moses(home: Path | None) -> Installation:
    """Locate Moses, without looking into it yet."""
    refuse_windows()
    if home is None:
        raise FactorizeError(
            "Moses was not found. Set MOSES_HOME, or give --moses-home: the built mosesdecoder "
            "folder, which holds bin/ and scripts/."
        )
    return Installation(home.resolve())


def path_for_moses(path: Path) -> Path:
    """Give the real path, which Moses' scripts will paste into shell commands without quotes."""
    real = path.resolve()
    if unsafe := _UNSAFE.search(str(real)):
        raise FactorizeError(
            f"{real}: Moses' scripts cannot take a path with {unsafe[0]!r} in it. "
            "Use a folder whose whole path has only letters, digits and . _ + -"
        )
    return real


EMS_SYSTEMS = ("baseline", "aspect", "backoff")
NAMES = ("run.sh", *(f"{system}.ems" for system in EMS_SYSTEMS))
# A wheel has the folder inside the package; a checkout has it at the top.
_FOLDERS = Path(__file__).with_name("moses_configs"), Path(__file__).parents[3] / "moses_configs"


def filled(name: str, values: dict[str, str]) -> str:
    """Set these variables in a template. EMS writes `lm-text` for the shell's `lm_text`."""
    text = (next(filter(Path.is_dir, _FOLDERS)) / name).read_text(encoding="utf-8")
    return re.sub(
        r"^([\w-]+)( ?= ?)(.*)$",
        lambda line: line[1] + line[2] + values.get(line[1].replace("-", "_"), line[3]),
        text,
        flags=re.MULTILINE,
    )
