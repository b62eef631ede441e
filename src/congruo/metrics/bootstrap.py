"""Bootstrap intervals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

RESAMPLINGS = 1000


def interval(
    units: NDArray[Any], statistic: Callable[[NDArray[Any]], float]
) -> tuple[float, float]:
    """The middle 95% of a statistic over resamplings of the rows, with a fixed seed.

    For a paired interval, put both systems in each row and let the statistic be their difference.
    """
    random = np.random.default_rng(0)
    draws = (random.integers(max(len(units), 1), size=len(units)) for _ in range(RESAMPLINGS))
    low, high = np.percentile([statistic(units[rows]) for rows in draws], [2.5, 97.5])
    return float(low), float(high)
