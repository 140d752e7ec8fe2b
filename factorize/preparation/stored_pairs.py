"""A batch of pairs on disk, raw and tokenised, as the steps of `prepare` are given it."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from factorize.jobs.blobs import Blob
from factorize.preparation.raw_text import tokenized
from factorize.preparation.reading import RawPairs
from factorize.preparation.settings import TextSettings


@dataclass(frozen=True)
class StoredPairs:
    """A batch as it was read. Every run reads its corpora anew."""

    count: int
    packed: Blob  # of `RawPairs`
    # Their line numbers and documents again, which are much quicker to unpack alone.
    packed_places: Blob

    @classmethod
    def save(cls, pairs: RawPairs, path: Path) -> "StoredPairs":
        places = Blob.packed((pairs.line_numbers, pairs.documents))
        return cls(
            len(pairs),
            Blob.packed(pairs).saved_as(path),
            places.saved_as(path.with_suffix(".places")),
        )

    def load(self) -> RawPairs:
        return self.packed.unpack(RawPairs)


@dataclass(frozen=True)
class ChosenPairs:
    """Some of the pairs of a batch. Side 0 is the source, and side 1 the target."""

    corpus: str
    stored: StoredPairs
    packed_tokens: list[Blob]  # the tokenised lines of each side
    text: TextSettings
    mask: bytes  # a byte for each pair, 1 if it is chosen

    def raw(self) -> list[list[str]]:
        """Give the lines of each side as they were read."""
        pairs = self.stored.load()
        return [list(compress(lines, self.mask)) for lines in (pairs.sources, pairs.targets)]

    def tokenized(self, side: int) -> list[str]:
        if self.packed_tokens[side].is_intact():
            return list(compress(self.packed_tokens[side].unpack(list[str]), self.mask))
        # A run deleted them and was stopped, and this one has other options.
        return tokenized(self.raw()[side], self.text.languages[side], self.text)

    def places(self) -> list[tuple[int, str]]:
        """Give each pair's line, and its document. In an archive, that is the file it is in."""
        lines, documents = self.stored.packed_places.unpack(tuple[list[int], list[str]])
        return list(compress(zip(lines, documents, strict=True), self.mask))

    def delete_batch(self) -> None:
        """Free the disk that the whole batch takes, once no step of this run needs it."""
        for blob in (self.stored.packed, self.stored.packed_places, *self.packed_tokens):
            blob.delete()
