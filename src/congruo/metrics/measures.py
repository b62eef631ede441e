"""The metrics, as pure functions of how key and response entities overlap.

Each returns counts, which add up over documents; the ratios are taken last. Below, K and R are
a key and a response entity, and link(n) = n (n - 1) / 2. Recall is given; precision swaps sides.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

Entities = Sequence[Collection[Hashable]]
Counts = tuple[float, float, float, float]  # recall's numerator and denominator, then precision's


class Overlap(NamedTuple):
    """Entity sizes on both sides, and the non-empty cells of their contingency table.

    The three counts per cell differ only if a mention is in several entities of one side. As in
    the CorefUD scorer, `found` then counts it for its last response entity alone, and `right` for
    its last key entity alone.
    """

    key: NDArray[np.int64]
    response: NDArray[np.int64]
    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    shared: NDArray[np.int64]
    found: NDArray[np.int64]
    right: NDArray[np.int64]

    @classmethod
    def of(cls, key: Entities, response: Entities) -> Overlap:
        """Tabulate two sets of entities, which need not cover the same mentions."""
        owners: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, entities in enumerate((key, response)):
            for number, entity in enumerate(entities):
                for mention in entity:
                    owners[mention][side].append(number)
        shared = Counter((k, r) for ks, rs in owners.values() for k in ks for r in rs)
        found = Counter((k, r) for ks, rs in owners.values() for k in ks for r in rs[-1:])
        right = Counter((k, r) for ks, rs in owners.values() for k in ks[-1:] for r in rs)
        cells = [(*cell, n, found[cell], right[cell]) for cell, n in shared.items()]
        sizes = [np.array([len(entity) for entity in side], np.int64) for side in (key, response)]
        return cls(sizes[0], sizes[1], *np.array(cells, np.int64).reshape(-1, 5).T)


def muc(o: Overlap) -> Counts:
    """Sum of (|K| - parts that R cuts K into), over sum of (|K| - 1)."""
    found, right = (np.maximum(cells - 1, 0).sum() for cells in (o.found, o.right))
    return found, (o.key - 1).sum(), right, (o.response - 1).sum()


def b_cubed(o: Overlap) -> Counts:
    """Sum of |K ∩ R|² / |K|, over the number of key mentions."""
    found, right = o.found**2 / o.key[o.rows], o.right**2 / o.response[o.columns]
    return found.sum(), o.key.sum(), right.sum(), o.response.sum()


def ceaf_m(o: Overlap) -> Counts:
    """Sum of |K ∩ R| in the best one-to-one alignment, over the number of key mentions."""
    best = _aligned(o, o.shared.astype(float))
    return best, o.key.sum(), best, o.response.sum()


def ceaf_e(o: Overlap) -> Counts:
    """Sum of 2 |K ∩ R| / (|K| + |R|) in the best alignment, over the number of key entities."""
    best = _aligned(o, 2 * o.shared / (o.key[o.rows] + o.response[o.columns]))
    return best, len(o.key), best, len(o.response)


def lea(o: Overlap) -> Counts:
    """Sum of |K| link(|K ∩ R|) / link(|K|), over sum of |K|. A singleton links to itself."""
    key, response = o.key[o.rows], o.response[o.columns]
    alone = (key == 1) & (response == 1)
    found, right = (
        size * (_links(cells) + alone * cells) / np.maximum(_links(size), 1)
        for size, cells in ((key, o.found), (response, o.right))
    )
    return found.sum(), o.key.sum(), right.sum(), o.response.sum()


def coreference_links(o: Overlap) -> Counts:
    """BLANC's first half: pairs together on both sides, over pairs together in the key."""
    kept = _links(np.minimum(o.found, o.right)).sum()
    return kept, _links(o.key).sum(), kept, _links(o.response).sum()


def non_coreference_links(o: Overlap) -> Counts:
    """BLANC's second half: pairs apart on both sides, over pairs apart in the key."""
    cells = np.minimum(o.found, o.right)
    together = sum(_links(np.bincount(side, cells)).sum() for side in (o.rows, o.columns))
    kept = _links(cells.sum()) - together + _links(cells).sum()
    key, response = (_links(sizes.sum()) - _links(sizes).sum() for sizes in (o.key, o.response))
    return kept, key, kept, response


def _links(sizes: Any) -> Any:
    return sizes * (sizes - 1) / 2


def _aligned(o: Overlap, similarity: NDArray[np.float64]) -> float:
    chosen = best_matching(o.rows, o.columns, similarity)
    return float(similarity[chosen].sum())


def best_matching(
    rows: NDArray[np.int64], columns: NDArray[np.int64], weights: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Choose distinct edges, no two in a row or a column, of the greatest total weight."""
    if not len(rows):
        return np.zeros(0, bool)
    # Each row gets a spare column, so that a full matching exists. Whole-number costs keep the
    # solver from cycling on rounding errors.
    n, m = rows.max() + 1, columns.max() + 1
    scaled = np.round(weights * 1e9)
    top = scaled.max() + 1
    edges = (np.r_[rows, :n].astype(np.int32), np.r_[columns, m : m + n].astype(np.int32))
    costs = csr_array((np.r_[top - scaled, np.full(n, top)], edges))
    return min_weight_full_bipartite_matching(costs)[1][rows] == columns
