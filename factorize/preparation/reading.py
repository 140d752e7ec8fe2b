"""Cutting the inputs into batches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from factorize.errors import FactorizeError
from factorize.formats.pairs import AlignedText, document_of
from factorize.formats.units import Pair, Withheld
from factorize.labelling.factors.moses import looks_factored

# Fixed, so that the output cannot depend on the number of workers.
BATCH_PAIRS = 5000
BATCH_CHARACTERS = 3_000_000


@dataclass(frozen=True)
class RawPairs:
    """A batch of pairs as they were read."""

    line_numbers: list[int]
    sources: list[str]
    targets: list[str]
    documents: list[str]
    # By place in the batch: the pairs that lack a side, and those that could not be read.
    unaligned: list[int]
    flaws: dict[int, str]
    withheld: dict[int, Withheld]  # those that lack a side because it is unfit to train on

    def __len__(self) -> int:
        return len(self.line_numbers)

    def flaw_of(self, place: int) -> str:
        """Say why a pair could not be read, or why its translation is withheld, if so."""
        withheld = self.withheld.get(place)
        return withheld.explanation if withheld else self.flaws.get(place, "")


def decode_lines(text: bytes) -> list[str]:
    return text.decode().split("\n")[:-1]


def in_pair_batches(pairs: Iterable[Pair], size: int) -> Iterator[RawPairs]:
    if isinstance(pairs, AlignedText):
        yield from _in_row_batches(pairs.rows(), size)
        return
    batch: list[Pair] = []
    characters = 0
    for pair in pairs:
        batch.append(pair)
        characters += len(pair.source or "") + len(pair.target or "") + len(pair.document)
        if len(batch) == size or characters > BATCH_CHARACTERS:
            yield _raw_pairs(batch)
            batch, characters = [], 0
    if batch:
        yield _raw_pairs(batch)


def _in_row_batches(rows: Iterable[tuple[str, ...]], size: int) -> Iterator[RawPairs]:
    """Cut line-aligned text in the same places, without the time that a `Pair` for each line takes.

    One process reads a corpus, so this limits what many cores can gain.
    """
    sources: list[str] = []
    targets: list[str] = []
    documents: list[str] = []
    first_line, characters = 1, 0

    def batch() -> RawPairs:
        line_numbers = list(range(first_line, first_line + len(sources)))
        return RawPairs(line_numbers, sources, targets, documents, [], {}, {})

    for row in rows:
        source, target, document = row[0], row[1], document_of(row[2]) if len(row) > 2 else ""
        sources.append(source)
        targets.append(target)
        documents.append(document)
        characters += len(source) + len(target) + len(document)
        if len(sources) == size or characters > BATCH_CHARACTERS:
            yield batch()
            first_line, characters = first_line + len(sources), 0
            sources, targets, documents = [], [], []
    if sources:
        yield batch()


def _raw_pairs(pairs: Sequence[Pair]) -> RawPairs:
    one_sided = [n for n, pair in enumerate(pairs) if pair.source is None or pair.target is None]
    return RawPairs(
        line_numbers=[pair.line for pair in pairs],
        sources=[pair.source or "" for pair in pairs],
        targets=[pair.target or "" for pair in pairs],
        documents=[pair.document for pair in pairs],
        unaligned=one_sided,
        # A flaw names a file, and that name need not be UTF-8.
        flaws={
            n: pairs[n].flaw.encode(errors="backslashreplace").decode()
            for n in one_sided
            if pairs[n].flaw
        },
        withheld={n: why for n in one_sided if (why := pairs[n].withheld)},
    )


def refuse_factored(lines: list[str], name: str) -> None:
    """Refuse a text in which most lines have factors.

    One odd line must not stop a corpus, so its bars are escaped like any others.
    """
    with_factors = sum(looks_factored(line) for line in lines if not line.isascii() or "|" in line)
    if 2 * with_factors > sum(map(bool, lines)):
        raise FactorizeError(f"{name}: this text already has factors. Give the plain text.")
