"""A sheet's key: what its evaluators must not see, and what scoring needs."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from factorize.errors import FactorizeError
from factorize.evaluation.marking import MarkedSentence, mark_verb, readable
from factorize.formats.files import check_format_version
from factorize.formats.stored import read_json
from factorize.sheets import layout
from factorize.sheets.layout import QUESTIONS, RIGHT_LABEL, TRANSLATION, VERB_IN, Question

FORMAT_VERSION = 3
KEY_SUFFIX = ".key.json"
REFERENCE = "reference"
ADJUDICATOR = "adj"
_REMEDY = "Restore the file that `sheet export` wrote."

Cells = dict[str, str | MarkedSentence]  # by heading


@dataclass(frozen=True)
class Item:
    """One verb of a sheet."""

    line: int  # of the test set, from 1
    source: str  # as the sheet shows it
    tokens: list[str]  # escaped for Moses
    indices: list[int]

    @cached_property
    def marked(self) -> MarkedSentence:
        return mark_verb(self.source, self.tokens, self.indices)

    @property
    def cells(self) -> Cells:
        """The texts that its row shows."""
        return {layout.SOURCE: self.marked, layout.VERB: self.marked.verb}


@dataclass(frozen=True)
class PaperItem(Item):
    label: str
    a: str  # who wrote translation A: BASELINE or SYSTEM
    # The reference and both translations, by heading. Version 1 lacks them.
    translations: dict[str, str] = field(default_factory=dict)

    @property
    def cells(self) -> Cells:
        return {**super().cells, layout.LABEL: readable(self.label), **self.translations}


@dataclass(frozen=True)
class ErrorItem(Item):
    stratum: str
    # By letter, each distinct translation cut into parts, of which every second is the verb's.
    translations: dict[str, list[str]]
    letters: dict[str, str]  # the letter of each system, and of REFERENCE unless it is empty

    def translation(self, letter: str) -> MarkedSentence:
        return MarkedSentence(tuple(self.translations[letter]))

    @property
    def cells(self) -> Cells:
        shown = {TRANSLATION[letter]: self.translation(letter) for letter in self.translations}
        return {**super().cells, **shown}


@dataclass(frozen=True, kw_only=True)
class _BaseKey:
    """The fields of every key. A field with a default is one that earlier versions lack."""

    format_version: int = FORMAT_VERSION
    seed: int
    files: dict[str, str]  # a record of what was compared
    language: str = "fr"
    # The verbs that could have been drawn, by label or by stratum.
    population: dict[str, int] = field(default_factory=dict)
    team: list[list[int]] = field(default_factory=list)  # the items of each evaluator's own file
    team_files: list[str] = field(default_factory=list)  # the names of those files as exported
    blank_fingerprints: list[str] = field(default_factory=list)  # of the sheets as exported
    forced: list[str] = field(default_factory=list)  # the faults that the export went on with

    @cached_property
    def code(self) -> str:
        """Hash the key, to tie its sheet to it. Another key would credit the wrong system."""
        return f"v{self.format_version}-{sha256_of(self._hashed())[:8]}"

    def _hashed(self) -> object:
        return {name: value for name, value in asdict(self).items() if name not in _UNHASHED_FIELDS}

    def row_code(self, item: int, recipient: str = "") -> str:
        """Give what ends an item's row. It shows if a sort has parted the answers from the item.

        The recipient is a member of a team, such as `e2`, or ADJUDICATOR.
        """
        number = "" if self.format_version == 1 else str(item)
        return "_".join(filter(None, [self.code, number, recipient]))

    def to_json(self) -> bytes:
        stored = {"format_version": self.format_version, "code": self.code, **asdict(self)}
        return f"{json.dumps(stored, ensure_ascii=False, indent=1)}\n".encode()


# These fields change no score, so the same draw has the same code from any folder.
_UNHASHED_FIELDS = ("seed", "files", "team_files", "blank_fingerprints", "forced")


@dataclass(frozen=True, kw_only=True)
class PaperKey(_BaseKey):
    """The key of a sheet with the questions of Loáiciga & Grisot (2016)."""

    kind: str = "paper"
    labels: list[str]
    items: list[PaperItem]  # item 1 first
    translations_sha256: str  # of each item's A and B

    @property
    def letters(self) -> list[str]:
        return [layout.A, layout.B]

    @property
    def groups(self) -> list[str]:
        """For each item, the part of `population` that it was drawn from."""
        return [item.label for item in self.items]

    @property
    def questions(self) -> list[Question]:
        """List the questions. With two labels, the right one follows from a no."""
        return [each for each in QUESTIONS if each is not RIGHT_LABEL or len(self.labels) != 2]

    @property
    def required_questions(self) -> Sequence[Question]:
        return layout.MAIN_QUESTIONS

    def _hashed(self) -> object:
        if self.format_version > 2:
            return super()._hashed()
        items = list(map(asdict, self.items))
        if self.format_version == 1:
            for item in items:
                del item["translations"]
        return [self.labels, items, self.translations_sha256]


@dataclass(frozen=True, kw_only=True)
class ErrorKey(_BaseKey):
    """The key of a sheet that asks what is wrong with the verb of each translation."""

    kind: str = "errors"
    systems: list[str]
    baseline: str | None
    items: list[ErrorItem]  # item 1 first

    @cached_property
    def letters(self) -> list[str]:
        return list(TRANSLATION)[: max(len(item.translations) for item in self.items)]

    @property
    def questions(self) -> list[Question]:
        return [VERB_IN[letter] for letter in self.letters]

    @property
    def required_questions(self) -> Sequence[Question]:
        return self.questions

    @property
    def groups(self) -> list[str]:
        return [item.stratum for item in self.items]

    @property
    def has_marks(self) -> bool:
        return any(parts[1:] for item in self.items for parts in item.translations.values())


Key = PaperKey | ErrorKey


def sha256_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def key_path_for(sheet: Path) -> Path:
    return sheet.with_name(sheet.stem + KEY_SUFFIX)


def read_key(path: Path) -> Key:
    stored = read_json(path, _REMEDY)
    try:
        check_format_version(stored["format_version"], FORMAT_VERSION, path)
        code = stored.pop("code")
        key = _key_from(stored)
        if key.code != code:
            raise ValueError("it was changed after the export")
    except (ValueError, LookupError, TypeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise FactorizeError(f"{path}: not a usable key ({cause}). {_REMEDY}") from error
    return key


def _key_from(stored: dict[str, Any]) -> Key:
    if fingerprint := stored.pop("blank_fingerprint", None):  # before version 3
        stored["blank_fingerprints"] = [fingerprint]
    items = stored.pop("items")
    if stored.get("kind") == ErrorKey.kind:
        return ErrorKey(**stored, items=[ErrorItem(**item) for item in items])
    return PaperKey(**stored, items=[PaperItem(**item) for item in items])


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
