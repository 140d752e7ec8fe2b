"""Hashes of inputs, code and models, by which a change is noticed."""

import hashlib
import importlib.metadata
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import factorize
from factorize.errors import FactorizeError
from factorize.workflows.labelling.labeller import Labeller, LabelSettings

_PACKAGE = Path(factorize.__file__).parent
SHIPPED_MODELS = _PACKAGE / "models"


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _combined(paths: Iterable[Path], *texts: str) -> str:
    hashes = [file_sha256(path) for path in sorted(paths) if path.is_file()]
    return hashlib.sha256(" ".join([*hashes, *texts]).encode()).hexdigest()


def _version(distribution: str) -> str:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(distribution)
    return ""


def code_sha256() -> str:
    """Not the version number, which stays the same while a checkout changes."""
    return _combined(_PACKAGE.rglob("*.py"), _version("sacremoses"))


def _tagger_sha256(settings: LabelSettings) -> str:
    if settings.tagger == "builtin":
        return _combined((SHIPPED_MODELS / "tagger").iterdir())
    if settings.tagger == "treetagger":
        folder = settings.tagger_model or os.getenv("TAGDIR") or os.getenv("TREETAGGER_HOME")
        return _combined(Path(folder).glob("lib/english*") if folder else ())
    from factorize.tagging.spacy_tagger import DEFAULT_PIPELINE

    name = settings.tagger_model or DEFAULT_PIPELINE
    if Path(name).is_dir():
        return _combined(Path(name).rglob("*"), _version("spacy"))
    return _combined((), name, _version(name), _version("spacy"))


@dataclass(frozen=True)
class PinnedLabelling:
    """Settings, with the hashes that their files had when the run began."""

    settings: LabelSettings
    tagger_sha256: str
    model_sha256s: tuple[str, ...]
    label_sets: tuple[tuple[str, ...], ...]

    def describe_models(self) -> list[dict[str, object]]:
        names = list(map(str, self.settings.models)) or ["builtin"]
        return [
            {"name": name, "sha256": sha256, "labels": list(labels)}
            for name, sha256, labels in zip(names, self.model_sha256s, self.label_sets, strict=True)
        ]


def pin(settings: LabelSettings) -> PinnedLabelling:
    """Paths become absolute, since workers and later commands start elsewhere."""
    models = tuple(path if path == Path("builtin") else path.resolve() for path in settings.models)
    settings = replace(settings, models=models)
    if settings.tagger_model and Path(settings.tagger_model).is_dir():
        settings = replace(settings, tagger_model=str(Path(settings.tagger_model).resolve()))
    return _pinned(Labeller(settings))


def _pinned(labeller: Labeller) -> PinnedLabelling:
    return PinnedLabelling(
        labeller.settings,
        _tagger_sha256(labeller.settings),
        tuple(model.fingerprint for model in labeller.models),
        tuple(model.labels for model in labeller.models),
    )


@lru_cache(maxsize=1)
def pinned_labeller(pinned: PinnedLabelling) -> Labeller:
    """Keyed by the hashes, because a cluster's worker outlives a model that is trained again."""
    labeller = Labeller(pinned.settings)
    if _pinned(labeller) != pinned:
        raise FactorizeError(
            "a worker's tagger or model differs from the one that this run began with. "
            "Give every machine the same files at the same paths, and run again."
        )
    return labeller
