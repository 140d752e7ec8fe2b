"""An experiment's steps, as data: they can be printed, compared with an earlier run, or run.

A step works in an empty folder of its own. Among the arguments of its actions, a `Path` is
something it reads, and a plain string names a file in that folder. So its inputs are known
without a second list, which could be incomplete.
"""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

# Becomes a number when the command starts. It changes no result, so it must not redo a step.
THREADS = "${THREADS}"


@dataclass(frozen=True)
class Command:
    arguments: tuple[str | Path, ...]
    stdin: str | Path | None = None
    stdout: str | None = None

    def __str__(self) -> str:
        words = [
            f'"{word}"' if THREADS in word else shlex.quote(word)
            for word in map(str, self.arguments)
        ]
        for sign, file in ("<", self.stdin), (">", self.stdout):
            if file:
                words += [sign, shlex.quote(str(file))]
        return " ".join(words)


@dataclass(frozen=True)
class Call:
    """A module-level function. The first line of its docstring describes it in a dry run."""

    function: Callable[..., None]
    arguments: tuple[object, ...]

    def __str__(self) -> str:
        summary = (self.function.__doc__ or self.function.__name__).partition("\n")[0]
        return f"# factorize: {summary}"


def command(
    *arguments: str | Path, stdin: str | Path | None = None, stdout: str | None = None
) -> Command:
    return Command(arguments, stdin, stdout)


def call(function: Callable[..., None], *arguments: object) -> Call:
    return Call(function, arguments)


@dataclass(frozen=True)
class Step:
    folder: Path
    actions: list[Command | Call]
    outputs: list[str]  # all else that it writes is deleted when it succeeds

    def arguments(self) -> Iterator[object]:
        for action in self.actions:
            yield from _flattened(action.arguments)
            if isinstance(action, Command):
                yield from (action.stdin, action.stdout)

    def inputs(self) -> list[Path]:
        return [argument for argument in self.arguments() if isinstance(argument, Path)]


def _flattened(value: object) -> Iterator[object]:
    if isinstance(value, list | tuple):
        yield len(value)
        for item in value:
            yield from _flattened(item)
    else:
        yield value
