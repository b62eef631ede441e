"""The few array operations that the network needs, on NumPy. Training supplies PyTorch's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = Any  # a NumPy array, or a tensor in training


class Backend:
    """Named weights and the layers that use them."""

    def __init__(self, weights: Mapping[str, NDArray[np.float32]]) -> None:
        self.weights = weights
        self._prepared: dict[str, tuple[Array, ...]] = {}

    def array(self, values: NDArray[Any]) -> Array:
        """Bring numbers in."""
        return values.astype(np.float32, copy=False)

    def exact(self, values: NDArray[Any]) -> Array:
        """The same, in full precision even where training uses less."""
        return self.array(values)

    def numbers(self, x: Array) -> NDArray[np.float32]:
        """Take numbers out, with no gradient."""
        return x

    def concat(self, parts: Sequence[Array], axis: int = -1) -> Array:
        return np.concatenate(parts, axis)

    def piled(self, blocks: Iterable[Array], shape: tuple[int, int]) -> Array:
        """Blocks of rows as one matrix. Each is let go in turn, or a book would be held twice."""
        whole, filled = np.empty(shape, np.float32), 0
        for block in blocks:
            whole[filled : filled + len(block)] = block
            filled += len(block)
        return whole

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

    def scores(self, name: str, x: Array) -> Array:
        """One number for each vector."""
        return self.linear(name, x, 1)[..., 0]

    def lstm(self, name: str, x: Array, size: int) -> Array:
        """A bidirectional LSTM over steps x sequences x features, in PyTorch's layout."""
        steps, sequences, _ = x.shape
        inward, recurrent, bias = self._lstm_weights(name, size)
        inputs = x.reshape(steps * sequences, -1) @ inward
        inputs += bias
        # Both directions advance in one loop, the backward one through reversed inputs.
        inputs = inputs.reshape(2, steps, sequences, -1)
        inputs[1] = inputs[1, ::-1]
        result = np.empty((steps, 2, sequences, size), np.float32)
        state, cell = np.zeros((2, 2, sequences, size), np.float32)
        for step in range(steps):
            gates = state @ recurrent
            gates += inputs[:, step]
            np.tanh(gates, out=gates)
            new, gates = gates[..., 2 * size : 3 * size], gates * 0.5 + 0.5
            cell = gates[..., size : 2 * size] * cell + gates[..., :size] * new
            state = np.multiply(gates[..., 3 * size :], np.tanh(cell), out=result[step])
        return np.concatenate([result[:, 0], result[::-1, 1]], axis=-1)

    def _lstm_weights(self, name: str, size: int) -> tuple[Array, ...]:
        """Input weights, recurrent weights and biases, stacked by direction."""
        if name not in self._prepared:
            # sigmoid(z) = (1 + tanh(z / 2)) / 2, so one tanh serves all four gates.
            halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), size)
            inward, recurrent, bias, more_bias = (
                np.stack([self.weights[f"{name}.{part}_{way}"].T for way in ("l0", "l0_reverse")])
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            parts = (inward, recurrent, (bias + more_bias)[:, None])
            self._prepared[name] = tuple(np.ascontiguousarray(part * halves) for part in parts)
        return self._prepared[name]
