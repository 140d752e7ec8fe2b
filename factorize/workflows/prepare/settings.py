"""What `prepare` reads, and all that decides what it writes."""

import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from factorize.corpus.cleaning import Limits
from factorize.corpus.manifest import SOURCE_LANGUAGE
from factorize.corpus.normalizer import NORMALIZER_VERSION
from factorize.errors import FactorizeError
from factorize.files import STANDARD_STREAM
from factorize.workflows.labelling.labeller import LabelSettings

# Those of Loáiciga & Grisot.
DEFAULT_SIZES = {"tune": 3000, "test": 2500}
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[_-][A-Za-z0-9]{2,8})?")


@dataclass(frozen=True)
class Inputs:
    """Named as the command's options are."""

    source: Path | None = None
    target: Path | None = None
    zip: Path | None = None
    tmx: Path | None = None
    xces: Path | None = None
    documents: Path | None = None
    tune_source: Path | None = None
    tune_target: Path | None = None
    test_source: Path | None = None
    test_target: Path | None = None
    monolingual: Path | None = None

    def __post_init__(self) -> None:
        given = self.given
        for prefix in ("", "tune_", "test_"):
            if (f"{prefix}source" in given) != (f"{prefix}target" in given):
                option = "--" + prefix.replace("_", "-")
                raise FactorizeError(f"{option}source and {option}target go together. Give both.")
        if len(given.keys() & {"source", "zip", "tmx", "xces"}) != 1:
            raise FactorizeError("give one corpus: --source and --target, --zip, --tmx or --xces.")
        if self.documents and (self.tmx or self.xces):
            raise FactorizeError(
                "--documents goes with line-aligned text. With --xces, use --by-document."
            )
        if list(given.values()).count(STANDARD_STREAM) > 1:
            raise FactorizeError("only one file can come from stdin. Name the others.")

    @property
    def given(self) -> dict[str, Path]:
        return {option: path for option, path in asdict(self).items() if path}

    def supplied(self, split: str) -> tuple[Path, Path] | None:
        given = self.given
        source = given.get(f"{split}_source")
        return (source, given[f"{split}_target"]) if source else None


@dataclass(frozen=True)
class TextSettings:
    language: str = "fr"  # of the target
    normalize: bool = True
    tokenize: bool = True
    normalizer_version: int = NORMALIZER_VERSION

    def __post_init__(self) -> None:
        if not _LANGUAGE.fullmatch(self.language) or self.language == SOURCE_LANGUAGE:
            raise FactorizeError(
                f"--language is the code of the target language, such as fr or cs, not "
                f"{self.language!r}. The source is always English."
            )

    @property
    def languages(self) -> tuple[str, str]:
        return SOURCE_LANGUAGE, self.language


@dataclass(frozen=True)
class Settings:
    text: TextSettings = field(default_factory=TextSettings)
    limits: Limits | None = field(default_factory=Limits)  # None turns cleaning off
    deduplicate: bool = True
    # None means the default size, unless the set is supplied.
    tune_size: int | None = None
    test_size: int | None = None
    train_size: int | None = None
    by_document: bool = False
    seed: int = 1
    truecase: bool = True
    labelling: LabelSettings | None = field(default_factory=LabelSettings)
    format: str = "moses"
    list_dropped: bool = False

    def __post_init__(self) -> None:
        if self.limits and self.limits.min_tokens > self.limits.max_tokens:
            raise FactorizeError("--min-tokens is above --max-tokens, so no pair could be kept.")
        if self.limits and not 1 <= self.limits.max_ratio < float("inf"):
            raise FactorizeError("--max-ratio is the longer side over the shorter: give 1 or more.")
        if self.format != "moses" and not self.labelling:
            raise FactorizeError("--format writes labels, so it cannot go with --no-label.")

    def size_to_draw(self, split: str, inputs: Inputs) -> int:
        size = self.tune_size if split == "tune" else self.test_size
        if not inputs.supplied(split):
            return DEFAULT_SIZES[split] if size is None else size
        if size:
            raise FactorizeError(
                f"--{split}-size draws the {split} set and --{split}-source supplies it. Give one."
            )
        return 0

    def as_json(self, inputs: Inputs) -> dict[str, Any]:
        labelling = self.labelling or LabelSettings()
        return {
            "normalize": self.text.normalize,
            "tokenize": self.text.tokenize,
            "clean": self.limits is not None,
            **asdict(self.limits or Limits()),
            "deduplicate": self.deduplicate,
            "tune_size": self.size_to_draw("tune", inputs),
            "test_size": self.size_to_draw("test", inputs),
            "train_size": self.train_size,
            "by_document": self.by_document or bool(inputs.documents),
            "seed": self.seed,
            "truecase": self.truecase,
            "label": self.labelling is not None,
            "tagger": labelling.tagger,
            "tagger_model": labelling.tagger_model,
            "min_confidence": labelling.min_confidence,
            "format": self.format,
        }
