"""The options of `sheet new`, `sheet export` and `sheet score`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from attrs import converters, field, frozen

from factorize.errors import FactorizeError
from factorize.evaluation.arguments import parse_baseline, parse_named_files
from factorize.evaluation.texts import BASELINE, RESERVED_NAMES, SYSTEM
from factorize.forcing import Force
from factorize.formats.languages import language_code
from factorize.formats.table_options import TableOptions
from factorize.labelling.settings import EnglishInput, ModelOptions, TextField
from factorize.options import (
    Option,
    PathName,
    Settings,
    as_optional_path,
    as_path,
    as_paths,
    option_name,
)

MAX_SHEET_VERBS = 10_000
MAX_SYSTEMS = 5
MAX_EVALUATORS = 50
USUAL_LANGUAGE = "fr"
USUAL_OVERLAP = 0.2
_MAX_NAME_LENGTH = 60


def _refuse_other_formats(sheet: Path) -> None:
    if sheet.suffix.lower() not in (".xlsx", ".csv"):
        raise FactorizeError(f"{sheet}: end the sheet's name in .xlsx or .csv.")


@frozen(kw_only=True, slots=False)
class _BlankSheetSettings(ModelOptions, TableOptions):
    output: Annotated[
        Path, Option("The sheet to write. Its name ends in .xlsx or .csv.", "SHEET", short="-o")
    ] = field(converter=as_path)
    size: Annotated[int, Option("How many verbs to draw.", min=1, max=MAX_SHEET_VERBS)] = 200
    seed: Annotated[int, Option("The seed of the random draw. Another seed gives other verbs.")] = 1
    field: TextField = None
    force: Force = False

    def refuse_contradictions(self) -> None:
        _refuse_other_formats(self.output)


@frozen(kw_only=True, slots=False)
class NewTableSettings(_BlankSheetSettings):
    text: EnglishInput = Path("-")
    exclude: Annotated[
        tuple[Path, ...],
        Option(
            "Leave out the sentences of an earlier table. Repeat the option for several.", "TABLE"
        ),
    ] = ()
    language: Annotated[
        str,
        Option(
            "If the model's labels are tenses, the language whose tenses the instructions explain.",
            "CODE",
        ),
    ] = field(default=USUAL_LANGUAGE, converter=language_code)


def _one_file_each(files: Mapping[str, list[Path]]) -> dict[str, Path]:
    for name, paths in files.items():
        if len(paths) > 1:
            raise FactorizeError(
                f"{name} was given {len(paths)} files. A sheet shows one for each system."
            )
    return {name: paths[0] for name, paths in files.items()}


def _parse_baseline(option: str) -> dict[str, Path]:
    return _one_file_each(parse_baseline([option]))


def _parse_candidates(options: list[str]) -> dict[str, Path]:
    return _one_file_each(parse_named_files(options))


def _as_candidates(argument: Mapping[str, PathName] | None) -> dict[str, Path]:
    if not isinstance(argument, Mapping | None):
        raise TypeError("`candidate` is a dictionary from each system's name to its file.")
    return {name: as_path(path) for name, path in (argument or {}).items()}


def _as_baseline(argument: PathName | Mapping[str, PathName] | None) -> dict[str, Path]:
    if not isinstance(argument, Mapping | None):
        return {BASELINE: as_path(argument)}
    if argument and len(argument) > 1:
        raise TypeError("`baseline` can have only one name.")
    return _as_candidates(argument)


@frozen(kw_only=True, slots=False)
class ExportSettings(_BlankSheetSettings):
    source: Annotated[
        Path,
        Option(
            "The English test set. It may be plain, or the factored file that the system "
            "translated.",
            "FILE",
        ),
    ] = field(converter=as_path)
    reference: Annotated[Path, Option("A human translation of the test set.", "FILE")] = field(
        converter=as_path
    )
    baseline: Annotated[
        dict[str, Path],
        Option(
            "The translation that the others are tested against.",
            "[NAME=]FILE",
            parse=_parse_baseline,
        ),
    ] = field(default=None, converter=_as_baseline)
    system: Annotated[Path | None, Option("The translation by the system under test.", "FILE")] = (
        field(default=None, converter=as_optional_path)
    )
    candidate: Annotated[
        dict[str, Path],
        Option(
            "A system with a name of your choice, in place of --system. Repeat the option for "
            "each system. It needs --questions errors.",
            "NAME=FILE",
            parse=_parse_candidates,
        ),
    ] = field(default=None, converter=_as_candidates)
    questions: Annotated[
        Literal["paper", "errors"],
        Option(
            "What the evaluators are asked. With errors, they say what is wrong with the verb of "
            "each translation, which gives each system's rate of wrong verbs. With paper, they "
            "say whether the verb's label is right and which of two translations is better, as "
            "in Loáiciga & Grisot (2016)."
        ),
    ] = "paper"
    evaluators: Annotated[
        int,
        Option(
            "Divide the verbs among this many evaluators, and write a file for each.",
            "N",
            min=1,
            max=MAX_EVALUATORS,
        ),
    ] = 1
    overlap: Annotated[
        float | None,
        Option(
            "The share of the verbs that every evaluator gets, to measure their agreement.  "
            f"[default: {USUAL_OVERLAP}]",
            "SHARE",
            min=0,
            max=1,
        ),
    ] = None
    language: Annotated[
        str | None,
        Option(
            "The language of the translations.  "
            f"[default: the reference's, if that is clear; else {USUAL_LANGUAGE}]",
            "CODE",
        ),
    ] = field(default=None, converter=converters.optional(language_code))

    @property
    def systems(self) -> dict[str, Path]:
        """Each system's translation, the baseline's first."""
        return self.baseline | ({SYSTEM: self.system} if self.system else self.candidate)

    @property
    def input_files(self) -> dict[str, Path]:
        return {"source": self.source, "reference": self.reference, **self.systems}

    def refuse_contradictions(self) -> None:
        super().refuse_contradictions()
        baseline, system, candidate = map(option_name, ("--baseline", "--system", "--candidate"))
        if self.system and self.candidate:
            raise FactorizeError(f"give {system} for one system or {candidate} for each, not both.")
        self._refuse_bad_names()
        if self.questions == "paper" and not (list(self.baseline) == [BASELINE] and self.system):
            raise FactorizeError(
                f"the paper's questions compare one {baseline} with one {system}. For named "
                f"systems, set {option_name('--questions')} to errors."
            )
        if not 2 <= len(self.systems) <= MAX_SYSTEMS:
            raise FactorizeError(
                f"a sheet compares 2 to {MAX_SYSTEMS} systems, not {len(self.systems)}. "
                f"Give a {baseline}, and a {system} or some {candidate}."
            )
        if self.overlap is not None and self.evaluators == 1:
            raise FactorizeError(
                f"{option_name('--overlap')} is for a team. Give {option_name('--evaluators')} too."
            )

    def _refuse_bad_names(self) -> None:
        for name in self.systems:
            is_name = isinstance(name, str) and name.isprintable() and name.strip()
            if not is_name or len(name) > _MAX_NAME_LENGTH or name.lower() in RESERVED_NAMES:
                raise FactorizeError(
                    f"{name!r} cannot name a system. A name has 1 to {_MAX_NAME_LENGTH} printable "
                    f"characters, and is not {' or '.join(RESERVED_NAMES)}."
                )
        for name in self.baseline.keys() & ([SYSTEM] if self.system else self.candidate):
            raise FactorizeError(f"the baseline is called {name}. Give the other another name.")


@frozen(kw_only=True, slots=False)
class ScoreSettings(Settings):
    sheets: Annotated[
        tuple[Path, ...],
        Option(
            "The filled sheets of one export. Give each evaluator's, and the adjudicator's if "
            "there is one.",
            "SHEET...",
            positional=True,
        ),
    ] = field(converter=as_paths)
    key: Annotated[
        Path | None,
        Option("The key that `sheet export` wrote, if it is not in the sheets' folder.", "FILE"),
    ] = field(default=None, converter=as_optional_path)
    report: Annotated[
        Path | None,
        Option("Write a report with a plot and examples, as one HTML page.", "FILE.html"),
    ] = field(default=None, converter=as_optional_path)
    disputed: Annotated[
        Path | None,
        Option(
            "Write a sheet for an adjudicator. It has the rows on which evaluators differ, and "
            "those that only a doubtful evaluator has judged.",
            "SHEET",
        ),
    ] = field(default=None, converter=as_optional_path)
    force: Force = False

    def refuse_contradictions(self) -> None:
        if not self.sheets:
            raise FactorizeError("there is nothing to score. Give a filled sheet.")
        if self.disputed:
            _refuse_other_formats(self.disputed)
        # Any other name could be that of a sheet or a key, which the report would replace.
        if self.report and self.report.suffix.lower() not in (".html", ".htm"):
            raise FactorizeError(f"{self.report}: the report is a web page. End its name in .html.")
