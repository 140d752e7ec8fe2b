"""One run of `prepare`, from checking its arguments to publishing its folder."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from attrs import evolve

from factorize import __version__
from factorize.errors import FactorizeError
from factorize.formats.files import STANDARD_STREAM
from factorize.formats.lines import read_aligned
from factorize.formats.pairs import is_rereadable
from factorize.formats.table_options import TableReading
from factorize.jobs.batches import BatchStore
from factorize.jobs.progress import Progress, no_progress
from factorize.jobs.store import content_sha256
from factorize.jobs.workers import Workers, local_workers
from factorize.labelling.classifier.features import ENCODER_FEATURES
from factorize.labelling.labeller import LabelSettings
from factorize.labelling.pinning import PinnedLabelling, pin, pin_with_trained
from factorize.options import Warn, option_name, with_keywords_of
from factorize.preparation import worker
from factorize.preparation.cleaning import DROP_REASONS, count_decisions
from factorize.preparation.corpora import read_corpora
from factorize.preparation.disk import Disk
from factorize.preparation.folder import claim_folder, copy_models, sizes_of_files
from factorize.preparation.manifest import SPLITS, InputFile, Layout, Manifest
from factorize.preparation.outputs import FolderWriter, growing_paths, output_paths
from factorize.preparation.selection import Selector
from factorize.preparation.settings import PrepareSettings
from factorize.preparation.worker import Labelling

_BYTES_OF_A_LONG_JOB = 6_000_000  # about 18,000 pairs


@dataclass(frozen=True)
class Prepared:
    manifest: Manifest
    reused_batches: int  # from a run that did not finish
    tense_summary: str | None  # what the tense was learnt from, and how well


@with_keywords_of(PrepareSettings)
def prepare(settings: PrepareSettings, warn: Warn) -> Manifest:
    """Turn a parallel corpus into train, tune and test files in the folder `output`.

    The keywords are the options of `factorize prepare`: `--tune-size` is `tune_size`, and
    `--no-truecase` is `truecase=False`. The result is the folder's manifest, with the counts of
    kept and dropped pairs. With `jobs` above 1, call this under `if __name__ == "__main__":`.
    """
    with open_workers(evolve(settings, jobs=settings.jobs or 1)) as workers:
        return prepare_folder(settings, workers=workers, warn=warn).manifest


def open_workers(settings: PrepareSettings) -> AbstractContextManager[Workers]:
    if settings.scheduler:
        from factorize.jobs.cluster import cluster_workers

        return cluster_workers(settings.scheduler)
    gigabytes = 0.5 if settings.tagger == "builtin" and settings.factor != "tense" else 1.5
    # A user's model, like --large, may bring a pretrained encoder.
    return local_workers(settings.jobs, 3 if settings.large or settings.models else gigabytes)


def prepare_folder(
    settings: PrepareSettings,
    *,
    workers: Workers | None = None,
    progress: Progress = no_progress,
    warn: Warn = lambda message: None,
) -> Prepared:
    """Write a prepared folder. Its bytes depend neither on `workers` nor on resuming."""
    workers = workers or Workers()
    files = filter(Path.is_file, settings.input_files.values())
    if sum(path.stat().st_size for path in files) > _BYTES_OF_A_LONG_JOB:
        workers.expect_long_job()
    pinned = _check_labelling(settings, workers)
    if pinned:
        settings = evolve(settings, tagger_model=pinned.settings.tagger_model)
    inputs = _describe_inputs(settings.input_files, workers)
    with claim_folder(settings.output) as folder:
        layout = Layout(folder.staging, settings.language)
        staged = output_paths(layout, settings)
        folder.refuse_clashes(staged, settings.input_files.values())
        if not settings.force:
            _refuse_replacing(folder.edited_files())
        folder.clear_staging(keep=growing_paths(layout))
        store = BatchStore(folder.batches, workers, progress)
        disk = Disk.under(folder.staging.parent, settings)
        with progress("Reading", None) as advance:
            corpora = read_corpora(settings, folder.raw_batches, disk, workers, advance)
        selector = Selector(settings, store, folder.raw_batches, disk, warn)
        selection = selector.select(corpora, pinned)
        for key, sha256 in selection.text_sha256s.items():
            inputs[key]["text_sha256"] = sha256
        writer = FolderWriter(selection, layout, store)
        for split in SPLITS:
            writer.write_origins(split)
            if settings.raw or split != "train":
                writer.write_raw(split)
        writer.write_dropped_sample()
        if settings.list_dropped:
            writer.write_dropped_list()
        if settings.truecase:
            writer.learn_truecasers()
        monolingual = tense_summary = None
        tables = TableReading(settings)
        if settings.monolingual:
            monolingual = writer.write_monolingual(
                settings.monolingual, settings.text, tables, warn, settings.truecase
            )
        if settings.factor == "tense":
            pairs = writer.write_split("train", None, keep_batches=True).pairs
            tense_summary = _learn_tense(layout, pairs, settings, folder.batches, workers, progress)
            pinned = pin_with_trained(_label_settings(settings), layout.model(1))
        labelling = pinned if settings.label else None
        splits = {split: writer.write_split(split, labelling) for split in SPLITS}
        if labelling and settings.format != "moses":
            for split in SPLITS:
                writer.write_converted(split, Labelling(labelling, settings.format))
        models = copy_models(labelling, layout) if labelling else []
        sizes = sizes_of_files(staged, layout.folder)
        manifest = Manifest(
            factorize_version=__version__,
            target_language=settings.language,
            inputs=inputs,
            settings=settings.record(),
            models=models,
            pairs_read=selection.pairs_read,
            dropped=count_decisions(selection.corpus.decisions, DROP_REASONS),
            splits=splits,
            monolingual=monolingual,
            files=sizes,
            tagger_sha256=pinned.tagger_sha256 if pinned else None,
            normalizer_version=settings.text.normalizer_version,
            typography=selection.typography,
            corpora=selection.count_by_corpus(),
            files_sha256=_hashes({name: layout.folder / name for name in sizes}, workers),
            forced=selection.forced,
            columns=selection.columns | tables.columns,
        )
        edited = folder.edited_files()  # again, as a long run leaves time to make changes
        if not settings.force:
            _refuse_replacing(edited)
        elif edited:
            warn(f"{option_name('--force')} replaces your changes to {', '.join(edited)}.")
        folder.publish(manifest)
    return Prepared(manifest, store.reused, tense_summary)


def _refuse_replacing(edited: list[str]) -> None:
    if edited:
        raise FactorizeError(
            f"{', '.join(edited)}: changed since `prepare` wrote it, and this run would replace "
            f"it. Choose another folder, or give {option_name('--force')} to lose the changes."
        )


def _describe_inputs(paths: dict[str, Path], workers: Workers) -> dict[str, InputFile]:
    """Give each input's path and hash. A pipe or a folder has no hash."""
    if missing := [
        path for path in paths.values() if path != STANDARD_STREAM and not path.exists()
    ]:
        raise FactorizeError(f"{missing[0]}: no such file. Check the name.")
    # Resolved, since a name such as /dev/fd/3 means nothing to another process.
    files = {key: path.resolve() for key, path in paths.items() if is_rereadable(path)}
    hashes = _hashes({key: path for key, path in files.items() if path.is_file()}, workers)
    return {key: InputFile(path=str(path), sha256=hashes.get(key)) for key, path in paths.items()}


