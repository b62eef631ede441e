"""Costs from the memory-based learner."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.scorers.base import PairCosts, Scores, withhold
from congruo.coref.scorers.model import Model
from congruo.coref.scorers.paper.pairs import pair_vectors, window_pairs


def pair_costs(classifier: Any, vectors: NDArray[np.int32]) -> NDArray[np.float64]:
    """The paper's Figure 1: negative neighbours over all neighbours."""
    if not len(vectors):
        return np.zeros(0)
    counts = classifier.neighbour_counts(vectors)
    return counts[:, classifier.classes_ == 0].sum(axis=1) / counts.sum(axis=1)


class PaperScorer:
    """It judges each pair in a window of three sentences, under any scheme alike."""

    def __init__(self, model: Model, scheme: str) -> None:
        self._model = model

    def score(
        self, analysis: Analysis, admitted: NDArray[np.bool_], withheld: NDArray[np.intp]
    ) -> Scores:
        markables, vocabulary = analysis.markables, self._model.vocabulary
        earlier, later = pairs = window_pairs(markables, admitted)
        vectors = pair_vectors(markables, admitted, pairs, lambda s: vocabulary.get(s, 0))
        slots = np.arange(len(later)) - np.searchsorted(later, later)
        candidates = np.full((len(markables), slots.max(initial=0) + 1), -1, np.int32)
        costs = np.ones(candidates.shape)
        candidates[later, slots], costs[later, slots] = (
            earlier,
            pair_costs(self._model.memory, vectors),
        )
        withhold(candidates, 0, withheld)
        spans = np.array([(markable.left, markable.right) for markable in markables])
        return Scores(PairCosts(candidates, costs), np.ones(len(markables), bool), spans)
