"""An encoder on PyTorch, whose adapter trains along with the network.

It works out what `Context` does, with gradients.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from congruo.coref.scorers.neural.encoder.adapter import MATRICES, factor_names
from congruo.coref.scorers.neural.encoder.context import VECTOR_STEPS, Encoder
from congruo.coref.scorers.neural.encoder.windows import BAND, Window
from congruo.coref.training.examples import Example
from congruo.coref.training.torch_backend import TorchBackend

DROPOUT = 0.1
_NORMS = ("attention.output.LayerNorm", "output.LayerNorm")


class TorchEncoder:
    """The pretrained weights stay as they are. `parameters` are the adapter's.

    It is zero below the first layer that the network reads, so gradients stop there.
    """

    def __init__(self, encoder: Encoder, ops: TorchBackend) -> None:
        self.encoder, self.ops, self._source = encoder, ops, encoder.load()
        self._table = self._tensor("embeddings.word_embeddings.weight")
        self._places = ops.tensor(self._source.places)
        self._first_norm = [self._tensor(f"embeddings.LayerNorm.{p}") for p in ("weight", "bias")]
        self._fixed = {
            name: torch.stack(
                [self._tensor(f"encoder.layer.{k}.{name}") for k in range(encoder.layers)]
            ).to(torch.float32 if part in _NORMS else ops.precision)
            for part in (*MATRICES, *_NORMS)
            for name in (f"{part}.weight", f"{part}.bias")
        }
        self._lowest = min(map(min, encoder.groups)) - 1
        self.parameters: dict[str, nn.Parameter] = {}
        for matrix in MATRICES:
            layers, outputs, inputs = self._fixed[f"{matrix}.weight"].shape
            up = torch.zeros(layers, outputs, encoder.rank)
            down = torch.randn(layers, encoder.rank, inputs) / inputs**0.5
            down[: self._lowest] = 0
            for name, factor in zip(factor_names(matrix), (up, down), strict=True):
                self.parameters[name] = nn.Parameter(factor.to(ops.device))

    def _tensor(self, name: str) -> Tensor:
        return self.ops.tensor(self._source.tensor(name))

    def context(self, example: Example) -> tuple[Tensor, Tensor]:
        """`Context`'s vectors, and the example's pair features followed by `Context`'s."""
        ops, candidates = self.ops, example.candidates
        vectors, attention = self.read(example.windows, len(candidates))
        mean, spread = ops.exact(example.scale)
        steps = ((vectors - mean) * (VECTOR_STEPS / spread)).clamp(-127, 127)

        gap = np.arange(len(candidates))[:, None] - 1 - candidates
        near = (gap < BAND) & (candidates >= 0)
        places = np.arange(len(candidates))[:, None] * BAND + np.where(near, gap, 0)
        strength = torch.log1p(200 * ops.take(attention.flatten(0, 1), places)) / 3
        is_near = ops.exact(near[..., None])

        heads = functional.normalize(ops.take(steps, example.inputs.anchors[:, 0]), dim=1)
        others = np.where(candidates >= 0, candidates, candidates[:, :1]).clip(0)
        cosines = (heads @ heads.T).gather(1, ops.tensor(others).long())[..., None]
        lag = cosines - cosines.amax(1, keepdim=True)
        parts = [ops.array(example.features), strength * is_near, is_near, 2 * cosines, 2 * lag]
        return steps, ops.concat([part.to(ops.precision) for part in parts])

    def read(self, windows: Sequence[Window], markables: int) -> tuple[Tensor, Tensor]:
        """The vectors and the attention of one `Excerpt` for all these windows."""
        if self.ops.device == "cuda":
            return self._read_together(windows, markables)
        # A CPU gains nothing from a batch, and would pay for its padding.
        vectors, attention = zip(
            *(self._read_together([window], markables) for window in windows), strict=True
        )
        return torch.cat(vectors), torch.stack(attention).sum(0)

    def _read_together(self, windows: Sequence[Window], markables: int) -> tuple[Tensor, Tensor]:
        ops, ends = self.ops, self._source.ends
        pieces = ops.tensor(_padded([[ends[0], *w.pieces, ends[1]] for w in windows], -1))
        states, queries, keys = zip(*self._layers(pieces), strict=True)

        groups = [sum(states[k - 1] for k in group) / len(group) for group in self.encoder.groups]
        begins = _padded([w.edges[:-1] for w in windows], 0)
        stops = _padded([w.edges[1:] for w in windows], 0)
        words = _averager(ops.tensor(begins), ops.tensor(stops), pieces.shape[1])
        vectors = ops.take(
            (words @ ops.concat(groups)).flatten(0, 1), np.flatnonzero(stops)
        ).float()

        bounds = ops.tensor(
            np.stack([_padded([w.bounds[k] for w in windows], 0) for k in range(3)])
        )
        givers = _averager(bounds[1], bounds[2], pieces.shape[1])
        takers = _averager(bounds[0], bounds[2], pieces.shape[1]).sign()
        between = givers[:, None] @ self._attention(queries, keys, pieces) @ takers[:, None].mT
        return vectors, self._banded(between.permute(0, 2, 3, 1).float(), windows, markables)

    def _layers(self, pieces: Tensor) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Each layer's states, and its queries and keys: windows x heads x pieces x width."""
        weights = {name: stack.unbind() for name, stack in (self._fixed | self.parameters).items()}
        heads, epsilon = self._source.heads, self._source.config["layer_norm_eps"]

        def linear(name: str, layer: int, x: Tensor) -> Tensor:
            y = functional.linear(x, *(weights[f"{name}.{p}"][layer] for p in ("weight", "bias")))
            if layer < self._lowest:
                return y
            up, down = (weights[factor][layer] for factor in factor_names(name))
            return y + functional.linear(functional.linear(x, down), up)

        def output(name: str, layer: int, x: Tensor, inner: Tensor) -> Tensor:
            x = x + self.ops.dropout(linear(f"{name}.dense", layer, inner), DROPOUT)
            scale, bias = (weights[f"{name}.LayerNorm.{p}"][layer] for p in ("weight", "bias"))
            return functional.layer_norm(x, x.shape[-1:], scale, bias, epsilon)

        x = self._table[pieces] + self._places[: pieces.shape[1]]
        x = functional.layer_norm(
            x, x.shape[-1:], self._first_norm[0], self._first_norm[1], epsilon
        )
        mask = torch.where(pieces >= 0, 0.0, -torch.inf)[:, None, None].to(self.ops.precision)
        for layer in range(self.encoder.layers):
            seen = x.to(self.ops.precision)
            query, key, value = (
                linear(name, layer, seen).view(*pieces.shape, heads, -1).transpose(1, 2)
                for name in MATRICES[:3]
            )
            # Written out, since PyTorch's own takes twice as long for 16-bit floats on a CPU.
            mixed = ((query * query.shape[-1] ** -0.5) @ key.mT).add_(mask).softmax(-1) @ value
            x = output("attention.output", layer, x, mixed.transpose(1, 2).flatten(2))
            x = output("output", layer, x, functional.gelu(linear("intermediate.dense", layer, x)))
            yield x, query, key

    def _attention(
        self, queries: Sequence[Tensor], keys: Sequence[Tensor], pieces: Tensor
    ) -> Tensor:
        """Windows x chosen heads x pieces x pieces."""
        heads = self.ops.tensor(np.array(self.encoder.heads))
        query, key = (torch.cat(list(part), 1).index_select(1, heads) for part in (queries, keys))
        scores = (query * query.shape[-1] ** -0.5) @ key.mT
        return scores.masked_fill((pieces < 0)[:, None, None], -torch.inf).softmax(-1)

    def _banded(self, between: Tensor, windows: Sequence[Window], markables: int) -> Tensor:
        """From windows x markables x markables x heads to the layout of `Context.attention`."""
        size, heads = between.shape[2:]
        places, sources = [], []
        for number, window in enumerate(windows):
            a, b, gaps = window.pairs()
            places.append(window.markables[a] * BAND + gaps)
            sources.append(np.stack([a * size + b, b * size + a], axis=1) + number * size**2)
        rows = self.ops.tensor(np.concatenate(sources).ravel())
        found = between.reshape(-1, heads).index_select(0, rows).view(-1, 2 * heads)
        banded = found.new_zeros(markables * BAND, 2 * heads)
        banded = banded.index_copy(0, self.ops.tensor(np.concatenate(places)), found)
        return banded.view(markables, BAND, -1)


def _padded(rows: Sequence[Any], filler: int) -> NDArray[np.int64]:
    """Rows of one length, a multiple of 16: that suits a GPU, and keeps the sizes few."""
    table = np.full((len(rows), -(-max(1, *map(len, rows)) // 16) * 16), filler, np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table


def _averager(begins: Tensor, ends: Tensor, size: int) -> Tensor:
    """For each window, a matrix that takes the means of stretches of its pieces."""
    places = torch.arange(-1, size - 1, device=begins.device)  # the start mark is no piece
    within = (places >= begins[..., None]) & (places < ends[..., None])
    return within / (ends - begins).clamp(min=1)[..., None]
