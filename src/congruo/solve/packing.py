"""A lower bound on the regret that a node of the exact search has yet to pay.

The paper's potential gain assumes that every open pair can take its cheaper value. But a chain of
attractive edges between two sets that repel each other must break somewhere, and so forfeits at
least its lightest edge. Taking that much from each of its edges, chain after chain, gives losses
that add up.
"""

from __future__ import annotations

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
                            repelled = (source, v) if v in push else None
                            self._claim(_path(parents, v), repelled)
                            return True
            if not (layer := reached):
                return False
        self._cut_short.append(source)
        return False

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

    def _claim(self, chain: set[tuple[int, int]], repelled: tuple[int, int] | None) -> None:
        used = [(self.pull, u, v) for u, v in chain]
        if repelled:
            used.append((self.push, *repelled))
        amount = min(weights[u][v] for weights, u, v in used)
        self.loss += amount
        for weights, u, v in used:
            if (left := weights[u][v] - amount) > TINY:
                weights[u][v] = weights[v][u] = left
            else:
                del weights[u][v], weights[v][u]


def _path(parents: dict[int, int], end: int) -> set[tuple[int, int]]:
    edges = set()
    while parents[end] != end:
        edges.add((end, end := parents[end]))
    return edges


def heavier(weights: Weights, least: float) -> list[tuple[int, int]]:
    """The edges of at least this weight."""
    return [(u, v) for u, row in weights.items() for v, w in row.items() if u < v and w >= least]
