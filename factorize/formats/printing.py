"""Printing tables, for the terminal and for Markdown, and the numbers and p-values in them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

_FIGURE = re.compile(r"[-+−<>≤≥\[(]?\s?[-+−]?\.?\d|[-–]?$")
NO_VALUE = "–"
SIGNIFICANCE_LEVEL = 0.05


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def is_numeric(self, column: int) -> bool:
        return column > 0 and all(_FIGURE.match(row[column]) for row in self.rows)


def print_table(table: Table, *, stderr: bool = False) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    # Cells are Text, so that brackets in users' text are not read as markup.
    shown = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column, name in enumerate(table.header):
        numeric = table.is_numeric(column)
        shown.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*map(Text, row))
    console = Console(stderr=stderr)
    if not console.is_terminal:
        console.width = 200  # a log has no right margin
    if table.title:
        console.print(Text(table.title, style="bold"))
    console.print(shown)
    console.print()


def markdown(table: Table) -> str:
    rule = ["--:" if table.is_numeric(column) else "---" for column in range(len(table.header))]
    return "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n"
        for row in (table.header, rule, *table.rows)
    )


def signed(value: float, digits: int = 2) -> str:
    """Write a difference with its sign. One that rounds to zero gets none."""
    return f"{value:+.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"


def bracketed(interval: tuple[float, float], digits: int = 2) -> str:
    """Write the interval of a difference: `[-0.38, +0.04]`."""
    return f"[{signed(interval[0], digits)}, {signed(interval[1], digits)}]"


def file_size(byte_count: float) -> str:
    """Write a size on disk: `1.2 GB` or `340.0 MB`."""
    return f"{byte_count / 1e9:,.1f} GB" if byte_count >= 1e9 else f"{byte_count / 1e6:,.1f} MB"


def p_text(p_value: float | None) -> str:
    """Write a p-value for a table, with three decimals.

    It is rounded up, so that a result never looks more significant than it is.
    """
    if p_value is None:
        return NO_VALUE
    if round(p_value, 3) == 0:
        return "< 0.001"
    # The inner rounding keeps a float such as 50.00000000000001 from becoming 51.
    thousandths = math.ceil(round(p_value * 1000, 6))
    return f"{thousandths / 1000:.3f}"


def p_phrase(p_value: float) -> str:
    """Write a p-value for a sentence: `p = 0.031` or `p < 0.001`."""
    text = p_text(p_value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"
