"""What every tagger takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    words: Sequence[str]
    tags: Sequence[str]  # Penn Treebank
    # Only from a tagger that parses. The root is its own head.
    heads: Sequence[int] | None = None
    relations: Sequence[str] | None = None
    lemmas: Sequence[str] | None = None


class Tagger(Protocol):
    def tag(self, sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
        """Tag sentences of Penn words, keeping every word."""

    def worth_tagging(self, sentences: Sequence[Sequence[str]]) -> Sequence[int]:
        """List the sentences, given in users' tokens, that may hold a past verb."""
        return [number for number, tokens in enumerate(sentences) if tokens]
