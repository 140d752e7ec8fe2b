"""`factorize check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.common import JsonOption, print_json, say, warn


def check(
    factored: Annotated[Path, typer.Argument(help="The word|FACTOR corpus, or - for stdin.")],
    plain: Annotated[
        Path | None, typer.Option(help="Tokenised text that the words must equal.")
    ] = None,
    target: Annotated[
        Path | None, typer.Option(help="The other side, which must have as many lines.")
    ] = None,
    labels: Annotated[
        str, typer.Option(metavar="A,B", help="The labels allowed beside NULL.")
    ] = "BOUNDED,UNBOUNDED",
    max_faults: Annotated[
        int, typer.Option(min=0, help="How many faults to list; 0 lists all. All are counted.")
    ] = 1000,
    as_json: JsonOption = False,
) -> None:
    """Check a factored corpus before Moses trains on it. Exits with 1 if it has faults."""
    from factorize.workflows.labelling.check_corpus import Fault, check_corpus

    listed: list[Fault] = []

    def report(fault: Fault) -> None:
        if not max_faults or len(listed) < max_faults:
            listed.append(fault)
            if not as_json:
                typer.echo(fault)

    known = [label.strip() for label in labels.split(",") if label.strip()]
    summary = check_corpus(factored, plain=plain, target=target, labels=known, report=report)
    if as_json:
        verdict = {"ok": not summary.fault_count, "faults": list(map(asdict, listed))}
        print_json(verdict | asdict(summary))
    else:
        for warning in summary.warnings:
            warn(warning)
        size = f"{summary.lines:,} lines, {summary.tokens:,} tokens"
        unlisted = summary.fault_count - len(listed)
        more = f" (--max-faults 0 lists the other {unlisted:,})" if unlisted else ""
        if summary.fault_count:
            say(f"Faults: {summary.fault_count:,} in {size}{more}.")
        else:
            say(f"OK: {size}, no faults.")
    if summary.fault_count:
        raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    app.command()(check)
