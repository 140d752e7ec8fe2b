"""The options of `prepare`, from which the command, the function and the manifest's record come."""

import operator
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from attrs import field, frozen

from factorize.errors import FactorizeError
from factorize.formats.languages import base_language, language_code
from factorize.formats.table_options import TableOptions
from factorize.jobs.settings import JobsOrEveryCore
from factorize.labelling.settings import MinConfidence, ModelOptions
from factorize.options import (
    Option,
    PathName,
    as_optional_path,
    as_path,
    as_paths,
    declared_options,
    option_name,
)
from factorize.tenses import language_names
from factorize.text.normalizer import NORMALIZER_VERSION

SOURCE_LANGUAGE = "en"
HELD_OUT_SPLITS = ("tune", "test")
# Those of Loáiciga & Grisot.
DEFAULT_SIZES = {"tune": 3000, "test": 2500}
_SIDES = ("source", "target")
Kind = Literal["tsv", "tmx", "xces", "archive"]
# The options that give a corpus, and the format that each assumes if a file does not show its own.
_CORPUS_OPTIONS: dict[str, Kind | None] = {
    "corpus": None,
    "source": None,
    "zip": "archive",
    "tsv": "tsv",
    "tmx": "tmx",
    "xces": "xces",
}
# The manifest tells of the first three in other fields. The others change no output.
_NOT_RECORDED = {"language", "models", "force", "output", "jobs", "scheduler"}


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


@dataclass(frozen=True)
class Corpus:
    """Pairs that the user gave: in one file, archive or folder, or as `path` and `target`."""

    name: str  # in messages, the manifest and the origins of its pairs
    input_key: str  # among the manifest's `inputs`
    path: Path
    target: Path | None = None
    kind: Kind | None = None

    @property
    def target_name(self) -> str:
        return _printable(self.target or self.path)

    @property
    def is_supplied_set(self) -> bool:
        return self.input_key.startswith(HELD_OUT_SPLITS)

    @property
    def needs_hash_of_text(self) -> bool:
        """A folder has no hash, and that of an XCES file does not cover the documents it names."""
        return self.path.is_dir() or self.input_key.startswith(("corpus", "xces"))


def _printable(path: Path) -> str:
    """Name a file in text that is UTF-8 and has no tab, as its name need not be."""
    name = "stdin" if path == Path("-") else str(path)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in name)


def _input_file(help: str) -> Option:
    return Option(help, "FILE", is_input_file=True)


def _input_key(option: str, number: int) -> str:
    return option if number == 1 else f"{option}_{number}"


def _as_optional_name(name: PathName | None) -> str | None:
    return None if name is None else os.fspath(name)


def _as_columns(columns: str | Sequence[str | int] | None) -> tuple[str | int, ...] | None:
    """Take "2,3", "src,ref" or two such values. A number counts from 1."""
    if columns is None:
        return None
    parts = [
        str(part).strip() for part in (columns.split(",") if isinstance(columns, str) else columns)
    ]
    if len(parts) != 2 or not all(parts):
        raise FactorizeError(
            f"{option_name('--columns')} takes two names or numbers, such as src,ref or 2,3, "
            f"and not {columns!r}."
        )
    return tuple(int(part) if re.fullmatch("[0-9]{1,9}", part) else part for part in parts)


def _typed_columns(text: str) -> tuple[str | int, ...] | None:
    return _as_columns(text)


