"""The options of `sheet new`, `sheet export` and `sheet score`."""

from pathlib import Path
from typing import Annotated

from attrs import field, frozen

from factorize.errors import FactorizeError
from factorize.forcing import Force
from factorize.formats.languages import language_code
from factorize.labelling.settings import ModelOptions, TextField
from factorize.options import Option, Settings

MAX_SHEET_VERBS = 10_000


@frozen(kw_only=True, slots=False)
class _BlankSheetSettings(ModelOptions):
    output: Annotated[Path, Option("The .xlsx or .csv to write.", "SHEET", short="-o")]
    size: Annotated[int, Option("Verbs to draw.", min=1, max=MAX_SHEET_VERBS)] = 200
    seed: Annotated[int, Option("Decides the draw.")] = 1
    language: Annotated[
        str, Option("The target language, whose tenses the labels may be.", "CODE")
    ] = field(default="fr", converter=language_code)
    field: TextField = None
    force: Force = False

    def refuse_contradictions(self) -> None:
        if self.output.suffix.lower() not in (".xlsx", ".csv"):
            raise FactorizeError(f"{self.output}: end the sheet's name in .xlsx or .csv.")


@frozen(kw_only=True, slots=False)
class NewTableSettings(_BlankSheetSettings):
    text: Annotated[Path, Option("English sentences; - is stdin.", "[INPUT]", positional=True)] = (
        Path("-")
    )
    exclude: Annotated[
        tuple[Path, ...],
        Option("Leave out the sentences of an earlier table. May be repeated.", "TABLE"),
    ] = ()


@frozen(kw_only=True, slots=False)
class ExportSettings(_BlankSheetSettings):
    source: Annotated[Path, Option("The English test set: plain, or factored as decoded.", "FILE")]
    reference: Annotated[Path, Option("Its human translation.", "FILE")]
    baseline: Annotated[Path, Option("The baseline's translation.", "FILE")]
    system: Annotated[Path, Option("The aspect-aware system's translation.", "FILE")]


@frozen(kw_only=True, slots=False)
class ScoreSettings(Settings):
    sheets: Annotated[
        tuple[Path, ...],
        Option("Filled copies of one sheet, one an evaluator.", "SHEET...", positional=True),
    ]
    key: Annotated[Path | None, Option("The key, if it is not in the sheets' folder.", "FILE")] = (
        None
    )
    force: Force = False
