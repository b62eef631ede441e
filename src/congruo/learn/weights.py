"""How much a feature tells about the class."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

WEIGHTINGS = ("none", "information_gain", "gain_ratio")
_BINS = 20


def feature_weight(table: NDArray[np.float64], weighting: str, numeric: bool) -> float:
    """The weight for a table of counts, values x classes. Numeric values must be in order."""
    if weighting == "none":
        return 1.0
    if numeric and len(table) > _BINS:
        table = np.array([part.sum(axis=0) for part in np.array_split(table, _BINS)])
    by_value, by_class, joint = map(_entropy, (table.sum(axis=1), table.sum(axis=0), table))
    gain = by_value + by_class - joint
    if gain < 1e-14:
        return 0.0
    return gain if weighting == "information_gain" else gain / by_value


def _entropy(counts: NDArray[np.float64]) -> float:
    return float(entr(counts / counts.sum()).sum() / np.log(2))
