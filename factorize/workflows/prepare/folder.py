"""The output folder: one run at a time, and never files of two runs under one manifest."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from factorize.corpus.manifest import MANIFEST, Layout, Manifest, StoredModel, read_manifest
from factorize.errors import FactorizeError
from factorize.files import refuse_overwriting
from factorize.workflows.prepare.fingerprints import PinnedLabelling, pinned_labeller

WORK = ".prepare"
LOCK = ".prepare.lock"


@dataclass(frozen=True)
class OutputFolder:
    path: Path

    @property
    def shards(self) -> Path:
        return self.path / WORK / "shards"

    @property
    def staging(self) -> Path:
        return self.path / WORK / "staging"

    @property
    def _record(self) -> Path:
        """Holds a manifest whose files are being moved, in case the run is killed meanwhile."""
        return self.path / WORK / "moving"

    def earlier_outputs(self) -> list[Path]:
        folders = [folder for folder in (self.path, self._record) if (folder / MANIFEST).exists()]
        names = {name for folder in folders for name in read_manifest(folder).files}
        return [path for path in self.path.iterdir() if path.name in names]

    def refuse_clashes(self, outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
        earlier = self.earlier_outputs()
        outputs = [*outputs, *earlier]
        refuse_overwriting(outputs, inputs)
        if taken := [path for path in outputs if path.is_dir()]:
            raise FactorizeError(f"{taken[0]}: a folder has the name of an output. Move it.")
        if foreign := [path for path in outputs if path.exists() and path not in earlier]:
            raise FactorizeError(
                f"{foreign[0]}: this file has the name of an output, and `prepare` did not write "
                "it. Move it, or choose another folder."
            )

    def publish(self, manifest: Manifest) -> None:
        """Replace an earlier run's files by the staged ones. No manifest stands in between."""
        earlier = self.earlier_outputs()
        self._record.mkdir(exist_ok=True)
        if (self.path / MANIFEST).exists():
            (self.path / MANIFEST).replace(self._record / MANIFEST)
        for path in earlier:
            path.unlink()
        manifest.save(self._record)
        for name in manifest.files:
            (self.staging / name).replace(self.path / name)
        (self._record / MANIFEST).replace(self.path / MANIFEST)
        shutil.rmtree(self.path / WORK)


@contextmanager
def claim_folder(path: Path) -> Iterator[OutputFolder]:
    """The system drops the lock when a process dies, so a killed run never blocks the next."""
    if path.exists() and not path.is_dir():
        raise FactorizeError(f"{path}: this is a file. Name a folder to write into.")
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise FactorizeError(
            f"{path}: another `factorize prepare` is writing here. "
            "Wait for it, or choose another folder."
        ) from error
    folder = OutputFolder(path)
    try:
        shutil.rmtree(folder.staging, ignore_errors=True)
        folder.staging.mkdir(parents=True)
        yield folder
    finally:
        shutil.rmtree(folder.staging, ignore_errors=True)
        with suppress(OSError):  # it stays if it holds shards to resume from
            (path / WORK).rmdir()
        lock.release()


def copy_models(pinned: PinnedLabelling, layout: Layout) -> list[StoredModel]:
    """Save each model in the folder, and describe it for the manifest."""
    names = list(map(str, pinned.settings.models)) or ["builtin"]
    described = []
    for factor, (name, model) in enumerate(
        zip(names, pinned_labeller(pinned).models, strict=True), 1
    ):
        model.save(layout.model(factor))
        folder = layout.model(factor).relative_to(layout.folder).as_posix()
        described.append(
            StoredModel(name=name, sha256=model.fingerprint, labels=[*model.labels], folder=folder)
        )
    return described


def sizes_of_files(paths: Iterable[Path], folder: Path) -> dict[str, int]:
    """Give each file's size, by its name within `folder`."""
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths}
