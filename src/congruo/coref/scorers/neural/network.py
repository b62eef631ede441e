"""The pair scorer, written once for inference and for training.

A BiLSTM reads the words. A first pass scores each markable against its candidates, and its best
guesses form draft entities. A second pass rescores the leading candidates, seeing the draft entity
of each. Scores are log odds against having no antecedent.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.scorers.base import IMPOSSIBLE, probabilities
from congruo.coref.scorers.neural.backend import Array, Backend
from congruo.coref.scorers.neural.features.boundaries import Boundaries
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.features.table import Column

WORD, STATE, MARKABLE, PRODUCT, PAIR, FINE, EDGE = 128, 96, 192, 32, 96, 160, 32
FINALISTS = 12
CORE, MARGIN = 48, 8  # the LSTM reads windows of words, with context on both sides
CONTEXT = 0.3  # damps an encoder's many dimensions, which would otherwise learn too fast
_WORDS_AT_ONCE = 100 * CORE


class Encoding(NamedTuple):
    """A vector for each word and for each markable."""

    words: Array
    markables: Array


class Pass(NamedTuple):
    """Candidates, -1 for none, and their scores: a row per markable."""

    candidates: Column
    scores: Array


class Draft:
    """The entities that the first pass's best guesses form, kept up as it moves through a text."""

    def __init__(self, profiles: NDArray[np.float32]) -> None:
        self.labels = np.arange(len(profiles))
        self._totals = np.hstack([np.ones((len(profiles), 1), np.float32), profiles])
        self._latest = np.arange(len(profiles))

    def advance(self, block: range, best: Column, finalists: Column) -> NDArray[np.float32]:
        """Describe each finalist's entity as it stands before the markable, then link that."""
        labels, totals, latest = self.labels, self._totals, self._latest
        seen = np.empty((*finalists.shape, totals.shape[1]), np.float32)
        last = np.empty(finalists.shape, np.intp)
        for row, (index, antecedent) in enumerate(zip(block, best.tolist(), strict=True)):
            entities = labels[finalists[row]]
            seen[row], last[row] = totals[entities], latest[entities]
            if antecedent >= 0:
                labels[index] = label = labels[antecedent]
                totals[label] += totals[index]
                latest[label] = index
        size, gap = seen[..., :1], np.array(block)[:, None] - last
        extra = [
            np.log1p(np.clip(gap, 0, 600)) / 3,
            last == finalists,
            labels[finalists] == finalists,
        ]
        parts = [np.log(np.minimum(size, 100)) / 2, seen[..., 1:] / size, np.stack(extra, axis=-1)]
        return np.concatenate(parts, axis=-1, dtype=np.float32)


