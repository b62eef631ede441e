"""Turn scored pairs into a partition."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from typing import Any

from congruo.errors import CongruoError, require_choice
from congruo.solve import greedy
from congruo.solve.constraints import Constraint
from congruo.solve.problem import Clustering, Problem, Rows, numbered_problem

DECODERS = {"first": greedy.first, "linear": greedy.linear, "closure": greedy.closure}


def cluster(
    n: int,
    pairs: Rows,
    cannot_link: Rows = (),
    bound: Iterable[int] = (),
    decoder: str = "first",
    objective: str = "seed",
    time_limit: float | None = None,
    *,
    constraints: Iterable[Constraint[int, Any]] = (),
) -> Clustering:
    """Partition the mentions 0 to n - 1. The order of the rows never matters.

    Args:
        n: The number of mentions.
        pairs: Rows (i, j, cost). A cost runs from 0, surely coreferent, to 1, surely not.
        cannot_link: Rows (i, j) of mentions that must end in different sets.
        bound: Mentions that need an earlier one in their set.
        decoder: "first" (Balas-First), or the baselines "linear" and "closure".
        objective: The pairs that the cost counts: "seed" (cost at most 0.5) or "all".
        time_limit: Seconds after which the search stops and returns what it has.
        constraints: Further rules, as instances of `Constraint`.
    """
    problem = numbered_problem(n, pairs, cannot_link, bound, constraints, objective)
    return decode(problem, decoder, time_limit)


def decode(problem: Problem, decoder: str = "first", time_limit: float | None = None) -> Clustering:
    """Solve a problem with the named decoder."""
    require_choice("decoder", decoder, DECODERS)
    if time_limit is not None and not time_limit >= 0:
        raise CongruoError(f"time_limit is a number of seconds or None, not {time_limit!r}.")
    deadline = math.inf if time_limit is None else time.monotonic() + time_limit
    return DECODERS[decoder](problem, deadline)
