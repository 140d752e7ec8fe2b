"""Keeping the results of a recipe's slow steps in factorize's store of finished work."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from experiments.data import WORK
from factorize.jobs.store import Work, fingerprint

T = TypeVar("T")


def fingerprint_of(*inputs: object) -> str:
    """Hash as the store does, but an array by its bytes, since its `repr` leaves most out."""
    return fingerprint(
        *(each.tobytes() if isinstance(each, np.ndarray) else each for each in inputs)
    )


def cached_path(
    name: str, write: Callable[[Path], object], *inputs: object, version: int = 1
) -> Path:
    """Give the file or folder that `write` makes from these inputs, calling it only if need be.

    List the data, settings and models that decide the result. Raise `version` when the code does.
    """
    hashed = fingerprint_of(*inputs)
    work = Work(WORK / f"{name}-{hashed[:16]}", hashed, version)
    if not work.is_finished():
        with work.doing() as folder:
            write(folder / name)
    return work.folder / name


def cached(name: str, compute: Callable[[], T], *inputs: object, version: int = 1) -> T:
    """Give the value that `compute` makes from these inputs, as `cached_path` does for files."""
    path = cached_path(
        name, lambda at: at.write_bytes(pickle.dumps(compute())), *inputs, version=version
    )
    return pickle.loads(path.read_bytes())
