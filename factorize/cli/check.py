"""`factorize check`."""

from dataclasses import asdict

import typer

from factorize.cli.common import JsonOption, print_json, say
from factorize.labelling.settings import CheckSettings

_LISTED_OF_A_KIND = 3
_LISTED_IN_JSON = 1000


def check(settings: CheckSettings, as_json: JsonOption = False) -> None:
    """Check a factored corpus before Moses trains on it.

    The exit status is 1 if the corpus has faults.
    """
    from factorize.preparation.check_corpus import Fault, check_corpus

    listed: list[Fault] = []
    limit = _LISTED_IN_JSON if settings.max_faults is None else settings.max_faults

    def report(fault: Fault, count_of_kind: int) -> None:
        if settings.max_faults is None and not as_json and count_of_kind > _LISTED_OF_A_KIND:
            return
        if not limit or len(listed) < limit:
            listed.append(fault)
            if not as_json:
                typer.echo(fault)

    summary = check_corpus(settings, report)
    lines = "1 line" if summary.lines == 1 else f"{summary.lines:,} lines"
    size = f"{lines}, {summary.tokens:,} tokens"
    if as_json:
        verdict = {"ok": not summary.fault_count, "faults": list(map(asdict, listed))}
        print_json(verdict | vars(summary))
    elif not summary.fault_count:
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
