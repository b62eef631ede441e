"""Each label's exact probability: sum-product over an order of elimination."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.solve.elimination import Costs, Factor, aligned, chunks, fill_buckets
from congruo.solve.ordering import Plan

Probabilities = NDArray[np.float64]


class _Clique(NamedTuple):
    """Probabilities with an axis for each task of the scope, and one for the batch.

    The scope is an eliminated task, and then the tasks that it hung on, in ascending order.
    """

    scope: tuple[int, ...]
    table: Probabilities


def marginals(
    sizes: Sequence[int], factors: Sequence[Factor], plan: Plan, batch: int
) -> tuple[list[Probabilities], NDArray[np.bool_]]:
    """Each task's probabilities, instances x labels, and which instances have a legal labelling.

    A labelling weighs exp(-cost). Each task must have a factor.
    """
    found, legal = [np.empty((batch, size)) for size in sizes], np.empty(batch, bool)
    for part, chunk in chunks(factors, batch, plan.cells):
        cliques, total = _conditionals(sizes, chunk, plan.order)
        legal[part] = np.isfinite(total)
        for task, table in _spread(cliques).items():
            found[task][part] = table.T.clip(max=1)  # rounding can exceed it
    return found, legal


def _conditionals(
    sizes: Sequence[int], factors: Sequence[Factor], order: Sequence[int]
) -> tuple[dict[int, _Clique], Costs]:
    """Each task's probabilities given the later tasks, and -ln of all labellings' weight."""
    cliques = {}

    def sum_out(task: int, bucket: Sequence[Factor]) -> Factor:
        rest, tables = aligned(task, bucket, sizes)
        tables.sort(key=lambda table: table.size)
        costs = sum(tables[1:], tables[0])
        least = costs.min(axis=0)
        least[least == np.inf] = 0
        weights = np.exp(least - costs)  # the best label weighs 1, so a sum cannot underflow
        totals = weights.sum(axis=0)
        weights /= np.maximum(totals, 1)  # a total is below 1 only where no label is legal
        cliques[task] = _Clique((task, *rest), weights)
        return Factor(rest, least - np.log(totals))

    with np.errstate(divide="ignore", under="ignore"):
        _, total = fill_buckets(factors, order, sum_out)
    return cliques, total


def _spread(cliques: dict[int, _Clique]) -> dict[int, Probabilities]:
    """From the last task to the first, make each clique's probabilities joint ones, and sum."""
    position = {task: place for place, task in enumerate(cliques)}
    found = {}
    for task in reversed(position):
        scope, table = cliques[task]
        if rest := scope[1:]:
            parent = cliques[min(rest, key=position.__getitem__)]  # its scope holds all of them
            table = table * _summed_to(rest, parent)
            cliques[task] = _Clique(scope, table)
        found[task] = _summed_to((task,), cliques[task])
    return found


def _summed_to(tasks: Sequence[int], clique: _Clique) -> Probabilities:
    axes = tuple(axis for axis, task in enumerate(clique.scope) if task not in tasks)
    kept = [task for task in clique.scope if task in tasks]
    return clique.table.sum(axis=axes).transpose([*map(kept.index, tasks), len(kept)])
