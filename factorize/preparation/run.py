"""One run of `prepare`, from checking its arguments to publishing its folder."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from factorize import __version__
from factorize.errors import FactorizeError, reporting_to_python
from factorize.formats.lines import read_aligned
from factorize.formats.sentences import Warn
from factorize.jobs.batches import BatchStore
from factorize.jobs.progress import Progress, no_progress
from factorize.jobs.workers import Workers, local_workers
from factorize.labelling.classifier.features import ENCODER_FEATURES
from factorize.labelling.pinning import PinnedLabelling, pin, pin_with_trained
from factorize.preparation import reading, worker
from factorize.preparation.folder import claim_folder, copy_models, sizes_of_files
from factorize.preparation.manifest import SPLITS, Layout, Manifest
from factorize.preparation.outputs import FolderWriter, output_paths
from factorize.preparation.selection import Selector
from factorize.preparation.settings import (
    Factor,
    Format,
    Inputs,
    Settings,
    TestWith,
    from_options,
)
from factorize.preparation.worker import Labelling

PathName = str | os.PathLike[str]


@dataclass(frozen=True)
class Prepared:
    manifest: Manifest
    reused_batches: int  # from a run that did not finish
    tense_summary: str | None  # what the tense was learnt from, and how well


def prepare(
    *,
    output: PathName,
    source: PathName | None = None,
    target: PathName | None = None,
    zip: PathName | None = None,
    tsv: PathName | None = None,
    columns: tuple[int, int] | None = None,
    tmx: PathName | None = None,
    xces: PathName | None = None,
    language: str = "fr",
    monolingual: PathName | None = None,
    tune_size: int | None = None,
    test_size: int | None = None,
    train_size: int | None = None,
    test_with: TestWith | None = None,
    seed: int = 1,
    documents: PathName | None = None,
    by_document: bool = False,
    tune_source: PathName | None = None,
    tune_target: PathName | None = None,
    test_source: PathName | None = None,
    test_target: PathName | None = None,
    normalize: bool | None = None,
    tokenize: bool = True,
    clean: bool = True,
    min_tokens: int = 1,
    max_tokens: int = 80,
    max_ratio: float = 9,
    deduplicate: bool = True,
    truecase: bool = True,
    label: bool = True,
    factor: Factor = "boundedness",
    large: bool = False,
    tagger: str = "builtin",
    tagger_model: str | None = None,
    models: Iterable[PathName] = (),
    min_confidence: float = 0.0,
    format: Format = "moses",
    list_dropped: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Manifest:
    """Turn a parallel corpus into train, tune and test files in the folder `output`.

    The keywords are the options of `factorize prepare`: `--tune-size` is `tune_size`, and
    `--no-truecase` is `truecase=False`. The result is the folder's manifest, with the counts of
    kept and dropped pairs. With `jobs` above 1, call this under `if __name__ == "__main__":`.
    """
    if isinstance(models, str | os.PathLike):
        raise TypeError("`models` is a list: write models=[name].")
    with reporting_to_python() as warn:
        inputs, settings = from_options(locals())
        with open_workers(jobs, scheduler) as workers:
            done = prepare_folder(inputs, Path(output), settings, workers=workers, warn=warn)
    return done.manifest


def open_workers(jobs: int, scheduler: str | None) -> AbstractContextManager[Workers]:
    if not scheduler:
        return local_workers(jobs)
    if jobs > 1:
        raise FactorizeError("--jobs starts workers here, and --scheduler uses others. Give one.")
    from factorize.jobs.cluster import cluster_workers

    return cluster_workers(scheduler)


def prepare_folder(
    inputs: Inputs,
    output: Path,
    settings: Settings | None = None,
    *,
    workers: Workers | None = None,
    progress: Progress = no_progress,
    warn: Warn = lambda message: None,
) -> Prepared:
    """Write a prepared folder. Its bytes depend neither on `workers` nor on resuming."""
    settings, workers = settings or Settings(), workers or Workers()
    settings.refuse_contradictions(inputs)
    layout = Layout(output, settings.text.language)
    pinned = _check_labelling(settings, workers)
    if pinned:
        settings = replace(settings, tagger_model=pinned.settings.tagger_model)
    input_hashes = reading.InputHashes(inputs, workers)
    with claim_folder(output) as folder:
        layout = replace(layout, folder=folder.staging)
        staged = output_paths(layout, inputs, settings)
        folder.refuse_clashes(staged, inputs.given.values())
        store = BatchStore(folder.batches, workers, progress)
        selection = Selector(inputs, settings, store, warn).select(pinned)
        described_inputs = input_hashes.described()
        if selection.text_sha256:
            described_inputs[inputs.corpus_option]["text_sha256"] = selection.text_sha256
        writer = FolderWriter(selection, layout, store)
        if settings.truecase:
            writer.learn_truecasers()
        monolingual = tense_summary = None
        if inputs.monolingual:
            monolingual = writer.write_monolingual(inputs.monolingual, settings.text, warn)
        if settings.factor == "tense":
            pairs = writer.write_split("train", labelling=None).pairs
            tense_summary = _learn_tense(layout, pairs, settings, folder.batches, workers, progress)
            pinned = pin_with_trained(settings.labelling, layout.model(1))
        labelling = Labelling(pinned, settings.format) if pinned and settings.label else None
        splits = {split: writer.write_split(split, labelling) for split in SPLITS}
        writer.write_raw_sets()
        writer.write_dropped(with_list=settings.list_dropped)
        models = copy_models(labelling.pinned, layout) if labelling else []
        manifest = Manifest(
            factorize_version=__version__,
            target_language=settings.language,
            inputs=described_inputs,
            settings=settings.for_manifest(inputs),
            models=models,
            pairs_read=selection.pairs_read,
            dropped=selection.count_dropped(),
            splits=splits,
            monolingual=monolingual,
            files=sizes_of_files(staged, layout.folder),
            tagger_sha256=pinned.tagger_sha256 if pinned else None,
            normalizer_version=settings.text.normalizer_version,
        )
        folder.publish(manifest)
    return Prepared(manifest, store.reused, tense_summary)


def _check_labelling(settings: Settings, workers: Workers) -> PinnedLabelling | None:
    """Pin the tagger and models if the run needs them, and stop now if anything is missing."""
    if not (settings.label or settings.test_with):
        return None
    if settings.factor == "tense":
        from factorize.tenses.predictor import require_tense_support  # slow to import

        require_tense_support(settings.language)
    pinned = pin(settings.labelling)
    if settings.tagger != "builtin" or settings.models:
        list(workers.map(worker.try_labelling, [pinned]))
    return pinned


def _learn_tense(
    layout: Layout,
    pair_count: int,
    settings: Settings,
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
