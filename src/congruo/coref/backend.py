"""The few array operations that the network needs, on NumPy. Training supplies PyTorch's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = Any  # a NumPy array, or a tensor in training


class Backend:
    """Named weights and the layers that use them."""

    def __init__(self, weights: Mapping[str, NDArray[np.float32]]) -> None:
        self.weights = weights

    def array(self, values: NDArray[Any]) -> Array:
        """Bring numbers in."""
        return values.astype(np.float32, copy=False)

    def numbers(self, x: Array) -> NDArray[np.float32]:
        """Take numbers out, with no gradient."""
        return x

    def concat(self, parts: Sequence[Array], axis: int = -1) -> Array:
        return np.concatenate(parts, axis)

    def take(self, x: Array, rows: NDArray[np.integer]) -> Array:
        return x.take(rows, axis=0)

    def relu(self, x: Array) -> Array:
        """May overwrite its argument."""
        return np.maximum(x, 0, out=x)

    def dropout(self, x: Array, share: float) -> Array:
        return x

    def embed(self, name: str, symbols: NDArray[np.integer], size: int) -> Array:
        """The sum of the embeddings in each row of symbols."""
        return sum(self.weights[name][column] for column in symbols.T)

    def linear(self, name: str, x: Array, size: int) -> Array:
        y = x.reshape(-1, x.shape[-1]) @ self.weights[f"{name}.weight"].T
        y += self.weights[f"{name}.bias"]
        return y.reshape(*x.shape[:-1], size)

    def lstm(self, name: str, x: Array, size: int) -> Array:
        """A bidirectional LSTM over steps x sequences x features, in PyTorch's layout."""
        steps, sequences, _ = x.shape
        result = np.empty((steps, sequences, 2, size), np.float32)
        # sigmoid(z) = (1 + tanh(z / 2)) / 2, so one tanh serves all four gates.
        halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), size)
        for direction, suffix in enumerate(("l0", "l0_reverse")):
            inward, recurrent, bias, more_bias = (
                self.weights[f"{name}.{part}_{suffix}"]
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            inputs = (x.reshape(steps * sequences, -1) @ inward.T + (bias + more_bias)) * halves
            inputs, recurrent = inputs.reshape(steps, sequences, -1), recurrent.T * halves
            state = cell = np.zeros((sequences, size), np.float32)
            for step in reversed(range(steps)) if direction else range(steps):
                gates = np.tanh(inputs[step] + state @ recurrent).reshape(sequences, 4, size)
                open_ = 0.5 * gates + 0.5
                cell = open_[:, 1] * cell + open_[:, 0] * gates[:, 2]
                result[step, :, direction] = state = open_[:, 3] * np.tanh(cell)
        return result.reshape(steps, sequences, 2 * size)
