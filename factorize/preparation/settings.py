"""What `prepare` reads, and all that decides what it writes."""

import operator
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Literal, get_args

from factorize.errors import FactorizeError
from factorize.formats.files import STANDARD_STREAM
from factorize.labelling.labeller import LabelSettings
from factorize.preparation.cleaning import Limits
from factorize.preparation.manifest import SOURCE_LANGUAGE, StoredSettings
from factorize.text.normalizer import NORMALIZER_VERSION

Factor = Literal["boundedness", "tense"]
Format = Literal["moses", "sockeye", "marian", "opennmt"]
TestWith = Literal["simple-past"]

# Those of Loáiciga & Grisot.
DEFAULT_SIZES = {"tune": 3000, "test": 2500}
_CORPUS_OPTIONS = {"source", "zip", "tsv", "tmx", "xces"}
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[_-][A-Za-z0-9]{2,8})?")


@dataclass(frozen=True)
class Inputs:
    """The files to read, named as the command's options are."""

    source: Path | None = None
    target: Path | None = None
    zip: Path | None = None
    tsv: Path | None = None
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
        if len(given.keys() & _CORPUS_OPTIONS) != 1:
            raise FactorizeError(
                "give one corpus: --source and --target, --zip, --tsv, --tmx or --xces."
            )
        if self.documents and not (self.source or self.zip):
            raise FactorizeError(
                "--documents goes with --source or --zip. With --xces, use --by-document."
            )
        if list(given.values()).count(STANDARD_STREAM) > 1:
            raise FactorizeError("only one file can come from stdin. Name the others.")

    @property
    def given(self) -> dict[str, Path]:
        return {option: path for option, path in asdict(self).items() if path}

    @property
    def corpus_option(self) -> str:
        """The option that gives the corpus."""
        (option,) = self.given.keys() & _CORPUS_OPTIONS
        return option

    @property
    def corpus(self) -> Path:
        return self.given[self.corpus_option]

    def supplied(self, split: str) -> tuple[Path, Path] | None:
        """Give the two sides of the user's own tune or test set, if there is one."""
        given = self.given
        source = given.get(f"{split}_source")
        return (source, given[f"{split}_target"]) if source else None


