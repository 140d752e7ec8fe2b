"""The options of `prepare-input`."""

from pathlib import Path
from typing import Annotated, Literal

from attrs import frozen

from factorize.forcing import Force
from factorize.formats.table_options import TableOptions
from factorize.jobs.settings import JobsOrEveryCore
from factorize.options import Option

PreparedFolder = Annotated[
    Path, Option("A folder from `factorize prepare`.", "PREPARED_DIR", positional=True)
]
Field = Annotated[
    str | None,
    Option("The field or column that holds the text, in JSON, Parquet or a table.", "NAME"),
]


@frozen(kw_only=True, slots=False)
class InputSettings(TableOptions):
    folder: PreparedFolder
    source: Annotated[
        Path, Option("English, one sentence a line; - is stdin.", "[INPUT]", positional=True)
    ] = Path("-")
    output: Annotated[Path, Option("Where to write; - is stdout.", "FILE", short="-o")] = Path("-")
    field: Field = None
    plain: Annotated[bool, Option("Leave out the factors, for the baseline system.")] = False
    format: Annotated[
        Literal["moses", "sockeye", "marian", "opennmt"] | None,
        Option("The format to write (default: that of the prepared folder)."),
    ] = None
    models: Annotated[
        tuple[Path, ...],
        Option("For an older folder: where its model has moved.", "DIR", flag="--model"),
    ] = ()
    force: Force = False
    jobs: JobsOrEveryCore = None
