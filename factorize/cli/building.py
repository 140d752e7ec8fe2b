"""Making a typer command from a function that takes a settings class."""

import inspect
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

import attrs
import typer
from typer.core import TyperCommand

from factorize.options import DeclaredOption, Settings, declared_options

# typer shows a value without a metavar by its Python type.
_METAVAR_OF_TYPE = {
    "<int>": "N",
    "<int range>": "N",
    "<float>": "X",
    "<float range>": "X",
    "<path>": "FILE",
}


class _Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [each for each in self.params if each.param_type_name == "argument"]
        return ["[OPTIONS]", *map(_argument_name, arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for title, kind in ("Arguments", "argument"), ("Options", "option"):
            parameters = [each for each in self.get_params(ctx) if each.param_type_name == kind]
            if rows := [row for each in parameters if (row := _help_row(each, ctx))]:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a second value for an option that takes one, which would replace the first."""
        _, _, parameters_seen = self.make_parser(ctx).parse_args(args=list(args))
        for parameter, times in Counter(parameters_seen).items():
            takes_one = not (parameter.multiple or getattr(parameter, "is_flag", False))
            if times > 1 and takes_one and not ctx.resilient_parsing:
                ctx.fail(f"{parameter.opts[0]} takes one value, and was given {times} times.")
        return super().parse_args(ctx, args)


def _argument_name(argument: Any) -> str:
    """Give the metavar as it is declared. typer would put further brackets and a type around it."""
    return argument.metavar or argument.name.upper()


def _help_row(parameter: Any, ctx: Any) -> tuple[str, str] | None:
    if not (row := parameter.get_help_record(ctx)):
        return None
    name, text = row
    if parameter.param_type_name == "argument":
        return _argument_name(parameter), text
    for python_type, metavar in _METAVAR_OF_TYPE.items():
        name = name.replace(python_type, metavar)
    return name, text


def add_command(app: typer.Typer, function: Callable[..., None]) -> None:
    """Add `function(settings, ...)`. Its further parameters are typer's, such as `--json`."""
    name = function.__name__.replace("_", "-")
    first, *further = inspect.signature(function).parameters.values()
    if not (inspect.isclass(first.annotation) and issubclass(first.annotation, Settings)):
        app.command(name, cls=_Command)(function)
        return
    options = declared_options(first.annotation)

    def command(**arguments: Any) -> None:
        values = {each.name: _value(each, arguments.pop(each.name)) for each in options}
        function(first.annotation(**values), **arguments)

    further = [each.replace(kind=each.KEYWORD_ONLY) for each in further]
    parameters = [*map(_parameter, options), *further]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(name, cls=_Command, help=inspect.getdoc(function))(command)


def _value(declared: DeclaredOption, argument: Any) -> Any:
    if argument is None:
        return declared.default
    if declared.option.parse:
        return declared.option.parse(argument)
    return tuple(argument) if isinstance(argument, list) else argument


def _parameter(declared: DeclaredOption) -> inspect.Parameter:
    option, kind, default = declared.option, declared.type, declared.default
    # typer gets None for these when they are left out, and `_value` then gives the real default.
    if option.parse:
        (taken,) = inspect.signature(option.parse).parameters.values()
        kind, default = taken.annotation | None, None
    elif get_origin(kind) is tuple:
        kind, default = list[get_args(kind)[0]] | None, None  # type: ignore[misc]
    if declared.default is attrs.NOTHING:
        default = inspect.Parameter.empty

    details: dict[str, Any] = {"help": option.help, "metavar": option.metavar}
    details |= {"envvar": option.envvar, "min": option.min, "max": option.max}
    if option.positional:
        described = typer.Argument(**details)
    else:
        described = typer.Option(*_flags(declared), **details)
    return inspect.Parameter(
        declared.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[kind, described],
    )


def _flags(declared: DeclaredOption) -> list[str]:
    flag = declared.flag
    if declared.value_type is bool and declared.default is not False:
        flag += "/--no-" + flag.removeprefix("--")
    return [flag, declared.option.short] if declared.option.short else [flag]
