"""A sheet's key: what its evaluators must not see, and what scoring needs."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.evaluation.marking import MarkedSentence, mark_verb
from factorize.formats.files import check_format_version
from factorize.formats.stored import read_json
from factorize.sheets.layout import QUESTIONS, RIGHT_LABEL, Question

FORMAT_VERSION = 2
KEY_SUFFIX = ".key.json"
BASELINE, SYSTEM = "baseline", "system"
_REMEDY = "Restore the file that `sheet export` wrote."


@dataclass(frozen=True)
class KeyItem:
    line: int  # of the test set, from 1
    source: str  # as the sheet shows it
    tokens: list[str]  # escaped for Moses
    indices: list[int]
    label: str
    a: str  # who wrote translation A: BASELINE or SYSTEM
    # The reference and both translations, by heading. Version 1 lacks them.
    translations: dict[str, str] = field(default_factory=dict)

    @property
    def marked(self) -> MarkedSentence:
        return mark_verb(self.source, self.tokens, self.indices)


@dataclass(frozen=True, kw_only=True)
class Key:
    format_version: int = FORMAT_VERSION
    seed: int
    files: dict[str, str]  # a record of what was compared
    labels: list[str]
    items: list[KeyItem]  # item 1 first
    translations_sha256: str  # of each item's A and B
    blank_fingerprint: str | None = None  # of the sheet as it was exported; early keys lack it
    forced: list[str] = field(default_factory=list)  # the faults that the export went on with

    @property
    def questions(self) -> list[Question]:
        """List the questions. With two labels, the right one follows from a no."""
        return [each for each in QUESTIONS if each is not RIGHT_LABEL or len(self.labels) != 2]

    @cached_property
    def code(self) -> str:
        """Hash the key, to tie its sheet to it. Another key would credit the wrong system."""
        items = list(map(asdict, self.items))
        if self.format_version == 1:
            for item in items:
                del item["translations"]
        digest = sha256_of([self.labels, items, self.translations_sha256])
        return f"v{self.format_version}-{digest[:8]}"

    def row_code(self, item: int) -> str:
        """Give what ends an item's row. It shows if a sort has parted the answers from the item."""
        return self.code if self.format_version == 1 else f"{self.code}_{item}"

    def to_json(self) -> bytes:
        stored = {"format_version": self.format_version, "code": self.code, **asdict(self)}
        return f"{json.dumps(stored, ensure_ascii=False, indent=1)}\n".encode()


def sha256_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def key_path_for(sheet: Path) -> Path:
    return sheet.with_name(sheet.stem + KEY_SUFFIX)


def read_key(path: Path) -> Key:
    stored = read_json(path, _REMEDY)
    try:
        check_format_version(stored["format_version"], FORMAT_VERSION, path)
        code = stored.pop("code")
        key = Key(**stored | {"items": [KeyItem(**item) for item in stored["items"]]})
        if key.code != code:
            raise ValueError("it was changed after the export")
    except (ValueError, LookupError, TypeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise FactorizeError(f"{path}: not a usable key ({cause}). {_REMEDY}") from error
    return key


def find_key(code: str, sheet: Path, folders: Sequence[Path]) -> Path:
    """Find the key with a sheet's code. Evaluators rename their copies, so every key is tried."""
    for folder in dict.fromkeys(folders):
        for path in sorted(folder.glob(f"*{KEY_SUFFIX}")):
            with suppress(FactorizeError):
                if read_key(path).code == code:
                    return path
    if key_path_for(sheet).exists():
        return key_path_for(sheet)  # reading it will tell what is wrong with it
    raise FactorizeError(
        f"{sheet}: its key is not beside it. Put the {KEY_SUFFIX} file that `sheet export` wrote "
        "there, or give it to `sheet score` as --key."
    )
