"""The stored form of an evaluation sheet: its columns, its questions and its key."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import check_format_version

FORMAT_VERSION = 1
KEY_SUFFIX = ".key.json"
MAX_KEY_BYTES = 200_000_000
BASELINE, SYSTEM = "baseline", "system"

ITEM = "Item"
SOURCE = "Source"
VERB = "Verb"
LABEL = "Label"
REFERENCE = "Reference"
TRANSLATION_A = "Translation A"
TRANSLATION_B = "Translation B"
COMMENT = "Comment"
# On every row, since nothing else outlives sorting and saving as CSV.
SHEET_CODE = "Sheet code"

YES, NO = "yes", "no"
A, B, SAME = "A", "B", "same"


@dataclass(frozen=True, eq=False)
class Question:
    name: str  # in JSON
    title: str
    answers: Mapping[str, tuple[str, ...]]  # each with the other ways in which people write it
    prompt: str  # Excel shows up to 255 characters

    @property
    def heading(self) -> str:
        return f"{self.title} ({' / '.join(self.answers)})" if self.answers else self.title


_YES_OR_NO = {
    YES: ("y", "true", "1", "correct", "right", "oui", "vrai"),
    NO: ("n", "false", "0", "incorrect", "wrong", "non", "faux"),
}
IDENTIFIED = Question(
    "identified",
    "Whole verb identified?",
    _YES_OR_NO,
    "Are the marked words exactly one Simple Past verb, with its did, was or were and its "
    "particle? If not, answer no and skip the other questions.",
)
LABEL_RIGHT = Question(
    "label",
    "Label right?",
    _YES_OR_NO,
    "Does the label fit this verb in this sentence?",
)
# Asked where there are more than two labels. Its answers are the labels in the sheet's key.
RIGHT_LABEL = Question(
    "right_label",
    "If not, which label?",
    {},
    "If the label does not fit, choose the one that does.",
)
BETTER = Question(
    "translation",
    "Better translation",
    {A: (), B: (), SAME: ("equal", "tie", "=")},
    "Which translation renders the marked verb better? Judge that verb, not the rest of the "
    "sentence. Answer same if they are equally good or equally bad.",
)
DIFFERENCE = Question(
    "difference",
    "Optional: why?",
    {"tense": (), "word choice": ("word", "words", "lexical"), "both": ()},
    "If A or B is better: did the tense make the difference, the choice of word, or both?",
)
MAIN_QUESTIONS = (IDENTIFIED, LABEL_RIGHT, BETTER)
QUESTIONS = (IDENTIFIED, LABEL_RIGHT, RIGHT_LABEL, BETTER, DIFFERENCE)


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
    """What a sheet's evaluators must not see, and what scoring needs."""

    seed: int
    files: dict[str, str]  # a record of what was compared
    labels: list[str]
    items: list[KeyItem]  # item 1 first
    translations_sha256: str
    blank_fingerprint: str | None = None  # of the file as it was exported; early keys lack it

    @property
    def questions(self) -> list[Question]:
        """List the questions. With two labels, the right one follows from a no."""
        return [each for each in QUESTIONS if each is not RIGHT_LABEL or len(self.labels) != 2]

    @cached_property
    def code(self) -> str:
        """Hash the key, to tie its sheet to it. Another key would credit the wrong system."""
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
            stored["seed"],
            stored["files"],
            stored["labels"],
            items,
            stored["translations_sha256"],
            stored.get("blank_fingerprint"),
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
