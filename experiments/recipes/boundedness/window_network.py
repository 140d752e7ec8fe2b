"""The small encoder in torch, and its weights in the form that ships."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from experiments.recipes.networks import WordVectors, one_matrix
from factorize.labelling.classifier.features.window import BEFORE, DIMENSIONS, PADDING

EMBEDDING = 96
WIDTH = 96
DROPOUT = 0.1
# These set how fast the two parts of a word's vector learn.
PRETRAINED_GAIN, OWN_GAIN = 3.0, 3.0


class WindowNetwork(nn.Module):
    """`features/window.py` with outputs on top, which only training needs."""

    def __init__(self, pretrained: np.ndarray, outputs: int) -> None:
        super().__init__()
        table = torch.tensor(PRETRAINED_GAIN * pretrained, dtype=torch.float32)
        self.words = WordVectors(table, EMBEDDING, OWN_GAIN)
        nn.init.normal_(self.words.projection.weight, std=0.3 / PRETRAINED_GAIN)
        self.hint = nn.Linear(EMBEDDING, EMBEDDING, bias=False)
        self.lstms = nn.ModuleList(nn.LSTM(EMBEDDING, WIDTH) for _ in ("left", "right"))
        self.output = nn.Linear(2 * WIDTH + EMBEDDING, DIMENSIONS)
        self.top = nn.Linear(DIMENSIONS, outputs)

    def matrices_and_others(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        """Part the matrices of the hidden layers from all other weights."""
        layers = self.words.projection, self.hint, self.lstms, self.output
        hidden = [each for layer in layers for each in layer.parameters()]
        biases = [each for each in hidden if each.ndim == 1]
        others = [*biases, self.words.frequent.weight, *self.top.parameters()]
        return [each for each in hidden if each.ndim == 2], others

    def forward(self, windows: torch.Tensor) -> torch.Tensor:
        words, places = windows.unique(return_inverse=True)
        table = nn.functional.dropout(self.words(words), DROPOUT, self.training)
        verbs = table[places[:, BEFORE]]
        hints, states = self.hint(verbs), []
        for lstm, side, step in zip(self.lstms, _sides(windows), (-1, 1), strict=True):
            # The farthest word comes first. Whatever follows the verb is padding, and is ignored.
            last = (side != PADDING).sum(dim=1) - 1
            distances = (last - torch.arange(side.shape[1])[:, None]).clamp(min=0)
            inputs = nn.functional.embedding(places.T.gather(0, BEFORE + step * distances), table)
            states.append(lstm(inputs + hints)[0][last, torch.arange(len(windows))])
        joined = nn.functional.dropout(torch.cat([*states, verbs], dim=1), DROPOUT, self.training)
        return self.top(self.output(joined).relu())

    @torch.no_grad()
    def export(self, vocabulary: Sequence[str]) -> dict[str, np.ndarray]:
        tensors = self.words.in_8_bits() | {
            "hint": self.hint.weight.T.half(),
            "lstm": torch.stack([one_matrix(*each.all_weights[0]) for each in self.lstms]).half(),
            "output": self.output.weight.T.half(),
            "output_bias": self.output.bias.half(),
        }
        arrays = {name: tensor.contiguous().numpy() for name, tensor in tensors.items()}
        return arrays | {"vocabulary": np.frombuffer("\n".join(vocabulary).encode(), np.uint8)}


def _sides(windows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    return windows[:, : BEFORE + 1], windows[:, BEFORE:]
