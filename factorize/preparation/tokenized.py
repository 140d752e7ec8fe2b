"""Tokenised batches on disk, and what is decided about each of their pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from factorize.jobs.batches import Saved
from factorize.preparation.cleaning import Decision, Decisions, Mask
from factorize.preparation.worker import ChosenPairs, TokenizedPairs, unpack


class Origin(NamedTuple):
    """Where a pair came from."""

    corpus: str
    line: int
    document: str  # if the corpus names one; in an archive, the file that the line is in
    flaw: str  # why it could not be read, if so


@dataclass(frozen=True)
class TokenizedCorpus:
    batches: list[Saved[TokenizedPairs]]
    corpus_names: list[str]  # the corpus that each batch is from
    decisions: Decisions

    def __len__(self) -> int:
        return len(self.decisions)

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each corpus lies among the pairs."""
        spans: dict[str, slice] = {}
        for name, _, span in self._placed_batches():
            spans[name] = slice(spans.get(name, span).start, span.stop)
        return spans

    @property
    def is_kept(self) -> Mask:
        return self.decisions == Decision.TRAIN

    @property
    def kept_count(self) -> int:
        return int(np.count_nonzero(self.is_kept))

    def kept(self) -> Iterator[tuple[int, ChosenPairs]]:
        return self.tokenized(self.is_kept)

    def tokenized(self, chosen: Mask) -> Iterator[tuple[int, ChosenPairs]]:
        """Give the chosen pairs as batches for a step, each with its number of pairs."""
        for _, batch, mask in self._batches_with(chosen):
            yield int(mask.sum()), ChosenPairs(batch.tokenized, mask.tobytes())

    def raw(self, chosen: Mask) -> Iterator[tuple[int, ChosenPairs]]:
        """Do as `tokenized` does, with the text as it was read."""
        for _, batch, mask in self._batches_with(chosen):
            yield int(mask.sum()), ChosenPairs(batch.raw, mask.tobytes())

    def origins(self, chosen: Mask) -> Iterator[Origin]:
        for name, batch, mask in self._batches_with(chosen):
            lines, documents = batch.line_numbers, unpack(batch.packed_documents)
            for place in np.flatnonzero(mask).tolist():
                yield Origin(name, lines[place], documents[place], batch.flaws.get(place, ""))

    def decision_names(self, chosen: Mask) -> Iterator[str]:
        names = [decision.name.lower() for decision in Decision]
        return (names[decision] for decision in self.decisions[chosen].tobytes())

    def _placed_batches(self) -> Iterator[tuple[str, Saved[TokenizedPairs], slice]]:
        start = 0
        for name, batch in zip(self.corpus_names, self.batches, strict=True):
            yield name, batch, slice(start, start + batch.lines)
            start += batch.lines

    def _batches_with(self, chosen: Mask) -> Iterator[tuple[str, TokenizedPairs, Mask]]:
        """Load each batch that has a chosen pair. Give its corpus, it and its part of the mask."""
        for name, batch, span in self._placed_batches():
            if chosen[span].any():
                yield name, batch.load(), chosen[span]
