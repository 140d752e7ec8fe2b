"""The options of `prepare`, from which the command, the function and the manifest's record come."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from attrs import field, frozen

from factorize.errors import FactorizeError
from factorize.formats.languages import base_language, language_code
from factorize.jobs.settings import JobsOrEveryCore
from factorize.labelling.settings import MinConfidence, ModelOptions
from factorize.options import Option, as_optional_path, as_path, declared_options, option_name
from factorize.text.normalizer import NORMALIZER_VERSION

SOURCE_LANGUAGE = "en"
HELD_OUT_SPLITS = ("tune", "test")
# Those of Loáiciga & Grisot.
DEFAULT_SIZES = {"tune": 3000, "test": 2500}
_CORPUS_OPTIONS = {"source", "zip", "tsv", "tmx", "xces"}
# The manifest has fields of their own for the first two. The others change no output.
_NOT_RECORDED = {"language", "models", "output", "jobs", "scheduler"}


@dataclass(frozen=True)
class TextSettings:
    """How a line becomes tokens."""

    language: str = "fr"  # of the target
    normalize: bool = True
    tokenize: bool = True
    normalizer_version: int = NORMALIZER_VERSION

    @property
    def languages(self) -> tuple[str, str]:
        return SOURCE_LANGUAGE, self.language


@dataclass(frozen=True)
class Limits:
    """The lengths that cleaning keeps."""

    min_tokens: int = 1
    max_tokens: int = 80
    max_ratio: float = 9.0


def _as_columns(given: str | Sequence[str | int] | None) -> tuple[str | int, ...] | None:
    """Take "2,3", "src,ref" or two such values. A number counts from 1."""
    if given is None:
        return None
    parts = [str(part).strip() for part in (given.split(",") if isinstance(given, str) else given)]
    if len(parts) != 2 or not all(parts):
        raise FactorizeError(
            f"{option_name('--columns')} takes two names or numbers, such as src,ref or 2,3, "
            f"and not {given!r}."
        )
    return tuple(int(part) if re.fullmatch("[0-9]{1,9}", part) else part for part in parts)


def _typed_columns(text: str) -> tuple[str | int, ...] | None:
    return _as_columns(text)


@frozen(kw_only=True, slots=False)
class PrepareSettings(ModelOptions):
    output: Annotated[Path, Option("Where to write.", "DIR", short="-o")] = field(converter=as_path)

    # The corpora
    source: Annotated[Path | None, Option("English, one sentence a line.", "FILE")] = field(
        default=None, converter=as_optional_path
    )
    target: Annotated[Path | None, Option("Its translation, line by line.", "FILE")] = field(
        default=None, converter=as_optional_path
    )
    zip: Annotated[
        Path | None, Option("OPUS' zip in Moses format or the UN's tar, opened or not.", "FILE")
    ] = field(default=None, converter=as_optional_path)
    tsv: Annotated[Path | None, Option("Pairs with a tab between the sides.", "FILE")] = field(
        default=None, converter=as_optional_path
    )
    tmx: Annotated[Path | None, Option("A translation memory, or a zip of them.", "FILE")] = field(
        default=None, converter=as_optional_path
    )
    xces: Annotated[
        Path | None,
        Option("An OPUS alignment, with its documents in folders or zips beside it.", "FILE"),
    ] = field(default=None, converter=as_optional_path)
    columns: Annotated[
        tuple[str | int, ...] | None,
        Option("The columns of --tsv: English, then target.", "N,N", parse=_typed_columns),
    ] = field(default=None, converter=_as_columns)
    language: Annotated[str, Option("The target language, as in fr, fra or French.", "CODE")] = (
        field(default="fr", converter=language_code)
    )
    monolingual: Annotated[
        Path | None, Option("More target text, for the language model.", "FILE")
    ] = field(default=None, converter=as_optional_path)

    # The splits
    tune_size: Annotated[
        int | None, Option("Pairs to draw for tuning (default: 3000).", "N", min=0)
    ] = None
    test_size: Annotated[
        int | None, Option("Pairs to draw for testing (default: 2500).", "N", min=0)
    ] = None
    train_size: Annotated[
        int | None, Option("Sample this many training pairs (default: keep all).", "N", min=1)
    ] = None
    test_with: Annotated[
        Literal["simple-past"] | None,
        Option("Draw only pairs with a Simple Past verb for tuning and testing."),
    ] = None
    seed: Annotated[int, Option("Decides what is drawn.", "N")] = 1
    documents: Annotated[
        Path | None, Option("Each line's document. Tune and test sets get whole documents.", "FILE")
    ] = field(default=None, converter=as_optional_path)
    by_document: Annotated[bool, Option("The same, with those that the corpus names.")] = False
    tune_source: Annotated[Path | None, Option("Your own tune set, never filtered.", "FILE")] = (
        field(default=None, converter=as_optional_path)
    )
    tune_target: Annotated[Path | None, Option("Its translation.", "FILE")] = field(
        default=None, converter=as_optional_path
    )
    test_source: Annotated[Path | None, Option("Your own test set, never filtered.", "FILE")] = (
        field(default=None, converter=as_optional_path)
    )
    test_target: Annotated[Path | None, Option("Its translation.", "FILE")] = field(
        default=None, converter=as_optional_path
    )

    # The steps
    normalize: Annotated[
        bool | None, Option("Normalise punctuation (default: when tokenising).")
    ] = None
    tokenize: Annotated[bool, Option("Tokenise. Turn it off for tokenised text.")] = True
    clean: Annotated[bool, Option("Drop empty, overlong and badly proportioned pairs.")] = True
    min_tokens: Annotated[int, Option("The fewest tokens a side may have.", "N", min=0)] = 1
    max_tokens: Annotated[int, Option("The most tokens a side may have.", "N", min=1)] = 80
    max_ratio: Annotated[float, Option("How many times longer one side may be.", "X")] = 9.0
    deduplicate: Annotated[bool, Option("Keep only the first copy of a pair.")] = True
    truecase: Annotated[bool, Option("Truecase, with a model of the training part.")] = True
    label: Annotated[bool, Option("Label Simple Past verbs.")] = True
    factor: Annotated[
        Literal["boundedness", "tense"],
        Option("tense: the French or Spanish tense, learnt from the training part."),
    ] = "boundedness"
    large: Annotated[bool, Option("Learn the tense with a pretrained encoder. It is slow.")] = False
    min_confidence: MinConfidence = 0.0

    # Further outputs, and how to run
    format: Annotated[
        Literal["moses", "sockeye", "marian", "opennmt"],
        Option("Also write the factored source for this toolkit."),
    ] = "moses"
    list_dropped: Annotated[bool, Option("List every dropped line in dropped.tsv.")] = False
    jobs: JobsOrEveryCore = None
    scheduler: Annotated[str | None, Option("Run on this Dask cluster.", "ADDRESS")] = None

    @property
    def input_files(self) -> dict[str, Path]:
        """Each file to read, by its option."""
        options = [each for each in declared_options(type(self)) if each.option.metavar == "FILE"]
        return {each.name: path for each in options if (path := getattr(self, each.name))}

    @property
    def corpus_option(self) -> str:
        (option,) = self.input_files.keys() & _CORPUS_OPTIONS
        return option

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
    def factor_count(self) -> int:
        """How many labels each token gets. The tense comes before those of `models`."""
        if not self.label:
            return 0
        return len(self.models) + 1 if self.factor == "tense" else len(self.models) or 1

    def supplied(self, split: str) -> tuple[Path, Path] | None:
        """Give the two sides of the user's own tune or test set, if there is one."""
        source, target = getattr(self, f"{split}_source"), getattr(self, f"{split}_target")
        return (source, target) if source else None

    def size_to_draw(self, split: str) -> int:
        size = getattr(self, f"{split}_size")
        if size is None:
            return 0 if self.supplied(split) else DEFAULT_SIZES[split]
        return size

    def record(self) -> dict[str, Any]:
        """Give the options that decide the output, for the manifest, with defaults worked out."""
        recorded = {}
        for each in declared_options(type(self)):
            value = getattr(self, each.name)
            if each.name not in _NOT_RECORDED and each.option.metavar != "FILE":
                is_plain = value is not None and each.value_type in (bool, int, float)
                recorded[each.name] = each.value_type(value) if is_plain else value
        return recorded | {
            "columns": list(self.columns) if self.columns else None,
            "normalize": self.text.normalize,
            "tune_size": operator.index(self.size_to_draw("tune")),
            "test_size": operator.index(self.size_to_draw("test")),
            "by_document": bool(self.by_document or self.documents),
        }

    def refuse_contradictions(self) -> None:
        self._check_files()
        self._check_splits()
        self._check_steps()
        if self.scheduler and (self.jobs or 1) > 1:
            raise _refusal("{jobs} starts workers here, and {scheduler} uses others. Give one.")

    def _check_files(self) -> None:
        given = self.input_files
        for prefix in ("", "tune_", "test_"):
            if (f"{prefix}source" in given) != (f"{prefix}target" in given):
                raise _refusal(f"{{{prefix}source}} and {{{prefix}target}} go together. Give both.")
        if len(given.keys() & _CORPUS_OPTIONS) != 1:
            raise _refusal("give one corpus: {source} and {target}, {zip}, {tsv}, {tmx} or {xces}.")
        if list(given.values()).count(Path("-")) > 1:
            raise FactorizeError("only one file can come from stdin. Name the others.")
        if self.columns and not self.tsv:
            raise _refusal("{columns} chooses among those of {tsv}. Leave it out.")
        if base_language(self.language) == SOURCE_LANGUAGE:
            raise _refusal("{language} names the target language. The source is always English.")

    def _check_splits(self) -> None:
        for split in HELD_OUT_SPLITS:
            if self.supplied(split) and self.size_to_draw(split):
                raise _refusal(
                    f"{{{split}_size}} draws the {split} set and {{{split}_source}} supplies it. "
                    "Give one."
                )
        if self.test_with and not any(map(self.size_to_draw, HELD_OUT_SPLITS)):
            raise _refusal(
                "{test_with} chooses the pairs that are drawn for tuning and testing, and none "
                "are drawn. Leave it out."
            )
        if self.documents and not (self.source or self.zip):
            raise _refusal(
                "{documents} goes with {source} or {zip}. With {xces}, use {by_document}."
            )
        if self.by_document and not (self.documents or self.zip or self.xces):
            raise _refusal(
                "{by_document} takes the documents from {zip} or {xces}. For two files, give "
                "{documents}, a file that names each line's document."
            )

    def _check_steps(self) -> None:
        if self.clean and self.min_tokens > self.max_tokens:
            raise _refusal("{min_tokens} is above {max_tokens}, so no pair could be kept.")
        if not 1 <= self.max_ratio < float("inf"):
            raise _refusal("{max_ratio} is the longer side over the shorter: give 1 or more.")
        if not self.label and self.format != "moses":
            raise _refusal("{format} needs labels, and {label} is turned off.")
        if not self.label and self.factor != "boundedness":
            raise _refusal("{factor} needs labels, and {label} is turned off.")
        if self.large and self.factor != "tense":
            raise _refusal(
                "{large} is for learning the tense. For boundedness, the large model is named "
                "boundedness-large."
            )


def _refusal(template: str) -> FactorizeError:
    """Make an error whose `{tune_size}` is spelt as the user would write that option."""
    names = {
        each.name: option_name(each.flag, each.name) for each in declared_options(PrepareSettings)
    }
    return FactorizeError(template.format_map(names))
