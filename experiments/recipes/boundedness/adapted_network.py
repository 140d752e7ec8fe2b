"""RoBERTa with adapters that can be trained on a CPU.

An adapter adds the product of two thin matrices to a frozen one (LoRA: Hu et al. 2022). The frozen
matrices are multiplied in 8 bits, forwards and backwards, which halves the time of a step.
"""

from typing import Any

import numpy as np
import torch
from torch import nn

from factorize.labelling.classifier.features import encoder, quantised

FROZEN_LAYERS = 3
RANK = 16
GAIN = 2.0
DROPOUT = 0.1


class _FrozenLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, linear: Any, transposed: Any) -> torch.Tensor:
        context.transposed = transposed
        return linear(inputs)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return context.transposed(gradient), None, None


class _AdaptedLinear(nn.Module):
    def __init__(self, weights: torch.Tensor, bias: torch.Tensor) -> None:
        super().__init__()
        outputs, inputs = weights.shape
        self.linear = quantised.QuantisedLinear(weights, bias)
        self.transposed = quantised.QuantisedLinear(weights.T.contiguous(), torch.zeros(inputs))
        # Gradients have no usual size, so it is calibrated to treat all their dimensions alike.
        self.transposed(torch.stack([torch.ones(outputs), -torch.ones(outputs)]))
        self.down = nn.Parameter(torch.empty(inputs, RANK).uniform_(-1, 1) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, outputs))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        frozen = _FrozenLinear.apply(inputs, self.linear, self.transposed)
        return torch.addmm(frozen, inputs @ self.down, self.up, alpha=GAIN)


class AdaptedNetwork(nn.Module):
    """Gives two scores for a verb: its log-odds of UNBOUNDED, and what SitEnt's scheme adds."""

    def __init__(self) -> None:
        super().__init__()
        if not quantised.is_supported():
            raise SystemExit("Training the adapters needs an x86 CPU.")
        self.tokenizer, roberta = encoder.pinned_roberta(encoder.LAST_LAYER)
        layers = roberta.requires_grad_(False).encoder.layer
        self.embeddings = roberta.embeddings
        self.lower = [quantised.Layer(layer) for layer in layers[:FROZEN_LAYERS]]
        self.upper = [quantised.Layer(layer, _AdaptedLinear) for layer in layers[FROZEN_LAYERS:]]
        self.adapters = nn.ModuleDict(
            {
                f"{number}-{name}": linear
                for number, layer in enumerate(self.upper, FROZEN_LAYERS)
                for name, linear in layer.linears.items()
            }
        )
        self.output = nn.Linear(roberta.config.hidden_size, 2)
        nn.init.zeros_(self.output.weight)
        sample = self.tokenizer(list(encoder.CALIBRATION))["input_ids"]
        with torch.no_grad():
            self(self.lower_states(sample), list(map(len, sample)), [0])

    @torch.no_grad()
    def lower_states(self, passages: list[list[int]]) -> torch.Tensor:
        """Run the layers that do not learn, whose result serves for every epoch."""
        states = quantised.embedded(self.embeddings, passages)
        for layer in self.lower:
            states = layer(states, list(map(len, passages)))
        return states

    def forward(self, states: torch.Tensor, lengths: list[int], rows: list[int]) -> torch.Tensor:
        """Score the verbs at these rows of `lower_states`. Dropout applies only while learning."""
        for layer in self.upper:
            states = layer(states, lengths)
        return self.output(nn.functional.dropout(states[rows], DROPOUT, torch.is_grad_enabled()))

    def export(self) -> dict[str, np.ndarray]:
        """Give each adapter's two matrices, as `encoder.py` reads them."""
        return {
            f"{name}-{side}": matrix.detach().half().numpy()
            for name, adapter in self.adapters.items()
            for side, matrix in (("down", adapter.down), ("up", GAIN * adapter.up))
        }
