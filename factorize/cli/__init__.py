"""The `factorize` command. Its modules import the library late, so that `--help` is quick."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
from importlib import import_module
from types import FrameType
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from factorize import __version__
from factorize.cli.building import add_command
from factorize.cli.common import say
from factorize.errors import FactorizeError

# The sections of --help, in the order of the work. Each command has the name of its module here,
# where a function bears its name.
_COMMANDS_BY_TASK = {
    "Try it": {"demo": "demo"},
    "Label a corpus": {"label": "label", "show": "show", "check": "check", "spread": "label"},
    "Build and use translation systems": {
        "prepare": "prepare",
        "prepare-input": "translate",
        "experiment": "experiment",
        "moses-config": "translate",
        "export": "translate",
        "translate": "translate",
    },
    "Judge the translations": {"compare": "compare", "sheet": "sheet"},
    "Train a classifier of your own": {
        "project": "project",
        "agreement": "analyse",
        "train": "train",
        "cv": "analyse",
        "assess": "analyse",
    },
}
_MODULES = {name: module for task in _COMMANDS_BY_TASK.values() for name, module in task.items()}
# After a second Ctrl-C, cleaning up gets this long before the process ends regardless.
_SECONDS_TO_CLEAN_UP = 2.0


def _load_command(name: str, app: typer.Typer) -> None:
    command = getattr(import_module(f"factorize.cli.{_MODULES[name]}"), name.replace("-", "_"))
    if isinstance(command, typer.Typer):
        app.add_typer(command)
    else:
        add_command(app, command)


class _GroupedCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: Any, name: str) -> Any:
        """Import only this command's module. For a misspelt name, import all, to suggest one."""
        if name not in self.commands:
            found = typer.Typer(rich_markup_mode=None)
            for each in [name] if name in _MODULES else _MODULES:
                _load_command(each, found)
            self.commands.update(typer.main.get_group(found).commands)
        return self.commands.get(name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """List the commands under their tasks, each with the whole first sentence of its help."""
        width = max(map(len, _MODULES))
        for task, names in _COMMANDS_BY_TASK.items():
            rows = [
                (name.ljust(width), self.get_command(ctx, name).get_short_help_str(limit=200))
                for name in names
            ]
            with formatter.section(task):
                formatter.write_dl(rows)


app = typer.Typer(
    name="factorize",
    cls=_GroupedCommands,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"factorize {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    """Label English Simple Past verbs for aspect, and test whether that helps translation."""


def _stop(number: int, frame: FrameType | None) -> None:
    """Unwind the command, which removes half-written files and ends its child processes."""
    _on_stop_signals(_stop_soon)
    if number == signal.SIGINT:
        raise KeyboardInterrupt
    sys.exit(128 + number)


def _stop_soon(number: int, frame: FrameType | None) -> None:
    """Answer a further signal. An exception now would cut the cleaning up short."""
    deadline = threading.Timer(_SECONDS_TO_CLEAN_UP, os._exit, [128 + number])
    deadline.daemon = True
    _on_stop_signals(signal.SIG_IGN)
    deadline.start()


def _on_stop_signals(handler: Any) -> None:
    for number in signal.Signals:
        # One that is ignored stays so, or `nohup` would not protect a run.
        is_ignored = signal.getsignal(number) == signal.SIG_IGN
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and not is_ignored:
            signal.signal(number, handler)


def main() -> None:
    # Parallel work is done by --jobs; threads inside numpy would only compete with it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A batch is many small lists and no cycle, which Python would otherwise search again and again.
    gc.set_threshold(100_000)
    # Its last search, as the process ends, would take a tenth of a second and free nothing of use.
    atexit.register(gc.freeze)
    _on_stop_signals(_stop)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for file names that are not UTF-8
    try:
        app()
    except FactorizeError as error:
        say(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"error: {error.filename or 'stdout'}: {error.strerror or error}.")
        sys.exit(1)
