"""A prepared folder's names, and its `manifest.json`, which is written last."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from factorize.errors import FactorizeError
from factorize.files import check_format_version

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SOURCE_LANGUAGE = "en"
SPLITS = ("train", "tune", "test")


@dataclass(frozen=True)
class Layout:
    """The names in a prepared folder. Moses adds `.LANGUAGE` to a stem."""

    folder: Path
    target_language: str

    @property
    def languages(self) -> tuple[str, str]:
        return SOURCE_LANGUAGE, self.target_language

    def plain(self, split: str, language: str) -> Path:
        return self.folder / f"{split}.{language}"

    def factored(self, split: str, language: str) -> Path:
        return self.folder / f"{split}.factored.{language}"

    def converted(self, split: str, format_name: str) -> Path:
        """The factored source for a neural toolkit."""
        return self.folder / f"{split}.{format_name}.{SOURCE_LANGUAGE}"

    def raw(self, split: str, language: str) -> Path:
        return self.folder / f"{split}.raw.{language}"

    def truecaser(self, language: str) -> Path:
        return self.folder / f"truecase-model.{language}"

    @property
    def monolingual(self) -> Path:
        return self.folder / f"monolingual.{self.target_language}"

    @property
    def dropped(self) -> Path:
        return self.folder / "dropped.tsv"


@dataclass(frozen=True)
class SplitCounts:
    pairs: int
    source_tokens: int
    target_tokens: int
    verbs: dict[str, int]  # Simple Past groups, by the first model's label


@dataclass(frozen=True)
class Manifest:
    factorize_version: str
    target_language: str
    inputs: dict[str, dict[str, Any]]  # by option: path, sha256
    settings: dict[str, Any]
    models: list[dict[str, Any]]  # one for each factor: name, sha256, labels
    pairs_read: int
    dropped: dict[str, int]  # by reason
    splits: dict[str, SplitCounts]
    monolingual: dict[str, Any] | None  # lines, tokens, dropped
    files: dict[str, int]  # each output's size in bytes
    tagger_sha256: str | None = None

    @property
    def pairs_kept(self) -> int:
        return sum(split.pairs for split in self.splits.values())

    def as_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self), "pairs_kept": self.pairs_kept}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise FactorizeError(
            f"{folder}: no {MANIFEST} here, so this is not a finished output of "
            "`factorize prepare`. Run that command, or run it again to resume."
        )
    try:
        stored = json.loads(path.read_bytes())
        check_format_version(stored["format_version"], FORMAT_VERSION, path)
        known = {name: stored[name] for name in Manifest.__dataclass_fields__ if name in stored}
        known["splits"] = {split: SplitCounts(**stored["splits"][split]) for split in SPLITS}
        return Manifest(**known)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise FactorizeError(
            f"{path}: damaged, or not written by factorize ({type(error).__name__}: {error}). "
            "Move it away and run `factorize prepare` again."
        ) from error
