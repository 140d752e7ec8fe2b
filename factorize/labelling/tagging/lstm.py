"""LSTM layers in numpy, so that labelling needs no deep learning library.

They read several sentences at once, longest first, with no padding. The words come in steps: the
first word of each sentence, then the second word of each that has one, and so on.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Steps:
    """An LSTM's input. Words that are alike share a vector, which is then multiplied only once."""

    vectors: Floats
    rows: NDArray[np.intp]  # of each word, among the vectors
    active: list[int]  # how many sentences reach each step


class Lstm:
    def __init__(self, weights: Floats, *, backwards: bool) -> None:
        """Take weights of (gate × width, input + width + bias), in i f o g order."""
        self.width, self._backwards = len(weights) // 4, backwards
        # A matrix for each gate, so that each gate's values lie together in memory.
        by_gate = weights.reshape(4, self.width, -1).transpose(0, 2, 1)
        # sigmoid(x) = 1 / (1 + exp(-x)), and tanh(x) = 2 / (1 + exp(-2x)) - 1. So one call of exp,
        # which takes half the time of tanh, serves all four gates.
        by_gate = by_gate * np.array([-1, -1, -1, -2], np.float32)[:, None, None]
        parts = np.split(by_gate, [-self.width - 1], axis=1)
        self._of_input, self._of_state = map(np.ascontiguousarray, parts)

    @np.errstate(over="ignore")  # an infinite divisor closes its gate, as it should
    def read(self, steps: Steps, outputs: Floats, added: Floats | None = None) -> None:
        """Fill `outputs`, a row for each word. A row of `added` is added to a sentence's words."""
        of_words = steps.vectors @ self._of_input
        of_sentences = None if added is None else added @ self._of_input
        # For each sentence: the last output, and a 1 for the bias.
        all_states = np.zeros((steps.active[0], self.width + 1), np.float32)
        all_states[:, -1] = 1
        # The cells are kept times -2, ready for their own tanh.
        all_cells = np.zeros((steps.active[0], self.width), np.float32)
        ranges = list(pairwise(accumulate(steps.active, initial=0)))
        for start, end in reversed(ranges) if self._backwards else ranges:
            states, cells = all_states[: end - start], all_cells[: end - start]
            divisors = states @ self._of_state
            divisors += of_words.take(steps.rows[start:end], axis=1)
            if of_sentences is not None:
                divisors += of_sentences[:, : end - start]
            np.exp(divisors, out=divisors)
            divisors += 1
            admit, keep, emit, candidate = divisors
            cells /= keep
            cells += (2 - 4 / candidate) / admit
            outputs[start:end] = states[:, :-1] = (2 / (np.exp(cells) + 1) - 1) / emit


class BidirectionalLstm:
    def __init__(self, weights: Floats) -> None:
        """Take the weights of an `Lstm` for each direction."""
        self._forwards = Lstm(weights[0], backwards=False)
        self._backwards = Lstm(weights[1], backwards=True)

    def __call__(self, steps: Steps) -> Steps:
        """Give a vector for each word, in the form that a further layer reads."""
        words = len(steps.rows)
        outputs = np.empty((words, 2, self._forwards.width), np.float32)
        self._forwards.read(steps, outputs[:, 0])
        self._backwards.read(steps, outputs[:, 1])
        return Steps(outputs.reshape(words, -1), np.arange(words), steps.active)
