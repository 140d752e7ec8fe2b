"""The key to a sheet: what its evaluators must not see, and what scoring needs."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.files import check_format_version

FORMAT_VERSION = 1
KEY_SUFFIX = ".key.json"
MAX_KEY_BYTES = 200_000_000
BASELINE, SYSTEM = "baseline", "system"


@dataclass(frozen=True)
class KeyItem:
    line: int  # of the test set, from 1
    source: str  # as the sheet shows it
    tokens: list[str]  # escaped for Moses
    indices: list[int]
    label: str
    a: str  # who wrote translation A: BASELINE or SYSTEM


@dataclass(frozen=True)
class Key:
    seed: int
    files: dict[str, str]  # a record of what was compared
    labels: list[str]
    items: list[KeyItem]  # item 1 first
    translations_sha256: str

    @cached_property
    def code(self) -> str:
        """Ties a sheet to its key: another key would credit the wrong system."""
        content = [self.labels, list(map(asdict, self.items)), self.translations_sha256]
        return f"v{FORMAT_VERSION}-{sha256_of(content)[:8]}"

    def to_json(self) -> str:
        stored = {"format_version": FORMAT_VERSION, "code": self.code, **asdict(self)}
        return json.dumps(stored, ensure_ascii=False, indent=1) + "\n"


def sha256_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def key_path_for(sheet: Path) -> Path:
    return sheet.with_name(sheet.stem + KEY_SUFFIX)


def read_key(path: Path) -> Key:
    try:
        if path.stat().st_size > MAX_KEY_BYTES:
            raise ValueError(f"it is past the limit of {MAX_KEY_BYTES // 1_000_000} MB")
        stored = json.loads(path.read_bytes())
        check_format_version(stored["format_version"], FORMAT_VERSION, path)
        items = [KeyItem(**item) for item in stored["items"]]
        key = Key(
            stored["seed"], stored["files"], stored["labels"], items, stored["translations_sha256"]
        )
        if key.code != stored["code"]:
            raise ValueError("it was changed after the export")
    except OSError as error:
        raise FactorizeError(f"{path}: cannot read the key ({error.strerror}).") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise FactorizeError(
            f"{path}: not a usable key ({cause}). Exporting the same files with the same --seed "
            "and --size, under another name, gives the key again."
        ) from error
    return key