class Network:
    """The layers. Their weights live in the backend, under the names given here."""

    def __init__(self, backend: Backend) -> None:
        self.ops = backend

    def encode(self, inputs: Inputs, lexicon: Lexicon, setting: list[int]) -> Encoding:
        """Read a document. `setting` holds the symbols of its scheme and language."""
        ops, anchors = self.ops, inputs.anchors
        starts = range(0, len(inputs.word_rows), _WORDS_AT_ONCE)
        words = ops.concat([self._read(inputs, lexicon, start) for start in starts], axis=0)
        settings = np.broadcast_to(setting, (len(anchors), len(setting)))
        symbols = ops.embed("markable_symbols", np.hstack([inputs.symbols, settings]), MARKABLE)
        meaning = self._meaning(lexicon, inputs.word_rows[anchors[:, 0]])
        own = ops.concat([meaning, ops.array(inputs.traits * 2)])
        x = symbols + ops.linear("own", own, MARKABLE)
        if inputs.context is not None:
            x = x + self._context("own.context", inputs.context[anchors[:, 0]], MARKABLE)
        for k, column in enumerate(anchors.T):
            x = x + ops.linear(f"anchor{k}", ops.take(words, column), MARKABLE)
        x = ops.dropout(ops.relu(x), 0.2)
        return Encoding(words, x + ops.dropout(ops.relu(ops.linear("deeper", x, MARKABLE)), 0.2))

    def _meaning(self, lexicon: Lexicon, rows: Column) -> Array:
        values = np.hstack([lexicon.vectors(rows) * 5, lexicon.traits[rows]])
        return self.ops.dropout(self.ops.array(values), 0.3)

    def _context(self, name: str, vectors: NDArray[np.float16], size: int) -> Array:
        return self.ops.linear(name, self.ops.dropout(self.ops.array(vectors), 0.3), size) * CONTEXT

    def _read(self, inputs: Inputs, lexicon: Lexicon, start: int) -> Array:
        ops, total = self.ops, len(inputs.word_rows)
        size = min(_WORDS_AT_ONCE, total - start)
        low, high = max(0, start - MARGIN), min(total, start + size + CORE + MARGIN)
        x = ops.embed("word_symbols", inputs.word_symbols[low:high], WORD)
        x = x + ops.linear("meaning", self._meaning(lexicon, inputs.word_rows[low:high]), WORD)
        if inputs.context is not None:
            x = x + self._context("context", inputs.context[low:high], WORD)
        x = ops.concat([ops.dropout(x, 0.2), ops.array(np.zeros((1, WORD)))], axis=0)
        steps = np.arange(-MARGIN, min(CORE, size) + MARGIN)[:, None]
        places = steps + np.arange(start, start + size, CORE)
        places = np.where((places >= 0) & (places < total), places - low, high - low)
        states = ops.lstm("lstm", ops.take(x, places), STATE).reshape(-1, 2 * STATE)
        window, step = np.divmod(np.arange(size), CORE)
        return ops.dropout(ops.take(states, (step + MARGIN) * places.shape[1] + window), 0.3)

    def mention_scores(self, encoding: Encoding) -> Array:
        """Log odds, for each markable, of being a mention and of being in a chain."""
        return self.ops.linear("mention", encoding.markables, 2)

    def rank(
        self,
        encoding: Encoding,
        block: range,
        candidates: Column,
        features: NDArray[np.float32],
        draft: Draft,
    ) -> tuple[Pass, Pass]:
        """Both passes for a block of markables. Blocks must come in text order."""
        ops = self.ops
        used, where = np.unique(np.maximum(candidates, 0), return_inverse=True)
        where = where.reshape(candidates.shape)
        ours, theirs = (
            encoding.markables[block.start : block.stop],
            ops.take(encoding.markables, used),
        )
        hidden = self._compare("first", ours, theirs, where, ops.array(features), PAIR)
        scores = ops.linear("first.score", hidden, 1)[..., 0] + self._mask(candidates)

        rough = ops.numbers(scores)
        slots = np.argsort(-rough, axis=1, kind="stable")[:, :FINALISTS]
        finalists = np.take_along_axis(candidates, slots, axis=1)
        shares = probabilities(rough)
        best = np.where(shares.sum(axis=1) > 0.5, finalists[:, 0], -1)
        entities = draft.advance(block, best, finalists)
        together = draft.labels[finalists][:, :, None] == draft.labels[candidates][:, None, :]
        together = (together & (candidates >= 0)[:, None, :]).astype(np.float32)
        members = np.maximum(together.sum(axis=2, keepdims=True), 1)
        flat = slots + np.arange(len(block))[:, None] * candidates.shape[1]
        pooled = together @ features
        known = [
            features.reshape(-1, features.shape[-1])[flat],
            np.minimum(pooled, 1),
            entities,
            together @ shares[..., None],
            shares.reshape(-1, 1)[flat],
        ]
        evidence = [
            ops.array(np.concatenate(known, axis=-1)),
            ops.take(hidden.reshape(-1, PAIR), flat),
            ops.array(together / members) @ hidden,
        ]
        hidden = self._compare(
            "second", ours, theirs, where.ravel()[flat], ops.concat(evidence), FINE
        )
        hidden = ops.relu(ops.linear("second.deeper", ops.dropout(hidden, 0.1), PAIR))
        fine = ops.linear("second.score", hidden, 1)[..., 0] + self._mask(finalists)
        return Pass(candidates, scores), Pass(finalists, fine)

    def _compare(
        self, name: str, ours: Array, theirs: Array, where: Array, features: Array, size: int
    ) -> Array:
        ops = self.ops
        product = ops.take(ops.linear(f"{name}.key", theirs, PRODUCT), where)
        product = product * ops.linear(f"{name}.query", ours, PRODUCT)[:, None]
        hidden = ops.linear(f"{name}.pair", ops.concat([features, product]), size)
        hidden += ops.take(ops.linear(f"{name}.antecedent", theirs, size), where)
        hidden += ops.linear(f"{name}.anaphor", ours, size)[:, None]
        return ops.relu(hidden)

    def _mask(self, candidates: Column) -> Array:
        return self.ops.array((candidates < 0) * IMPOSSIBLE)

    def boundary_scores(
        self, encoding: Encoding, which: NDArray[np.intp], side: int, options: Boundaries
    ) -> Array:
        """For some markables, a score for each word that could be their first (0) or last (1)."""
        ops, name = self.ops, f"edge{side}"
        low = int(min(options.words.min(), options.beyond.min()))
        words = encoding.words[low : max(options.words.max(), options.beyond.max()) + 1]
        hidden = ops.linear(f"{name}.tree", ops.array(options.features), EDGE)
        hidden += ops.take(ops.linear(f"{name}.inside", words, EDGE), options.words - low)
        hidden += ops.take(ops.linear(f"{name}.beyond", words, EDGE), options.beyond - low)
        hidden += ops.linear(f"{name}.head", ops.take(encoding.markables, which), EDGE)[:, None]
        scores = ops.linear(f"{name}.score", ops.relu(hidden), 1)[..., 0]
        return scores + ops.array(~options.allowed * IMPOSSIBLE)