@frozen(kw_only=True, slots=False)
class PrepareSettings(ModelOptions, TableOptions):
    output: Annotated[Path, Option("The folder to write to.", "DIR", short="-o")] = field(
        converter=as_path
    )

    # The corpora
    corpus: Annotated[
        tuple[Path, ...],
        _input_file(
            "A corpus with both languages in one file: TSV, CSV, JSON, Parquet, TMX, XLIFF, XCES, "
            "or an archive. Repeat the option for several corpora."
        ),
    ] = field(default=(), converter=as_paths)
    source: Annotated[
        tuple[Path, ...],
        _input_file(
            "The English side of a corpus, with one sentence on each line. Repeat it, with "
            "--target, for several corpora."
        ),
    ] = field(default=(), converter=as_paths)
    target: Annotated[
        tuple[Path, ...], _input_file("The translation of --source, line by line.")
    ] = field(default=(), converter=as_paths)
    zip: Annotated[tuple[Path, ...], _input_file("As --corpus, for a zip, a tar or a folder.")] = (
        field(default=(), converter=as_paths)
    )
    tsv: Annotated[
        tuple[Path, ...], _input_file("As --corpus, for a table with tabs between its columns.")
    ] = field(default=(), converter=as_paths)
    tmx: Annotated[tuple[Path, ...], _input_file("As --corpus, for a TMX file.")] = field(
        default=(), converter=as_paths
    )
    xces: Annotated[
        tuple[Path, ...], _input_file("As --corpus, for an OPUS alignment in XCES.")
    ] = field(default=(), converter=as_paths)
    columns: Annotated[
        tuple[str | int, ...] | None,
        Option(
            "In a table, the English column and the target column, by their names or by their "
            "numbers from 1.",
            "A,B",
            parse=_typed_columns,
        ),
    ] = field(default=None, converter=_as_columns)
    language: Annotated[str, Option("The target language, as in fr, fra or French.", "CODE")] = (
        field(default="fr", converter=language_code)
    )
    monolingual: Annotated[
        Path | None, _input_file("Further text in the target language, for the language model.")
    ] = field(default=None, converter=as_optional_path)

    # The splits
    tune_size: Annotated[
        int | None, Option("How many pairs to draw for tuning (default: 3000).", "N", min=0)
    ] = None
    test_size: Annotated[
        int | None, Option("How many pairs to draw for testing (default: 2500).", "N", min=0)
    ] = None
    train_size: Annotated[
        int | None,
        Option(
            "Keep only this many training pairs, drawn at random. By default all are kept.",
            "N",
            min=1,
        ),
    ] = None
    test_with: Annotated[
        Literal["simple-past"] | None,
        Option("Draw only pairs with a Simple Past verb for tuning and testing."),
    ] = None
    draw_from: Annotated[
        str | None,
        Option(
            "Draw the tune and test sets from this corpus alone. By default they come from all "
            "corpora.",
            "CORPUS",
        ),
    ] = field(default=None, converter=_as_optional_name)
    seed: Annotated[int, Option("The seed of the random draw.", "N")] = 1
    documents: Annotated[
        Path | None,
        _input_file(
            "A file that names the document of each line. Whole documents are then drawn for "
            "tuning and testing."
        ),
    ] = field(default=None, converter=as_optional_path)
    by_document: Annotated[
        bool,
        Option(
            "Draw whole documents for tuning and testing, from a corpus that names its documents "
            "itself."
        ),
    ] = False
    tune_source: Annotated[
        Path | None,
        _input_file(
            "The English side of your own tune set, in place of a drawn one. It is never filtered."
        ),
    ] = field(default=None, converter=as_optional_path)
    tune_target: Annotated[Path | None, _input_file("The translation of --tune-source.")] = field(
        default=None, converter=as_optional_path
    )
    test_source: Annotated[
        Path | None,
        _input_file(
            "The English side of your own test set, in place of a drawn one. It is never filtered."
        ),
    ] = field(default=None, converter=as_optional_path)
    test_target: Annotated[Path | None, _input_file("The translation of --test-source.")] = field(
        default=None, converter=as_optional_path
    )

    # The steps
    normalize: Annotated[
        bool | None,
        Option("Normalise the punctuation. By default this is done unless you give --no-tokenize."),
    ] = None
    tokenize: Annotated[
        bool, Option("Tokenise the text. Give --no-tokenize if it is tokenised already.")
    ] = True
    clean: Annotated[
        bool,
        Option("Drop pairs that fail --min-tokens, --max-tokens or --max-ratio."),
    ] = True
    min_tokens: Annotated[
        int, Option("Drop a pair if a side has fewer tokens than this.", "N", min=0)
    ] = 1
    max_tokens: Annotated[
        int, Option("Drop a pair if a side has more tokens than this.", "N", min=1)
    ] = 80
    max_ratio: Annotated[
        float,
        Option("Drop a pair if one side is more than this many times as long as the other.", "X"),
    ] = 9.0
    filter: Annotated[
        bool | None,
        Option(
            "Drop pairs that are misaligned, untranslated, garbled or in another language, or "
            "whose numbers differ. By default this is done unless you give --no-clean."
        ),
    ] = None
    deduplicate: Annotated[bool, Option("Keep only the first copy of a pair.")] = True
    truecase: Annotated[
        bool,
        Option(
            "Give each sentence's first word its usual case, which is learnt from the training "
            "pairs."
        ),
    ] = True
    label: Annotated[bool, Option("Label the Simple Past verbs, and write the factored files.")] = (
        True
    )
    factor: Annotated[
        Literal["boundedness", "tense"],
        Option(
            "What the verbs are labelled with. With boundedness, it is the label of --model. "
            f"With tense, it is the {language_names()} tense, which is learnt from the "
            "training pairs."
        ),
    ] = "boundedness"
    large: Annotated[
        bool,
        Option(
            "With --factor tense, learn the tense with a pretrained encoder. It is slow, and "
            "needs the `large` extra."
        ),
    ] = False
    min_confidence: MinConfidence = 0.0

    # Further outputs, and how to run
    format: Annotated[
        Literal["moses", "sockeye", "marian", "opennmt"],
        Option("Also write the factored English in the format of this toolkit."),
    ] = "moses"
    list_dropped: Annotated[
        bool, Option("List the line and the reason of every dropped pair in dropped.tsv.")
    ] = False
    raw: Annotated[
        bool,
        Option(
            "Also write the training pairs as they were read, for a system that takes raw text "
            "and no factors."
        ),
    ] = False
    force: Annotated[
        bool,
        Option(
            "Go on, with a warning, if the input is refused because it may give a wrong result. "
            "Also replace any output that you have corrected by hand, and try a disk that seems "
            "too small."
        ),
    ] = False
    jobs: JobsOrEveryCore = None
    scheduler: Annotated[
        str | None,
        Option("The address of a Dask scheduler, whose cluster then does the work.", "ADDRESS"),
    ] = None

    @property
    def input_files(self) -> dict[str, Path]:
        """Each file to read, by its option. The second --source is `source_2`."""
        return {
            _input_key(each.name, number): path
            for each in declared_options(type(self))
            if each.option.is_input_file
            for number, path in enumerate(as_paths(getattr(self, each.name)), 1)
        }

    @property
    def corpora(self) -> list[Corpus]:
        corpora = []
        for option, kind in _CORPUS_OPTIONS.items():
            for number, path in enumerate(getattr(self, option), 1):
                target = self.target[number - 1] if option == "source" else None
                name = _printable(path)
                if target and self.source.count(path) > 1:  # one text with several translations
                    name = _printable(target)
                corpora.append(Corpus(name, _input_key(option, number), path, target, kind))
        return corpora

    @property
    def drawn_corpora(self) -> list[Corpus]:
        """The corpora that tune and test pairs may be drawn from."""
        if not self.draw_from:
            return self.corpora
        wanted = os.path.realpath(self.draw_from)
        files = [(each, path) for each in self.corpora for path in (each.path, each.target) if path]
        by_path = [corpus for corpus, path in files if os.path.realpath(path) == wanted]
        return by_path or [corpus for corpus, path in files if path.name == self.draw_from]

    @property
    def filters(self) -> bool:
        return bool(self.clean if self.filter is None else self.filter)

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

    def supplied(self, split: str) -> Corpus | None:
        """Give the user's own tune or test set, if there is one."""
        source, target = getattr(self, f"{split}_source"), getattr(self, f"{split}_target")
        return Corpus(_printable(source), f"{split}_source", source, target) if source else None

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
            if each.name not in _NOT_RECORDED and not each.option.is_input_file:
                is_plain = value is not None and each.value_type in (bool, int, float)
                recorded[each.name] = each.value_type(value) if is_plain else value
        return recorded | {
            "columns": list(self.columns) if self.columns else None,
            "draw_from": self.drawn_corpora[0].name if self.draw_from else None,
            "filter": self.filters,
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
        for prefix in ("", "tune_", "test_"):
            sources, targets = (as_paths(getattr(self, prefix + side)) for side in _SIDES)
            if len(sources) != len(targets):
                raise _refusal(
                    f"{{{prefix}source}} and {{{prefix}target}} go together. Give both, and as "
                    "many of one as of the other."
                )
        names = [corpus.name for corpus in self.corpora]
        if not names:
            raise _refusal("give a corpus: {corpus}, or {source} and {target}.")
        if list(self.input_files.values()).count(Path("-")) > 1:
            raise FactorizeError("only one file can come from stdin. Name the others.")
        if twice := [name for name in names if names.count(name) > 1]:
            raise FactorizeError(f"{twice[0]}: this corpus is given twice.")
        if self.columns and not (self.corpus or self.tsv or self.zip):
            raise _refusal("{columns} chooses among those of {corpus} or {tsv}. Leave it out.")
        if base_language(self.language) == SOURCE_LANGUAGE:
            raise _refusal("{language} names the target language. The source is always English.")

    def _check_splits(self) -> None:
        for split in HELD_OUT_SPLITS:
            if self.supplied(split) and self.size_to_draw(split):
                raise _refusal(
                    f"{{{split}_size}} draws the {split} set and {{{split}_source}} supplies it. "
                    "Give one."
                )
        for option in ("test_with", "draw_from"):
            if getattr(self, option) and not any(map(self.size_to_draw, HELD_OUT_SPLITS)):
                raise _refusal(
                    f"{{{option}}} chooses the pairs that are drawn for tuning and testing, and "
                    "none are drawn. Leave it out."
                )
        if self.draw_from and len(self.drawn_corpora) != 1:
            raise FactorizeError(
                f"{option_name('--draw-from')} names one of the corpora, which are "
                f"{', '.join(corpus.name for corpus in self.corpora)}."
            )
        if self.documents and len(self.drawn_corpora) != 1:
            raise _refusal("{documents} is for one corpus. Say which with {draw_from}.")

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
