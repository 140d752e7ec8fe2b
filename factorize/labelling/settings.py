"""The options of `label`, `spread` and `check`, and those that every job that labels shares."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal

from attrs import field, frozen

from factorize.forcing import Force
from factorize.formats.table_options import TableOptions
from factorize.jobs.settings import JobsOrEveryCore
from factorize.options import Option, PathName, Settings, as_paths

MinConfidence = Annotated[
    float,
    Option("Give NULL to a verb whose label has a lower probability than this.", min=0, max=1),
]
EnglishInput = Annotated[
    Path,
    Option(
        "English text with one sentence on each line, or - for stdin.", "[INPUT]", positional=True
    ),
]
TextField = Annotated[
    str | None,
    Option("The field or column that holds the text, in JSON, Parquet or a table.", "NAME"),
]


def as_models(names: Iterable[PathName]) -> tuple[Path, ...]:
    if isinstance(names, str | Path):
        raise TypeError("`models` is a list: write models=[name].")
    return as_paths(names)


@frozen(kw_only=True, slots=False)
class TaggerOptions(Settings):
    tagger: Annotated[
        Literal["builtin", "spacy", "treetagger"], Option("The part-of-speech tagger.")
    ] = "builtin"
    tagger_model: Annotated[
        str | None,
        Option("The spaCy pipeline (default: en_core_web_sm), or TreeTagger's folder.", "NAME|DIR"),
    ] = None


@frozen(kw_only=True, slots=False)
class ModelOptions(TaggerOptions):
    models: Annotated[
        tuple[Path, ...],
        Option(
            "The classifier: boundedness (the default), boundedness-large, telicity, or a folder "
            "from `factorize train`. If you repeat the option, each token gets one factor from "
            "each model.",
            "NAME|DIR",
            flag="--model",
        ),
    ] = field(default=(), converter=as_models)


_Output = Annotated[Path, Option("The file to write, or - for stdout.", "FILE", short="-o")]
_FORMAT = Option("The format to write. sockeye and marian write further files beside the output.")
_STANDARD_STREAM = Path("-")


@frozen(kw_only=True, slots=False)
class LabelOptions(ModelOptions):
    tokenized: Annotated[bool, Option("The input is tokenised already, so keep its tokens.")] = (
        False
    )
    min_confidence: MinConfidence = 0.0
    explain: Annotated[bool, Option("Say which features decided each label.")] = False
    force: Force = False
    jobs: JobsOrEveryCore = None


@frozen(kw_only=True, slots=False)
class LabelCorpusSettings(LabelOptions, TableOptions):
    source: Annotated[
        Path,
        Option(
            "The English text, with one sentence a line, or any corpus or test set that factorize "
            "reads. Without it, stdin is read.",
            "[INPUT]",
            positional=True,
        ),
    ] = _STANDARD_STREAM
    output: _Output = _STANDARD_STREAM
    format: Annotated[Literal["moses", "jsonl", "sockeye", "marian", "opennmt"], _FORMAT] = "moses"
    input_format: Annotated[
        Literal["text", "xml", "treetagger"] | None,
        Option(
            "The input's format. You need it only for TreeTagger's output, and for XML that is "
            "not named *.xml."
        ),
    ] = None
    field: TextField = None


@frozen(kw_only=True, slots=False)
class LabelStringsSettings(LabelOptions):
    lines: Iterable[str | Sequence[str]] = field(kw_only=False)

    def refuse_contradictions(self) -> None:
        if isinstance(self.lines, str | bytes | PathLike):
            raise TypeError("`lines` is a list: write label([sentence]).")
        if isinstance(self.lines, Mapping) or hasattr(self.lines, "columns"):
            raise TypeError(
                f"a {type(self.lines).__name__} would give its keys, not its text. "
                "Pass one column, as in table['text'], or a dictionary's values()."
            )


@frozen(kw_only=True, slots=False)
class SpreadSettings(Settings):
    factored: Annotated[
        Path, Option("The word|FACTOR text from `label` or `prepare`.", "FACTORED", positional=True)
    ]
    pieces: Annotated[
        Path,
        Option(
            "The same text, split into subwords by BPE or SentencePiece.",
            "[PIECES]",
            positional=True,
        ),
    ] = _STANDARD_STREAM
    output: _Output = _STANDARD_STREAM
    format: Annotated[Literal["moses", "sockeye", "marian", "opennmt"], _FORMAT] = "moses"


def _split_labels(written: str) -> tuple[str, ...]:
    return tuple(written.replace(",", " ").split())


@frozen(kw_only=True, slots=False)
class CheckSettings(Settings):
    factored: Annotated[Path, Option("The word|FACTOR corpus, or - for stdin.", positional=True)]
    plain: Annotated[
        Path | None, Option("Also check that the words are those of this tokenised file.")
    ] = None
    target: Annotated[
        Path | None, Option("Also check that this translation matches the corpus line by line.")
    ] = None
    labels: Annotated[
        tuple[str, ...] | None,
        Option(
            "The labels that are allowed, apart from NULL. By default they are those of a "
            "manifest.json beside the file, or else BOUNDED,UNBOUNDED.",
            "A,B",
            parse=_split_labels,
        ),
    ] = None
    max_faults: Annotated[
        int | None,
        Option(
            "How many faults to list, or 0 for all. By default a few of each kind are listed.",
            min=0,
        ),
    ] = None
