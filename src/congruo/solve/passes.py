"""One greedy pass over pairs, arranged so that its time stays linear on long texts."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from congruo.solve.problem import Problem
from congruo.solve.sets import Sets

Indices = NDArray[np.intp]
_ROUNDS = 8
_FEW = 5000  # pairs, for which arranging them costs more than it saves


def each_pair(problem: Problem, pairs: Indices) -> Iterable[tuple[int, int, int]]:
    """(pair, left mention, right mention), as Python integers."""
    return zip(pairs.data, problem.left[pairs].data, problem.right[pairs].data, strict=True)


def link_in_order(problem: Problem, sets: Sets, order: Indices) -> list[int]:
    """Link each pair in turn unless a constraint refuses, and return those that joined two sets.

    Pairs that touch no common set, however indirectly, can swap places without changing the
    result. So each round takes its pairs group by group along the text, which keeps the summaries
    in the processor's cache.
    """
    links = []
    for pairs in np.array_split(order, _ROUNDS if len(order) > _FEW else 1):
        if len(order) > _FEW:
            pairs, a, b = open_pairs(problem, sets.labels(), pairs)
            graph = coo_array((np.ones(len(pairs), bool), (a, b)), (problem.n, problem.n))
            groups = connected_components(graph, directed=False)[1]
            pairs = pairs[np.argsort(groups[a], kind="stable")]
        links += [p for p, i, j in each_pair(problem, pairs) if sets.join(i, j)]
    return links


def open_pairs(
    problem: Problem, labels: NDArray[np.int32], pairs: Indices
) -> tuple[Indices, NDArray[np.int32], NDArray[np.int32]]:
    """The first pair between each two sets, and the sets. A later pair would fare as it does."""
    a, b = labels[problem.left[pairs]], labels[problem.right[pairs]]
    apart = np.flatnonzero(a != b)
    between = np.minimum(a, b).astype(np.int64) * problem.n + np.maximum(a, b)
    kept = np.sort(apart[np.unique(between[apart], return_index=True)[1]])
    return pairs[kept], a[kept], b[kept]
