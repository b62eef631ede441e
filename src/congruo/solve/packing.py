"""A lower bound on the regret that a node of the exact search has yet to pay.

The paper's potential gain assumes that every open pair can take its cheaper value. But a chain of
attractive edges between two sets that repel each other must break somewhere, and so forfeits at
least its lightest edge. Taking that much from each of its edges, chain after chain, gives losses
that add up. A tree that connects k sets, each of which refuses all others, breaks k - 1 times.
"""

from __future__ import annotations

import math
import time
from collections.abc import Sequence

from congruo.solve.contraction import TINY, Graph

Weights = dict[int, dict[int, float]]


class Packing:
    """`loss` is the bound. `pull` and `push` hold the weight that no chain has claimed."""

    def __init__(self, graph: Graph, cores: Sequence[int], enough: float, deadline: float) -> None:
        self._graph, self.loss = graph, 0.0
        edges = graph.edges.items()
        self.pull: Weights = {u: {v: w for v, w in row.items() if w > TINY} for u, row in edges}
        self.push: Weights = {u: {v: -w for v, w in row.items() if w < -TINY} for u, row in edges}
        everyone = sum(graph.members.values())
        sources = [u for u, _ in edges if graph.excluded[u] & everyone or self.push[u]]
        for length in (2, 3, 5, len(edges)):  # short chains first: they use up less
            self._cut_short: list[int] = []
            for u in sources:
                while self._chain(u, length):
                    if self.loss >= enough:
                        return
                if time.monotonic() > deadline:
                    return
            sources = self._cut_short
        for core in cores:
            while not core & ~everyone and self._tree(core):
                pass

    def _chain(self, source: int, length: int) -> bool:
        members, pull, push = self._graph.members, self.pull, self.push[source]
        excluded = self._graph.excluded[source]
        parents, layer = {source: source}, [source]
        for _ in range(length):
            reached = []
            for u in layer:
                for v in pull[u]:
                    if v not in parents:
                        parents[v] = u
                        reached.append(v)
                        if v in push or excluded & members[v]:
                            chain = _path(parents, v)
                            amount = self._claim(chain, (source, v) if v in push else None)
                            if excluded & members[v]:
                                self._branch_out(chain, [source, v], amount, length)
                            return True
            if not (layer := reached):
                return False
        self._cut_short.append(source)
        return False

    def _branch_out(
        self, tree: set[tuple[int, int]], ends: list[int], amount: float, length: int
    ) -> None:
        """Add branches to further sets that refuse all ends so far. Each is one more break."""
        nodes = {node for edge in tree for node in edge}
        while found := self._next_branch(nodes, ends, length):
            end, branch = found
            amount = self._claim(branch, None, amount)
            ends.append(end)
            nodes.update(node for edge in branch for node in edge)

    def _next_branch(
        self, nodes: set[int], ends: list[int], length: int
    ) -> tuple[int, set[tuple[int, int]]] | None:
        members, excluded = self._graph.members, self._graph.excluded
        first, second, *others = (excluded[end] for end in ends)
        parents, layer = {u: u for u in nodes}, list(nodes)
        for _ in range(length):
            reached = []
            for u in layer:
                for v in self.pull[u]:
                    if v not in parents:
                        parents[v], mask = u, members[v]
                        if first & mask and second & mask and all(e & mask for e in others):
                            return v, _path(parents, v)
                        reached.append(v)
            if not (layer := reached):
                break
        return None

    def _tree(self, core: int) -> bool:
        """Claim the edges that would put a whole core in one set."""
        ends = [u for u, members in self._graph.members.items() if members & core]
        parents, order = {ends[0]: ends[0]}, ends[:1]
        for u in order:
            found = [v for v in self.pull[u] if v not in parents]
            parents.update(dict.fromkeys(found, u))
            order += found
        if len(ends) < 2 or not all(end in parents for end in ends):
            return False
        self._claim({edge for end in ends for edge in _path(parents, end)}, None)
        return True

    def _claim(
        self, chain: set[tuple[int, int]], repelled: tuple[int, int] | None, most: float = math.inf
    ) -> float:
        used = [(self.pull, u, v) for u, v in chain]
        if repelled:
            used.append((self.push, *repelled))
        amount = min(most, *(weights[u][v] for weights, u, v in used))
        self.loss += amount
        for weights, u, v in used:
            if (left := weights[u][v] - amount) > TINY:
                weights[u][v] = weights[v][u] = left
            else:
                del weights[u][v], weights[v][u]
        return amount


def _path(parents: dict[int, int], end: int) -> set[tuple[int, int]]:
    edges = set()
    while parents[end] != end:
        edges.add((end, end := parents[end]))
    return edges


def heavier(weights: Weights, least: float) -> list[tuple[int, int]]:
    """The edges of at least this weight."""
    return [(u, v) for u, row in weights.items() for v, w in row.items() if u < v and w >= least]
