"""Keeping the results of a recipe's slow steps, for as long as their inputs stay the same."""

import hashlib
import inspect
import json
import os
import pickle
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from experiments.data import WORK

T = TypeVar("T")


def _contents(thing: object) -> Iterator[bytes]:
    if isinstance(thing, Path):
        # A model's card is prose, and decides nothing.
        files = sorted(thing.rglob("*")) if thing.is_dir() else [thing]
        for file in files:
            if not file.is_dir() and file.suffix not in (".md", ".pyc"):
                yield file.read_bytes()
    elif inspect.ismodule(thing) or inspect.isclass(thing) or inspect.isroutine(thing):
        yield inspect.getsource(thing).encode()
    elif isinstance(thing, np.ndarray):
        yield f"{thing.dtype}{thing.shape}".encode() + thing.tobytes()
    else:
        yield json.dumps(thing, sort_keys=True).encode()


def fingerprint_of(*inputs: object) -> str:
    """Hash files and folders by their bytes, code by its source, and arrays and JSON by value."""
    digest = hashlib.sha256()
    for thing in inputs:
        for content in _contents(thing):
            digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()[:16]


def cached_path(name: str, write: Callable[[Path], object], *inputs: object) -> Path:
    """Give the file or folder that `write` makes from these inputs, calling it only if need be.

    List all that decides the result: data, settings, models and the code that does the work.
    The result gets its name only when it is whole, so an interrupted step is run again.
    """
    path = WORK / f"{fingerprint_of(*inputs)}-{name}"
    if not path.exists():
        scratch = WORK / f".partial-{os.getpid()}-{path.name}"
        scratch.mkdir(parents=True, exist_ok=True)
        try:
            write(scratch / name)
            (scratch / name).replace(path)
        finally:
            shutil.rmtree(scratch)
    return path


def cached(name: str, compute: Callable[[], T], *inputs: object) -> T:
    """Give the value that `compute` makes from these inputs, as `cached_path` does for files."""
    path = cached_path(
        f"{name}.pickle", lambda at: at.write_bytes(pickle.dumps(compute())), *inputs
    )
    return pickle.loads(path.read_bytes())
