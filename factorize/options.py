"""Declaring each option once, as a field of its job's settings class.

The command, the Python keywords and their help all come from that class. `--help` imports every
module that holds one, so such a module imports nothing slow.
"""

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    ParamSpec,
    TypeAlias,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

import attrs

from factorize.errors import FactorizeError, FactorizeWarning

PathName: TypeAlias = str | os.PathLike[str]
Say: TypeAlias = Callable[[str], None]
Warn: TypeAlias = Callable[[str], None]

Keywords = ParamSpec("Keywords")
Chosen = TypeVar("Chosen", bound="Settings")
Result = TypeVar("Result")

is_called_from_python = ContextVar("called_from_python", default=False)


@dataclass(frozen=True)
class Option:
    """What users are told of a field, and what it takes. Annotate the field's type with it."""

    help: str
    metavar: str | None = None
    _: KW_ONLY
    flag: str | None = None  # if it is not the field's name, as --model is not `models`
    short: str | None = None
    positional: bool = False
    is_input_file: bool = False  # `prepare` records the path and the hash of such a file
    envvar: str | None = None
    min: float | None = None
    max: float | None = None
    # Makes the value from the command line's. Its parameter's type says what the command takes.
    parse: Callable[[Any], Any] | None = None


@dataclass(frozen=True)
class DeclaredOption:
    """One field of a settings class."""

    name: str
    type: Any
    default: Any  # attrs.NOTHING if it is required
    option: Option

    @property
    def flag(self) -> str:
        return self.option.flag or "--" + self.name.replace("_", "-")

    @property
    def value_type(self) -> Any:
        """The type without `| None`."""
        is_union = get_origin(self.type) in (Union, UnionType)
        kinds = [kind for kind in get_args(self.type) if kind is not NoneType]
        return kinds[0] if is_union and len(kinds) == 1 else self.type


def declared_options(settings: type["Settings"]) -> list[DeclaredOption]:
    """List the fields that have an `Option`: the class's own first, then those that it shares."""
    fields = sorted(attrs.fields(settings), key=lambda field: field.inherited)
    return [
        DeclaredOption(field.name, get_args(field.type)[0], field.default, get_args(field.type)[1])
        for field in fields
        if get_origin(field.type) is Annotated
    ]


def option_name(flag: str, keyword: str | None = None) -> str:
    """Spell an option for a message as the user would: `--tune-size`, or `tune_size` in Python."""
    if not is_called_from_python.get():
        return flag
    return f"`{keyword or flag.removeprefix('--').replace('-', '_')}`"


@attrs.frozen(kw_only=True, slots=False)
class Settings:
    """The base of every job's settings. It checks each value against its declaration."""

    def __attrs_post_init__(self) -> None:
        for declared in declared_options(type(self)):
            value = getattr(self, declared.name)
            if value is not None or declared.default is not None:
                _check_value(declared, value)
        self.refuse_contradictions()

    def refuse_contradictions(self) -> None:
        """Raise if the options do not fit together."""


def _check_value(declared: DeclaredOption, value: Any) -> None:
    name, kind = option_name(declared.flag, declared.name), declared.value_type
    if get_origin(kind) is Literal and value not in get_args(kind):
        raise FactorizeError(f"{name} cannot be {value!r}. Give {' or '.join(get_args(kind))}.")
    if kind not in (int, float):
        return
    number = "a whole number" if kind is int else "a number"
    if not isinstance(value, Integral if kind is int else Real):
        raise TypeError(f"{name} is {number}, not {value!r}.")
    minimum, maximum = declared.option.min, declared.option.max
    if minimum is not None and not minimum <= float(value) <= (
        float("inf") if maximum is None else maximum
    ):
        limits = f"from {minimum} up" if maximum is None else f"from {minimum} to {maximum}"
        raise FactorizeError(f"{name} is {number} {limits}, not {value!r}.")


def as_path(argument: PathName) -> Path:
    if not isinstance(argument, str | os.PathLike):
        raise TypeError(f"expected the path of a file, not a {type(argument).__name__}.")
    return Path(argument)


def as_optional_path(argument: PathName | None) -> Path | None:
    return None if argument is None else as_path(argument)


def as_paths(argument: PathName | Iterable[PathName] | None) -> tuple[Path, ...]:
    """Take none, one or several, for an option that may be repeated."""
    if isinstance(argument, str | os.PathLike):
        return (Path(argument),)
    return tuple(map(as_path, argument or ()))


@contextmanager
def called_from_python() -> Iterator[None]:
    """In this block, messages name keyword arguments in place of options."""
    token = is_called_from_python.set(True)
    try:
        yield
    finally:
        is_called_from_python.reset(token)


def with_keywords_of(
    settings: Callable[Keywords, Chosen],
) -> Callable[[Callable[[Chosen, Warn], Result]], Callable[Keywords, Result]]:
    """Turn `job(settings, warn)` into a public function, whose keywords are the settings' fields.

    Editors and type checkers see those keywords with their types, and `help` lists their help.
    """

    def publish(job: Callable[[Chosen, Warn], Result]) -> Callable[Keywords, Result]:
        def public(*args: Keywords.args, **keywords: Keywords.kwargs) -> Result:
            messages: list[str] = []
            try:
                with called_from_python():
                    return job(settings(*args, **keywords), messages.append)
            finally:
                for message in messages:
                    warnings.warn(message, FactorizeWarning, stacklevel=2)

        _describe(public, job, settings)
        return public

    return publish


def _describe(public: Any, job: Callable[..., Any], settings: Any) -> None:
    """Give the public function the job's name and docstring, and the settings' keywords."""
    keywords = [f"    {each.name}: {each.option.help}" for each in declared_options(settings)]
    public.__name__ = public.__qualname__ = job.__name__
    public.__module__ = job.__module__
    public.__doc__ = "\n".join([inspect.getdoc(job) or "", "", "Args:", *keywords])
    parameters = [
        each.replace(annotation=get_args(each.annotation)[0])
        if get_origin(each.annotation) is Annotated
        else each
        for each in inspect.signature(settings).parameters.values()
    ]
    result = inspect.signature(job).return_annotation
    public.__signature__ = inspect.Signature(parameters, return_annotation=result)
