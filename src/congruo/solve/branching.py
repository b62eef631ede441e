"""Depth-first branch and bound over one group of mentions."""

from __future__ import annotations

import time
from collections.abc import Iterator

from congruo.solve.conflicts import Conflicts
from congruo.solve.contraction import TINY, Graph
from congruo.solve.packing import Packing, heavier
from congruo.solve.persistency import fix_edges

_Open = tuple[float, Graph, list[int]]  # a bound, the undecided part, and the finished sets


class Search:
    """Iterate to get ever better partitions, as lists of masks, whose regret is below `best`.

    When the iteration ends, `floor` is the proven lower bound: `best`, unless time ran out.
    If a new core refutes a persistency test, it ends early and proves nothing.
    """

    def __init__(
        self, graph: Graph, conflicts: Conflicts, best: float, penalty: float, deadline: float
    ) -> None:
        self.best, self._penalty, self._deadline = best, penalty, deadline
        self._conflicts = conflicts
        self._open: list[_Open] = [(graph.paid, graph, [])]

    @property
    def floor(self) -> float:
        return min([self.best, *(bound for bound, _, _ in self._open)])

    def __iter__(self) -> Iterator[list[int]]:
        while self._open and not self._conflicts.refuted and time.monotonic() <= self._deadline:
            bound, graph, finished = self._open.pop()
            if bound < self.best - TINY:
                yield from self._visit(bound, graph, finished)

    def _visit(self, bound: float, graph: Graph, finished: list[int]) -> Iterator[list[int]]:
        cores = self._conflicts.cores
        if any(not core & ~members for core in cores for members in graph.members.values()):
            return
        graph.settle_needs(self._penalty, cores)
        fix_edges(graph, self._conflicts)
        if not graph.needs and len(groups := graph.components()) > 1:
            self._split(bound, graph, finished, groups)
            return
        packing = Packing(graph, cores, self.best - graph.paid - TINY, self._deadline)
        reached = graph.paid + packing.loss
        if (bound := max(bound, reached)) >= self.best - TINY:
            return
        if time.monotonic() > self._deadline:
            self._open.append((bound, graph, finished))
            return
        guess = self._complete(graph.copy(), packing)
        if guess.paid < self.best - TINY:
            if not all(map(self._conflicts.admit, guess.members.values())):
                self._open.append((bound, graph, finished))  # again, knowing one more core
                return
            self.best = guess.paid
            yield [*finished, *guess.members.values()]
        if bound < self.best - TINY:
            self._branch(bound, graph, finished, packing, self.best - TINY - reached)

    def _complete(self, graph: Graph, packing: Packing) -> Graph:
        """A good partition: the weight that no conflict claimed shows what belongs together."""
        cores = self._conflicts.cores
        graph.join_all(heavier(packing.pull, 0), cores)
        graph.join_greedily(cores)
        graph.settle_needs(self._penalty, cores)
        while graph.needs:
            graph.join(*graph.next_need())
            graph.settle_needs(self._penalty, cores)
        graph.join_greedily(cores)
        return graph

    def _branch(
        self, bound: float, graph: Graph, finished: list[int], packing: Packing, gain: float
    ) -> None:
        """`gain` is the potential gain. An edge that outweighs it is decided without a branch."""
        cores = self._conflicts.cores
        apart, together = heavier(packing.push, gain), heavier(packing.pull, gain)
        if apart or together:
            for u, v in apart:
                graph.separate(u, v)
            if graph.join_all(together, cores):
                self._open.append((bound, graph, finished))
            return
        if graph.needs:
            u, v = graph.next_need()
        elif any(graph.edges.values()):
            u, v = _most_telling(graph)
        else:
            return
        other = graph.copy()
        other.separate(u, v)
        self._open.append((max(bound, other.paid), other, finished))
        if graph.join_all([(u, v)], cores):
            self._open.append((max(bound, graph.paid), graph, finished))

    def _split(
        self, bound: float, graph: Graph, finished: list[int], groups: list[list[int]]
    ) -> None:
        """Solve all components but the largest by themselves, and go on with that one."""
        *smaller, largest = sorted(groups, key=len)
        rest, done = graph.part(largest), list(finished)
        rest.paid = graph.paid
        for group in smaller:
            if len(group) == 1 and self._conflicts.admit(graph.members[group[0]]):
                done.append(graph.members[group[0]])
                continue
            allowance = self.best - rest.paid
            search = Search(graph.part(group), self._conflicts, allowance, 0, self._deadline)
            found = list(search)
            if search.floor < search.best - TINY:  # out of time
                self._open.append((bound, graph, finished))
                return
            if not found:
                return
            rest.paid += search.best
            done += found[-1]
        self._open.append((max(bound, rest.paid), rest, done))


def _most_telling(graph: Graph) -> tuple[int, int]:
    """A heavy edge between nodes with much weight on them, so that either branch decides much."""
    load = {u: sum(map(abs, row.values())) for u, row in graph.edges.items()}
    rows = graph.edges.items()
    _, u, v = max((w * load[u] * load[v], u, v) for u, row in rows for v, w in row.items() if v < u)
    return u, v
