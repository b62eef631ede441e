"""Balas's additive algorithm (1965) for any 0-1 program."""

from __future__ import annotations

import math
import time

import numpy as np
from numpy.typing import NDArray

from congruo.solve.highs import Outcome

Floats = NDArray[np.float64]
_SLACK = 1e-7


def balas(
    costs: Floats, matrix: Floats, low: Floats, high: Floats, deadline: float = math.inf
) -> Outcome:
    """Minimise costs @ x over x in {0, 1} with low <= matrix @ x <= high.

    In standard form every row reads a @ x <= b and no cost is negative: a row's lower limit
    becomes a negated row, and a variable with a negative cost stands for its complement.
    """
    rows = np.vstack([matrix[high < math.inf], -matrix[low > -math.inf]])
    limits = np.concatenate([high[high < math.inf], -low[low > -math.inf]])
    flipped = costs < 0
    limits -= rows[:, flipped].sum(axis=1)
    rows[:, flipped] *= -1
    best, floor, proven = _search(np.abs(costs), rows, limits, deadline)
    bound = floor + float(costs[flipped].sum())
    if best is None:
        return Outcome("infeasible") if proven else Outcome("time_limit", bound=bound)
    values = (best ^ flipped).astype(np.float64)
    objective = float(costs @ values)
    if proven:
        return Outcome("optimal", values, objective, objective)
    return Outcome("time_limit", values, objective, bound)


def _search(
    costs: Floats, rows: Floats, limits: Floats, deadline: float
) -> tuple[NDArray[np.bool_] | None, float, bool]:
    """Depth first. At each node, setting all free variables to 0 is the cheapest completion."""
    relief = np.maximum(-rows, 0)  # how much a variable helps a violated row
    prices = np.divide(costs, relief, out=np.full_like(rows, np.inf), where=relief > 0)
    # With whole costs, a better solution is better by at least 1.
    step = 1 - _SLACK if np.array_equal(costs, costs.round()) else _SLACK
    best, ceiling = None, math.inf
    stack = [(0.0, 0.0, limits, np.zeros(len(costs), bool), np.ones(len(costs), bool))]
    while stack and time.monotonic() <= deadline:
        bound, spent, slack, ones, free = stack.pop()
        if bound > ceiling - step:
            continue
        violated = np.flatnonzero(slack < -_SLACK)
        if not len(violated):
            best, ceiling = ones, spent
            continue
        free = free & (spent + costs <= ceiling - step)
        spare = slack + relief @ free  # what each row has left if everything helps it
        if spare.min() < -_SLACK:
            continue
        free &= (rows <= spare[:, None] + _SLACK).all(axis=0)
        helpful = np.flatnonzero(free & relief[violated].any(axis=0))
        if not len(helpful):
            continue
        cheapest = prices[violated][:, helpful].min(axis=1)
        bound = max(bound, spent + float((cheapest * (-slack[violated] - _SLACK)).max()))
        if bound > ceiling - step or bound == math.inf:
            continue
        needed = free & (relief > spare[:, None] + _SLACK).any(axis=0)
        if needed.any():
            paid, slack = spent + costs[needed].sum(), slack - rows @ needed
            stack.append((max(bound, paid), paid, slack, ones | needed, free & ~needed))
            continue
        # Balas's choice: the variable that leaves the least violation, then the cheapest.
        left = np.maximum(rows[:, helpful] - slack[:, None], 0).sum(axis=0)
        chosen = np.arange(len(costs)) == helpful[np.lexsort((costs[helpful], left))[0]]
        paid, rest = spent + costs[chosen].sum(), free & ~chosen
        stack.append((bound, spent, slack, ones, rest))
        stack.append((max(bound, paid), paid, slack - rows @ chosen, ones | chosen, rest))
    return best, float(min([ceiling, *(node[0] for node in stack)])), not stack
