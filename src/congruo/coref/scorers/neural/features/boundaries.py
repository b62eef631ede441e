"""The words at which a markable's span could begin or end, and what the tree says of each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.markables import conjuncts

REACH = (16, 40)  # words to the left and to the right, the head included


class Boundaries(NamedTuple):
    """One side of some markables. Each array has a row per markable, counting from the head."""

    words: NDArray[np.intp]
    beyond: NDArray[np.intp]  # the next word outward
    allowed: NDArray[np.bool_]
    features: NDArray[np.float32]


class Edges:
    """A document's tree, as far as spans need it."""

    def __init__(self, analysis: Analysis) -> None:
        rows = [
            (t.left, t.right, t.head.index if t.head else -1, t.sentence, t.entity_start)
            for t in analysis.parse.tokens
        ]
        self.left, self.right, self.parent, self.sentence, self.name = np.array(rows).T

    def sides(self, markables: Sequence[Markable]) -> list[Boundaries]:
        """The options for the first word and for the last."""
        return [self._side(markables, side) for side in (0, 1)]

    def _side(self, markables: Sequence[Markable], side: int) -> Boundaries:
        step, last = 2 * side - 1, len(self.parent) - 1
        head = np.array([m.head.index for m in markables])[:, None]
        offsets = np.arange(REACH[side])
        places = head + step * offsets
        words, beyond = np.clip(places, 0, last), np.clip(places + step, 0, last)
        allowed = (words == places) & (self.sentence[words] == self.sentence[head])
        phrase = np.array([(m.left, m.right)[side] for m in markables])[:, None]
        subtree = (self.left, self.right)[side]
        if side:  # a coordination takes in its second conjunct, and its first conjunct does not
            second = np.array([_second_conjunct(m, last + 1) for m in markables])[:, None]
            whole = np.array([m.kind == "coordination" for m in markables])[:, None]
            narrowed = allowed & ((words >= second) == whole)
            allowed = np.where(narrowed.any(axis=1, keepdims=True), narrowed, allowed)
        dependent = self.parent[words] == head
        ends_dependent = np.zeros_like(allowed)
        rows, columns = np.nonzero(dependent & allowed)
        reach = step * (subtree[words[rows, columns]] - head[rows, 0])
        ends_dependent[rows, np.clip(reach, 0, REACH[side] - 1)] = True
        features = [
            words == phrase,
            step * (words - phrase) > 0,
            words == subtree[head],
            step * (words - subtree[head]) > 0,
            dependent,
            ends_dependent,
            self.parent[beyond] == head,
            self.parent[head] == beyond,
            np.maximum.accumulate(self.parent[head] == words, axis=1),
            step * (self.parent[words] - words) > 0,
            step * (self.parent[beyond] - beyond) < 0,
            (self.name[words] == self.name[beyond]) & (self.name[words] >= 0),
            (self.name[words] == self.name[head]) & (self.name[head] >= 0),
            (self.sentence[beyond] != self.sentence[head]) | (beyond == words),
            np.broadcast_to(offsets == 0, words.shape),
            np.broadcast_to(np.log1p(offsets) / 2, words.shape),
        ]
        return Boundaries(words, beyond, allowed, np.stack(features, axis=-1, dtype=np.float32))


def _second_conjunct(markable: Markable, default: int) -> int:
    partners = conjuncts(markable.head)
    return partners[0].index if partners else default
