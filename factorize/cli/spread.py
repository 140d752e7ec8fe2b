"""`factorize spread`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from factorize.cli.common import say


def register(app: typer.Typer) -> None:
    app.command()(spread)


def spread(
    factored: Annotated[
        Path, typer.Argument(metavar="FACTORED", help="word|FACTOR text from `label` or `prepare`.")
    ],
    pieces: Annotated[
        Path,
        typer.Argument(metavar="[PIECES]", help="The same words after BPE or SentencePiece."),
    ] = Path("-"),
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ] = Path("-"),
    format_name: Annotated[
        Literal["moses", "sockeye", "marian", "opennmt"],
        typer.Option("--format", help="sockeye and marian write further files beside -o."),
    ] = "moses",
) -> None:
    """Give each subword piece the factor of its word.

    `adopted|BOUNDED` and `adop@@ ted` become `adop@@|BOUNDED ted|BOUNDED`. Pieces that do not
    spell the words are refused. `-` is stdin or stdout.
    """
    from factorize.workflows.labelling.spread import spread_corpus

    written = spread_corpus(factored, pieces, output, format_name)
    if len(written) > 1:
        say(f"Wrote {', '.join(map(str, written))}.")
