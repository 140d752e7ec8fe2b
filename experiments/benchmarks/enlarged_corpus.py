"""Making an aligned corpus of any size from a smaller one.

Plain repeats would add no word and no phrase, and so would hide all that grows with them. In each
further copy, some words are therefore swapped, together with their translations, and the words
that occur once are spelt anew. No word moves, so a copy has the links of its original.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

from factorize.formats.files import safe_outputs
from factorize.formats.lines import read_aligned, read_lines

_COMMON_WORDS = 100  # these are never swapped, so a sentence keeps its frame
_SHARE_SWAPPED = 0.5  # of the words that may be


class AlignedFiles(NamedTuple):
    source: Path
    target: Path
    links: Path


class _Variation:
    """What is known of a corpus, in order to vary its sentence pairs."""

    def __init__(self, corpus: AlignedFiles) -> None:
        source_counts, target_counts = (
            Counter(chain.from_iterable(map(str.split, read_lines(side))))
            for side in (corpus.source, corpus.target)
        )
        self._common = {word for word, _ in source_counts.most_common(_COMMON_WORDS)}
        self._used_once = [
            {word for word, uses in counts.items() if uses == 1 and word.isalpha()}
            for counts in (source_counts, target_counts)
        ]
        self._random = random.Random(1)
        # For each pair, the source and target position of each word that may be swapped.
        self._places: list[list[tuple[int, int]]] = []
        # For each source word, the words that follow it somewhere, with their translations.
        self._followers: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for english, translation, links in read_aligned(*corpus):
            source, target = english.split(), translation.split()
            self._places.append(self._swappable(source, links))
            for i, j in self._places[-1]:
                self._followers[source[i - 1]].append((source[i], target[j]))

    def _swappable(self, source: list[str], links: str) -> list[tuple[int, int]]:
        """Find the less common words that are linked one to one. Regular past tenses stay."""
        positions = list(map(int, links.replace("-", " ").split()))
        sources, targets = positions[::2], positions[1::2]
        return [
            (i, j)
            for i, j in zip(sources, targets, strict=True)
            if i > 0
            and source[i] not in self._common
            and not source[i].endswith("ed")
            and sources.count(i) == targets.count(j) == 1
        ]

    def vary(self, number: int, english: str, translation: str, copy: int) -> list[str]:
        """Give both sides of the pair with this number, as they stand in this copy."""
        source, target = english.split(), translation.split()
        # From the right, so that the word before each place is still the original one.
        for i, j in reversed(self._places[number]):
            if self._random.random() < _SHARE_SWAPPED:
                source[i], target[j] = self._random.choice(self._followers[source[i - 1]])
        prefix = "x" * copy
        return [
            " ".join([prefix + word if word in used_once else word for word in words])
            for words, used_once in zip((source, target), self._used_once, strict=True)
        ]


def _endless_rows(corpus: AlignedFiles) -> Iterator[tuple[str, ...]]:
    yield from read_aligned(*corpus)
    variation = _Variation(corpus)
    for copy in count(1):
        for number, (english, translation, links) in enumerate(read_aligned(*corpus)):
            yield *variation.vary(number, english, translation, copy), links


def write_resized(corpus: AlignedFiles, pairs: int, output: AlignedFiles) -> None:
    """Write so many pairs: first those of the corpus, and then varied copies of them."""
    with safe_outputs(*output) as files:
        for row in islice(_endless_rows(corpus), pairs):
            for file, line in zip(files, row, strict=True):
                file.write(f"{line}\n".encode())
