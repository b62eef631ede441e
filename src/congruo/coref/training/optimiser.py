"""Adam for vectors and embeddings, and orthogonalised momentum (Muon) for the layers' matrices."""

from __future__ import annotations

from collections.abc import Container, Mapping

import torch

from congruo.coref.scorers.neural.encoder.adapter import PREFIX

ADAM_RATE, MATRIX_RATE = 8e-3, 7e-3  # chosen on en_open's dev set
ADAPTER_RATE = 5e-4  # not tuned
ADAPTING = 0.2  # the share of the learning rate that a trained network goes on with
WEIGHT_DECAY = 0.2
_MOMENTUM, _SECOND_MOMENT = 0.9, 0.99
# A polynomial whose repeated use takes all singular values close to 1 (Jordan and others, 2024).
_POLYNOMIAL, _ROUNDS = (3.4445, -4.7750, 2.0315), 5


class Optimiser:
    """`moments` is all the state that it has. The `trained` parameters go on more slowly."""

    def __init__(
        self,
        parameters: Mapping[str, torch.nn.Parameter],
        precision: torch.dtype,
        trained: Container[str] = (),
    ) -> None:
        self._precision = precision
        self._parts = [
            (
                weight,
                _rate(name, weight) * (ADAPTING if name in trained else 1),
                torch.zeros_like(weight),
                None if _is_matrix(name, weight) else torch.zeros_like(weight),
            )
            for name, weight in parameters.items()
        ]
        self.moments = [
            moment for _, _, *own in self._parts for moment in own if moment is not None
        ]

    def step(self, number: int, pace: float) -> None:
        """Use up the gradients. `pace` is the share of the learning rates."""
        for parameter, full_rate, mean, square in self._parts:
            gradient, parameter.grad = parameter.grad, None
            weight = parameter.detach()  # the same memory, with no record of the change
            assert gradient is not None
            mean.lerp_(gradient, 1 - _MOMENTUM)
            rate = pace * full_rate
            weight.mul_(1 - rate * WEIGHT_DECAY)
            if square is None:
                change = _orthogonal(gradient.lerp_(mean, _MOMENTUM).to(self._precision))
                weight.add_(change, alpha=-rate * 0.2 * max(weight.shape) ** 0.5)
            else:
                square.mul_(_SECOND_MOMENT).addcmul_(gradient, gradient, value=1 - _SECOND_MOMENT)
                bias = (1 - _SECOND_MOMENT**number) ** 0.5 / (1 - _MOMENTUM**number)
                weight.addcdiv_(mean, square.add(1e-16).sqrt_(), value=-rate * bias)


def _rate(name: str, weight: torch.Tensor) -> float:
    if name.startswith(PREFIX):
        return ADAPTER_RATE
    return MATRIX_RATE if _is_matrix(name, weight) else ADAM_RATE


def _is_matrix(name: str, weight: torch.Tensor) -> bool:
    return weight.dim() == 2 and min(weight.shape) > 2 and not name.endswith("symbols")


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-12)
    a, b, c = _POLYNOMIAL
    for _ in range(_ROUNDS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.T if tall else x
