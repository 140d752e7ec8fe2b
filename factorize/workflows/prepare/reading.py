"""Opening the inputs, and cutting them into parcels."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from factorize.corpus import doubts
from factorize.corpus.lines import in_batches, read_lines
from factorize.corpus.opus import read_xces
from factorize.corpus.pairs import AlignedText, Pair, is_rereadable, moses_zip
from factorize.corpus.tmx import read_tmx
from factorize.errors import FactorizeError
from factorize.factors.moses import looks_factored
from factorize.files import STANDARD_STREAM, encode_lines
from factorize.workflows.prepare.fingerprints import file_sha256
from factorize.workflows.prepare.settings import Inputs, Settings
from factorize.workflows.prepare.store import Parcel
from factorize.workflows.prepare.worker import decode_lines

# Fixed, so that the output cannot depend on the number of workers.
SHARD_PAIRS = 5000
SHARD_CHARACTERS = 3_000_000
_SAMPLED_LINES = 1000


def describe_inputs(inputs: Inputs) -> dict[str, dict[str, Any]]:
    """A pipe cannot be read twice, so it has no hash."""
    for path in inputs.given.values():
        if path != STANDARD_STREAM and (path.is_dir() or not path.exists()):
            fault = "this is a folder" if path.is_dir() else "no such file"
            raise FactorizeError(f"{path}: {fault}. Check the name.")
    return {
        option: {"path": str(path), "sha256": file_sha256(path) if is_rereadable(path) else None}
        for option, path in inputs.given.items()
    }


def open_corpus(inputs: Inputs, settings: Settings) -> Iterable[Pair]:
    languages = settings.text.languages
    documents = [inputs.documents] if inputs.documents else []
    from_corpus = settings.by_document and not documents
    if inputs.xces:
        return read_xces(inputs.xces, languages)
    if inputs.zip:
        sides = moses_zip(inputs.zip, languages, documents=from_corpus).sides
        return AlignedText([*sides, *documents])
    if from_corpus:
        raise FactorizeError(
            "--by-document takes the documents from --zip or --xces. For two files, give "
            "--documents FILE, which names each line's document."
        )
    if inputs.tmx:
        return read_tmx(inputs.tmx, languages)
    assert inputs.source and inputs.target
    return AlignedText([inputs.source, inputs.target, *documents])


def pair_parcels(pairs: Iterable[Pair], *, documents: bool = False) -> Iterator[tuple[int, Parcel]]:
    batch: list[Pair] = []
    characters = 0
    for pair in pairs:
        batch.append(pair)
        characters += len(pair.source or "") + len(pair.target or "") + len(pair.document)
        if len(batch) == SHARD_PAIRS or characters > SHARD_CHARACTERS:
            yield len(batch), _parcel(batch, documents)
            batch, characters = [], 0
    if batch:
        yield len(batch), _parcel(batch, documents)


def _parcel(pairs: list[Pair], documents: bool) -> Parcel:
    lines, sources, targets, names = zip(*pairs, strict=True)
    return {
        "lines": np.array(lines, "<u8").tobytes(),
        "source.raw": encode_lines([source or "" for source in sources]),
        "target.raw": encode_lines([target or "" for target in targets]),
        "unaligned": bytes([s is None or t is None for s, t in zip(sources, targets, strict=True)]),
        "documents": encode_lines(names if documents else ()),
    }


def monolingual_parcels(path: Path) -> Iterator[tuple[int, Parcel]]:
    for batch in in_batches(read_lines(path), SHARD_PAIRS):
        yield len(batch.lines), {"target.raw": encode_lines(batch.lines)}


def inspected(
    parcels: Iterable[tuple[int, Parcel]], name: str, warn: Callable[[str], None]
) -> Iterator[tuple[int, Parcel]]:
    """Pass the parcels on, after looking in the first for a mix-up of files."""
    for number, (lines, parcel) in enumerate(parcels):
        if number == 0:
            sources = decode_lines(parcel["source.raw"])[:_SAMPLED_LINES]
            targets = decode_lines(parcel["target.raw"])[:_SAMPLED_LINES]
            refuse_factored(sources, name)
            if doubt := doubts.about_languages(sources, targets):
                warn(f"{name}: {doubt}")
        yield lines, parcel


def refuse_factored(lines: list[str], name: str) -> None:
    """One odd line must not stop a corpus, so its bars are escaped like any others."""
    if 2 * sum(map(looks_factored, lines)) > sum(map(bool, lines)):
        raise FactorizeError(f"{name}: this text already has factors. Give the plain text.")
