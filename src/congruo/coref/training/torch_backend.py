"""The network's operations on PyTorch. Layers come into being when they are first used."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from congruo.coref.scorers.neural.backend import Array, Backend

_MASK_SIZE = 2**23


class TorchBackend(Backend):
    """Trainable layers, exported under the names that `Backend` reads."""

    def __init__(self, symbols: int, random: np.random.Generator) -> None:
        self.symbols = symbols
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.layers: dict[str, nn.Module] = {}
        self._noise, self._masks = random, dict[float, torch.Tensor]()
        self._draws = np.random.default_rng(random.integers(2**32)).random(_MASK_SIZE, np.float32)
        # Processors that multiply 16-bit floats do it five times as fast.
        if self.device == "cuda":
            halves = torch.cuda.get_device_capability()[0] >= 8
        else:
            halves = torch.cpu.get_capabilities().get("avx512_bf16", False)
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "4096")  # see `_rounded`
        self.precision = torch.bfloat16 if halves else torch.float32

    def computing(self) -> AbstractContextManager[Any]:
        """In here, layers compute in `precision`."""
        return torch.autocast(self.device, self.precision, enabled=self.precision != torch.float32)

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
        return self.tensor(values).to(self.precision)

    def exact(self, values: NDArray[Any]) -> Array:
        return self.tensor(values).float()

    def tensor(self, values: Array) -> torch.Tensor:
        """Put an array on the device, as it is, without waiting for the work queued there."""
        x = torch.as_tensor(values)
        return x if x.device.type == self.device else x.pin_memory().cuda(non_blocking=True)

    def numbers(self, x: Array) -> NDArray[np.float32]:
        return x.detach().float().cpu().numpy()

    def concat(self, parts: Sequence[Array], axis: int = -1) -> Array:
        return torch.cat(list(parts), axis)

    def piled(self, blocks: Iterable[Array], shape: tuple[int, int]) -> Array:
        return torch.cat(list(blocks))

    def take(self, x: Array, rows: NDArray[np.integer]) -> Array:
        return (
            self.tensor(x).index_select(0, self.tensor(rows.ravel()).long()).view(*rows.shape, -1)
        )

    def relu(self, x: Array) -> Array:
        return torch.relu(x)

    def dropout(self, x: Array, share: float) -> Array:
        # A random stretch of one long mask: to draw each anew would take longer than the layers.
        if share not in self._masks:
            self._masks[share] = self.array((self._draws >= share) / np.float32(1 - share))
        mask = self._masks[share]
        if 2 * x.numel() > len(mask):
            mask = mask.repeat(2 * x.numel() // len(mask) + 1)
        start = self._noise.integers(len(mask) - x.numel())
        return x * mask[start : start + x.numel()].view(x.shape)

    def embed(self, name: str, symbols: NDArray[np.integer], size: int) -> Array:
        def make() -> nn.Module:
            layer = nn.EmbeddingBag(self.symbols, size, mode="sum")
            nn.init.normal_(layer.weight, std=0.05)
            return layer

        return self._layer(name, make)(self.tensor(symbols).long()).to(self.precision)

    def linear(self, name: str, x: Array, size: int) -> Array:
        layer = self._layer(name, lambda: nn.Linear(x.shape[-1], size))
        if self.device == "cuda":
            return layer(x)
        rows = x.reshape(-1, x.shape[-1])
        padded = nn.functional.pad(rows, (0, 0, 0, _rounded(len(rows)) - len(rows)))
        return layer(padded)[: len(rows)].view(*x.shape[:-1], size)

    def scores(self, name: str, x: Array) -> Array:
        layer: Any = self._layer(name, lambda: nn.Linear(x.shape[-1], 1))
        return (x * layer.weight[0].to(x.dtype)).sum(-1, dtype=torch.float32) + layer.bias

    def lstm(self, name: str, x: Array, size: int) -> Array:
        layer = self._layer(name, lambda: nn.LSTM(x.shape[-1], size, bidirectional=True))
        if self.device == "cpu":
            return layer(x)[0]
        # cuDNN may take float16, where gradients vanish.
        with torch.autocast("cuda", enabled=False):
            return layer(x.float())[0].to(self.precision)


def _rounded(rows: int) -> int:
    """PyTorch compiles code for each size of a 16-bit product, so few sizes should occur."""
    step = 1 << max(rows.bit_length() - 3, 5)
    return -(-rows // step) * step
