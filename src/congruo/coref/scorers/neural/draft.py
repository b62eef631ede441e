"""The entities that a network's first guesses form."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from congruo.coref.scorers.neural.features.table import IS_NAME, IS_NOUN, Column


class Draft:
    """It is kept up as the first pass moves through a text."""

    def __init__(self, profiles: NDArray[np.float32]) -> None:
        self.labels = np.arange(len(profiles))
        self._totals = np.hstack([np.ones((len(profiles), 1), np.float32), profiles])
        self._is_phrase = (profiles[:, IS_NAME] + profiles[:, IS_NOUN] > 0).tolist()
        # Each entity's last markable, and its last name or noun.
        self._latest = np.repeat(self.labels[:, None], 2, axis=1)

    def advance(
        self, block: range, best: Column, finalists: Column
    ) -> tuple[NDArray[np.float32], Column]:
        """Describe each finalist's entity as it stands before the markable, then link that.

        Also returns the last name or noun of each of these entities.
        """
        labels, totals, latest = self.labels, self._totals, self._latest
        seen = np.empty((*finalists.shape, totals.shape[1]), np.float32)
        ends = np.empty((*finalists.shape, 2), np.int32)
        for row, (index, antecedent) in enumerate(zip(block, best.tolist(), strict=True)):
            entities = labels[finalists[row]]
            seen[row], ends[row] = totals.take(entities, 0), latest.take(entities, 0)
            if antecedent >= 0:
                labels[index] = label = labels[antecedent]
                totals[label] += totals[index]
                latest[label, : 1 + self._is_phrase[index]] = index
        last, leaders = ends[..., 0], ends[..., 1]
        size, gap = seen[..., :1], np.array(block)[:, None] - last
        extra = [
            np.log1p(np.clip(gap, 0, 600)) / 3,
            last == finalists,
            labels[finalists] == finalists,
        ]
        parts = [np.log(np.minimum(size, 100)) / 2, seen[..., 1:] / size, np.stack(extra, axis=-1)]
        return np.concatenate(parts, axis=-1, dtype=np.float32), leaders
