"""Which tasks hang together, and what each pair of their labels costs."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

SEPARATIONS = ("frequency", "pmi")


class Correlation(NamedTuple):
    """Two tasks, their contingency coefficient and its p-value, and their labels' joint counts."""

    first: Hashable
    second: Hashable
    strength: float
    p_value: float
    counts: NDArray[np.int64]


def correlations(tasks: Sequence[Hashable], labels: NDArray[np.intp]) -> Iterator[Correlation]:
    """C = sqrt(chi² / (N + chi²)) for each pair of columns, whose labels count up from 0."""
    sizes = labels.max(axis=0) + 1
    for a, b in combinations(range(len(tasks)), 2):
        cells = np.bincount(labels[:, a] * sizes[b] + labels[:, b], minlength=sizes[a] * sizes[b])
        counts = cells.reshape(sizes[a], sizes[b])
        expected = _expected(counts)
        chi2 = float(((counts - expected) ** 2 / expected).sum())
        freedom = (sizes[a] - 1) * (sizes[b] - 1)
        p_value = float(chdtrc(freedom, chi2)) if freedom else 1.0
        yield Correlation(tasks[a], tasks[b], (chi2 / (len(labels) + chi2)) ** 0.5, p_value, counts)


def separation_costs(counts: NDArray[np.int64], kind: str, smoothing: float) -> NDArray[np.float64]:
    """-log2 of a pair's share, or of its count over the count that chance would give it."""
    smoothed = counts + float(smoothing)
    whole = smoothed.sum() if kind == "frequency" else _expected(smoothed)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(smoothed > 0, -np.log2(smoothed / whole), np.inf)


def _expected(counts: NDArray[np.number]) -> NDArray[np.float64]:
    return np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
