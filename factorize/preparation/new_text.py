"""Opening a prepared folder, to prepare new English text exactly as its corpus was."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.forcing import refuse_unless_forced
from factorize.formats.files import refuse_overwriting, write_lines
from factorize.formats.lines import in_batches, name_of
from factorize.formats.sentences import read_sentences
from factorize.formats.table_options import TableReading
from factorize.jobs.workers import Workers, local_workers
from factorize.labelling.classifier.model import DEFAULT_ALIAS, SHIPPED_FOLDER
from factorize.labelling.factors.formats import FACTOR_WRITERS, writer_for
from factorize.labelling.labeller import LabelSettings
from factorize.labelling.pinning import PinnedLabelling, pin
from factorize.options import Warn
from factorize.preparation import raw_text, worker
from factorize.preparation.folder import copy_models, sizes_of_files
from factorize.preparation.input_settings import InputSettings
from factorize.preparation.manifest import (
    MANIFEST,
    SOURCE_LANGUAGE,
    Layout,
    Manifest,
    StoredModel,
    read_manifest,
)
from factorize.preparation.reading import decode_lines, refuse_factored
from factorize.preparation.settings import TextSettings
from factorize.text.normalizer import NORMALIZER_VERSION
from factorize.text.truecaser import Truecaser

# An older folder holds no copy of its model, and calls this one `builtin`.
_FIRST_BUILTIN = SHIPPED_FOLDER / "boundedness-1"
_SETTINGS_NEEDED = (
    *("normalize", "tokenize", "truecase"),
    *("label", "tagger", "tagger_model", "min_confidence", "format"),
)


@dataclass(frozen=True)
class Preparation:
    """The steps that a prepared folder's English went through. Each line in gives one line out."""

    folder: Path
    manifest: Manifest
    text: TextSettings
    truecaser: Truecaser
    labelling: PinnedLabelling | None

    @classmethod
    def open(
        cls,
        folder: Path,
        *,
        plain: bool = False,
        models: Sequence[Path] = (),
        force: bool = False,
        warn: Warn = lambda message: None,
    ) -> "Preparation":
        """Open a folder from `prepare` or `save`. With `plain`, no model is loaded.

        `models` says where the models are now, for a folder that holds no copy of them.
        """
        manifest = read_manifest(folder)
        text = _text_settings(folder, manifest)
        preparation = cls(folder, manifest, text, _truecaser(folder, manifest, force, warn), None)
        if plain or not manifest.settings["label"]:
            return preparation
        paths = models or [_model_path(folder, model) for model in manifest.models]
        pinned = preparation._pin(paths)
        _check_labelling(folder, manifest, pinned, force, warn)
        return replace(preparation, labelling=pinned)

    def with_models(self, models: Sequence[Path]) -> "Preparation":
        """Give the same preparation, with other models to label the verbs."""
        return replace(self, labelling=self._pin(models))

    def _pin(self, models: Sequence[Path]) -> PinnedLabelling:
        stored = self.manifest.settings
        tagger, tagger_model = stored["tagger"], stored["tagger_model"]
        return pin(LabelSettings(tagger, tagger_model, tuple(models), stored["min_confidence"]))

    def plain(self, lines: Sequence[str]) -> list[str]:
        """Normalise, tokenise and truecase."""
        return self.truecased(raw_text.tokenized(lines, SOURCE_LANGUAGE, self.text))

    def factored(self, lines: Sequence[str]) -> list[str]:
        """Do as `plain` does, and write each token as word|LABEL."""
        if not self.labelling:
            raise FactorizeError(f"{self.folder}: it was prepared without labels.")
        tokenized = raw_text.tokenized(lines, SOURCE_LANGUAGE, self.text)
        factored, _ = worker.labelled(tokenized, self.truecased(tokenized), self.labelling)
        return decode_lines(factored)

    def truecased(self, tokenized: Sequence[str]) -> list[str]:
        return self.truecaser.truecase("\n".join(tokenized)).split("\n") if tokenized else []

    def save(self, folder: Path) -> None:
        """Write all that `open` needs into `folder`, without the corpus."""
        folder.mkdir(parents=True, exist_ok=True)
        layout = Layout(folder, self.text.language)
        settings = self.manifest.settings.copy()
        settings["label"] = self.labelling is not None
        settings["draw_from"] = None
        paths, models = [], []
        if settings["truecase"]:
            paths.append(layout.truecaser(SOURCE_LANGUAGE))
            shutil.copyfile(self.folder / paths[0].name, paths[0])
        if self.labelling:
            models = copy_models(self.labelling, layout)
            for model in models:
                model["name"] = model["folder"]  # a path on this machine would mislead elsewhere
                paths += sorted((folder / model["folder"]).iterdir())
        replace(
            self.manifest,
            inputs={},  # these name the user's files
            corpora=[],
            columns={},
            forced=[],
            files_sha256={},
            settings=settings,
            models=models,
            files=sizes_of_files(paths, folder),
            tagger_sha256=self.labelling.tagger_sha256 if self.labelling else None,
        ).save(folder)


