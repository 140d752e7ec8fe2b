"""The options of `train`, `assess`, `cv`, `agreement` and `project`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from attrs import converters, field, frozen

from factorize.errors import FactorizeError
from factorize.forcing import Force
from factorize.formats.languages import language_code
from factorize.jobs.settings import Jobs
from factorize.labelling.settings import TaggerOptions, TextField
from factorize.options import Option, PathName, Settings, as_optional_path, as_path, as_paths
from factorize.tenses import LANGUAGES, language_names

LABEL_COLUMN = "label"

CorpusLabels = Literal["boundedness", "telicity", "lexical-aspect"]
_FeatureSets = Annotated[
    tuple[str, ...],
    Option(
        "A set of features: clause-2 (the default), clause-1, context-1, window-1, lemma-1 or "
        "column:HEADING. The `large` extra adds roberta-1 and roberta-2, and --tagger spacy adds "
        "loaiciga-grisot-1 and friedrich-gateva-1. Give the option several times to combine sets.",
        "SET",
    ),
]


def _as_files(names: PathName | Iterable[PathName]) -> tuple[Path, ...]:
    if hasattr(names, "keys"):  # a dictionary or a DataFrame would give its keys
        raise TypeError("`data` takes a name or a list of names. Save a table as CSV first.")
    if not (paths := as_paths(names)):
        raise FactorizeError("`data` is empty. Name a file of annotated verbs.")
    return paths


def _as_names(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


@frozen(kw_only=True, slots=False)
class DataSettings(TaggerOptions):
    data: Annotated[
        tuple[Path, ...],
        Option(
            "The annotated verbs. Give tables (CSV, TSV or xlsx) with the columns sentence, verb "
            "and label, .jsonl files from `label` or `project`, filled evaluation sheets, or "
            "folders of the telicity corpus or SitEnt.",
            "DATA...",
            positional=True,
        ),
    ] = field(converter=_as_files, kw_only=False)
    label_column: Annotated[
        tuple[str, ...],
        Option(
            "The column that has the labels. By default it is the one headed label, boundedness "
            "or telicity. Several columns are joined into labels such as "
            "NARRATIVE+BOUNDED.",
            "HEADING",
        ),
    ] = field(default=(), converter=_as_names)
    corpus_labels: Annotated[
        CorpusLabels,
        Option(
            "Which labels to take from the telicity corpus or SitEnt. boundedness labels only "
            "Simple Past verbs. telicity labels the dynamic verbs of every tense as TELIC or "
            "ATELIC, and lexical-aspect also labels the other verbs as STATIVE."
        ),
    ] = "boundedness"
    force: Force = False


@frozen(kw_only=True, slots=False)
class TrainSettings(DataSettings):
    output: Annotated[
        Path, Option("The folder to write the model to.", "MODEL_DIR", short="-o")
    ] = field(converter=as_path)
    start_from: Annotated[
        Path | None, Option("Adjust this model instead of starting from nothing.", "NAME|DIR")
    ] = field(default=None, converter=as_optional_path)
    features: _FeatureSets = field(default=(), converter=_as_names)


@frozen(kw_only=True, slots=False)
class AssessSettings(DataSettings):
    model: Annotated[
        tuple[Path, ...],
        Option("A model to score (default: boundedness). Repeat it to compare models.", "NAME|DIR"),
    ] = ()

    def refuse_contradictions(self) -> None:
        if len(set(self.model)) < len(self.model):
            raise FactorizeError("a model is given twice. Name each one once.")


@frozen(kw_only=True, slots=False)
class CvSettings(DataSettings):
    features: _FeatureSets = ()
    against: Annotated[
        tuple[str, ...],
        Option(
            "Also cross-validate a model with this set of features, and compare the two.", "SET"
        ),
    ] = ()
    ablate: Annotated[
        bool, Option("Also measure what each kind of feature adds, by leaving it out.")
    ] = False
    plot: Annotated[
        Path | None,
        Option("Do as --ablate does, and draw a box plot in this .png, .svg or .pdf file.", "FILE"),
    ] = None
    folds: Annotated[int, Option("The number of folds.", "N", min=2)] = 10
    c: Annotated[
        float | None,
        Option(
            "The inverse of the regularisation strength, as in scikit-learn. By default it is "
            "chosen inside each fold, which takes about 20 times as long.",
            "C",
            min=0.0001,
            max=10_000,
        ),
    ] = None

    def refuse_contradictions(self) -> None:
        if self.plot and self.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise FactorizeError(f"{self.plot}: a plot's name ends in .png, .svg or .pdf.")


@frozen(kw_only=True, slots=False)
class AgreementSettings(Settings):
    data: Annotated[
        tuple[Path, ...],
        Option(
            "The annotations. Give tables (CSV, TSV or xlsx), such as each annotator's copy of one "
            "from `sheet new`, or a folder of the telicity corpus.",
            "DATA...",
            positional=True,
        ),
    ] = field(converter=_as_files, kw_only=False)
    annotators: Annotated[
        tuple[str, ...],
        Option(
            "The column with one annotator's labels. Repeat it for each annotator.",
            "HEADING",
            flag="--annotator",
        ),
    ] = ()
    label_column: Annotated[
        str,
        Option(
            "The column with the agreed label. A column headed `boundedness` is found without it.",
            "HEADING",
        ),
    ] = LABEL_COLUMN
    tense_column: Annotated[
        str | None,
        Option(
            "The column with the tense of each verb's translation. A heading such as `French "
            "tense`, `FR tense` or `tense` is found without it.",
            "HEADING",
        ),
    ] = None
    language: Annotated[
        str | None,
        Option(
            f"The language of the tenses: {language_names()}. By default it is the one that the "
            "column's heading names, or else French.",
            "CODE",
        ),
    ] = field(default=None, converter=converters.optional(language_code))
    force: Force = False


@frozen(kw_only=True, slots=False)
class ProjectSettings(TaggerOptions):
    source: Annotated[Path, Option("The English text, with one sentence a line.", "FILE")]
    target: Annotated[Path, Option("Its translation, line by line.", "FILE")]
    language: Annotated[
        str,
        Option(
            f"The language of the translation. A {language_names()} tense gives boundedness, "
            "and Czech aspect gives telicity.",
            "|".join([*LANGUAGES, "cs"]),
        ),
    ] = field(converter=language_code)
    output: Annotated[Path, Option("The file to write, or - for stdout.", "DATA.jsonl", short="-o")]
    tokenized: Annotated[
        bool, Option("Both sides are tokenised already, so keep their tokens.")
    ] = False
    present_unbounded: Annotated[
        bool, Option("Also label a verb that is translated in the present, as UNBOUNDED.")
    ] = False
    tense_labels: Annotated[
        bool,
        Option(
            "Label each verb with its translation's tense, such as IMP, and not with boundedness."
        ),
    ] = False
    lexicon: Annotated[
        Path | None,
        Option("For Czech: a file with each verb's aspect, in lines such as 'pf napsat'.", "FILE"),
    ] = None
    dictionary: Annotated[
        Path | None,
        Option(
            "For Czech: keep only the pairs of verbs in this file. It has lines of English, a tab "
            "and Czech, or is the .index file of FreeDict.",
            "FILE",
        ),
    ] = None
    all_tenses: Annotated[
        bool, Option("For Czech: label the verbs of every English tense, except progressives.")
    ] = False
    field: TextField = None
    jobs: Jobs = 1
    force: Force = False

    def refuse_contradictions(self) -> None:
        if self.output != Path("-") and ".jsonl" not in self.output.suffixes:
            raise FactorizeError(
                f"{self.output}: end the name in .jsonl, by which `train` knows the format."
            )
        if self.present_unbounded and self.tense_labels:
            raise FactorizeError("choose one of --present-unbounded and --tense-labels.")
