"""The pair scorer, written once for inference and for training.

A BiLSTM reads the words. A first pass scores each markable against its candidates, and its best
guesses form draft entities. A second pass rescores the leading candidates, seeing the draft entity
of each. Scores are log odds against having no antecedent.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.scorers.base import IMPOSSIBLE, probabilities
from congruo.coref.scorers.neural.backend import Array, Backend
from congruo.coref.scorers.neural.draft import Draft
from congruo.coref.scorers.neural.encoder.context import VECTOR_STEPS
from congruo.coref.scorers.neural.features.boundaries import Boundaries
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.features.table import Column
from congruo.coref.scorers.neural.shape import Shape

FINALISTS = 12
CORE, MARGIN = 48, 8  # the LSTM reads windows of words, with context on both sides
CONTEXT = 0.3  # damps an encoder's many dimensions, which would otherwise learn too fast
_WINDOWS_AT_ONCE, _MARKABLES_AT_ONCE = 40, 1024  # an encoder's vectors are wide


class Encoding(NamedTuple):
    """A vector for each word and for each markable."""

    words: Array
    markables: Array


class Pass(NamedTuple):
    """Candidates, -1 for none, and their scores: a row per markable."""

    candidates: Column
    scores: Array


class Network:
    """The layers. Their weights live in the backend, under the names given here."""

    def __init__(self, backend: Backend, shape: Shape) -> None:
        self.ops, self.shape = backend, shape

    def encode(self, inputs: Inputs, lexicon: Lexicon, setting: list[int]) -> Encoding:
        """Read a document. `setting` holds the symbols of its scheme and language."""
        ops, windows = self.ops, _windows(inputs.texts)
        batches = range(0, len(windows), _WINDOWS_AT_ONCE)
        read = (self._read(inputs, lexicon, windows[k : k + _WINDOWS_AT_ONCE]) for k in batches)
        words = ops.piled(read, (inputs.texts[-1], 2 * self.shape.state))
        blocks = [
            slice(k, k + _MARKABLES_AT_ONCE)
            for k in range(0, len(inputs.anchors), _MARKABLES_AT_ONCE)
        ]
        described = (self._describe(inputs, lexicon, setting, words, block) for block in blocks)
        return Encoding(words, ops.piled(described, (len(inputs.anchors), self.shape.markable)))

    def _describe(
        self, inputs: Inputs, lexicon: Lexicon, setting: list[int], words: Array, block: slice
    ) -> Array:
        """The vectors of some markables."""
        ops, anchors, size = self.ops, inputs.anchors[block], self.shape.markable
        settings = np.broadcast_to(setting, (len(anchors), len(setting)))
        symbols = ops.embed("markable_symbols", np.hstack([inputs.symbols[block], settings]), size)
        meaning = self._meaning(lexicon, inputs.word_rows[anchors[:, 0]])
        own = ops.concat([meaning, ops.array(inputs.traits[block] * 2)])
        x = symbols + ops.linear("own", own, size)
        if inputs.context is not None:
            heads = ops.take(inputs.context, anchors[:, 0])
            x = x + self._context("own.context", heads, size)
        for k, column in enumerate(anchors.T):
            x = x + ops.linear(f"anchor{k}", ops.take(words, column), size)
        x = ops.dropout(ops.relu(x), 0.2)
        return x + ops.dropout(ops.relu(ops.linear("deeper", x, size)), 0.2)

    def _meaning(self, lexicon: Lexicon, rows: Column) -> Array:
        values = np.hstack([lexicon.vectors(rows) * 5, lexicon.traits[rows]])
        return self.ops.dropout(self.ops.array(values), 0.3)

    def _context(self, name: str, vectors: Array, size: int) -> Array:
        x = self.ops.array(vectors) * (1 / VECTOR_STEPS)
        return self.ops.linear(name, self.ops.dropout(x, 0.3), size) * CONTEXT

    def _read(self, inputs: Inputs, lexicon: Lexicon, windows: NDArray[np.intp]) -> Array:
        """The vectors of the words in some windows."""
        ops, shape = self.ops, self.shape
        starts, text_starts, text_stops = windows.T
        sizes = np.minimum(text_stops - starts, CORE)
        low, high = max(0, starts[0] - MARGIN), min(text_stops[-1], starts[-1] + CORE + MARGIN)
        x = ops.embed("word_symbols", inputs.word_symbols[low:high], shape.word)
        meaning = self._meaning(lexicon, inputs.word_rows[low:high])
        x = x + ops.linear("meaning", meaning, shape.word)
        if inputs.context is not None:
            x = x + self._context("context", inputs.context[low:high], shape.word)
        x = ops.concat([ops.dropout(x, 0.2), ops.array(np.zeros((1, shape.word)))], axis=0)
        # The first generation reads no more padding than a short text needs.
        length = CORE if shape.generation > 1 else sizes.max()
        places = np.arange(-MARGIN, length + MARGIN)[:, None] + starts
        places = np.where((places >= text_starts) & (places < text_stops), places - low, high - low)
        states = ops.lstm("lstm", ops.take(x, places), shape.state)
        for layer in range(1, shape.depth):
            states = states + ops.lstm(f"lstm{layer}", ops.dropout(states, 0.2), shape.state)
        window, step = np.nonzero(np.arange(CORE) < sizes[:, None])
        states = ops.take(
            states.reshape(-1, 2 * shape.state), (step + MARGIN) * len(starts) + window
        )
        return ops.dropout(states, 0.3)

    def mention_scores(self, encoding: Encoding) -> Array:
        """Log odds, for each markable, of being a mention and of being in a chain."""
        return self.ops.linear("mention", encoding.markables, 2)

    def rank(
        self,
        encoding: Encoding,
        block: range,
        candidates: Column,
        features: NDArray[np.floating],
        draft: Draft,
    ) -> tuple[Pass, Pass]:
        """Both passes for a block of markables. Blocks must come in text order."""
        ops, shape, pairs = self.ops, self.shape, self.ops.array(features)
        hidden = self._compare("first", encoding, block, candidates, pairs, shape.pair)
        scores = ops.scores("first.score", hidden) + self._mask(candidates)

        shares = probabilities(rough := ops.numbers(scores))
        slots = np.argsort(-rough, axis=1, kind="stable")[:, :FINALISTS]
        finalists = np.take_along_axis(candidates, slots, axis=1)
        best = np.where(shares.sum(axis=1) > 0.5, finalists[:, 0], -1)
        entities, leaders = draft.advance(block, best, finalists)

        together = draft.labels[finalists][:, :, None] == draft.labels[candidates][:, None, :]
        together = (together & (candidates >= 0)[:, None, :]).astype(np.float32)
        flat = slots + np.arange(len(block))[:, None] * candidates.shape[1]
        standing = [entities, together @ shares[..., None], shares.reshape(-1, 1)[flat]]
        evidence = [
            ops.take(pairs.reshape(-1, features.shape[-1]), flat),
            (ops.array(together) @ pairs).clip(max=1),
            ops.array(np.concatenate(standing, axis=-1)),
            ops.take(hidden.reshape(-1, shape.pair), flat),
            ops.array(together / np.maximum(together.sum(axis=2, keepdims=True), 1)) @ hidden,
        ]
        rivals = None
        if shape.generation > 1:  # the entity's last name or noun, and what the rivals are like
            evidence.append(self._product("leader", encoding, block, leaders))
            rivals = ops.linear("second.rivals", ops.array(shares[:, None]) @ hidden, shape.fine)
        hidden = self._compare(
            "second", encoding, block, finalists, ops.concat(evidence), shape.fine, rivals
        )
        hidden = ops.relu(ops.linear("second.deeper", ops.dropout(hidden, 0.1), shape.pair))
        fine = ops.scores("second.score", hidden) + self._mask(finalists)
        return Pass(candidates, scores), Pass(finalists, fine)

    def _compare(
        self,
        name: str,
        encoding: Encoding,
        block: range,
        others: Column,
        features: Array,
        size: int,
        bias: Array | None = None,
    ) -> Array:
        ops = self.ops
        product = self._product(name, encoding, block, others)
        own = ops.linear(f"{name}.anaphor", encoding.markables[block.start : block.stop], size)[
            :, None
        ]
        hidden = ops.linear(f"{name}.pair", ops.concat([features, product]), size)
        hidden += self._of_each(f"{name}.antecedent", encoding, others, size)
        hidden += own if bias is None else own + bias
        return ops.relu(hidden)

    def _product(self, name: str, encoding: Encoding, block: range, others: Column) -> Array:
        ours, size = encoding.markables[block.start : block.stop], self.shape.product
        keys = self._of_each(f"{name}.key", encoding, others, size)
        return keys * self.ops.linear(f"{name}.query", ours, size)[:, None]

    def _of_each(self, name: str, encoding: Encoding, which: Column, size: int) -> Array:
        """A layer over some markables, of which many occur several times."""
        ops, rows = self.ops, np.maximum(which, 0)
        used = np.flatnonzero(np.bincount(rows.ravel() - rows.min())) + rows.min()
        found = ops.linear(name, ops.take(encoding.markables, used), size)
        return ops.take(found, np.searchsorted(used, rows))

    def _mask(self, candidates: Column) -> Array:
        return self.ops.exact((candidates < 0) * IMPOSSIBLE)

    def boundary_scores(
        self, encoding: Encoding, which: NDArray[np.intp], side: int, options: Boundaries
    ) -> Array:
        """For some markables, a score for each word that could be their first (0) or last (1)."""
        ops, name, size = self.ops, f"edge{side}", self.shape.edge
        low = int(min(options.words.min(), options.beyond.min()))
        words = encoding.words[low : max(options.words.max(), options.beyond.max()) + 1]
        hidden = ops.linear(f"{name}.tree", ops.array(options.features), size)
        hidden += ops.take(ops.linear(f"{name}.inside", words, size), options.words - low)
        hidden += ops.take(ops.linear(f"{name}.beyond", words, size), options.beyond - low)
        hidden += ops.linear(f"{name}.head", ops.take(encoding.markables, which), size)[:, None]
        scores = ops.scores(f"{name}.score", ops.relu(hidden))
        return scores + ops.exact(~options.allowed * IMPOSSIBLE)


def _windows(texts: Sequence[int]) -> NDArray[np.intp]:
    """A row for each window: its first word, and the bounds of its text."""
    return np.array([(k, a, b) for a, b in pairwise(texts) for k in range(a, b, CORE)])
