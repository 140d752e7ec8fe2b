"""The optimiser Muon (Jordan et al. 2024), with which the small encoder learns sooner than by Adam.

torch has it too, but in bfloat16, which takes ten times as long on most CPUs.
"""

from collections.abc import Iterable

import torch

MOMENTUM = 0.95
# With this, a step is about as long as Adam's at the same learning rate.
GAIN = 0.2
# Five rounds of a x + b x³ + c x⁵ bring all singular values near 1.
ROUNDS, POLYNOMIAL = 5, (3.4445, -4.775, 2.0315)


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    a, b, c = POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(ROUNDS):
        square = matrix @ matrix.T
        matrix = a * matrix + (b * square + c * square @ square) @ matrix
    return matrix


class Muon:
    def __init__(self, matrices: Iterable[torch.Tensor], weight_decay: float) -> None:
        self._momenta = [(matrix, torch.zeros_like(matrix)) for matrix in matrices]
        self._weight_decay = weight_decay

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for matrix, momentum in self._momenta:
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            direction = _orthogonalised(matrix.grad.lerp(momentum, MOMENTUM))
            matrix *= 1 - learning_rate * self._weight_decay
            matrix -= learning_rate * GAIN * max(matrix.shape) ** 0.5 * direction
