"""Decide edges without a search, where some optimal partition is sure to agree.

Each test shows that any partition can be changed to agree at no loss, by moving one set and
perhaps taking out those that it refuses.
"""

from __future__ import annotations

from functools import reduce
from operator import or_

from congruo.solve.conflicts import Conflicts
from congruo.solve.contraction import TINY, Graph


def fix_edges(graph: Graph, conflicts: Conflicts) -> None:
    """Join and separate nodes until no test applies."""
    tests = _Tests(graph, conflicts)
    waiting = dict.fromkeys(graph.members)
    while waiting:
        u, _ = waiting.popitem()
        if u in graph.members and (changed := tests.apply(u)):
            waiting.update(dict.fromkeys(changed))


class _Tests:
    def __init__(self, graph: Graph, conflicts: Conflicts) -> None:
        self.graph, self.conflicts = graph, conflicts
        self.everyone = everyone = sum(graph.members.values())
        # A need may be lost when these move, and a core be completed when those do.
        self.needed = reduce(or_, (1 << m | others for m, others in graph.needs.items()), 0)
        self.in_cores = reduce(or_, (core for core in conflicts.cores if not core & ~everyone), 0)

    def apply(self, u: int) -> list[int]:
        """Test a node's edges, and return the nodes for which that changed something."""
        graph, row = self.graph, self.graph.edges[u]
        if not row or graph.members[u] & self.needed:
            return []
        v = max(row, key=row.__getitem__)
        if not graph.members[u] & self.in_cores and self._dominates(u, v):
            neighbours = list(row)
            self.conflicts.assumed |= graph.members[u]
            graph.join(v, u)
            return neighbours
        if min(row.values()) >= 0:
            return []
        attraction = self._attraction(u)
        repelled = [v for v, weight in row.items() if -weight >= attraction and weight < 0]
        for v in repelled:  # u would be better off alone than with v
            graph.separate(u, v)
        return repelled

    def _attraction(self, u: int) -> float:
        return sum(weight for weight in self.graph.edges[u].values() if weight > 0)

    def _dominates(self, u: int, v: int) -> bool:
        """Tell whether the edge pays for all that u can lose by following v.

        That is u's other edges, and those of each node that refuses u but not v, and must go.
        """
        graph, row = self.graph, self.graph.edges[u]
        margin = 2 * row[v] - sum(map(abs, row.values())) + TINY
        foes = graph.excluded[u] & self.everyone & ~graph.excluded[v]
        while foes and margin >= 0:
            foe = graph.node_of(foes.bit_length() - 1)
            members = graph.members[foe]
            foes &= ~members
            if not members & graph.excluded[v]:
                if members & self.needed:
                    return False
                margin -= self._attraction(foe)
        return margin >= 0 and row[v] > 0
