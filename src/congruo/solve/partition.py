"""Turn scored pairs into a partition."""

from __future__ import annotations

import importlib
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from congruo.errors import require_choice
from congruo.solve.constraints import Constraint
from congruo.solve.deadlines import deadline_after
from congruo.solve.optimal import improvements
from congruo.solve.problem import Clustering, Problem, Rows, numbered_problem

# Each decoder's module and function. HiGHS is loaded only for those that need it.
DECODERS = {
    "first": ("greedy", "first"),
    "refined": ("refined", "refined"),
    "linear": ("greedy", "linear"),
    "closure": ("greedy", "closure"),
    "optimal": ("optimal", "optimal"),
    "ilp": ("ilp", "ilp"),
    "ilp-full": ("ilp", "ilp_full"),
}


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
        decoder: "first" (Balas-First); "refined" (a local search from there); the baselines
            "linear" and "closure"; or the exact "optimal" (branch and bound), "ilp" and
            "ilp-full" (both on HiGHS).
        objective: The pairs that the cost counts: "seed" (cost at most 0.5) or "all".
        time_limit: Seconds after which the search stops and returns what it has.
        constraints: Further rules, as instances of `Constraint`.
    """
    problem = numbered_problem(n, pairs, cannot_link, bound, constraints, objective)
    return decode(problem, decoder, time_limit)


def improving_clusterings(
    n: int,
    pairs: Rows,
    cannot_link: Rows = (),
    bound: Iterable[int] = (),
    objective: str = "seed",
    time_limit: float | None = None,
    *,
    constraints: Iterable[Constraint[int, Any]] = (),
) -> Iterator[Clustering]:
    """Follow the decoder "optimal", with the arguments of `cluster`.

    Yields Balas-First, each better solution as it is found, and at last the best one again with
    its final status and bound.
    """
    problem = numbered_problem(n, pairs, cannot_link, bound, constraints, objective)
    return improvements(problem, deadline_after(time_limit))


def write_ilp(
    path: str | Path,
    n: int,
    pairs: Rows,
    cannot_link: Rows = (),
    bound: Iterable[int] = (),
    objective: str = "seed",
    *,
    extensional: bool = True,
) -> None:
    """Export the program for the arguments of `cluster`, to a file that ends in .lp or .mps.

    If not `extensional`, it is solved first and has only the transitivity rows that this needed.
    """
    from congruo.solve.ilp import Formulation

    formulation = Formulation(
        numbered_problem(n, pairs, cannot_link, bound, (), objective), extensional
    )
    if not extensional:
        formulation.solve(math.inf)
    formulation.write(path)


def decode(problem: Problem, decoder: str = "first", time_limit: float | None = None) -> Clustering:
    """Solve a problem with the named decoder."""
    require_choice("decoder", decoder, DECODERS)
    module, function = DECODERS[decoder]
    solver = getattr(importlib.import_module(f"congruo.solve.{module}"), function)
    return solver(problem, deadline_after(time_limit))
