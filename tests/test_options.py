"""One declaration gives the command, the Python keywords and their help."""

import inspect
from pathlib import Path
from typing import Annotated, Literal

import pytest
import typer
from attrs import field, frozen
from typer.testing import CliRunner

from factorize import FactorizeError, FactorizeWarning
from factorize.cli import app as factorize_app
from factorize.cli.building import add_command
from factorize.options import Option, Settings, as_path, as_paths, option_name, with_keywords_of


def numbers(text: str):
    return tuple(map(int, text.split(",")))


@frozen(kw_only=True, slots=False)
class Toy(Settings):
    source: Annotated[Path, Option("What to read.", positional=True)] = field(
        converter=as_path, kw_only=False
    )
    models: Annotated[tuple[Path, ...], Option("Models.", flag="--model")] = field(
        default=(), converter=as_paths
    )
    tune_size: Annotated[int | None, Option("Pairs to draw.", short="-n", min=1)] = None
    engine: Annotated[Literal["moses", "thot"], Option("Who translates.")] = "moses"
    clean: Annotated[bool, Option("Drop bad pairs.")] = True
    columns: Annotated[tuple[int, ...] | None, Option("Which.", parse=numbers)] = None


@with_keywords_of(Toy)
def toy(settings, warn):
    """Do a job."""
    if not settings.clean:
        warn(f"{option_name('--tune-size')} is doubtful")
    return settings


def test_the_command_and_the_function_get_the_same_settings():
    app, seen = typer.Typer(), []

    def command(settings: Toy, loud: bool = False):
        seen.append((settings, loud))

    add_command(app, command)
    words = "a --model m --model n -n 3 --engine thot --columns 2,3 --loud"
    assert CliRunner().invoke(app, words).exit_code == 0
    assert CliRunner().invoke(app, "a --no-clean").exit_code == 0
    assert seen == [
        (toy("a", models=["m", "n"], tune_size=3, engine="thot", columns=(2, 3)), True),
        (Toy("a", clean=False), False),
    ]


def test_the_function_shows_its_keywords_and_their_help():
    assert inspect.signature(toy).parameters["tune_size"].annotation == int | None
    assert toy.__doc__.startswith("Do a job.") and "tune_size: Pairs to draw." in toy.__doc__


def test_messages_name_an_option_as_the_user_wrote_it():
    with pytest.raises(FactorizeError, match="`tune_size` is a whole number from 1 up"):
        toy("a", tune_size=0)
    with pytest.raises(FactorizeError, match="--engine cannot be 'x'"):
        Toy("a", engine="x")
    with pytest.warns(FactorizeWarning, match="`tune_size`") as caught:
        toy("a", clean=False)
    assert caught[0].filename == __file__


def single_options(command, words=()):
    for name in command.list_commands(None) if hasattr(command, "commands") else ():
        yield from single_options(command.get_command(None, name), (*words, name))
    for parameter in command.params if words else ():
        if parameter.opts[0].startswith("-") and not (parameter.multiple or parameter.is_flag):
            yield words, parameter.opts[0]


def test_every_option_that_takes_one_value_refuses_two():
    command = typer.main.get_command(factorize_app)
    options = list(single_options(command))
    assert len(options) > 100
    for words, flag in options:
        with pytest.raises(Exception, match=f"{flag} takes one value, and was given 2 times"):
            command.main([*words, flag, "1", flag, "2"], standalone_mode=False)
