"""A prepared folder's names, its `manifest.json`, which is written last, and its dropped pairs."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import msgspec

from factorize.errors import FactorizeError
from factorize.formats.files import check_format_version, write_text
from factorize.formats.lines import read_lines
from factorize.formats.stored import read_json
from factorize.jobs.store import content_sha256
from factorize.options import declared_options
from factorize.preparation.settings import SOURCE_LANGUAGE, PrepareSettings
from factorize.text.typography import Typography

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
DROPPED_PAIRS = "dropped.jsonl"
_LANGUAGE = re.compile("[A-Za-z0-9_-]+")  # it becomes part of file names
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

    def origins(self, split: str) -> Path:
        """The corpus and the line that each pair of a split came from."""
        return self.folder / f"{split}.origins.tsv"

    def truecaser(self, language: str) -> Path:
        return self.folder / f"truecase-model.{language}"

    def model(self, factor: int) -> Path:
        """The folder's own copy of the model that gives this factor, counted from 1."""
        return self.folder / "models" / str(factor)

    @property
    def monolingual(self) -> Path:
        return self.folder / f"monolingual.{self.target_language}"

    @property
    def dropped(self) -> Path:
        return self.folder / "dropped.tsv"


class InputFile(TypedDict):
    path: str
    sha256: str | None  # a pipe or a folder has none
    text_sha256: NotRequired[str]  # of the sentences read, where `sha256` does not cover them


class StoredModel(TypedDict):
    name: str  # as the user gave it
    sha256: str
    labels: list[str]
    folder: NotRequired[str]  # its copy inside the prepared folder, which older ones lack


class MonolingualCounts(TypedDict):
    lines: int
    tokens: int
    dropped: dict[str, int]  # by reason


@dataclass(frozen=True)
class SplitCounts:
    pairs: int
    source_tokens: int
    target_tokens: int
    verbs: dict[str, int]  # Simple Past groups, by the first model's label


@dataclass(frozen=True)
class CorpusCounts:
    name: str
    pairs_read: int
    kept: dict[str, int]  # by split
    dropped: dict[str, int]  # by reason


@dataclass(frozen=True)
class Manifest:
    """What went into a prepared folder, and what came out."""

    factorize_version: str
    target_language: str
    inputs: dict[str, InputFile]  # by option
    settings: dict[str, Any]  # the options that decided the output
    models: list[StoredModel]  # one for each factor
    pairs_read: int
    dropped: dict[str, int]  # by reason
    splits: dict[str, SplitCounts]
    monolingual: MonolingualCounts | None
    files: dict[str, int]  # each output's size in bytes
    tagger_sha256: str | None = None
    normalizer_version: int = 1
    # Format 1 lacks the fields from here on.
    typography: Typography | None = None  # of the target
    corpora: list[CorpusCounts] = field(default_factory=list)
    files_sha256: dict[str, str] = field(default_factory=dict)
    forced: list[str] = field(default_factory=list)  # the faults that --force passed over
    # By file, the columns or fields that were read. Older folders do not say.
    columns: dict[str, list[str]] = field(default_factory=dict)

    @property
    def pairs_kept(self) -> int:
        return sum(split.pairs for split in self.splits.values())

    @property
    def label_sets(self) -> tuple[tuple[str, ...], ...]:
        """The labels of each factor, without NULL."""
        return tuple(tuple(model["labels"]) for model in self.models)

    @property
    def factor(self) -> str:
        return self.settings.get("factor", "boundedness")

    def was_edited(self, folder: Path, name: str) -> bool:
        """Whether an output is not as `prepare` wrote it. Format 1 can only tell by its size."""
        path = folder / name
        if path.stat().st_size != self.files[name]:
            return True
        return name in self.files_sha256 and content_sha256(path) != self.files_sha256[name]

    def as_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self), "pairs_kept": self.pairs_kept}

    def save(self, folder: Path) -> None:
        write_text(folder / MANIFEST, json.dumps(self.as_json(), indent=2) + "\n")


def read_manifest(folder: Path) -> Manifest:
    """Read a prepared folder's manifest, and check the type of every field."""
    path = folder / MANIFEST
    if not path.is_file():
        raise FactorizeError(
            f"{folder}: no {MANIFEST} here, so this is not a finished output of "
            "`factorize prepare`. Run that command, or run it again to resume."
        )
    remedy = "Move it away and run `factorize prepare` again."
    stored = read_json(path, remedy)
    try:
        check_format_version(stored["format_version"], FORMAT_VERSION, path)
        manifest = msgspec.convert(stored, Manifest)
        for each in declared_options(PrepareSettings):
            if each.name in manifest.settings:
                msgspec.convert(manifest.settings[each.name], each.type)
        if not _LANGUAGE.fullmatch(manifest.target_language):
            raise ValueError("its language is no code")
        if manifest.splits.keys() != set(SPLITS):
            raise ValueError(f"its splits are not {', '.join(SPLITS)}")
    except (ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
        raise FactorizeError(
            f"{path}: damaged, or not written by factorize ({type(error).__name__}: {error}). "
            + remedy
        ) from error
    return manifest


@dataclass(frozen=True)
class DroppedPair:
    line: int  # in the corpus
    reason: str
    source: str  # as it was read
    target: str
    flaw: str = ""  # for the reason `flawed`: where the unit is, and why it could not be read
    corpus: str = ""  # which format 1 does not name


def read_dropped(folder: Path) -> list[DroppedPair]:
    """Read the dropped pairs that a folder keeps. Of a frequent reason, they are a sample."""
    if DROPPED_PAIRS not in read_manifest(folder).files:
        raise FactorizeError(
            f"{folder}: an earlier factorize prepared this folder, and kept no text of its "
            "dropped pairs. Run `factorize prepare` again."
        )
    pairs = []
    for number, line in enumerate(read_lines(folder / DROPPED_PAIRS), 1):
        try:
            pairs.append(msgspec.json.decode(line, type=DroppedPair))
        except msgspec.DecodeError as error:
            raise FactorizeError(
                f"{folder / DROPPED_PAIRS}:{number}: damaged ({error}). "
                "Run `factorize prepare` again."
            ) from error
    return pairs
