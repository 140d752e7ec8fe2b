"""What users can say about a table that has two readings, and what they are told was read."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from attrs import frozen

from factorize.options import Option, Settings

Quoting = Literal["none", "csv", "backslash"]


@frozen(kw_only=True, slots=False)
class TableOptions(Settings):
    quoting: Annotated[
        Quoting | None,
        Option(
            "What quotation marks mean in a table. Give this if a table is refused because that "
            "is unclear. With none, they are text. With csv, they enclose a cell and are doubled "
            "inside it, as spreadsheets write them. With backslash, those inside a cell follow a "
            "backslash, as R writes them."
        ),
    ] = None
    header: Annotated[
        bool | None,
        Option(
            "Whether a table's first row names its columns. Give this if a table is refused "
            "because that is unclear."
        ),
    ] = None


@dataclass(frozen=True)
class TableReading:
    """Goes to a reader with the user's options, and comes back with the columns that it chose."""

    options: TableOptions | None = None  # None for a command that has no such options
    columns: dict[str, list[str]] = field(default_factory=dict)  # by file

    def note_column(self, file: str, column: str) -> None:
        noted = self.columns.setdefault(file, [])
        if column not in noted:
            noted.append(column)


def describe_columns(columns: dict[str, list[str]]) -> list[str]:
    """Say which columns were read, in one sentence for all the files that have the same ones."""
    files_with: dict[tuple[str, ...], list[str]] = {}
    for file, read in columns.items():
        files_with.setdefault(tuple(read), []).append(file)
    sentences = []
    for titles, (first, *others) in files_with.items():
        noun = "column" if len(titles) == 1 else "columns"
        files = f"{first} and {len(others):,} more" if others else first
        sentences.append(f"Read the {noun} {' and '.join(titles)} of {files}.")
    return sentences
