"""A bidirectional LSTM layer in numpy, so that tagging needs no deep learning library."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class BidirectionalLstm:
    """Arrays are (step, feature, sentence), which keeps each gate contiguous in memory."""

    def __init__(self, weights: Floats) -> None:
        """`weights` is (direction, gate × width, input + width + bias), gates in i f o g order."""
        self._width = weights.shape[1] // 4
        self._weights = weights.astype(np.float32)
        # sigmoid(x) = (tanh(x / 2) + 1) / 2, so one call of tanh serves all four gates.
        self._weights[:, : 3 * self._width] *= 0.5

    def __call__(self, inputs: Floats, active: list[int]) -> Floats:
        """Sentences come longest first; `active` counts those that reach each step."""
        steps, _, sentences = inputs.shape
        outputs = np.empty((steps, 2, self._width, sentences), np.float32)
        self._run(self._weights[0], inputs, outputs[:, 0], [sentences] * steps)
        self._run(self._weights[1], inputs[::-1], outputs[::-1, 1], active[::-1])
        return outputs.reshape(steps, -1, sentences)

    def _run(self, weights: Floats, inputs: Floats, outputs: Floats, begun: list[int]) -> None:
        width, (_, features, sentences) = self._width, inputs.shape
        joined = np.zeros((features + width + 1, sentences), np.float32)
        joined[-1] = 1
        hidden = joined[features:-1]
        cell = np.zeros_like(hidden)
        gates = np.empty((4 * width, sentences), np.float32)
        sigmoids = gates[: 3 * width]
        admit, keep, emit, candidate = gates.reshape(4, width, sentences)
        for step, count in enumerate(begun):
            joined[:features] = inputs[step]
            np.matmul(weights, joined, out=gates)
            np.tanh(gates, out=gates)
            sigmoids += 1
            sigmoids *= 0.5
            cell *= keep
            admit *= candidate
            cell += admit
            if count < sentences:
                cell[:, count:] = 0  # going backwards, these are still in their padding
            np.tanh(cell, out=hidden)
            hidden *= emit
            outputs[step] = hidden
