"""Balas-First and the two baselines: one pass over the seed pairs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from congruo.solve.boundness import Binder
from congruo.solve.passes import each_pair, link_in_order, open_pairs
from congruo.solve.problem import Clustering, Link, Problem, Refusal
from congruo.solve.sets import Sets


def first(problem: Problem, deadline: float) -> Clustering:
    """Link the seeds in order of cost, each unless a constraint forbids it."""
    return _constrained(problem, np.arange(problem.seeds), deadline)


def linear(problem: Problem, deadline: float) -> Clustering:
    """As `first`, but in text order."""
    seeds = slice(problem.seeds)
    return _constrained(problem, np.lexsort((problem.right[seeds], problem.left[seeds])), deadline)


def closure(problem: Problem, deadline: float) -> Clustering:
    """Merge every seed. Constraints are checked for the status, but not obeyed."""
    sets = Sets(problem.mentions, problem.constraints)
    links, consistent = [], True
    for p, i, j in each_pair(problem, np.arange(problem.seeds)):
        if (a := sets.find(i)) != (b := sets.find(j)):
            consistent = consistent and sets.refusal(a, b) is None
            sets.join(a, b, force=True)
            links.append(p)
    unbound = sorted(m for m in problem.bound if sets.first(m) == m)
    return report(problem, sets, links, unbound, None if consistent else "inconsistent")


def _constrained(problem: Problem, order: NDArray[np.intp], deadline: float) -> Clustering:
    sets = Sets(problem.mentions, problem.constraints)
    links = link_in_order(problem, sets, order)
    if not any(sets.first(m) == m for m in problem.bound | problem.anaphoric):
        return report(problem, sets, links, [])
    made = set(links)
    unbound = Binder(problem, sets, made, order.tolist(), deadline).run()
    if unbound and problem.unscored:
        problem = problem.widened(unbound)
        unbound = Binder(problem, sets, made, order.tolist(), deadline).run()
    return report(problem, sets, list(made), unbound)


def report(
    problem: Problem,
    sets: Sets,
    links: Sequence[int],
    unbound: list[int],
    status: str | None = None,
) -> Clustering:
    """Describe the sets as a result."""
    labels = sets.labels()
    clusters: dict[int, list[int]] = {}
    for mention, label in enumerate(labels.data):
        clusters.setdefault(label, []).append(mention)
    apart, _, _ = open_pairs(problem, labels, np.arange(problem.seeds))
    chosen = np.sort(np.array(links, np.intp))
    columns = (problem.left[chosen], problem.right[chosen], problem.costs[chosen])
    return Clustering(
        clusters=list(clusters.values()),
        cost=problem.cost(labels),
        status=status or ("unbound" if unbound else "feasible"),
        unbound=unbound,
        links=[Link(*row) for row in zip(*(column.tolist() for column in columns), strict=True)],
        refusals=[
            Refusal(i, j, name)
            for _, i, j in each_pair(problem, apart)
            if (name := sets.refusal(sets.find(i), sets.find(j)))
        ],
    )
