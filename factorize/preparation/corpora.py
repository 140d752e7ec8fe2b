"""Reading the user's corpora and sets into batches on disk, which a worker does for each."""

import hashlib
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.corpus import read_pairs
from factorize.formats.files import encode_lines, is_stream
from factorize.formats.language_identification import other_language
from factorize.formats.pairs import AlignedText, is_rereadable
from factorize.formats.table_options import TableReading
from factorize.formats.units import Pair
from factorize.jobs.progress import Advance
from factorize.jobs.workers import Workers
from factorize.options import Warn, is_called_from_python, option_name
from factorize.preparation import reading
from factorize.preparation.disk import SHARE_KEPT_AT_LEAST, Disk, TextSize
from factorize.preparation.reading import RawPairs, in_pair_batches, refuse_factored
from factorize.preparation.settings import HELD_OUT_SPLITS, SOURCE_LANGUAGE, Corpus, PrepareSettings
from factorize.preparation.stored_pairs import StoredPairs

_SECONDS_BETWEEN_LOOKS = 0.5


@dataclass
class ReadCorpus:
    corpus: Corpus
    batches: list[StoredPairs] = field(default_factory=list)
    size: TextSize = field(default_factory=TextSize)
    columns: dict[str, list[str]] = field(default_factory=dict)  # by file, those that were read
    text_sha256: str | None = None  # only if the corpus `needs_hash_of_text`
    wrong_languages: str | None = None  # the fault, at which reading stops unless it is forced
    exceeds_disk: bool = False  # if so, batches are missing, and the rest was only measured
    # A worker cannot speak to the user, so the main process does that for it.
    warnings: list[str] = field(default_factory=list)
    error: FactorizeError | None = None


@dataclass(frozen=True)
class _Task:
    corpus: Corpus
    settings: PrepareSettings
    folder: Path  # for the batches
    batch_pairs: int
    disk: Disk
    called_from_python: bool  # which decides how messages spell an option


def read_corpora(
    settings: PrepareSettings, folder: Path, disk: Disk, workers: Workers, advance: Advance
) -> list[ReadCorpus]:
    """Read all corpora and supplied sets, so that their faults and sizes show before long work."""
    corpora = [*settings.corpora, *filter(None, map(settings.supplied, HELD_OUT_SPLITS))]
    from_python = is_called_from_python.get()
    tasks = [
        _Task(corpus, settings, folder / corpus.input_key, reading.BATCH_PAIRS, disk, from_python)
        for corpus in corpora
    ]
    # Stdin, or a name such as /dev/fd/3, means nothing to another process.
    if not workers.share_files or any(map(is_stream, settings.input_files.values())):
        workers = Workers()
    corpora_read = []
    with _following(tasks, advance):
        for read in workers.map(_read_corpus, tasks):
            corpora_read.append(read)
            if read.error or (read.wrong_languages and not settings.force):
                break  # the run ends with this fault
    return corpora_read


@contextmanager
def _following(tasks: Sequence[_Task], advance: Advance) -> Iterator[None]:
    """Show progress as the batches appear on disk, since a worker reports only when it is done."""
    is_over = threading.Event()

    def follow() -> None:
        batches_seen = [0] * len(tasks)
        while not is_over.wait(_SECONDS_BETWEEN_LOOKS):
            for number, task in enumerate(tasks):
                while (task.folder / str(batches_seen[number])).exists():
                    batches_seen[number] += 1
                    advance(task.batch_pairs)

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield
    finally:
        is_over.set()
        follower.join()


def _read_corpus(task: _Task) -> ReadCorpus:
    read = ReadCorpus(task.corpus)
    context = copy_context()
    context.run(is_called_from_python.set, task.called_from_python)
    try:
        context.run(_store_batches, task, read)
    except FactorizeError as error:
        read.error = error
    return read


