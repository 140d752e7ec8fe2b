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
    """The usual LSTM, rearranged for speed. For each word it computes

        cell = forget_gate * cell + input_gate * candidate
        output = output_gate * tanh(cell)

    where each gate is a sigmoid and the candidate a tanh. As exp takes half the time of tanh,
    both functions are written with it:

        sigmoid(x) = 1 / (1 + exp(-x))
        tanh(x) = 2 / (1 + exp(-2x)) - 1

    The factors -1 and -2 are folded into the weights, so one call of exp gives all four
    denominators, and dividing by a gate's denominator applies that gate. The cell is kept
    multiplied by -2, ready for its own tanh.
    """

    def __init__(self, weights: Floats, *, backwards: bool) -> None:
        """Take weights of (4 × width, input + width + bias): three gates, then the candidate."""
        self.width, self._backwards = len(weights) // 4, backwards
        # A matrix for each gate, so that each gate's values lie together in memory.
        by_gate = weights.reshape(4, self.width, -1).transpose(0, 2, 1)
        by_gate = by_gate * np.array([-1, -1, -1, -2], np.float32)[:, None, None]
        parts = np.split(by_gate, [-self.width - 1], axis=1)
        self._input_weights, self._state_weights = map(np.ascontiguousarray, parts)

    @np.errstate(over="ignore")  # an infinite denominator closes its gate, as it should
    def read(self, steps: Steps, outputs: Floats, added: Floats | None = None) -> None:
        """Fill `outputs`, a row for each word. A row of `added` is added to a sentence's words."""
        word_terms = steps.vectors @ self._input_weights
        sentence_terms = None if added is None else added @ self._input_weights
        # For each sentence: the last output, and a 1 for the bias.
        all_states = np.zeros((steps.active[0], self.width + 1), np.float32)
        all_states[:, -1] = 1
        all_cells = np.zeros((steps.active[0], self.width), np.float32)
        step_bounds = list(pairwise(accumulate(steps.active, initial=0)))
        for start, end in reversed(step_bounds) if self._backwards else step_bounds:
            # The longest sentences come first, so those that reach this step are the first rows.
            active = end - start
            states, cells = all_states[:active], all_cells[:active]
            exponents = states @ self._state_weights
            exponents += word_terms.take(steps.rows[start:end], axis=1)
            if sentence_terms is not None:
                exponents += sentence_terms[:, :active]
            denominators = np.exp(exponents, out=exponents)
            denominators += 1
            for_input, for_forget, for_output, for_candidate = denominators
            cells /= for_forget
            cells += (2 - 4 / for_candidate) / for_input  # -2 * candidate * input_gate
            tanh_of_cells = 2 / (np.exp(cells) + 1) - 1
            outputs[start:end] = states[:, :-1] = tanh_of_cells / for_output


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
