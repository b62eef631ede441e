"""The order in which a network's tasks are eliminated."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from time import monotonic
from typing import NamedTuple

MAX_CELLS = 20_000_000  # that one instance's eliminations may go through
_MOST_NEIGHBOURS = 60  # each is an axis of an array, and NumPy allows 64
_ALWAYS_SEARCHED, _MOST_SEARCHED = 6, 10  # tasks; the search over all orders takes 2^n steps


class Plan(NamedTuple):
    """An order of elimination, and the cells that it goes through for one instance."""

    order: list[int]
    cells: float


def make_plan(
    sizes: Sequence[int], scopes: Sequence[Sequence[int]], deadline: float = math.inf
) -> Plan:
    """A greedy order, or the best one where a search over few tasks can gain something.

    It can gain little if the greedy order joins no tasks that were apart, as in a chain or a tree.
    Raises TimeoutError past the deadline.
    """
    if len(sizes) > _ALWAYS_SEARCHED:
        plan, joined = _greedy_order(sizes, _neighbours(sizes, scopes), deadline)
        if len(sizes) > _MOST_SEARCHED or (not joined and plan.cells <= MAX_CELLS):
            return plan
    return _best_order(sizes, _neighbours(sizes, scopes))


def _neighbours(sizes: Sequence[int], scopes: Iterable[Sequence[int]]) -> list[set[int]]:
    near: list[set[int]] = [set() for _ in sizes]
    for scope in scopes:
        for a, b in combinations(scope, 2):
            near[a].add(b)
            near[b].add(a)
    return near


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


def _greedy_order(sizes: Sequence[int], near: list[set[int]], deadline: float) -> tuple[Plan, bool]:
    """Take the task that joins the fewest pairs, then the smallest table. Were any joined?"""

    def rank(task: int) -> tuple[float, float, int]:
        # A hub is ranked anew for each neighbour that goes, so it must be put off in few steps.
        if len(near[task]) <= _MOST_NEIGHBOURS:
            size = sizes[task] * math.prod([sizes[other] for other in near[task]])
            if size <= MAX_CELLS:
                return sum(b not in near[a] for a, b in combinations(near[task], 2)), size, task
        return math.inf, math.inf, task

    ranks = {task: rank(task) for task in range(len(sizes))}
    queue, order, cells, joined = sorted(ranks.values()), [], 0.0, False
    while queue:
        fill, size, task = entry = heapq.heappop(queue)
        if ranks.get(task) != entry:
            continue
        if monotonic() > deadline:
            raise TimeoutError
        if (cells := cells + size) > MAX_CELLS:
            return Plan([], math.inf), joined
        order.append(task)
        joined |= fill > 0
        del ranks[task]
        for other in near[task]:
            near[other] |= near[task]
            near[other] -= {task, other}
        for other in near[task]:
            ranks[other] = rank(other)
            heapq.heappush(queue, ranks[other])
    return Plan(order, cells), joined
