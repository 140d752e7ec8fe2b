"""The texts of a comparison as users give them: in Python's arguments, and on the command line."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from factorize.errors import FactorizeError
from factorize.evaluation.texts import BASELINE, SYSTEM, Text
from factorize.options import PathName

# What Python callers give: a file, its sentences, or several of either for references and runs.
Sentences: TypeAlias = PathName | Iterable[str]
SeveralTexts: TypeAlias = Sentences | Iterable[os.PathLike[str] | Iterable[str]]
Scores: TypeAlias = PathName | Iterable[float]
Input: TypeAlias = Path | Text
Runs: TypeAlias = tuple[Input, ...]


def as_references(argument: SeveralTexts) -> Runs:
    return _inputs(argument, "reference")


def as_system(argument: SeveralTexts | None) -> Runs:
    return _inputs(argument, SYSTEM)


def as_baseline(argument: SeveralTexts | Mapping[str, SeveralTexts] | None) -> dict[str, Runs]:
    if argument is None:
        return {}
    named = argument if isinstance(argument, Mapping) else {BASELINE: argument}
    if len(named) > 1:
        raise TypeError("`baseline` can have only one name.")
    return {name: _inputs(runs, name) for name, runs in named.items()}


def as_candidates(argument: Mapping[str, SeveralTexts] | None) -> dict[str, Runs]:
    if not isinstance(argument, Mapping | None):
        raise TypeError("`candidate` is a dictionary from each system's name to its text.")
    return {name: _inputs(runs, name) for name, runs in (argument or {}).items()}


def as_source(argument: Sentences | None) -> Input | None:
    return _one_input(argument, "source")


def as_subsets(argument: Sentences | None) -> Input | None:
    return _one_input(argument, "subsets")


def as_scores(argument: Mapping[str, Scores | Iterable[Scores]] | None) -> dict[str, Runs]:
    if not isinstance(argument, Mapping | None):
        raise TypeError("`scores` is a dictionary from each measure's name to its scores.")
    return {name: _scores(scores, name) for name, scores in (argument or {}).items()}


def _scores(argument: Any, name: str) -> Runs:
    """Take a file, a list of numbers, or one of either for each output."""
    if isinstance(argument, str | os.PathLike):
        return (Path(argument),)
    items = _items(argument, name)
    if all(isinstance(item, Real | None) for item in items):
        return (Text(name, list(map(str, items))),)
    return tuple(each for n, item in enumerate(items) for each in _scores(item, f"{name}[{n}]"))


def _one_input(argument: Sentences | None, name: str) -> Input | None:
    inputs = _inputs(argument, name)
    if len(inputs) > 1:
        raise TypeError(f"`{name}` is one text: a path, or a list of lines.")
    return inputs[0] if inputs else None


def _inputs(argument: Any, name: str) -> Runs:
    """Give the one or several texts that an argument stands for."""
    if argument is None:
        return ()
    if isinstance(argument, str | os.PathLike):
        return (Path(argument),)
    items = _items(argument, name)
    if not items or isinstance(items[0], str):
        return (_text(items, name),)
    return tuple(
        Path(item) if isinstance(item, str | os.PathLike) else _text(item, f"{name}[{number}]")
        for number, item in enumerate(items)
    )


def _items(argument: Any, name: str) -> list[Any]:
    # Iterating over a dictionary or a DataFrame would give its keys.
    is_table = isinstance(argument, Mapping) or hasattr(argument, "columns")
    if is_table or isinstance(argument, set | bytes) or not isinstance(argument, Iterable):
        raise TypeError(f"{name} must be a path or a list, not {type(argument).__name__}.")
    return list(argument)


def _text(argument: Any, name: str) -> Text:
    lines = _items(argument, name)
    for number, line in enumerate(lines):
        if not isinstance(line, str):
            raise TypeError(f"{name}[{number}] must be a str, not {type(line).__name__}.")
    if lines and all(map(os.path.isfile, lines)):
        raise TypeError(f"{name} is a list of file names, not of sentences. Make each a Path.")
    # `open` leaves the line ends, and a byte-order mark.
    cleaned = [line.removeprefix("\ufeff").rstrip("\r\n").replace("\n", " ") for line in lines]
    return Text(name, cleaned)


def as_measures(lists: str | Iterable[str]) -> tuple[str, ...]:
    """Read the names in one or several lists such as `bleu,tense`."""
    joined = [lists] if isinstance(lists, str) else lists
    names = (name.strip().lower() for names in joined for name in names.split(","))
    return tuple(dict.fromkeys(names))


def parse_file(option: Path) -> Path:
    """It changes nothing, but the command takes the option's type from its signature."""
    return option


def parse_files(options: list[Path]) -> list[Path]:
    return options


def parse_system(options: list[Path]) -> list[Path]:
    for option in options:
        _, has_name, file = str(option).partition("=")
        if has_name and not os.path.lexists(option) and _expanded(file).is_file():
            raise FactorizeError(f"--system takes no name. Write --candidate {option}.")
    return options


def parse_named_files(options: list[str]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for option in options:
        name, _, file = option.partition("=")
        if not (name and file):
            raise FactorizeError(f"{option!r} needs a name. Write NAME=FILE, as in big=big.fr.")
        files.setdefault(name, []).append(_expanded(file))
    return files


def parse_baseline(options: list[str]) -> dict[str, list[Path]]:
    """Read each FILE or NAME=FILE. A file that exists wins, since its own name may hold `=`."""
    names, runs = set(), []
    for option in options:
        name, _, file = option.partition("=")
        if name and file and not os.path.lexists(option):
            names.add(name)
            runs.append(_expanded(file))
        else:
            runs.append(Path(option))
    if len(names) > 1:
        raise FactorizeError("--baseline has several names. Give the others with --candidate.")
    return {next(iter(names), BASELINE): runs}


def _expanded(file: str) -> Path:
    return Path(os.path.expanduser(file))  # noqa: PTH111  # not every shell does after `=`
