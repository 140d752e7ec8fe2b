"""The options of `train`, `assess`, `cv`, `agreement` and `project`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from attrs import field, frozen

from factorize.errors import FactorizeError
from factorize.forcing import Force
from factorize.formats.languages import language_code
from factorize.jobs.settings import Jobs
from factorize.labelling.settings import TaggerOptions, TextField
from factorize.options import Option, PathName, Settings, as_optional_path, as_path, as_paths

LABEL_COLUMN, TENSE_COLUMN = "label", "French tense"

CorpusLabels = Literal["boundedness", "telicity", "lexical-aspect"]
_FeatureSets = Annotated[
    tuple[str, ...],
    Option(
        "clause-2 (the default), clause-1, context-1, window-1, lemma-1, column:HEADING; with "
        "the `large` extra roberta-1 and roberta-2; with --tagger spacy loaiciga-grisot-1 and "
        "friedrich-gateva-1. Give several to combine them.",
        "SET",
    ),
]


def _as_files(given: PathName | Iterable[PathName]) -> tuple[Path, ...]:
    if hasattr(given, "keys"):  # a dictionary or a DataFrame would give its keys
        raise TypeError("`data` takes a name or a list of names. Save a table as CSV first.")
    if not (paths := as_paths(given)):
        raise FactorizeError("`data` is empty. Name a file of annotated verbs.")
    return paths


def _as_names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


@frozen(kw_only=True, slots=False)
class DataSettings(TaggerOptions):
    data: Annotated[
        tuple[Path, ...],
        Option(
            "Tables (CSV, TSV, xlsx) with the columns sentence, verb and label; .jsonl from "
            "`label` or `project`; filled sheets; folders of the telicity corpus or SitEnt.",
            "DATA...",
            positional=True,
        ),
    ] = field(converter=_as_files, kw_only=False)
    label_column: Annotated[
        tuple[str, ...],
        Option(
            "A table's labels (default: label, boundedness or telicity). Several columns are "
            "joined into labels such as NARRATIVE+BOUNDED.",
            "HEADING",
        ),
    ] = field(default=(), converter=_as_names)
    corpus_labels: Annotated[
        CorpusLabels,
        Option(
            "From a stand-off corpus: boundedness of Simple Past verbs, telicity of all dynamic "
            "verbs, or lexical-aspect, which adds STATIVE."
        ),
    ] = "boundedness"
    force: Force = False


@frozen(kw_only=True, slots=False)
class TrainSettings(DataSettings):
    output: Annotated[Path, Option("The model's folder.", "MODEL_DIR", short="-o")] = field(
        converter=as_path
    )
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
        tuple[str, ...], Option("Also test a model with these features, and compare.", "SET")
    ] = ()
    ablate: Annotated[bool, Option("Also leave out each kind of feature in turn.")] = False
    plot: Annotated[
        Path | None, Option("Ablate, and draw the box plot: .png, .svg or .pdf.", "FILE")
    ] = None
    folds: Annotated[int, Option("The number of folds.", "N", min=2)] = 10
    c: Annotated[
        float | None,
        Option(
            "Fix the inverse of the penalty, which is about 20 times quicker than choosing it "
            "inside each fold.",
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
            "Tables (CSV, TSV, xlsx), such as each annotator's copy of one from `sheet new`, or a "
            "stand-off telicity corpus.",
            "DATA...",
            positional=True,
        ),
    ] = field(converter=_as_files, kw_only=False)
    annotators: Annotated[
        tuple[str, ...],
        Option("One annotator's column. Repeat it for each.", "HEADING", flag="--annotator"),
    ] = ()
    label_column: Annotated[
        str, Option("The agreed label. `Boundedness` is found too.", "HEADING")
    ] = LABEL_COLUMN
    tense_column: Annotated[
        str, Option("The French tense. `FR tense` is found too.", "HEADING")
    ] = TENSE_COLUMN
    force: Force = False


@frozen(kw_only=True, slots=False)
class ProjectSettings(TaggerOptions):
    source: Annotated[Path, Option("English, one sentence a line.", "FILE")]
    target: Annotated[Path, Option("Its translation, line by line.", "FILE")]
    language: Annotated[
        str,
        Option("French or Spanish tense gives boundedness, and Czech aspect telicity.", "fr|es|cs"),
    ] = field(converter=language_code)
    output: Annotated[Path, Option("For `train`; - is stdout.", "DATA.jsonl", short="-o")]
    tokenized: Annotated[bool, Option("Both sides are tokenised: keep their tokens.")] = False
    present_unbounded: Annotated[bool, Option("fr, es: the present is UNBOUNDED too.")] = False
    tense_labels: Annotated[bool, Option("fr, es: label with the tense, such as IMP.")] = False
    lexicon: Annotated[
        Path | None, Option("cs: each verb's aspect, in lines such as 'pf napsat'.", "FILE")
    ] = None
    dictionary: Annotated[
        Path | None,
        Option(
            "cs: keep only these verb pairs: English, tab, Czech, or FreeDict's .index.", "FILE"
        ),
    ] = None
    all_tenses: Annotated[bool, Option("cs: label every verb but progressives.")] = False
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
