"""The options of `prepare-input`."""

from pathlib import Path
from typing import Annotated, Literal

from attrs import frozen

from factorize.forcing import Force
from factorize.formats.table_options import TableOptions
from factorize.jobs.settings import JobsOrEveryCore
from factorize.labelling.settings import EnglishInput, TextField
from factorize.options import Option

PreparedFolder = Annotated[
    Path, Option("A folder from `factorize prepare`.", "PREPARED_DIR", positional=True)
]


@frozen(kw_only=True, slots=False)
class InputSettings(TableOptions):
    folder: PreparedFolder
    source: EnglishInput = Path("-")
    output: Annotated[Path, Option("The file to write, or - for stdout.", "FILE", short="-o")] = (
        Path("-")
    )
    field: TextField = None
    plain: Annotated[bool, Option("Leave out the factors, for the baseline system.")] = False
    format: Annotated[
        Literal["moses", "sockeye", "marian", "opennmt"] | None,
        Option("The format to write. By default it is that of the prepared folder."),
    ] = None
    models: Annotated[
        tuple[Path, ...],
        Option(
            "If an earlier release prepared the folder, so that it holds no copy of its model, "
            "give the place where that model is now.",
            "DIR",
            flag="--model",
        ),
    ] = ()
    force: Force = False
    jobs: JobsOrEveryCore = None
