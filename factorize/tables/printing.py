"""One table record, for the terminal and for Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_FIGURE = re.compile(r"[-+−<>≤≥\[(]?\s?[-+−]?\.?\d|[-–]?$")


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
