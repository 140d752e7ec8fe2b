"""Opening the user's corpora and sets, and refusing those that would spoil a system or a score."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.corpus import read_pairs
from factorize.formats.files import encode_lines
from factorize.formats.language_identification import other_language
from factorize.formats.pairs import AlignedText, is_rereadable
from factorize.formats.table_options import TableReading
from factorize.formats.units import Pair
from factorize.options import Warn, option_name
from factorize.preparation.reading import RawPairs, in_pair_batches, refuse_factored
from factorize.preparation.settings import SOURCE_LANGUAGE, Corpus, PrepareSettings


@dataclass
class OpenCorpus:
    """A corpus whose first batch has been read, so that its faults show before any work is done."""

    given: Corpus
    first: RawPairs
    rest: Iterator[RawPairs]
    total: int | None  # its pairs, if they could be counted beforehand
    columns: dict[str, list[str]]  # by file, those read so far
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)  # of the sentences so far

    def batches(self) -> Iterator[RawPairs]:
        for batch in chain([self.first], self.rest):
            if self.given.needs_hash_of_text:
                self.digest.update(encode_lines(batch.sources + batch.targets))
            yield batch


def open_corpus(corpus: Corpus, settings: PrepareSettings, warn: Warn) -> OpenCorpus:
    is_drawn_from = corpus in settings.drawn_corpora
    documents = is_drawn_from and (settings.documents or settings.by_document)
    tables = TableReading(settings)
    pairs = _read(corpus, settings, documents, tables, warn)
    if isinstance(documents, Path) and not isinstance(pairs, AlignedText):
        raise FactorizeError(
            f"{corpus.name}: {option_name('--documents')} goes with line-aligned text. If this "
            f"corpus names its own documents, use {option_name('--by-document')}."
        )
    total = pairs.count() if isinstance(pairs, AlignedText) else None
    batches = in_pair_batches(pairs)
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
    return OpenCorpus(corpus, first, batches, total, tables.columns)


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
    if columns and not _has_columns(corpus, settings):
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


def _has_columns(corpus: Corpus, settings: PrepareSettings) -> bool:
    path, language, columns = corpus.path, settings.language, settings.columns
    if not (is_rereadable(path) or path.is_dir()):
        return True  # to look would use up the pipe
    try:
        tables = TableReading(settings)
        pairs = read_pairs(path, language, columns=columns, tables=tables, warn=lambda _: None)
        next(iter(pairs), None)
    except FactorizeError:
        return False
    return True


def wrong_languages(corpus: OpenCorpus, language: str) -> str | None:
    """Say so if a corpus's first batch is not English and `language`, in that order."""
    given = corpus.given
    source = other_language(corpus.first.sources, SOURCE_LANGUAGE)
    target = other_language(corpus.first.targets, language)
    if source and target == SOURCE_LANGUAGE:
        remedy = f"Name the English column first in {option_name('--columns')}."
        if given.target:
            remedy = "Give the English file as the source."
        return f"{given.name}: the sides are swapped, as the target is the English one. {remedy}"
    if source:
        return f"{given.name}: the source looks like '{source}', not English. Check the file."
    if target == SOURCE_LANGUAGE:
        return f"{given.target_name}: both sides are English. Check the file."
    if target:
        return (
            f"{given.target_name}: the target looks like '{target}', not '{language}'. "
            f"Check the file, or set {option_name('--language')} to {target}."
        )
    return None
