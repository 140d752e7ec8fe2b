"""Options and output that several commands share."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

JsonOption = Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")]


def say(message: str) -> None:
    """Summaries and warnings go to stderr, which leaves stdout to data."""
    typer.echo(message, err=True)


def warn(message: str) -> None:
    say(f"warning: {message}")


def print_json(figures: object, *, stderr: bool = False) -> None:
    typer.echo(json.dumps(figures, indent=2, ensure_ascii=False, allow_nan=False), err=stderr)


@contextmanager
def progress(
    description: str, total: int | None = None, unit: str = "lines"
) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a bar by so many units. Only a terminal shows it."""
    if not sys.stderr.isatty():
        yield lambda count: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TextColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    time_left = [TextColumn("left:"), TimeRemainingColumn()] if total else []
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn(f"{{task.completed:,}} {unit}"),
        TimeElapsedColumn(),
        *time_left,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda count: bar.advance(task, count)
