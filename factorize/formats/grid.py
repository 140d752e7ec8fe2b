"""Rows and columns, as tables, JSON and Parquet all give them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

from factorize.errors import FactorizeError

MAX_COLUMNS = 1000
# The start of a file shows what its columns hold.
SAMPLED_ROWS = 1000
SAMPLED_CHARACTERS = 1_000_000

Item = TypeVar("Item")


class Row(NamedTuple):
    line: int
    cells: Sequence[str | None]  # those asked for; none if the row is blank or flawed
    flaw: str = ""


@dataclass(frozen=True)
class Grid:
    """Rows and columns, whatever the format. Only its first rows have been read."""

    name: str
    headings: list[str]  # one for each column, empty without a header
    sample: list[list[str]]
    read: Callable[[Sequence[int]], Iterator[Row]]  # these columns of every row, once
    nested: Sequence[str] = ()  # the fields with text in a list or an object, which is not read

    def __post_init__(self) -> None:
        if len(self.headings) > MAX_COLUMNS:
            raise FactorizeError(
                f"{self.name}: it has more than the limit of {MAX_COLUMNS:,} columns or fields. "
                "Export only those of the sentences."
            )

    @property
    def is_empty(self) -> bool:
        return not self.sample

    def title(self, column: int) -> str:
        """Name a column by its heading, or by its number from 1 if it has none of its own."""
        heading = self.headings[column]
        return heading if heading and self.headings.count(heading) == 1 else str(column + 1)

    def cells(self, column: int) -> list[str]:
        return [row[column].strip() if column < len(row) else "" for row in self.sample]


def take_sample(items: Iterator[Item], size_of: Callable[[Item], int]) -> list[Item]:
    """Take the first rows, fewer if they are very long."""
    sample, characters = [], 0
    for item in islice(items, SAMPLED_ROWS):
        sample.append(item)
        characters += size_of(item)
        if characters > SAMPLED_CHARACTERS:
            break
    return sample
