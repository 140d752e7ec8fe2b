"""Repeatable word alignment, by the eflomal model (Östling & Tiedemann 2016) of sil-thot."""

import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from factorize.errors import import_extra
from factorize.memo import Memo
from factorize.text.escaping import unescape

Tokens = Sequence[str]
Report = Callable[[float], None]  # is told which share of the work is done

STEM_LETTERS = 5
# Time grows with the product of the two lengths. A longer pair is left without links.
MAX_TOKENS = 400
# With fewer pairs, the links gain from more passes and samplers, and these cost little.
_SMALL_CORPUS = 5000
_ENOUGH_FOR_TWO_PASSES = 25_000  # pairs and entries of the dictionary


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
    learn_from: int | None = None,
    report: Report = lambda share: None,
) -> list[Alignment]:
    """Learn from tokenised (source, target) pairs, and align each of them.

    `dictionary` lists pairs of stems known to translate each other, more often the surer they
    are. A corpus of a few hundred sentences cannot be aligned well without one.

    With `learn_from`, only that many pairs at the start are learnt from. The links of any other
    pair then do not depend on the pairs beside it.
    """
    usable = [n for n, pair in enumerate(pairs) if all(0 < len(s) <= MAX_TOKENS for s in pair)]
    sources, targets = ([list(map(stem, pairs[n][side])) for n in usable] for side in (0, 1))
    learnt = len(usable) if learn_from is None else bisect_left(usable, learn_from)
    source_stems = set(chain.from_iterable(sources[:learnt]))
    target_stems = set(chain.from_iterable(targets[:learnt]))
    shared = [(word, word) for word in sorted(source_stems & target_stems) if len(word) > 2]
    hints = [
        ([source], [target])
        for source, target in chain(dictionary, shared)
        # Pairs that are not learnt from may translate a word in any other way.
        if source in source_stems and (target in target_stems or learn_from is not None)
    ]
    training = [*zip(sources[:learnt], targets[:learnt], strict=True), *hints]
    reversed_training = [(target, source) for source, target in training]
    aligned = {}
    if learnt and learn_from is None:
        forward = _sampled_links(training, learnt, seed, lambda share: report(share / 2))
        backward = _sampled_links(
            reversed_training, learnt, seed, lambda share: report((1 + share) / 2)
        )
        aligned = dict(zip(usable, map(Alignment, forward, backward), strict=True))
    elif learnt:
        forward = _decoded_links(training, sources, targets, seed)
        backward = _decoded_links(reversed_training, targets, sources, seed)
        aligned = dict(zip(usable, map(Alignment, forward, backward), strict=True))
    return [
        aligned.get(n) or Alignment([-1] * len(target), [-1] * len(source))
        for n, (source, target) in enumerate(pairs)
    ]


def _sampled_links(
    training: Sequence[tuple[Tokens, Tokens]], count: int, seed: int, report: Report
) -> list[Sequence[int]]:
    """Each target word's source in the first `count` pairs, as training leaves them."""
    model = _thot("alignment").EflomalAlignmentModel()
    model.emit_training_alignments = True
    is_small = count < _SMALL_CORPUS
    model.num_samplers = 3 if is_small else 1
    passes = 4 if is_small or len(training) < _ENOUGH_FOR_TWO_PASSES else 2
    _train(model, training, passes, seed, report)
    return [_sources_in(model.get_training_alignment(n)[1]) for n in range(count)]


def _decoded_links(
    training: Sequence[tuple[Tokens, Tokens]],
    sources: Sequence[Tokens],
    targets: Sequence[Tokens],
    seed: int,
) -> list[Sequence[int]]:
    """Each target word's source, by a model of the `training` pairs."""
    model = _thot("alignment").EflomalAlignmentModel()
    model.emit_training_alignments, model.num_samplers = False, 1
    _train(model, training, passes=3, seed=seed)
    model.set_decode_params(samplers=1, iters=8, burn_in=2)
    return [_sources_in(matrix) for _, matrix in model.get_best_alignments(sources, targets)]


def _train(
    model: Any,
    pairs: Sequence[tuple[Tokens, Tokens]],
    passes: int,
    seed: int,
    report: Report = lambda share: None,
) -> None:
    model.seed, model.deterministic, model.auto_iterations = seed, True, False
    model.set_iterations(passes, passes, 2 * passes)
    for source, target in pairs:
        model.add_sentence_pair(source, target)
    model.start_training()
    for done in range(model.scheduled_iterations):
        report(done / model.scheduled_iterations)
        model.train()
    model.end_training()


def _sources_in(matrix: Any) -> Sequence[int]:
    return array("h", (position - 1 for position in matrix.to_list()))
