"""Pinning a tagger and models by their hashes, so that a change is noticed."""

import hashlib
import importlib.metadata
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.files import writing_to
from factorize.jobs.store import content_sha256
from factorize.labelling.classifier.model import SHIPPED_FOLDER, is_shipped_name
from factorize.labelling.labeller import Labeller, LabelSettings

# Raise this when the code finds other verbs with the same tagger, so that stored steps run again.
_FINDER_VERSION = "3"


def _combined_sha256(paths: Iterable[Path], *texts: str) -> str:
    hashes = [content_sha256(path) for path in sorted(paths) if path.is_file()]
    return hashlib.sha256(" ".join([*hashes, *texts]).encode()).hexdigest()


def _version(distribution: str) -> str:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(distribution)
    return ""


def tagger_sha256(settings: LabelSettings) -> str:
    """Hash all that decides which verbs are found."""
    return _combined_sha256((), _files_sha256(settings), _FINDER_VERSION)


def _files_sha256(settings: LabelSettings) -> str:
    if settings.tagger == "builtin":
        return _combined_sha256(
            path for path in (SHIPPED_FOLDER / "tagger").iterdir() if path.suffix != ".md"
        )
    if settings.tagger == "treetagger":
        folder = settings.tagger_model or os.getenv("TAGDIR") or os.getenv("TREETAGGER_HOME")
        return _combined_sha256(Path(folder).glob("lib/english*") if folder else ())
    from factorize.labelling.tagging.spacy_tagger import DEFAULT_PIPELINE

    name = settings.tagger_model or DEFAULT_PIPELINE
    if Path(name).is_dir():
        return _combined_sha256(Path(name).rglob("*"), _version("spacy"))
    return _combined_sha256((), name, _version(name), _version("spacy"))


@dataclass(frozen=True)
class PinnedLabelling:
    """Settings, with the hashes that their files had when the run began."""

    settings: LabelSettings
    tagger_sha256: str
    model_sha256s: tuple[str, ...]
    label_sets: tuple[tuple[str, ...], ...]
    # The first model's files, if this run trained it: a worker on another machine has no copy.
    trained_files: dict[str, bytes] = field(default_factory=dict, compare=False, repr=False)


def pin(settings: LabelSettings) -> PinnedLabelling:
    """Load the models, and record their hashes.

    Paths become absolute, since workers and later commands start elsewhere.
    """
    models = tuple(
        path if is_shipped_name(path) else Path(os.path.realpath(path)) for path in settings.models
    )
    settings = replace(settings, models=models)
    if settings.tagger_model and Path(settings.tagger_model).is_dir():
        settings = replace(settings, tagger_model=str(Path(settings.tagger_model).resolve()))
    return _pinned(Labeller(settings))


def pin_with_trained(settings: LabelSettings, trained: Path) -> PinnedLabelling:
    """Pin the settings with a model before their own, which travels to the workers."""
    pinned = pin(replace(settings, models=(trained, *settings.models)))
    files = {path.name: path.read_bytes() for path in trained.iterdir()}
    return replace(pinned, trained_files=files)


def _pinned(labeller: Labeller) -> PinnedLabelling:
    return PinnedLabelling(
        labeller.settings,
        tagger_sha256(labeller.settings),
        tuple(model.fingerprint for model in labeller.models),
        tuple(model.labels for model in labeller.models),
    )


@lru_cache(maxsize=1)
def pinned_labeller(pinned: PinnedLabelling) -> Labeller:
    """Load a labeller once in each process, and check that its files are the pinned ones.

    The cache is keyed by the hashes, because a cluster's worker outlives a retrained model.
    """
    labeller = _with_trained_files(pinned) if pinned.trained_files else Labeller(pinned.settings)
    if replace(_pinned(labeller), settings=pinned.settings) != pinned:
        raise FactorizeError(
            "a worker's tagger or model differs from the one that this run began with. "
            "Give every machine the same files at the same paths, and run again."
        )
    return labeller


def _with_trained_files(pinned: PinnedLabelling) -> Labeller:
    with tempfile.TemporaryDirectory() as folder, writing_to(Path(folder)):
        for name, content in pinned.trained_files.items():
            Path(folder, name).write_bytes(content)
        models = (Path(folder), *pinned.settings.models[1:])
        return Labeller(replace(pinned.settings, models=models))
