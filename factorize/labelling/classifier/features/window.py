"""The feature set `window-1`: a small encoder's vector for a verb and the words around it.

Two LSTMs read towards the verb, one from each side. They were taught by `boundedness-large`, and
read words alone, so that no tagger can change the vector. Stored models depend on every choice
here, so another network needs another name.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from factorize.labelling.simple_past import FoundVerb
from factorize.labelling.tagging.lstm import Floats, Lstm, Steps
from factorize.memo import Memo

WEIGHTS = Path(__file__).parents[3] / "models" / "encoders" / "window-1.npz"
BEFORE, AFTER = 16, 10  # words
DIMENSIONS = 64
# The vocabulary opens with these two. PADDING fills a window where it passes an end of the
# sentence. An unknown word has an entry for its ending, such as `-ly`, or else is UNKNOWN.
PADDING, UNKNOWN = 0, 1
GROUP_VERBS = 256  # more would not fit the CPU's cache

Windows = NDArray[np.int32]  # a row of word numbers for each verb, which is in column BEFORE

_DIGITS = re.compile(r"\d+")


def normal_form(word: str) -> str:
    """Leave only the length of a number, which tells a year from a count."""
    return _DIGITS.sub(lambda digits: "0" * min(len(digits[0]), 5), word.lower())


def ending_of(form: str) -> str:
    return f"-{form[-2:]}"


class Vocabulary:
    def __init__(self, forms: Sequence[str]) -> None:
        self._numbers = dict(zip(forms, range(len(forms)), strict=True))
        self._number_of = Memo(self._look_up).__getitem__

    def _look_up(self, word: str) -> int:
        form, find = normal_form(word), self._numbers.get
        return find(form) or find(form.rpartition("-")[2]) or find(ending_of(form), UNKNOWN)

    def windows(self, verbs: Sequence[FoundVerb]) -> Windows:
        numbers: list[int] = []
        for verb in verbs:
            words, head = verb.sentence.words, verb.group.head
            numbers += [PADDING] * (BEFORE - head)
            numbers += map(self._number_of, words[max(0, head - BEFORE) : head + AFTER + 1])
            numbers += [PADDING] * (head + AFTER + 1 - len(words))
        return np.array(numbers, np.int32).reshape(len(verbs), BEFORE + 1 + AFTER)


class Network:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._vocabulary = Vocabulary(weights["vocabulary"].tobytes().decode().split("\n"))
        self._words, self._scales = weights["words"], weights["word_scales"]
        self._left, self._right = (Lstm(each, backwards=True) for each in weights["lstm"])
        self._hint, self._output, self._bias = (
            weights[name].astype(np.float32) for name in ("hint", "output", "output_bias")
        )

    def vectors(self, verbs: Sequence[FoundVerb]) -> Floats:
        vectors = np.zeros((len(verbs), DIMENSIONS), np.float32)
        rows = [row for row, verb in enumerate(verbs) if is_read(verb)]
        for start in range(0, len(rows), GROUP_VERBS):
            group = rows[start : start + GROUP_VERBS]
            vectors[group] = self.encode(self._vocabulary.windows([verbs[row] for row in group]))
        return vectors

    def encode(self, windows: Windows) -> Floats:
        verbs = self._embedded(windows[:, BEFORE])
        # This is added to every word, so that an LSTM knows which verb it is reading towards.
        hints = verbs @ self._hint
        left = self._read(self._left, windows[:, BEFORE::-1], hints)
        right = self._read(self._right, windows[:, BEFORE:], hints)
        return np.maximum(np.hstack([left, right, verbs]) @ self._output + self._bias, 0)

    def _embedded(self, numbers: NDArray[np.int32]) -> Floats:
        return self._words.take(numbers, axis=0) * self._scales.take(numbers, axis=0)

    def _read(self, lstm: Lstm, outwards: Windows, hints: Floats) -> Floats:
        """Give an LSTM's state at each verb. A row of `outwards` starts with the verb."""
        order = np.argsort((outwards == PADDING).sum(axis=1), kind="stable")
        distances, places = np.nonzero(outwards[order].T != PADDING)
        words, rows = np.unique(outwards[order[places], distances], return_inverse=True)
        steps = Steps(self._embedded(words), rows, np.bincount(distances).tolist())
        states = np.empty((len(rows), lstm.width), np.float32)
        lstm.read(steps, states, hints[order])
        return states[np.argsort(order)]


@cache
def _shipped_network() -> Network:
    with np.load(WEIGHTS) as stored:
        return Network(dict(stored))


def is_read(verb: FoundVerb) -> bool:
    """Main-verb `be` is a third of all verbs and never in doubt, so its vector is left at zero."""
    return verb.group.lemma != "be"


def verb_vectors(verbs: Sequence[FoundVerb], advance: Callable[[int], object]) -> Floats:
    """Give a row for each verb. It is too quick to tell `advance` of its progress."""
    return _shipped_network().vectors(verbs)
