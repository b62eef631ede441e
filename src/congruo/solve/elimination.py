"""Variable elimination for the cheapest labellings, vectorised over a batch of instances."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.solve.ordering import Plan

Costs = NDArray[np.float64]
_CELLS_AT_ONCE = 2_000_000  # in the tables that one chunk of the batch keeps: 16 MB
_SMALL_TABLE = 10_000  # cells, up to which the number of calls to NumPy decides the time


class Factor(NamedTuple):
    """Costs with an axis for each task of the scope, in ascending order, and one for the batch.

    The last axis has length 1 if all instances share the costs.
    """

    scope: tuple[int, ...]
    costs: Costs


def eliminate(
    sizes: Sequence[int],
    factors: Sequence[Factor],
    plan: Plan,
    batch: int,
    k: int = 1,
    deadline: float = math.inf,
) -> tuple[NDArray[np.intp], Costs]:
    """Labels, instances x k x tasks, and their costs. A labelling that is illegal costs infinity.

    Raises TimeoutError past the deadline.
    """
    labels, costs = np.zeros((batch, k, len(sizes)), np.intp), np.full((batch, k), np.inf)
    per_instance = plan.cells / min(sizes, default=1) ** 0.5 + k * (sum(sizes) + len(sizes))
    for part, chunk in chunks(factors, batch, per_instance):
        buckets, total = fill_buckets(chunk, plan.order, partial(_minimise, sizes=sizes), deadline)
        found, found_costs = _backward(sizes, buckets, np.zeros(part.stop - part.start) + total, k)
        labels[part, : found.shape[1]], costs[part, : found.shape[1]] = found, found_costs
    return labels, costs


def chunks(
    factors: Sequence[Factor], batch: int, cells_each: float
) -> Iterator[tuple[slice, list[Factor]]]:
    """Parts of the batch that need bounded memory, each with its factors."""
    step = max(1, min(2048, int(_CELLS_AT_ONCE / max(cells_each, 1))))
    for start in range(0, batch, step):
        part = slice(start, min(start + step, batch))
        chunk = [
            Factor(scope, np.ascontiguousarray(c[..., part]) if c.shape[-1] > 1 else c)
            for scope, c in factors
        ]
        yield part, chunk


def fill_buckets(
    factors: Sequence[Factor],
    order: Sequence[int],
    remove: Callable[[int, Sequence[Factor]], Factor],
    deadline: float = math.inf,
) -> tuple[dict[int, list[Factor]], Costs]:
    """Each task's bucket, in the order of elimination, and the cost that is left at the end.

    `remove` turns a task's bucket into one factor without that task.
    """
    position = {task: place for place, task in enumerate(order)}
    buckets: dict[int, list[Factor]] = {task: [] for task in order}
    total = np.zeros(1)

    def place(factor: Factor) -> None:
        nonlocal total
        if factor.scope:
            buckets[min(factor.scope, key=position.__getitem__)].append(factor)
        else:
            total = total + factor.costs

    for factor in factors:
        place(factor)
    for task, bucket in buckets.items():
        if time.monotonic() > deadline:
            raise TimeoutError
        if bucket:
            place(remove(task, bucket))
    return buckets, total


def aligned(
    task: int, bucket: Sequence[Factor], sizes: Sequence[int]
) -> tuple[tuple[int, ...], list[Costs]]:
    """A bucket's other tasks, and its tables on the same axes: the task, the others, the batch."""
    rest = sorted({other for factor in bucket for other in factor.scope} - {task})
    tables = []
    for scope, costs in bucket:
        shape = [sizes[task], *[sizes[t] if t in scope else 1 for t in rest], costs.shape[-1]]
        if axis := scope.index(task):
            costs = costs.transpose([axis, *range(axis), *range(axis + 1, costs.ndim)])
        tables.append(costs.reshape(shape))
    return tuple(rest), tables


def _minimise(task: int, bucket: Sequence[Factor], sizes: Sequence[int]) -> Factor:
    """Add up a bucket and keep the least over the task's labels; if large, label by label."""
    rest, tables = aligned(task, bucket, sizes)
    while len(tables) > 2:  # small sums first, so that the full table is added up only once
        a, b = min(
            combinations(range(len(tables)), 2) if len(tables) < 12 else [(0, 1)],
            key=lambda pair: math.prod(map(max, tables[pair[0]].shape, tables[pair[1]].shape)),
        )
        tables[a] = tables[a] + tables.pop(b)
    if len(tables) == 1:
        return Factor(rest, tables[0].min(axis=0))
    first, second = tables
    if np.broadcast(first, second).size <= _SMALL_TABLE:
        return Factor(rest, (first + second).min(axis=0))
    least = first[0] + second[0]
    scratch = np.empty_like(least)
    for label in range(1, sizes[task]):
        np.minimum(least, np.add(first[label], second[label], out=scratch), out=least)
    return Factor(rest, least)


def _backward(
    sizes: Sequence[int], buckets: dict[int, list[Factor]], optimum: Costs, k: int
) -> tuple[NDArray[np.intp], Costs]:
    """A beam of k partial labellings. It is exact, because each knows its best completion."""
    instances = np.arange(len(optimum))[:, None]
    labels, costs = np.zeros((len(optimum), 1, len(sizes)), np.intp), optimum[:, None]
    for task, bucket in reversed(buckets.items()):
        local = np.zeros((*costs.shape, sizes[task]))
        for scope, table in bucket:
            axes = [np.arange(sizes[t]) if t == task else labels[..., t, None] for t in scope]
            local += table[(*axes, instances[..., None] if table.shape[-1] > 1 else 0)]
        if k == 1:
            labels[..., task] = local.argmin(axis=2)
            continue
        least = local.min(axis=2, keepdims=True)
        extended = costs[..., None] + (local - np.where(np.isfinite(least), least, 0))
        extended = extended.reshape(len(optimum), -1)
        kept = np.argsort(extended, axis=1, kind="stable")[:, :k]
        labels, costs = labels[instances, kept // sizes[task]], extended[instances, kept]
        labels[..., task] = kept % sizes[task]
    return labels, costs
