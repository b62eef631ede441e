"""What both exact decoders do with a partition once they have it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from congruo.solve.greedy import report
from congruo.solve.passes import each_pair
from congruo.solve.problem import Clustering, Problem
from congruo.solve.sets import Sets

_SAME = 1e-7


def build_sets(problem: Problem, clusters: Iterable[Sequence[int]]) -> Sets:
    """The sets of a partition that is known to be consistent."""
    sets = Sets(problem.mentions, problem.constraints)
    for members in clusters:
        for member in members[1:]:
            sets.join(members[0], member, force=True)
    return sets


def bind_freely(problem: Problem, sets: Sets) -> list[int]:
    """Bind mentions where that costs nothing, and return those that it leaves without."""
    failed = []
    for mention in sorted(problem.bound):
        root = sets.find(mention)
        if sets.first(root) < mention and (
            problem.unscored or any(sets.find(i) == root for i in problem.antecedents(mention))
        ):
            continue
        repelled = set()
        if problem.objective == "all":
            labels = sets.labels()
            a, b = labels[problem.left], labels[problem.right]
            touching = (a == labels[mention]) | (b == labels[mention])
            others = (a + b - labels[mention])[touching]
            losses = np.bincount(others, 2 * problem.costs[touching] - 1)
            repelled = set(np.flatnonzero(losses > _SAME).tolist())
        options = (i for i in problem.antecedents(mention) if sets.first(i) not in repelled)
        if not any(sets.join(i, mention) for i in options):
            failed.append(mention)
    return failed


def describe(problem: Problem, sets: Sets) -> Clustering:
    """Give the sets their links, after the fallbacks that the objective does not count."""
    if problem.objective == "seed" and (problem.anaphoric or problem.cataphora):
        for _, i, j in each_pair(problem, np.arange(problem.seeds, len(problem.costs))):
            if j in problem.anaphoric and sets.first(j) == j:
                sets.join(i, j)
        alone = {m for m in problem.bound if problem.cataphora and sets.size(m) == 1}
        for _, i, j in each_pair(problem, np.flatnonzero(np.isin(problem.left, list(alone)))):
            if sets.size(i) == 1:
                sets.join(i, j)
    labels, forest = sets.labels(), Sets(problem.mentions, ())
    inside = np.flatnonzero(labels[problem.left] == labels[problem.right])
    links = [p for p, i, j in each_pair(problem, inside) if forest.join(i, j)]
    unbound = [
        m
        for m in sorted(problem.bound)
        if sets.first(m) == m and not (problem.cataphora and sets.size(m) > 1)
    ]
    return report(problem, sets, links, unbound)


def improves(new: Clustering, old: Clustering) -> bool:
    """Fewer unbound mentions come first, then a lower cost."""
    return (len(new.unbound), new.cost + _SAME) < (len(old.unbound), old.cost)


def conclude(best: Clustering, proven: bool, lower_bound: float) -> Clustering:
    """Set the status and the bound."""
    status = "time_limit" if not proven else "unbound" if best.unbound else "optimal"
    lower_bound = best.cost if proven else min(lower_bound, best.cost)
    return replace(best, status=status, lower_bound=lower_bound)
