"""The output folder: one run at a time, and never files of two runs under one manifest."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from factorize.errors import FactorizeError
from factorize.formats.files import refuse_overwriting
from factorize.labelling.classifier.model import DEFAULT_ALIAS
from factorize.labelling.pinning import PinnedLabelling, pinned_labeller
from factorize.preparation.manifest import MANIFEST, Layout, Manifest, StoredModel, read_manifest

WORK = ".prepare"
LOCK = ".prepare.lock"
_SECONDS_TO_COPY = 60  # a copied folder's files may be a little younger than its manifest


@dataclass(frozen=True)
class OutputFolder:
    path: Path

    @property
    def batches(self) -> Path:
        """Where finished batches wait, so that a run can resume."""
        return self.path / WORK / "batches"

    @property
    def raw_batches(self) -> Path:
        """Where the corpora wait as they were read. No other run uses them."""
        return (self.path / WORK / "raw").resolve()

    @property
    def staging(self) -> Path:
        """Where the files are written. A resumed run goes on with those of the splits."""
        return self.path / WORK / "staging"

    @property
    def _record(self) -> Path:
        """Where a manifest waits while its files are moved, in case the run is killed."""
        return self.path / WORK / "moving"

    def earlier_outputs(self) -> list[Path]:
        """List the files here that an earlier run wrote."""
        folders = [folder for folder in (self.path, self._record) if (folder / MANIFEST).exists()]
        names = {name for folder in folders for name in read_manifest(folder).files}
        # Found by listing, so that no name in a manifest can lead out of the folder.
        present = [*self.path.iterdir(), *self.path.glob("models/*/*")]
        return [path for path in present if path.relative_to(self.path).as_posix() in names]

    def refuse_clashes(self, staged: Iterable[Path], inputs: Iterable[Path]) -> None:
        """Refuse to publish files over an input, or over anything else of the user's."""
        earlier = self.earlier_outputs()
        outputs = [*(self.path / path.relative_to(self.staging) for path in staged), *earlier]
        refuse_overwriting(outputs, inputs)
        if blocked := [above for path in outputs for above in path.parents if above.is_file()]:
            raise FactorizeError(
                f"{blocked[0]}: a file has the name of a folder to write. Move it."
            )
        if taken := [path for path in outputs if path.is_dir()]:
            raise FactorizeError(f"{taken[0]}: a folder has the name of an output. Move it.")
        if foreign := [path for path in outputs if path.exists() and path not in earlier]:
            raise FactorizeError(
                f"{foreign[0]}: this file has the name of an output, and `prepare` did not write "
                "it. Move it, or choose another folder."
            )

    def clear_staging(self, keep: Collection[Path]) -> None:
        for path in self.staging.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            elif path not in keep:
                path.unlink()

    def edited_files(self) -> list[str]:
        """List the files that the user has changed since an earlier run wrote them."""
        if not (self.path / MANIFEST).exists():
            return []
        manifest = read_manifest(self.path)
        # Without hashes, a change that keeps a file's size shows only in its time.
        written = (self.path / MANIFEST).stat().st_mtime + _SECONDS_TO_COPY
        present = {path.relative_to(self.path).as_posix(): path for path in self.earlier_outputs()}
        return sorted(
            str(path)
            for name, path in present.items()
            if manifest.was_edited(self.path, name)
            or (not manifest.files_sha256 and path.stat().st_mtime > written)
        )

    def publish(self, manifest: Manifest) -> None:
        """Replace an earlier run's files by the staged ones. No manifest stands in between."""
        earlier = self.earlier_outputs()
        self._record.mkdir(exist_ok=True)
        if (self.path / MANIFEST).exists():
            (self.path / MANIFEST).replace(self._record / MANIFEST)
        for path in earlier:
            path.unlink()
            if path.parent != self.path:
                _remove_if_empty(path.parent, path.parent.parent)
        manifest.save(self._record)
        for name in manifest.files:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.staging / name).replace(self.path / name)
        (self._record / MANIFEST).replace(self.path / MANIFEST)
        shutil.rmtree(self.path / WORK)


@contextmanager
def claim_folder(path: Path) -> Iterator[OutputFolder]:
    """Lock the folder for one run, and give it a place to stage its files.

    The system drops the lock when a process dies, so a killed run never blocks the next.
    """
    if os.path.lexists(path) and not path.is_dir():
        what = "a file" if path.exists() else "a link that leads nowhere"
        raise FactorizeError(f"{path}: this is {what}. Name a folder to write into.")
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
        shutil.rmtree(folder.raw_batches, ignore_errors=True)
        folder.staging.mkdir(parents=True, exist_ok=True)
        yield folder
    finally:
        shutil.rmtree(folder.raw_batches, ignore_errors=True)
        _remove_if_empty(folder.staging, path / WORK)  # they stay if they hold work to resume
        lock.release()


def _remove_if_empty(*folders: Path) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()


def copy_models(pinned: PinnedLabelling, layout: Layout) -> list[StoredModel]:
    """Save each model in the folder, and describe it for the manifest."""
    names = list(map(str, pinned.settings.models)) or [DEFAULT_ALIAS]
    described = []
    for number, model in enumerate(pinned_labeller(pinned).models):
        copy = layout.model(number + 1)
        model.save(copy)
        described.append(
            StoredModel(
                name=model.task if number == 0 and pinned.trained_files else names[number],
                sha256=model.fingerprint,
                labels=list(model.labels),
                folder=copy.relative_to(layout.folder).as_posix(),
            )
        )
    return described


def sizes_of_files(paths: Iterable[Path], folder: Path) -> dict[str, int]:
    """Give each file's size, by its name within `folder`."""
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths}
