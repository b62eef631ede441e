"""A node of the exact search: sets so far, and the signed weights between them.

An edge's weight is what joining its ends gains, 1 - 2w. `paid` is the regret so far: what the
decisions cost beyond giving every pair its cheaper value.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from congruo.solve.conflicts import bits

TINY = 1e-9


@dataclass(slots=True)
class Graph:
    """Each set goes by one of its members. `members` and `excluded` are masks of mentions.

    `needs` maps a bound mention to the mentions that would bind it.
    """

    members: dict[int, int]
    excluded: dict[int, int]
    edges: dict[int, dict[int, float]]
    needs: dict[int, int]
    paid: float = 0.0

    def part(self, nodes: Iterable[int]) -> Graph:
        """A copy of some nodes, with nothing paid."""
        members = {u: self.members[u] for u in nodes}
        edges = {u: {v: w for v, w in self.edges[u].items() if v in members} for u in members}
        inside = sum(members.values())
        needs = {m: others for m, others in self.needs.items() if inside >> m & 1}
        return Graph(members, {u: self.excluded[u] for u in members}, edges, needs)

    def copy(self) -> Graph:
        edges = {u: row.copy() for u, row in self.edges.items()}
        return Graph(self.members.copy(), self.excluded.copy(), edges, self.needs.copy(), self.paid)

    def node_of(self, mention: int) -> int:
        if mention in self.members:
            return mention
        return next(u for u, members in self.members.items() if members >> mention & 1)

    def connect(self, u: int, v: int, weight: float) -> None:
        """Add weight to an edge. Weights that pull both ways, or against a ban, are paid for."""
        if self.excluded[u] & self.members[v]:
            self.paid += max(weight, 0)
            return
        old = self.edges[u].get(v, 0)
        if old * weight < 0:
            self.paid += min(abs(old), abs(weight))
        self.edges[u][v] = self.edges[v][u] = old + weight

    def separate(self, u: int, v: int) -> None:
        """Decide for 0. It must become a ban, or transitivity would undo it."""
        self.excluded[u] |= self.members[v]
        self.excluded[v] |= self.members[u]
        self.edges[v].pop(u, 0)
        self.paid += max(self.edges[u].pop(v, 0), 0)

    def join(self, u: int, v: int) -> None:
        """Decide for 1. The union goes by u."""
        edges = self.edges
        edges[u].pop(v, 0)
        self.paid -= min(edges[v].pop(u, 0), 0)
        self.members[u] |= self.members.pop(v)
        self.excluded[u] |= (added := self.excluded.pop(v))
        for other in [other for other in edges[u] if added & self.members[other]] if added else ():
            self.separate(u, other)
        for other, weight in edges.pop(v).items():
            del edges[other][v]
            self.connect(u, other, weight)

    def may_join(self, u: int, v: int, cores: Sequence[int]) -> bool:
        union = self.members[u] | self.members[v]
        return not self.excluded[u] & union and all(core & ~union for core in cores)

    def join_all(self, pairs: Iterable[tuple[int, int]], cores: Sequence[int]) -> bool:
        """Join the sets of each pair of nodes where that is allowed; tell whether it always was."""
        moved: dict[int, int] = {}
        allowed = True
        for u, v in pairs:
            while u in moved:
                u = moved[u]
            while v in moved:
                v = moved[v]
            if u != v and self.may_join(u, v, cores):
                if self.members[u].bit_count() < self.members[v].bit_count():
                    u, v = v, u
                self.join(u, v)
                moved[v] = u
            elif u != v:
                allowed = False
        return allowed

    def join_greedily(self, cores: Sequence[int]) -> None:
        """Decide every attractive edge, the heaviest first."""
        queue = [(-w, u, v) for u, row in self.edges.items() for v, w in row.items() if u < v]
        heapq.heapify(queue)
        while queue and queue[0][0] < 0:
            weight, u, v = heapq.heappop(queue)
            if u not in self.edges or self.edges[u].get(v) != -weight:
                continue
            if not self.may_join(u, v, cores):
                self.separate(u, v)
                continue
            self.join(u, v)
            for other, w in self.edges[u].items():
                heapq.heappush(queue, (-w, u, other))

    def settle_needs(self, penalty: float, cores: Sequence[int]) -> None:
        """Drop the needs that are met, and pay for those that no longer can be."""
        for mention, others in list(self.needs.items()):
            u = self.node_of(mention)
            if others & self.members[u]:
                del self.needs[mention]
                continue
            for other in bits(others):
                if self.may_join(u, self.node_of(other), cores):
                    break
                others ^= 1 << other
            self.needs[mention] = others
            if not others:
                self.paid += penalty
                del self.needs[mention]

    def next_need(self) -> tuple[int, int]:
        """The node of the need with the fewest options, and one of those, a liked one first."""
        mention = min(self.needs, key=lambda m: self.needs[m].bit_count())
        u, others = self.node_of(mention), self.needs[mention]
        liked = [(w, v) for v, w in self.edges[u].items() if w > 0 and self.members[v] & others]
        return u, max(liked)[1] if liked else self.node_of(next(bits(others)))

    def components(self) -> list[list[int]]:
        """Groups of nodes with no attraction between them."""
        seen: set[int] = set()
        groups = []
        for start in self.members:
            if start not in seen:
                seen.add(start)
                groups.append(group := [start])
                for u in group:
                    found = [v for v, w in self.edges[u].items() if w > 0 and v not in seen]
                    seen.update(found)
                    group += found
        return groups