def _text_settings(folder: Path, manifest: Manifest) -> TextSettings:
    stored = manifest.settings
    missing = [name for name in _SETTINGS_NEEDED if name not in stored]
    if missing or stored["format"] not in FACTOR_WRITERS:
        lacking = ", ".join(missing) or "a known format"
        raise FactorizeError(
            f"{folder / MANIFEST}: damaged, as its settings lack {lacking}. "
            "Run `factorize prepare` again."
        )
    version = manifest.normalizer_version
    if not 1 <= version <= NORMALIZER_VERSION:
        raise FactorizeError(
            f"{folder / MANIFEST}: its text was normalised by the rules of version {version}, "
            "which this factorize lacks. Upgrade factorize."
        )
    return TextSettings(manifest.target_language, stored["normalize"], stored["tokenize"], version)


def _truecaser(folder: Path, manifest: Manifest, force: bool, warn: Warn) -> Truecaser:
    if not manifest.settings["truecase"]:
        return Truecaser(())
    path = Layout(folder, manifest.target_language).truecaser(SOURCE_LANGUAGE)
    truecaser = Truecaser.load(path)
    if manifest.files.get(path.name) not in (None, path.stat().st_size):
        fault = (
            f"{path}: it has changed since the corpus was truecased, so new text would get other "
            "letter case than the system knows. Copy it again, or run `factorize prepare` again."
        )
        refuse_unless_forced([fault], force, warn)
    return truecaser


def _model_path(folder: Path, model: StoredModel) -> Path:
    if "folder" in model:
        return folder / model["folder"]
    return _FIRST_BUILTIN if model["name"] == DEFAULT_ALIAS else Path(model["name"])


def _check_labelling(
    folder: Path, manifest: Manifest, pinned: PinnedLabelling, force: bool, warn: Warn
) -> None:
    if pinned.label_sets != manifest.label_sets:
        raise FactorizeError(
            f"{folder}: these models give other factors than its corpus has. "
            "Use those in its manifest."
        )
    if pinned.model_sha256s != tuple(model["sha256"] for model in manifest.models):
        fault = (
            f"{folder}: its corpus was labelled by another model, so new text would get other "
            "labels than the system knows. Use that model, or run `factorize prepare` again."
        )
        refuse_unless_forced([fault], force, warn)
    # No fault: a folder keeps no copy of the tagger, and the verbs that it finds get true labels.
    if pinned.tagger_sha256 != manifest.tagger_sha256:
        warn(
            f"the tagger has changed since {folder} was labelled, so a few verbs may be found "
            "differently. Its system can still translate the text."
        )


def prepare_new_text(settings: InputSettings, warn: Warn) -> None:
    """Prepare a file as a folder's corpus was prepared, for `factorize prepare-input`."""
    preparation = Preparation.open(
        settings.folder,
        plain=settings.plain,
        models=settings.models,
        force=settings.force,
        warn=warn,
    )
    if settings.format and not preparation.labelling:
        raise FactorizeError("--format writes labels, and this text gets none. Leave it out.")
    with local_workers(settings.jobs) as workers:
        _write_prepared(preparation, settings, workers, warn)


def _write_prepared(
    preparation: Preparation, settings: InputSettings, workers: Workers, warn: Warn
) -> None:
    manifest, output = preparation.manifest, settings.output
    protected = [settings.source, *(settings.folder / name for name in (MANIFEST, *manifest.files))]
    tokenize = partial(raw_text.tokenized, language=SOURCE_LANGUAGE, settings=preparation.text)
    tokenized = workers.map(tokenize, _plain_batches(settings, warn))
    if not preparation.labelling:
        refuse_overwriting([output], protected)
        write_lines(output, (line for lines in tokenized for line in preparation.truecased(lines)))
        return
    job = worker.Labelling(preparation.labelling, settings.format or manifest.settings["format"])
    writer = writer_for(job.format, job.pinned.label_sets)
    refuse_overwriting(writer.paths(output), protected)
    batches = ((lines, preparation.truecased(lines)) for lines in tokenized)
    writer.write(output, workers.map(partial(_label, job), batches))


def _plain_batches(settings: InputSettings, warn: Warn) -> Iterator[list[str]]:
    # To drop a flawed unit would shift all later lines of the output.
    on_flaws = warn if settings.force else None
    tables = TableReading(settings)
    lines = read_sentences(settings.source, field=settings.field, tables=tables, warn=on_flaws)
    for batch in in_batches(lines):
        if batch.first_line == 1:
            refuse_factored(batch.lines, name_of(settings.source))
        yield batch.lines


def _label(job: worker.Labelling, batch: tuple[list[str], list[str]]) -> list[bytes]:
    factored, _ = worker.labelled(*batch, job.pinned)
    return worker.converted(job, factored)