@dataclass(frozen=True)
class TextSettings:
    """How a line becomes tokens."""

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
    """The options that decide the output, named as the command's are."""

    language: str = "fr"
    columns: tuple[int, int] | None = None
    normalize: bool | None = None  # None follows `tokenize`
    tokenize: bool = True
    clean: bool = True
    min_tokens: int = 1
    max_tokens: int = 80
    max_ratio: float = 9.0
    deduplicate: bool = True
    # None means the default size, unless the set is supplied.
    tune_size: int | None = None
    test_size: int | None = None
    train_size: int | None = None
    test_with: TestWith | None = None
    by_document: bool = False
    seed: int = 1
    truecase: bool = True
    label: bool = True
    factor: Factor = "boundedness"
    large: bool = False
    tagger: str = "builtin"
    tagger_model: str | None = None
    models: tuple[Path, ...] = ()
    min_confidence: float = 0.0
    format: Format = "moses"
    list_dropped: bool = False

    def __post_init__(self) -> None:
        _require_choice("--factor", self.factor, Factor)
        _require_choice("--format", self.format, Format)
        if self.test_with is not None:
            _require_choice("--test-with", self.test_with, TestWith)
        _require_count("--min-tokens", self.min_tokens, least=0)
        _require_count("--max-tokens", self.max_tokens, least=1)
        _require_count("--tune-size", self.tune_size, least=0)
        _require_count("--test-size", self.test_size, least=0)
        _require_count("--train-size", self.train_size, least=1)
        if self.clean and self.min_tokens > self.max_tokens:
            raise FactorizeError("--min-tokens is above --max-tokens, so no pair could be kept.")
        if self.clean and not 1 <= self.max_ratio < float("inf"):
            raise FactorizeError("--max-ratio is the longer side over the shorter: give 1 or more.")
        if not self.label and (self.format != "moses" or self.factor != "boundedness"):
            option = "--format" if self.format != "moses" else "--factor"
            raise FactorizeError(f"{option} needs labels, and --label is turned off.")
        if self.large and self.factor != "tense":
            raise FactorizeError(
                "--large is for learning the tense. For boundedness, the large model is named "
                "boundedness-large."
            )

    @property
    def text(self) -> TextSettings:
        # Normalising would glue a tokenised text together again, as in `( a )` and `note :`.
        normalize = self.tokenize if self.normalize is None else self.normalize
        return TextSettings(self.language, bool(normalize), bool(self.tokenize))

    @property
    def limits(self) -> Limits | None:
        """What cleaning keeps, or None if it is turned off."""
        return Limits(self.min_tokens, self.max_tokens, self.max_ratio) if self.clean else None

    @property
    def labelling(self) -> LabelSettings:
        return LabelSettings(self.tagger, self.tagger_model, self.models, self.min_confidence)

    @property
    def factor_count(self) -> int:
        """How many labels each token gets. The tense comes before those of `models`."""
        if not self.label:
            return 0
        return len(self.models) + 1 if self.factor == "tense" else len(self.models) or 1

    def size_to_draw(self, split: str, inputs: Inputs) -> int:
        size = self.tune_size if split == "tune" else self.test_size
        if not inputs.supplied(split):
            return DEFAULT_SIZES[split] if size is None else size
        if size:
            raise FactorizeError(
                f"--{split}-size draws the {split} set and --{split}-source supplies it. Give one."
            )
        return 0

    def refuse_contradictions(self, inputs: Inputs) -> None:
        """Refuse the options that do not fit these inputs."""
        drawn = self.size_to_draw("tune", inputs) + self.size_to_draw("test", inputs)
        if self.test_with and not drawn:
            raise FactorizeError(
                "--test-with chooses the pairs that are drawn for tuning and testing, and none "
                "are drawn. Leave it out."
            )
        if self.columns and not inputs.tsv:
            raise FactorizeError("--columns chooses among those of --tsv. Leave it out.")
        if self.by_document and not (inputs.documents or inputs.zip or inputs.xces):
            raise FactorizeError(
                "--by-document takes the documents from --zip or --xces. For two files, give "
                "--documents, a file that names each line's document."
            )

    def for_manifest(self, inputs: Inputs) -> StoredSettings:
        limits = self.limits or Limits()
        return StoredSettings(
            normalize=self.text.normalize,
            tokenize=self.text.tokenize,
            clean=bool(self.clean),
            min_tokens=limits.min_tokens,
            max_tokens=limits.max_tokens,
            max_ratio=float(limits.max_ratio),
            deduplicate=bool(self.deduplicate),
            tune_size=self.size_to_draw("tune", inputs),
            test_size=self.size_to_draw("test", inputs),
            train_size=self.train_size,
            test_with=self.test_with,
            by_document=bool(self.by_document or inputs.documents),
            seed=self.seed,
            truecase=bool(self.truecase),
            label=bool(self.label),
            factor=self.factor,
            tagger=self.tagger,
            tagger_model=self.tagger_model,
            min_confidence=float(self.min_confidence),
            format=self.format,
        )


def _require_choice(option: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise FactorizeError(
            f"{option} cannot be {value!r}. Give {' or '.join(get_args(choices))}."
        )


def _require_count(option: str, value: int | None, *, least: int) -> None:
    if value is not None and not (isinstance(value, int) and value >= least):
        raise FactorizeError(f"{option} is a whole number from {least} up, not {value!r}.")


def from_options(options: Mapping[str, Any]) -> tuple[Inputs, Settings]:
    """Sort the arguments of the command, or of the public function, into inputs and settings."""
    paths = {field.name: options[field.name] for field in fields(Inputs)}
    for name, path in paths.items():
        if not isinstance(path, str | os.PathLike | None):
            raise TypeError(f"`{name}` is the path of a file, not a {type(path).__name__}.")
    chosen = {field.name: options[field.name] for field in fields(Settings)}
    chosen["models"] = tuple(map(Path, chosen["models"] or ()))
    chosen["seed"] = operator.index(chosen["seed"])
    inputs = Inputs(**{name: Path(path) for name, path in paths.items() if path is not None})
    return inputs, Settings(**chosen)
