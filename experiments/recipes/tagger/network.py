"""The builtin tagger's LSTM in torch, and its weights in the form that ships."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import nn

from experiments.recipes.networks import WordVectors, one_matrix
from factorize.labelling.tagging.word_codes import SHAPE, SHAPES, SUFFIX, WORD

EMBEDDING = 80
WIDTH = 80
DROPOUT = 0.15


class Network(nn.Module):
    """The LSTM, with the word vectors that the prefilter also reads."""

    def __init__(
        self,
        pretrained: torch.Tensor,
        suffixes: int,
        tags: int,
        widths: Sequence[int] = (WIDTH, WIDTH),
        dropout: float = DROPOUT,
    ) -> None:
        """`widths` has the width of each layer, in one direction."""
        super().__init__()
        self.words = WordVectors(pretrained, EMBEDDING)
        self.suffixes = nn.Embedding(suffixes, EMBEDDING)
        self.shapes = nn.Embedding(SHAPES, EMBEDDING)
        for table in (self.suffixes, self.shapes):
            nn.init.zeros_(table.weight)
        inputs = EMBEDDING
        self.layers = nn.ModuleList()
        for width in widths:
            self.layers.append(nn.LSTM(inputs, width, batch_first=True, bidirectional=True))
            inputs = 2 * width
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(inputs, tags)

    @classmethod
    def with_words_of(
        cls, exported: Mapping[str, np.ndarray], widths: Sequence[int], dropout: float
    ) -> "Network":
        """Make untrained layers over a tagger's word vectors.

        The vectors stay as they are, since all of the tagger's networks read them.
        """
        words = torch.tensor(exported["words"] * exported["word_scales"])
        suffixes, tags = len(exported["suffixes"]), len(exported["output_bias"])
        network = cls(words, suffixes, tags, widths, dropout)
        with torch.no_grad():
            nn.init.eye_(network.words.projection.weight)
            network.suffixes.weight.copy_(torch.tensor(exported["suffixes"]))
            network.shapes.weight.copy_(torch.tensor(exported["shapes"]))
        for part in (network.words, network.suffixes, network.shapes):
            part.requires_grad_(False)
        return network

    @classmethod
    def restored(cls, exported: Mapping[str, np.ndarray]) -> "Network":
        """Undo `export`, so that the training of the layers can go on."""
        network = cls.with_words_of(exported, (WIDTH, WIDTH), DROPOUT)
        weights = {name: torch.tensor(array) for name, array in exported.items()}
        with torch.no_grad():
            network.output.weight.copy_(weights["output"].T)
            network.output.bias.copy_(weights["output_bias"])
            for number, layer in enumerate(network.layers):
                for own, matrix in zip(layer.all_weights, weights[f"lstm{number}"], strict=True):
                    for parameter, value in zip(own, _four_parameters(matrix), strict=True):
                        parameter.copy_(value)
        return network

    def forward(self, codes: torch.Tensor) -> torch.Tensor:
        states = self.words(codes[..., WORD])
        states = states + self.suffixes(codes[..., SUFFIX]) + self.shapes(codes[..., SHAPE])
        for layer in self.layers:
            states, _ = layer(self.dropout(states))
        return self.output(states)

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        tensors = self.words.in_8_bits() | {
            "suffixes": self.suffixes.weight,
            "shapes": self.shapes.weight,
            "output": self.output.weight.T.contiguous(),
            "output_bias": self.output.bias,
        }
        for number, layer in enumerate(self.layers):
            directions = [one_matrix(*weights) for weights in layer.all_weights]
            tensors[f"lstm{number}"] = torch.stack(directions)
        return {name: tensor.detach().numpy() for name, tensor in tensors.items()}


def _four_parameters(matrix: torch.Tensor) -> list[torch.Tensor]:
    """Undo `one_matrix`. Torch has two biases where one is enough, so the second is zero."""
    admit, keep, emit, candidate = matrix.chunk(4)
    matrix = torch.cat([admit, keep, candidate, emit])
    of_input, of_hidden, bias = matrix[:, : -WIDTH - 1], matrix[:, -WIDTH - 1 : -1], matrix[:, -1]
    return [of_input, of_hidden, bias, torch.zeros_like(bias)]
