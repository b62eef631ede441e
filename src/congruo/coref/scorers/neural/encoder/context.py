"""What the encoder makes of a document: a vector per word, and attention between markables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from congruo import progress
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.scorers.neural.encoder.adapter import Adapter
from congruo.coref.scorers.neural.encoder.runtime import Reading, Transformer, load_transformer
from congruo.coref.scorers.neural.encoder.windows import BAND, Window, cut_windows
from congruo.coref.scorers.neural.features.table import Column, Table
from congruo.errors import CongruoError

# A book's context fits in memory as bytes. These many steps make 1.
VECTOR_STEPS, _ATTENTION_STEPS = 16, 144


@dataclass(frozen=True)
class Encoder:
    """An encoder as a model uses it. `heads` are the attention heads that it listens to."""

    name: str
    layers: int
    heads: Sequence[int]
    fingerprint: str
    revision: str | None = None  # on the hub
    # A word's vector has a part for each group of layers: the mean of their states.
    groups: Sequence[Sequence[int]] = ()
    window: int = 384  # pieces
    overlap: int = 80  # a window repeats the end of the one before
    outliers: Sequence[int] = ()  # dimensions of the states that are too large to be rounded
    rank: int = 0  # of the adapter; 0 if training leaves the encoder as it is
    adapter: Adapter | None = None

    def config(self) -> dict[str, Any]:
        """All but the adapter, which is among the model's weights."""
        return {key: value for key, value in vars(self).items() if key != "adapter"}

    def windows(self, analysis: Analysis) -> Iterator[Window]:
        """A document as it is read."""
        return cut_windows(analysis, self.load().pieces, self.window, self.overlap)

    def load(self) -> Transformer:
        """The encoder itself, which must be the one that the model was trained on."""
        transformer = load_transformer(
            self.name, self.layers, self.revision, tuple(self.outliers), self.adapter
        )
        if transformer.fingerprint != self.fingerprint:
            raise CongruoError(f"The encoder {self.name} has changed since the model was trained.")
        return transformer


class Excerpt(NamedTuple):
    """The vectors of the words from `first` on, and the attention at some places of `Context`'s."""

    first: int
    vectors: NDArray[np.floating]
    places: Any
    attention: NDArray[np.floating]


class Context:
    """`attention[i, d]` holds, for each head, that from i to markable i - 1 - d, and back.

    The `scale` is the mean and the spread of the vectors. With one per language, they overlap more.
    """

    def __init__(
        self, analysis: Analysis, excerpts: Iterable[Excerpt], scale: NDArray[np.float32]
    ) -> None:
        self.vectors = np.zeros((len(analysis.parse.tokens), scale.shape[1]), np.int8)
        for first, vectors, places, attention in excerpts:
            if not first:
                shape = (len(analysis.markables), BAND, attention.shape[-1])
                self.attention = np.zeros(shape, np.uint8)
            steps = (vectors - scale[0]) * (VECTOR_STEPS / scale[1])
            self.vectors[first : first + len(vectors)] = np.rint(steps.clip(-127, 127))
            strength = np.log1p(200 * attention.astype(np.float32)) / 3
            self.attention[places] = np.rint(strength * _ATTENTION_STEPS).clip(max=255)

    def pair_features(self, table: Table, block: range, candidates: Column) -> NDArray[np.float32]:
        """Markables x candidates x features, to follow the plain pair features."""
        i = np.arange(block.start, block.stop)[:, None]
        gap = i - 1 - candidates
        near = (gap < BAND) & (candidates >= 0)
        attention = self.attention[i, np.where(near, gap, 0)] * near[..., None]
        used, where = np.unique(np.hstack([i, np.maximum(candidates, 0)]), return_inverse=True)
        where = where.reshape(len(i), -1)
        heads = self.vectors[table.head[used]].astype(np.float32)
        heads /= np.linalg.norm(heads, axis=1, keepdims=True) + 1e-6
        cosines = np.take_along_axis(heads[where[:, 0]] @ heads.T, where[:, 1:], axis=1)
        lag = cosines - cosines.max(axis=1, keepdims=True)
        extra = np.stack([near, 2 * cosines, 2 * lag], axis=-1)
        return np.concatenate(
            [attention / np.float32(_ATTENTION_STEPS), extra], -1, dtype=np.float32
        )


def largest_dimensions(analysis: Analysis, transformer: Transformer, count: int) -> list[int]:
    """Those of the states, on the start of a text."""
    pieces, _ = transformer.pieces.split(analysis.parse.tokens)
    sizes = np.abs(np.vstack(transformer.run(pieces[: transformer.longest]).states)).mean(axis=0)
    return sorted(np.argsort(-sizes)[:count].tolist())


def read_excerpts(analysis: Analysis, encoder: Encoder) -> Iterator[Excerpt]:
    """Run the encoder over a document, window by window."""
    transformer = encoder.load()
    groups = encoder.groups or [range(max(1, encoder.layers - 2), encoder.layers + 1)]
    for window in encoder.windows(analysis):
        reading = transformer.run(window.pieces)
        states = np.hstack([reading.mean_state(group) for group in groups])
        vectors = _averager(window.edges[:-1], window.edges[1:], len(states)) @ states
        between = _attention_between(reading, encoder.heads, *window.bounds)
        a, b, gaps = window.pairs()
        both_ways = np.hstack([between[a, b], between[b, a]])
        yield Excerpt(window.first, vectors, (window.markables[a], gaps), both_ways)
        progress.reached("Encoding", window.first + len(vectors), len(analysis.parse.tokens))


def _averager(begins: Column, ends: Column, size: int) -> csr_array:
    """A matrix that takes the mean of each of these stretches of rows."""
    places = np.arange(size)
    within = (places >= begins[:, None]) & (places < ends[:, None])
    return csr_array(within / (ends - begins)[:, None], dtype=np.float32)


def _attention_between(
    reading: Reading, heads: Sequence[int], firsts: Column, begins: Column, ends: Column
) -> NDArray[np.float32]:
    """Markables x markables x heads: from the pieces of a head word to those of a name."""
    size = len(reading.states[0]) - 2
    givers = _averager(begins, ends, size)
    takers = _averager(firsts, ends, size).sign()
    giving = np.unique(givers.indices)
    givers = givers[:, giving]
    return np.stack([givers @ (takers @ reading.attention(h, giving).T).T for h in heads], axis=-1)
