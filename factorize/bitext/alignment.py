"""Repeatable word alignment, by the eflomal model (Östling & Tiedemann 2016) of sil-thot."""

import math
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from factorize.corpus.escaping import unescape
from factorize.errors import import_extra
from factorize.memo import Memo

Tokens = Sequence[str]

STEM_LETTERS = 5
# Time grows with the product of the two lengths. A longer pair is left without links.
MAX_TOKENS = 400
# A pass over this many pairs takes about a second. Smaller corpora get more passes.
_PAIRS_A_SECOND = 15_000


def _thot(module: str) -> Any:
    return getattr(import_extra("thot", extra="thot", needed_for="word alignment"), module)


@dataclass(frozen=True, slots=True)
class Alignment:
    """One sentence pair, aligned each way. Positions count from 0, and -1 means no word."""

    source_of: Sequence[int]  # for each target token
    target_of: Sequence[int]  # for each source token

    def votes(self, source: int, target: int) -> int:
        """How many of the two directions link these tokens."""
        return (self.source_of[target] == source) + (self.target_of[source] == target)

    def intersection(self) -> list[tuple[int, int]]:
        """The (source, target) links that both directions agree on: few, and mostly right."""
        return [(i, j) for i, j in enumerate(self.target_of) if j >= 0 and self.source_of[j] == i]

    def symmetrized(self) -> list[tuple[int, int]]:
        """The sorted (source, target) links of grow-diag-final-and, for phrase extraction."""
        if not (self.source_of and self.target_of):
            return []
        matrix = _thot("common").WordAlignmentMatrix
        forward = matrix(len(self.target_of), len(self.source_of))
        forward.put_list([i + 1 for i in self.source_of])
        backward = matrix(len(self.source_of), len(self.target_of))
        backward.put_list([j + 1 for j in self.target_of])
        backward.transpose()
        forward.grow_diag_final_and(backward)
        sources, targets = forward.to_numpy().nonzero()
        return list(zip(sources.tolist(), targets.tolist(), strict=True))


def _stem(token: str) -> str:
    word = unescape(token).lower().replace("’", "'")
    word = word.partition("-")[0] or word  # `dit-il` is a form of `dit`
    letters = unicodedata.normalize("NFD", word)
    # Without accents, cognates and names have one stem in both languages.
    return "".join(c for c in letters if not unicodedata.combining(c))[:STEM_LETTERS] or word


stem = Memo(_stem).__getitem__


def align(
    pairs: Sequence[tuple[Tokens, Tokens]],
    *,
    dictionary: Iterable[tuple[str, str]] = (),
    seed: int = 1,
) -> list[Alignment]:
    """Learn from tokenised (source, target) pairs, and align each of them.

    `dictionary` lists pairs of stems known to translate each other, more often the surer they
    are. A corpus of a few hundred sentences cannot be aligned well without one.
    """
    usable = [n for n, pair in enumerate(pairs) if all(0 < len(s) <= MAX_TOKENS for s in pair)]
    sources, targets = ([list(map(stem, pairs[n][side])) for n in usable] for side in (0, 1))
    source_stems, target_stems = (set(chain.from_iterable(side)) for side in (sources, targets))
    shared = [(word, word) for word in sorted(source_stems & target_stems) if len(word) > 2]
    for source, target in chain(dictionary, shared):
        if source in source_stems and target in target_stems:
            sources.append([source])
            targets.append([target])
    forward = _align_one_way(sources, targets, len(usable), seed)
    backward = _align_one_way(targets, sources, len(usable), seed)
    aligned = dict(zip(usable, map(Alignment, forward, backward), strict=True))
    return [
        aligned.get(n) or Alignment([-1] * len(target), [-1] * len(source))
        for n, (source, target) in enumerate(pairs)
    ]


def _align_one_way(
    sources: list[list[str]], targets: list[list[str]], count: int, seed: int
) -> list[Sequence[int]]:
    """For the first `count` pairs, each target word's source."""
    model = _thot("alignment").EflomalAlignmentModel()
    if not count:
        return []
    model.seed, model.deterministic, model.emit_training_alignments = seed, True, True
    model.num_samplers = 3 if count < _PAIRS_A_SECOND // 3 else 1
    model.auto_iterations = False
    passes = min(4, max(2, round(3 * math.sqrt(_PAIRS_A_SECOND / count))))
    model.set_iterations(passes, passes, 2 * passes)
    for source, target in zip(sources, targets, strict=True):
        model.add_sentence_pair(source, target)
    model.start_training()
    for _ in range(model.scheduled_iterations):
        model.train()
    model.end_training()
    return [
        array("h", (i - 1 for i in model.get_training_alignment(n)[1].to_list()))
        for n in range(count)
    ]
