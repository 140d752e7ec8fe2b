"""Opening the inputs, and cutting them into batches."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from factorize.errors import FactorizeError
from factorize.formats.files import STANDARD_STREAM, encode_lines
from factorize.formats.lines import in_batches, require_same_length
from factorize.formats.pairs import AlignedText, is_rereadable
from factorize.formats.sentences import read_sentences
from factorize.formats.units import Pair
from factorize.jobs.store import content_sha256
from factorize.jobs.workers import Workers
from factorize.labelling.factors.moses import looks_factored
from factorize.options import Warn
from factorize.preparation.manifest import InputFile

# Fixed, so that the output cannot depend on the number of workers.
BATCH_PAIRS = 5000
BATCH_BYTES = 3_000_000


@dataclass(frozen=True)
class RawPairs:
    """A batch of pairs as they were read. Each text is UTF-8, with a line for each pair."""

    line_numbers: bytes  # 64 bits each
    source: bytes
    target: bytes
    documents: bytes = b""  # empty for line-aligned text without a file of documents
    documents_are_ids: bool = False  # lines of an .ids file, which say more than the name
    # By place in the batch: the pairs that lack a side, and those that could not be read.
    unaligned: list[int] = field(default_factory=list)
    flaws: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.line_numbers) // 8


def decode_lines(text: bytes) -> list[str]:
    return text.decode().split("\n")[:-1]


class InputHashes:
    """The inputs' hashes for the manifest, which local workers compute beside their other work."""

    def __init__(self, paths: dict[str, Path], workers: Workers) -> None:
        self._paths = paths
        self._hashes: dict[str, str] = {}
        self._pending: dict[str, Future[str]] = {}
        for option, path in self._paths.items():
            if path != STANDARD_STREAM and not path.exists():
                raise FactorizeError(f"{path}: no such file. Check the name.")
            if not is_rereadable(path):
                continue
            real = path.resolve()  # a name such as /dev/fd/3 means nothing to another process
            if workers.executor and workers.share_files and real.is_file():
                self._pending[option] = workers.executor.submit(content_sha256, real)
            else:
                self._hashes[option] = content_sha256(path)

    def described(self) -> dict[str, InputFile]:
        """Give each input's path and hash. A pipe or a folder has no hash."""
        hashes = self._hashes | {option: each.result() for option, each in self._pending.items()}
        return {
            option: InputFile(path=str(path), sha256=hashes.get(option))
            for option, path in self._paths.items()
        }


def in_pair_batches(pairs: Iterable[Pair]) -> Iterator[RawPairs]:
    if isinstance(pairs, AlignedText):
        yield from _cut_aligned(pairs.blocks())
        return
    batch: list[Pair] = []
    characters = 0
    for pair in pairs:
        batch.append(pair)
        characters += len(pair.source or "") + len(pair.target or "") + len(pair.document)
        if len(batch) == BATCH_PAIRS or characters > BATCH_BYTES:
            yield _raw_pairs(batch)
            batch, characters = [], 0
    if batch:
        yield _raw_pairs(batch)


def _raw_pairs(pairs: Sequence[Pair]) -> RawPairs:
    return RawPairs(
        line_numbers=np.array([pair.line for pair in pairs], np.uint64).tobytes(),
        source=encode_lines([pair.source or "" for pair in pairs]),
        target=encode_lines([pair.target or "" for pair in pairs]),
        documents=encode_lines([pair.document for pair in pairs]),
        unaligned=[n for n, pair in enumerate(pairs) if pair.source is None or pair.target is None],
        # A flaw names a file, and that name need not be UTF-8.
        flaws={
            n: pair.flaw.encode(errors="backslashreplace").decode()
            for n, pair in enumerate(pairs)
            if pair.flaw
        },
    )


class _LineBuffer:
    """One side of a line-aligned text, cut at line ends without making an object of each line."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = iter(blocks)
        self._text = bytearray()
        self._ends = np.zeros(0, dtype=np.intp)  # the offset after each line

    def fill(self) -> int:
        """Read on, and say how many lines the next batch can have."""
        while len(self._ends) < BATCH_PAIRS and len(self._text) <= BATCH_BYTES:
            block = next(self._blocks, None)
            if block is None:
                break
            newlines = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
            self._ends = np.concatenate([self._ends, len(self._text) + newlines + 1])
            self._text += block
        within_limit = int(np.searchsorted(self._ends, BATCH_BYTES, side="right"))
        return min(len(self._ends), BATCH_PAIRS, max(within_limit, 1))

    def take(self, lines: int) -> bytes:
        end = self._ends[lines - 1]
        taken = bytes(memoryview(self._text)[:end])
        del self._text[:end]
        self._ends = self._ends[lines:] - end
        return taken

    def count_rest(self) -> int:
        return len(self._ends) + sum(block.count(b"\n") for block in self._blocks)


def _cut_aligned(sides: Sequence[tuple[str, Iterable[bytes]]]) -> Iterator[RawPairs]:
    """Cut a source, a target and perhaps their documents after the same lines."""
    buffers = [_LineBuffer(blocks) for _, blocks in sides]
    done = 0
    while lines := min(buffer.fill() for buffer in buffers):
        source, target, *ids = (buffer.take(lines) for buffer in buffers)
        numbers = np.arange(done + 1, done + lines + 1, dtype=np.uint64).tobytes()
        yield RawPairs(numbers, source, target, b"".join(ids), documents_are_ids=True)
        done += lines
    names = [name for name, _ in sides]
    require_same_length(zip(names, [done + buffer.count_rest() for buffer in buffers], strict=True))


def monolingual_batches(path: Path, language: str, warn: Warn) -> Iterator[tuple[int, bytes]]:
    for batch in in_batches(
        read_sentences(path, "reference", language=language, warn=warn), BATCH_PAIRS
    ):
        yield len(batch.lines), encode_lines(batch.lines)


def refuse_factored(lines: list[str], name: str) -> None:
    """Refuse a text in which most lines have factors.

    One odd line must not stop a corpus, so its bars are escaped like any others.
    """
    with_factors = sum(looks_factored(line) for line in lines if not line.isascii() or "|" in line)
    if 2 * with_factors > sum(map(bool, lines)):
        raise FactorizeError(f"{name}: this text already has factors. Give the plain text.")
