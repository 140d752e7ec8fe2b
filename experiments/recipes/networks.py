"""What the tagger and the small encoder share: word vectors in torch, and the form that ships."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torch import nn

from factorize.formats.files import safe_outputs

# Rarer words get only what their pretrained vector says, as words unseen in training do.
FREQUENT_WORDS = 6000


class WordVectors(nn.Module):
    """A learnt projection of each word's pretrained vector, plus a frequent word's own vector."""

    def __init__(self, pretrained: torch.Tensor, width: int, own_gain: float = 1.0) -> None:
        """Words are numbered by frequency. `own_gain` sets how fast their own vectors learn."""
        super().__init__()
        self.pretrained, self.own_gain = pretrained, own_gain
        self.projection = nn.Linear(pretrained.shape[1], width, bias=False)
        self.frequent = nn.Embedding(FREQUENT_WORDS + 1, width, padding_idx=FREQUENT_WORDS)
        nn.init.zeros_(self.frequent.weight)

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        own = self.frequent(words.clamp(max=FREQUENT_WORDS))
        return self.projection(self.pretrained[words]) + self.own_gain * own

    def in_8_bits(self) -> dict[str, torch.Tensor]:
        words = self(torch.arange(len(self.pretrained)))
        scales = words.abs().amax(dim=1, keepdim=True).clamp(min=1e-6) / 127
        return {"words": (words / scales).round().to(torch.int8), "word_scales": scales}


def one_matrix(
    of_input: torch.Tensor, of_hidden: torch.Tensor, *biases: torch.Tensor
) -> torch.Tensor:
    """Join the weights of one direction of a torch LSTM, as `tagging.lstm.Lstm` takes them."""
    matrix = torch.cat([of_input, of_hidden, (biases[0] + biases[1])[:, None]], dim=1)
    admit, keep, candidate, emit = matrix.chunk(4)
    return torch.cat([admit, keep, emit, candidate])


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    with safe_outputs(path) as (stream,):
        np.savez(stream, allow_pickle=False, **arrays)
