"""`factorize check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from factorize.cli.building import add_command
from factorize.cli.common import JsonOption, print_json, say, warn

_LISTED_OF_A_KIND = 3
_LISTED_IN_JSON = 1000


def check(
    factored: Annotated[Path, typer.Argument(help="The word|FACTOR corpus, or - for stdin.")],
    plain: Annotated[
        Path | None, typer.Option(help="Tokenised text that the words must equal.")
    ] = None,
    target: Annotated[
        Path | None, typer.Option(help="The other side, which must line up with it.")
    ] = None,
    labels: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="The labels allowed beside NULL. The default is those of a manifest.json beside "
            "the file, or else BOUNDED,UNBOUNDED.",
        ),
    ] = None,
    max_faults: Annotated[
        int | None,
        typer.Option(
            min=0,
            help=f"How many faults to list; 0 lists all. The default is {_LISTED_OF_A_KIND} of "
            f"each kind, or {_LISTED_IN_JSON} in JSON. All are counted.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check a factored corpus before Moses trains on it. Exits with 1 if it has faults."""
    from factorize.preparation.check_corpus import Fault, check_corpus

    listed: list[Fault] = []

    limit = _LISTED_IN_JSON if max_faults is None else max_faults

    def report(fault: Fault, count_of_kind: int) -> None:
        if max_faults is None and not as_json and count_of_kind > _LISTED_OF_A_KIND:
            return
        if not limit or len(listed) < limit:
            listed.append(fault)
            if not as_json:
                typer.echo(fault)

    known = None if labels is None else list(filter(None, map(str.strip, labels.split(","))))
    summary = check_corpus(factored, plain=plain, target=target, labels=known, report=report)
    if as_json:
        verdict = {"ok": not summary.fault_count, "faults": list(map(asdict, listed))}
        print_json(verdict | vars(summary))
    else:
        for warning in summary.warnings:
            warn(warning)
        size = f"{summary.lines:,} lines, {summary.tokens:,} tokens"
        if not summary.fault_count:
            say(f"OK: {size}, no faults.")
        elif unlisted := summary.fault_count - len(listed):
            more = f"--max-faults 0 lists the other {unlisted:,}"
            say(f"Faults: {summary.fault_count:,} in {size} ({more}).")
            for kind, count in summary.faults_by_kind.most_common():
                say(f"{count:>11,}  {kind}")
        else:
            say(f"Faults: {summary.fault_count:,} in {size}.")
    if summary.fault_count:
        raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    add_command(app, check)