def _hashes(files: dict[str, Path], workers: Workers) -> dict[str, str]:
    hashing = workers if workers.share_files else Workers()
    return dict(zip(files, hashing.map(content_sha256, files.values()), strict=True))


def _label_settings(settings: PrepareSettings) -> LabelSettings:
    return LabelSettings(
        settings.tagger, settings.tagger_model, settings.models, settings.min_confidence
    )


def _check_labelling(settings: PrepareSettings, workers: Workers) -> PinnedLabelling | None:
    """Pin the tagger and models if the run needs them, and stop now if anything is missing."""
    if not (settings.label or settings.test_with):
        return None
    if settings.factor == "tense":
        from factorize.tenses.predictor import require_tense_support  # slow to import

        require_tense_support(settings.language)
    pinned = pin(_label_settings(settings))
    if settings.tagger != "builtin" or settings.models:
        list(workers.map(worker.try_labelling, [pinned]))
    return pinned


def _learn_tense(
    layout: Layout,
    pair_count: int,
    settings: PrepareSettings,
    cache: Path,
    workers: Workers,
    progress: Progress,
) -> str:
    """Learn the first model from the plain training files, and say how that went."""
    from factorize.tenses.predictor import SAMPLE_PAIRS, TenseSettings, learn_tenses

    tense = TenseSettings(settings.language, settings.tagger, settings.tagger_model)
    if settings.large:
        tense = replace(tense, features=(*tense.features, ENCODER_FEATURES))
    rows = read_aligned(*(layout.plain("train", language) for language in layout.languages))
    pairs = ((source, target) for source, target in rows)
    with progress("Projecting tenses", min(pair_count, SAMPLE_PAIRS)) as advance:
        learnt = learn_tenses(pairs, pair_count, layout.model(1), tense, cache, workers, advance)
    return learnt.summary
