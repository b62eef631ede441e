"""The network's operations on PyTorch. Layers come into being when they are first used."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from congruo.coref.scorers.neural.backend import Array, Backend


class TorchBackend(Backend):
    """Trainable layers, exported under the names that `Backend` reads."""

    def __init__(self, symbols: int, random: np.random.Generator) -> None:
        self.symbols = symbols
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.layers: dict[str, nn.Module] = {}
        self._noise = random

    def _layer(self, name: str, make: Callable[[], nn.Module]) -> nn.Module:
        if name not in self.layers:
            self.layers[name] = make().to(self.device)
        return self.layers[name]

    def parameters(self) -> dict[str, nn.Parameter]:
        """All weights, by their exported names."""
        return {
            name if isinstance(layer, nn.EmbeddingBag) else f"{name}.{part}": weight
            for name, layer in self.layers.items()
            for part, weight in layer.named_parameters()
        }

    def array(self, values: NDArray[Any]) -> Array:
        return self.tensor(values).float()

    def tensor(self, values: NDArray[Any]) -> torch.Tensor:
        """Put an array on the device, as it is."""
        return torch.from_numpy(values).to(self.device)

    def numbers(self, x: Array) -> NDArray[np.float32]:
        return x.detach().cpu().numpy()

    def concat(self, parts: Sequence[Array], axis: int = -1) -> Array:
        return torch.cat(list(parts), axis)

    def take(self, x: Array, rows: NDArray[np.integer]) -> Array:
        return x.index_select(0, self.tensor(rows.ravel()).long()).view(*rows.shape, -1)

    def relu(self, x: Array) -> Array:
        return torch.relu(x)

    def dropout(self, x: Array, share: float) -> Array:
        # NumPy draws the mask several times faster than PyTorch does on a CPU.
        kept = self._noise.random(tuple(x.shape), np.float32) >= share
        return x * self.tensor(kept * np.float32(1 / (1 - share)))

    def embed(self, name: str, symbols: NDArray[np.integer], size: int) -> Array:
        def make() -> nn.Module:
            layer = nn.EmbeddingBag(self.symbols, size, mode="sum")
            nn.init.normal_(layer.weight, std=0.05)
            return layer

        return self._layer(name, make)(self.tensor(symbols).long())

    def linear(self, name: str, x: Array, size: int) -> Array:
        layer = self._layer(name, lambda: nn.Linear(x.shape[-1], size))
        return layer(x)

    def lstm(self, name: str, x: Array, size: int) -> Array:
        return self._layer(name, lambda: nn.LSTM(x.shape[-1], size, bidirectional=True))(x)[0]
