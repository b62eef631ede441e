"""Costs from the memory-based learner, and the paper's constraints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markables import Markable
from congruo.coref.rules.binding import Binding, NpBound
from congruo.coref.rules.constraints import Agreement, SemanticClass
from congruo.coref.rules.schemes import Scheme
from congruo.coref.scorers.base import Offer, Proposal
from congruo.coref.scorers.model import Model
from congruo.coref.scorers.paper.pairs import Indices, pair_vectors, window_pairs
from congruo.solve.constraints import Constraint

_LONGEST_CLAUSE = 60  # markables


class SameClause(Binding):
    """The paper's clause_bound: two markables of one clause differ.

    Reflexives, possessives and appositions are exempt, and so are predicatives.
    """

    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        clauses = defaultdict(list)
        for m in markables:
            if m.kind not in ("reflexive", "possessive") and m.role not in ("appos", "pred"):
                clauses[m.head.clause].append(m)
        for members in clauses.values():
            yield from combinations(members[:_LONGEST_CLAUSE], 2)


def paper_constraints(markables: Sequence[Markable]) -> list[Constraint[Markable, Any]]:
    """Equations 4 and 5, and morphological and semantic agreement."""
    return [SameClause(markables), NpBound(markables), Agreement(), SemanticClass()]


def paper_bound(markables: Sequence[Markable], admitted: NDArray[np.bool_]) -> list[int]:
    """Equation 6 holds for relative and third-person possessive pronouns."""
    needy = (m for m in markables if m.kind in ("relative", "possessive") and m.person in (0, 3))
    return [m.index for m in needy if admitted[m.index]]


def pair_costs(classifier: Any, vectors: NDArray[np.int32]) -> NDArray[np.float64]:
    """The paper's Figure 1: negative neighbours over all neighbours."""
    if not len(vectors):
        return np.zeros(0)
    counts = classifier.neighbour_counts(vectors)
    return counts[:, classifier.classes_ == 0].sum(axis=1) / counts.sum(axis=1)


class PaperScorer:
    """A memory-based model applied to one document."""

    def __init__(self, model: Model, scheme: Scheme, analysis: Analysis) -> None:
        self._model, self._scheme, self._markables = model, scheme, analysis.markables

    def propose(self, admitted: NDArray[np.bool_], given: bool) -> Proposal:
        markables, vocabulary = self._markables, self._model.vocabulary
        pairs: tuple[Indices, ...] = window_pairs(markables, admitted)
        vectors = pair_vectors(markables, admitted, pairs, lambda s: vocabulary.get(s, 0))
        costs = pair_costs(self._model.memory, vectors)
        rows = zip(pairs[0].tolist(), pairs[1].tolist(), costs.tolist(), strict=True)
        offers = [Offer(i, j, cost, 1 - cost, "model") for i, j, cost in rows]
        return Proposal(offers, paper_bound(markables, admitted), [])

    def constraints(self) -> list[Constraint[Markable, Any]]:
        return paper_constraints(self._markables)

    def spans(self, markables: Sequence[Markable]) -> list[tuple[int, int]]:
        return [(markable.left, markable.right) for markable in markables]

    def is_mention(self, markable: Markable) -> bool:
        return True
