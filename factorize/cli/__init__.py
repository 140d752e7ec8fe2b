"""The `factorize` command. Its modules import the library late, so that `--help` is quick."""

import os
import signal
import sys
from typing import Annotated

import typer

from factorize import __version__
from factorize.cli import (
    analyse,
    check,
    compare,
    demo,
    experiment,
    label,
    prepare,
    project,
    sheet,
    spread,
    train,
)
from factorize.cli.common import say
from factorize.errors import FactorizeError

app = typer.Typer(
    name="factorize",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# In the order of --help, which is that of the work.
_MODULES = demo, label, check, spread, prepare, experiment, compare, sheet, train, analyse, project
for _module in _MODULES:
    _module.register(app)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"factorize {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print it and exit."
        ),
    ] = False,
) -> None:
    """Label English Simple Past verbs for aspect, and test whether that helps translation."""


def main() -> None:
    # Parallel work is done by --jobs; threads inside numpy would only compete with it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Unwinding, as Ctrl-C does, removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        app()
    except FactorizeError as error:
        say(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"error: {error.filename or 'stdout'}: {error.strerror or error}.")
        sys.exit(1)
