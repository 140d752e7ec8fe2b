"""An LSTM layer in numpy, so that tagging needs no deep learning library."""

from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class BidirectionalLstm:
    """Reads several sentences at once, longest first, with no padding.

    The rows of its arrays are the first word of each sentence, then the second word of each that
    has one, and so on.
    """

    def __init__(self, weights: Floats) -> None:
        """Take weights of (direction, gate × width, input + width + bias), in i f o g order."""
        self._width = weights.shape[1] // 4
        # A matrix for each gate, so that each gate's values lie together in memory.
        by_gate = weights.reshape(2, 4, self._width, -1).transpose(0, 1, 3, 2)
        self._weights = np.array(by_gate, np.float32, order="C")
        # sigmoid(x) = (tanh(x / 2) + 1) / 2, so one call of tanh serves all four gates.
        self._weights[:, :3] *= 0.5

    def __call__(self, inputs: Floats, active: list[int]) -> Floats:
        """Read the sentences both ways. `active` counts those that reach each step."""
        steps = list(pairwise(accumulate(active, initial=0)))
        outputs = np.empty((len(inputs), 2, self._width), np.float32)
        self._run(self._weights[0], inputs, outputs[:, 0], steps)
        self._run(self._weights[1], inputs, outputs[:, 1], steps[::-1])
        return outputs.reshape(len(inputs), -1)

    def _run(
        self, weights: Floats, inputs: Floats, outputs: Floats, steps: list[tuple[int, int]]
    ) -> None:
        """Fill `outputs`, taking the steps, which are ranges of rows, in the order given."""
        features, sentences = inputs.shape[1], max(end - start for start, end in steps)
        # For each sentence: the word, the last output, and a 1 for the bias.
        all_joined = np.zeros((sentences, features + self._width + 1), np.float32)
        all_joined[:, -1] = 1
        all_cells = np.zeros((sentences, self._width), np.float32)
        for start, end in steps:
            joined, cells = all_joined[: end - start], all_cells[: end - start]
            joined[:, :features] = inputs[start:end]
            gates = joined @ weights
            np.tanh(gates, out=gates)
            sigmoids = gates[:3]
            sigmoids += 1
            sigmoids *= 0.5
            admit, keep, emit, candidate = gates
            cells *= keep
            admit *= candidate
            cells += admit
            emit *= np.tanh(cells)
            outputs[start:end] = joined[:, features:-1] = emit
