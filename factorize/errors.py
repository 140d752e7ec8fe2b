"""Faults that the user can repair, and warnings, as the command line and Python report them."""

import importlib
import importlib.util
import shlex
import sys
from types import ModuleType

# A remedy names this environment's Python, since `just` may run another than the user's shell does.
PYTHON = shlex.quote(sys.executable)


class FactorizeError(Exception):
    """Its message gives the file, line, cause and remedy, as far as they apply."""


class MissingDependencyError(FactorizeError):
    """An optional part is not installed. The message gives the command that installs it."""


class FactorizeWarning(UserWarning):
    """Something to know about a result, such as a fault that `force` passed over."""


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
