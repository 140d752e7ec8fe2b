"""Faults that the user can repair. The command line shows them without a traceback."""

import importlib
from types import ModuleType


class FactorizeError(Exception):
    """Its message gives the file, line, cause and remedy, as far as they apply."""


class MissingDependencyError(FactorizeError):
    """An optional part is not installed. The message gives the command that installs it."""


def import_extra(module: str, *, extra: str, needed_for: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingDependencyError(
            f"{needed_for} needs the '{extra}' extra ({error}). "
            f'In the factorize checkout, run: pip install ".[{extra}]"'
        ) from error
