"""RoBERTa's layers in 8-bit arithmetic, which an x86 CPU computes over twice as fast.

Rounding magnifies the smallest difference. So each piece is rounded on a scale of its own, and
passages lie end to end with no padding: no result depends on the rest of the batch.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.nn.functional import gelu, scaled_dot_product_attention

# Weights get 7 bits, as AVX2 adds two products in 16 bits, which 8 would overflow.
LARGEST_WEIGHT = 63
LARGEST_INPUT = 255
SMALLEST_STEP = 1e-20  # or an input of zeros would be divided by zero
HEADS = 12
FIRST_POSITION = 2  # RoBERTa counts on from its padding's number


def is_supported() -> bool:
    has_avx = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return has_avx and hasattr(torch.ops.onednn, "qlinear_pointwise")


def linear_parts(layer: Any) -> dict[str, list[Any]]:
    """Name the four linear layers that are run, each with those of RoBERTa that it joins."""
    attention = layer.attention.self
    return {
        "project": [attention.query, attention.key, attention.value],
        "merge": [layer.attention.output.dense],
        "widen": [layer.intermediate.dense],
        "narrow": [layer.output.dense],
    }


class QuantisedLinear:
    """A linear layer that multiplies in 8 bits. The first input calibrates it.

    A few dimensions of the input are always large, and would leave the others no precision.
    So each is centred and scaled first, and the weights make up for that.
    """

    def __init__(self, weights: torch.Tensor, bias: torch.Tensor) -> None:
        self._weights, self._bias = weights, bias
        self._is_calibrated = False

    def _calibrate(self, inputs: torch.Tensor) -> None:
        mean, deviation = inputs.mean(0), inputs.std(0)
        spread = ((deviation + deviation.mean()) / self._weights.std(0)).sqrt()
        self._shift, self._gain = -mean / spread, 1 / spread
        self._bias = self._bias + self._weights @ mean
        weights = self._weights * spread
        self._steps = weights.abs().amax(1) / LARGEST_WEIGHT
        rounded = (weights / self._steps[:, None]).round_().to(torch.int8)
        self._weight_sums = rounded.sum(1) * self._steps
        self._zeros = torch.zeros(len(weights), dtype=torch.long)
        self._weights = torch.ops.onednn.qlinear_prepack(rounded, None)
        self._is_calibrated = True

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        if not self._is_calibrated:
            exact = torch.addmm(self._bias, inputs, self._weights.T)
            self._calibrate(inputs)
            return exact
        smoothed = torch.addcmul(self._shift, inputs, self._gain)
        lowest, highest = smoothed.amin(1, keepdim=True), smoothed.amax(1, keepdim=True)
        step = ((highest - lowest) / LARGEST_INPUT).clamp_(min=SMALLEST_STEP)
        zero = (-lowest / step).round_()
        # The cast rounds down, so adding a half makes it round to the nearest.
        rounded = smoothed.mul_(1 / step).add_(zero + 0.5).clamp_(0, LARGEST_INPUT).to(torch.uint8)
        # Each input is about `step * (rounded - zero)`, so each output is
        # `step * (rounded @ weights - zero * the sum of its weights) + bias`.
        outputs = self._times_weights(rounded)
        outputs.addcmul_(zero, self._weight_sums, value=-1)
        return torch.addcmul(self._bias, outputs, step, out=outputs)

    def _times_weights(self, rounded: torch.Tensor) -> torch.Tensor:
        """Multiply integers by the weights, and give floats.

        oneDNN takes one scale and zero point for the whole input, but ours differ from row to
        row. So it is told to apply none, and the caller applies them and the bias.
        """
        return torch.ops.onednn.qlinear_pointwise(
            rounded,
            1.0,  # the input's scale
            0,  # the input's zero point
            self._weights,
            self._steps,  # the weights' scales
            self._zeros,  # the weights' zero points
            None,  # the bias
            1.0,  # the output's scale
            0,  # the output's zero point
            torch.float32,  # the output's type
            "none",  # the activation to apply afterwards
            [],  # its arguments
            "",  # its algorithm
        )


class Layer:
    def __init__(self, layer: Any, make_linear: Callable[..., Any] = QuantisedLinear) -> None:
        """Take over a RoBERTa layer. `make_linear` makes a function of weights and a bias."""
        self.linears = {
            name: make_linear(
                torch.cat([part.weight for part in parts]), torch.cat([part.bias for part in parts])
            )
            for name, parts in linear_parts(layer).items()
        }
        self._norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def __call__(self, states: torch.Tensor, lengths: list[int]) -> torch.Tensor:
        project, merge, widen, narrow = self.linears.values()
        attended = torch.cat([_attend(each) for each in project(states).split(lengths)])
        states = self._norms[0](merge(attended).add_(states))
        return self._norms[1](narrow(gelu(widen(states))).add_(states))


def _attend(projected: torch.Tensor) -> torch.Tensor:
    """Run self-attention over one passage, whose rows hold query, key and value."""
    query, key, value = projected.view(1, len(projected), 3, HEADS, -1).permute(2, 0, 3, 1, 4)
    return scaled_dot_product_attention(query, key, value)[0].transpose(0, 1).flatten(1)


def embedded(embeddings: Any, passages: list[list[int]]) -> torch.Tensor:
    """Give the first layer's input: a row for each piece of each passage."""
    pieces = torch.tensor([[piece for passage in passages for piece in passage]])
    positions = torch.cat([torch.arange(len(passage)) for passage in passages]) + FIRST_POSITION
    types = torch.zeros_like(pieces)
    return embeddings(pieces, token_type_ids=types, position_ids=positions[None])[0]


class QuantisedNetwork:
    def __init__(self, network: Any, kept_layers: Sequence[int], sample: list[list[int]]) -> None:
        """Take over a `RobertaModel`, and calibrate on the pieces of some typical passages."""
        self._embeddings, self._kept_layers = network.embeddings, kept_layers
        with torch.inference_mode():
            self._layers = [Layer(layer) for layer in network.encoder.layer]
        self(sample)

    def __call__(self, passages: list[list[int]]) -> Sequence[torch.Tensor]:
        """Give, for each passage, a row for each piece with its states in the kept layers."""
        lengths = list(map(len, passages))
        with torch.inference_mode():
            states = embedded(self._embeddings, passages)
            kept = []
            for number, layer in enumerate(self._layers, 1):
                states = layer(states, lengths)
                if number in self._kept_layers:
                    kept.append(states)
            return torch.cat(kept, dim=1).split(lengths)
