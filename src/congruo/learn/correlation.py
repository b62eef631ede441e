"""Which tasks hang together, and what each pair of their labels costs."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc


class Correlation(NamedTuple):
    """Two tasks, their contingency coefficient and its p-value, and their labels' joint counts."""

    first: Hashable
    second: Hashable
    strength: float
    p_value: float
    counts: NDArray[np.number]


def correlations(
    tasks: Sequence[Hashable],
    labels: NDArray[np.intp],
    counted: Sequence[NDArray[np.bool_]],
    weights: NDArray[np.float64] | None = None,
) -> Iterator[Correlation]:
    """C = sqrt(chi² / (N + chi²)) for each pair of columns, over each one's `counted` labels."""
    for a, b in combinations(range(len(tasks)), 2):
        rows, columns = len(counted[a]), len(counted[b])
        cells = np.bincount(
            labels[:, a] * columns + labels[:, b], weights, minlength=rows * columns
        )
        counts = cells.reshape(rows, columns)[np.ix_(counted[a], counted[b])]
        seen = counts[np.ix_(counts.any(axis=1), counts.any(axis=0))]
        if min(seen.shape) > 1:
            chi2 = float(((seen - _expected(seen)) ** 2 / _expected(seen)).sum())
            p_value = float(chdtrc((len(seen) - 1) * (seen.shape[1] - 1), chi2))
            strength = (chi2 / (float(seen.sum()) + chi2)) ** 0.5
            yield Correlation(tasks[a], tasks[b], strength, p_value, counts)


def separation_costs(
    counts: NDArray[np.number], kind: str, smoothing: float
) -> NDArray[np.float64]:
    """-log2 of a pair's share ("frequency"), or of its count over the count by chance ("pmi").

    "unseen" is "pmi" for the pairs that never occur although chance would have them, and else 0.
    """
    if kind == "unseen":
        return np.where(counts > 0, 0, separation_costs(counts, "pmi", smoothing).clip(0))
    smoothed = counts + float(smoothing)
    whole = smoothed.sum() if kind == "frequency" else _expected(smoothed)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(smoothed > 0, -np.log2(smoothed / whole), np.inf)


def _expected(counts: NDArray[np.number]) -> NDArray[np.float64]:
    return np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
