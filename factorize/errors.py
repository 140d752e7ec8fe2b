"""Faults that the user can repair, and warnings, as the command line and Python report them."""

import importlib
import importlib.util
import re
import shlex
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType

# A remedy names this environment's Python, since `just` may run another than the user's shell does.
PYTHON = shlex.quote(sys.executable)
# An option in a message. Text in backticks is a quoted command line, and stays as it is.
_OPTION = re.compile(r"`[^`]*`|(?<![\w-])--([a-z][a-z-]*[a-z])")


class FactorizeError(Exception):
    """Its message gives the file, line, cause and remedy, as far as they apply."""


class MissingDependencyError(FactorizeError):
    """An optional part is not installed. The message gives the command that installs it."""


class FactorizeWarning(UserWarning):
    """Input that is doubtful, but that can be used."""


def with_keywords(message: str) -> str:
    """Name each option as Python's keyword argument: --tune-size becomes `tune_size`."""
    return _OPTION.sub(lambda m: f"`{m[1].replace('-', '_')}`" if m[1] else m[0], message)


@contextmanager
def reporting_to_python() -> Iterator[Callable[[str], None]]:
    """Run a command's code for a public function, and yield the function that takes its warnings.

    Errors and warnings name keyword arguments in place of options. The warnings are issued at
    the end, so that they point at the line that called the public function.
    """
    messages: list[str] = []
    try:
        yield messages.append
    except FactorizeError as error:
        error.args = (with_keywords(str(error)),)
        raise
    finally:
        for message in messages:
            # The frames are this one, contextlib's, the public function's and its caller's.
            warnings.warn(with_keywords(message), FactorizeWarning, stacklevel=4)


def is_installed(*modules: str) -> bool:
    """Whether all these optional modules are there. None is imported, so the answer is quick."""
    return all(importlib.util.find_spec(module) for module in modules)


def import_extra(module: str, *, extra: str, needed_for: str) -> ModuleType:
    """Import an optional module, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        # pip adds the extra to the copy that is installed, whether from a checkout, a wheel or git.
        raise MissingDependencyError(
            f"{needed_for} needs the '{extra}' extra, which {sys.prefix} lacks ({error}). "
            f'Run: {PYTHON} -m pip install "factorize-mt[{extra}]"'
        ) from error