def _store_batches(task: _Task, read: ReadCorpus) -> None:
    corpus, settings = task.corpus, task.settings
    tables = TableReading(settings, read.columns)
    first, rest = _open(corpus, settings, task.batch_pairs, tables, read.warnings.append)
    read.wrong_languages = _wrong_languages(corpus, first, settings.language)
    if read.wrong_languages and not settings.force:
        return
    digest = hashlib.sha256()
    for number, batch in enumerate(chain([first], rest)):
        characters = (sum(map(len, lines)) for lines in (batch.sources, batch.targets))
        read.size += TextSize(len(batch), *characters)
        if corpus.needs_hash_of_text:
            digest.update(encode_lines(batch.sources + batch.targets))
        if task.disk.is_too_small(read.size, SHARE_KEPT_AT_LEAST):
            read.exceeds_disk = True
        if not read.exceeds_disk:
            read.batches.append(StoredPairs.save(batch, task.folder / str(number)))
    read.text_sha256 = digest.hexdigest() if corpus.needs_hash_of_text else None


def _open(
    corpus: Corpus, settings: PrepareSettings, batch_pairs: int, tables: TableReading, warn: Warn
) -> tuple[RawPairs, Iterator[RawPairs]]:
    """Read and check a corpus's first batch. Give it and the others."""
    is_drawn_from = corpus in settings.drawn_corpora
    documents = is_drawn_from and (settings.documents or settings.by_document)
    pairs = _read(corpus, settings, documents, tables, warn)
    if isinstance(documents, Path) and not isinstance(pairs, AlignedText):
        raise FactorizeError(
            f"{corpus.name}: {option_name('--documents')} goes with line-aligned text. If this "
            f"corpus names its own documents, use {option_name('--by-document')}."
        )
    batches = in_pair_batches(pairs, batch_pairs)
    first = next(batches, None)
    if first is None:
        raise FactorizeError(
            f"{corpus.name}: it holds no sentences. Check that it is the right file."
        )
    refuse_factored(first.sources[:1000], corpus.name)
    if documents and not any(first.documents):
        raise FactorizeError(
            f"{corpus.name}: it names no documents to draw. For line-aligned text, give "
            f"{option_name('--documents')}, a file that names each line's document. Among several "
            f"corpora, choose one that has them with {option_name('--draw-from')}."
        )
    return first, batches


def _read(
    corpus: Corpus,
    settings: PrepareSettings,
    documents: bool | Path,
    tables: TableReading,
    warn: Warn,
) -> Iterable[Pair]:
    if corpus.target:
        listed = [documents] if isinstance(documents, Path) else []
        return AlignedText([corpus.path, corpus.target, *listed], settings.language, warn, tables)
    columns = settings.columns
    # Among several corpora, --columns is meant for those that have such columns.
    if columns and _has_columns(corpus, settings) is False:
        others = [each for each in settings.corpora if not each.target and each != corpus]
        columns = None if any(_has_columns(each, settings) for each in others) else columns
    return read_pairs(
        corpus.path,
        settings.language,
        columns=columns,
        kind=corpus.kind,
        documents=documents,
        tables=tables,
        warn=warn,
    )


def _has_columns(corpus: Corpus, settings: PrepareSettings) -> bool | None:
    """Whether a corpus has the columns that the user named, or None if it is no table."""
    path, language, columns = corpus.path, settings.language, settings.columns
    if not (is_rereadable(path) or path.is_dir()):
        return True  # to look would use up the pipe
    tables = TableReading(settings)
    try:
        pairs = read_pairs(path, language, columns=columns, tables=tables, warn=lambda _: None)
        next(iter(pairs), None)
    except FactorizeError:
        return False
    return True if tables.columns else None


def _wrong_languages(corpus: Corpus, first: RawPairs, language: str) -> str | None:
    """Say so if a corpus's first batch is not English and `language`, in that order."""
    source = other_language(first.sources, SOURCE_LANGUAGE)
    target = other_language(first.targets, language)
    if source and target == SOURCE_LANGUAGE:
        remedy = f"Name the English column first in {option_name('--columns')}."
        if corpus.target:
            remedy = "Give the English file as the source."
        return f"{corpus.name}: the sides are swapped, as the target is the English one. {remedy}"
    if source:
        return f"{corpus.name}: the source looks like '{source}', not English. Check the file."
    if target == SOURCE_LANGUAGE:
        return f"{corpus.target_name}: both sides are English. Check the file."
    if target:
        return (
            f"{corpus.target_name}: the target looks like '{target}', not '{language}'. "
            f"Check the file, or set {option_name('--language')} to {target}."
        )
    return None
