"""Variable elimination for the cheapest labellings, vectorised over a batch of instances."""

from __future__ import annotations

import heapq
import math
import time
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Costs = NDArray[np.float64]
MAX_CELLS = 20_000_000  # that one instance's eliminations may go through
_CELLS_AT_ONCE = 2_000_000  # in the messages of one chunk of the batch: 16 MB
_EXACT_ORDER = 10  # tasks, up to which every order is considered


class Factor(NamedTuple):
    """Costs with an axis for each task of the scope, in ascending order, and one for the batch.

    The last axis has length 1 if all instances share the costs.
    """

    scope: tuple[int, ...]
    costs: Costs


class Plan(NamedTuple):
    """An order of elimination, and the cells that it goes through for one instance."""

    order: list[int]
    cells: float


def make_plan(sizes: Sequence[int], scopes: Iterable[Sequence[int]]) -> Plan:
    """The best order for a few tasks; for more, the smallest table first."""
    near: list[set[int]] = [set() for _ in sizes]
    for scope in scopes:
        for a, b in combinations(scope, 2):
            near[a].add(b)
            near[b].add(a)
    return _best_order(sizes, near) if len(sizes) <= _EXACT_ORDER else _greedy_order(sizes, near)


def _best_order(sizes: Sequence[int], near: list[set[int]]) -> Plan:
    best = {frozenset[int](): Plan([], 0)}
    for _ in sizes:
        longer: dict[frozenset[int], Plan] = {}
        for gone, plan in best.items():
            for task in (task for task in range(len(sizes)) if task not in gone):
                reached = [task]
                for through in reached:
                    if through == task or through in gone:
                        reached += near[through].difference(reached)
                cells = plan.cells + math.prod(sizes[t] for t in reached if t not in gone)
                if (key := gone | {task}) not in longer or cells < longer[key].cells:
                    longer[key] = Plan([*plan.order, task], cells)
        best = longer
    return next(iter(best.values()))


def _greedy_order(sizes: Sequence[int], near: list[set[int]]) -> Plan:
    def rank(task: int) -> tuple[int, int, int]:
        fill = sum(b not in near[a] for a, b in combinations(near[task], 2))
        return fill, sizes[task] * math.prod(sizes[t] for t in near[task]), task

    ranks = {task: rank(task) for task in range(len(sizes))}
    queue, order, cells = sorted(ranks.values()), [], 0
    while queue:
        _, size, task = entry = heapq.heappop(queue)
        if ranks.get(task) != entry:
            continue
        if (cells := cells + size) > MAX_CELLS:
            return Plan([], math.inf)
        order.append(task)
        del ranks[task]
        for other in near[task]:
            near[other] = (near[other] | near[task]) - {task, other}
        for other in near[task]:
            ranks[other] = rank(other)
            heapq.heappush(queue, ranks[other])
    return Plan(order, cells)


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
    step = max(1, min(2048, int(_CELLS_AT_ONCE / max(per_instance, 1))))
    for start in range(0, batch, step):
        part = slice(start, min(start + step, batch))
        chunk = [
            Factor(scope, np.ascontiguousarray(c[..., part]) if c.shape[-1] > 1 else c)
            for scope, c in factors
        ]
        buckets, total = _forward(sizes, chunk, plan.order, deadline)
        found, found_costs = _backward(sizes, buckets, np.zeros(part.stop - start) + total, k)
        labels[part, : found.shape[1]], costs[part, : found.shape[1]] = found, found_costs
    return labels, costs


def _forward(
    sizes: Sequence[int], factors: Sequence[Factor], order: Sequence[int], deadline: float
) -> tuple[dict[int, list[Factor]], Costs]:
    """Each task's bucket, in the order of elimination, and the optimum."""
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
            place(_minimise(task, bucket, sizes))
    return buckets, total


def _minimise(task: int, bucket: Sequence[Factor], sizes: Sequence[int]) -> Factor:
    """Add up a bucket and keep the least over the task's labels, one label at a time."""
    rest = sorted({other for factor in bucket for other in factor.scope} - {task})
    tables = []
    for scope, costs in bucket:
        shape = [sizes[task], *(sizes[t] if t in scope else 1 for t in rest), costs.shape[-1]]
        tables.append(np.moveaxis(costs, scope.index(task), 0).reshape(shape))
    while len(tables) > 2:  # small sums first, so that the full table is added up only once
        a, b = min(
            combinations(range(len(tables)), 2) if len(tables) < 12 else [(0, 1)],
            key=lambda pair: math.prod(map(max, tables[pair[0]].shape, tables[pair[1]].shape)),
        )
        tables[a] = tables[a] + tables.pop(b)
    if len(tables) == 1:
        return Factor(tuple(rest), tables[0].min(axis=0))
    first, second = tables
    least = first[0] + second[0]
    scratch = np.empty_like(least)
    for label in range(1, sizes[task]):
        np.minimum(least, np.add(first[label], second[label], out=scratch), out=least)
    return Factor(tuple(rest), least)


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
