"""Tokenised batches on disk, and what is decided about each of their pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from factorize.preparation.cleaning import Decision, Decisions, Mask
from factorize.preparation.stored_pairs import ChosenPairs


@dataclass(frozen=True)
class TokenizedCorpus:
    batches: list[ChosenPairs]  # with no pair chosen yet
    decisions: Decisions

    def __len__(self) -> int:
        return len(self.decisions)

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each corpus lies among the pairs."""
        spans: dict[str, slice] = {}
        for batch, span in self._placed_batches():
            spans[batch.corpus] = slice(spans.get(batch.corpus, span).start, span.stop)
        return spans

    @property
    def is_kept(self) -> Mask:
        return self.decisions == Decision.TRAIN

    @property
    def kept_count(self) -> int:
        return int(np.count_nonzero(self.is_kept))

    def kept(self) -> Iterator[tuple[int, ChosenPairs]]:
        return self.choose(self.is_kept)

    def choose(self, chosen: Mask) -> Iterator[tuple[int, ChosenPairs]]:
        """Give the chosen pairs as batches for a step, each with its number of pairs."""
        for batch, span in self._placed_batches():
            if count := int(np.count_nonzero(chosen[span])):
                yield count, replace(batch, mask=chosen[span].tobytes())

    def delete_batches_without_kept_pairs(self) -> None:
        is_kept = self.is_kept
        for batch, span in self._placed_batches():
            if not is_kept[span].any():
                batch.delete_batch()

    def _placed_batches(self) -> Iterator[tuple[ChosenPairs, slice]]:
        start = 0
        for batch in self.batches:
            yield batch, slice(start, start + batch.stored.count)
            start += batch.stored.count
