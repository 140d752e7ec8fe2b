"""LSTM layers in numpy, so that labelling needs no deep learning library.

They read several sentences at once, longest first, with no padding. The rows of their arrays are
the first word of each sentence, then the second word of each that has one, and so on. `active`
counts the sentences that reach each step.
"""

from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Lstm:
    def __init__(self, weights: Floats, *, backwards: bool) -> None:
        """Take weights of (gate × width, input + width + bias), in i f o g order."""
        self.width, self._backwards = len(weights) // 4, backwards
        # A matrix for each gate, so that each gate's values lie together in memory.
        by_gate = weights.reshape(4, self.width, -1).transpose(0, 2, 1)
        self._weights = np.array(by_gate, np.float32, order="C")
        # sigmoid(x) = 1 / (1 + exp(-x)), and tanh(x) = 2 / (1 + exp(-2x)) - 1. So one call of exp,
        # which takes half the time of tanh, serves all four gates.
        self._weights[:3] *= -1
        self._weights[3] *= -2

    @np.errstate(over="ignore")  # an infinite divisor closes its gate, as it should
    def read(self, inputs: Floats, active: list[int], outputs: Floats) -> None:
        """Fill `outputs` with a row for each of `inputs`."""
        steps = list(pairwise(accumulate(active, initial=0)))
        features, sentences = inputs.shape[1], active[0]
        # For each sentence: the word, the last output, and a 1 for the bias.
        all_joined = np.zeros((sentences, features + self.width + 1), np.float32)
        all_joined[:, -1] = 1
        all_cells = np.zeros((sentences, self.width), np.float32)
        for start, end in reversed(steps) if self._backwards else steps:
            joined, cells = all_joined[: end - start], all_cells[: end - start]
            joined[:, :features] = inputs[start:end]
            divisors = joined @ self._weights
            np.exp(divisors, out=divisors)
            divisors += 1
            admit, keep, emit, candidate = divisors
            cells /= keep
            cells += (2 / candidate - 1) / admit
            outputs[start:end] = joined[:, features:-1] = np.tanh(cells) / emit


class BidirectionalLstm:
    def __init__(self, weights: Floats) -> None:
        """Take the weights of an `Lstm` for each direction."""
        self._forwards = Lstm(weights[0], backwards=False)
        self._backwards = Lstm(weights[1], backwards=True)

    def __call__(self, inputs: Floats, active: list[int]) -> Floats:
        outputs = np.empty((len(inputs), 2, self._forwards.width), np.float32)
        self._forwards.read(inputs, active, outputs[:, 0])
        self._backwards.read(inputs, active, outputs[:, 1])
        return outputs.reshape(len(inputs), -1)
