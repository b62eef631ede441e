"""A partition whose nodes can change sets, with what that gains and a way back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from congruo.solve.clashes import Clashes, GroupClashes
from congruo.solve.contraction import TINY
from congruo.solve.knots import Edges, pulls_on
from congruo.solve.problem import Problem

ALONE = -1  # as a move's target: a new set
_CALL = 4  # steps that a call costs, where one is a visit to a neighbour


def edges_of(problem: Problem) -> Edges:
    """For each mention, what it gains by sharing a set with each neighbour: 1 - 2w."""
    edges: list[dict[int, float]] = [{} for _ in range(problem.n)]
    columns = (problem.left, problem.right, 1 - 2 * problem.costs)
    for i, j, gain in zip(*(column[: problem.counted].tolist() for column in columns), strict=True):
        if gain:
            edges[i][j] = edges[j][i] = gain
    return edges


class Arrangement:
    """Moves are tentative until `commit`.

    `pulls[u]` sums a node's edges for each set, and `origins[u]` is the set that it left last.
    A set whose first member is in `needs` loses `penalty`, which outweighs any cost.
    """

    def __init__(
        self, edges: Edges, clashes: Clashes, labels: list[int], needs: frozenset[int] = frozenset()
    ) -> None:
        self.edges, self.clashes, self.budget = edges, clashes, clashes.budget
        self.labels, self.origins, self._newest = labels, labels[:], max(labels)
        self.members: dict[int, set[int]] = defaultdict(set)
        self._by_kind: dict[int, dict[int, set[int]]] = defaultdict(dict)
        for node, label in enumerate(labels):
            self.members[label].add(node)
            self._by_kind[label].setdefault(clashes.kinds[node], set()).add(node)
        label_of = dict(enumerate(labels))
        self.pulls = [pulls_on(row, label_of) for row in edges]
        self.needs, self.penalty = needs, sum(map(len, edges)) + 1
        self._firsts: dict[int, int] = {}  # of the sets that have been asked about
        self._was_needy: dict[int, bool] = {}  # of the sets that the tentative moves touch
        self.trail: list[tuple[int, int]] = []  # each moved node, and where it came from
        self._gain = 0.0
        self.careful = False  # whether obstacles are also sought on the summaries of whole sets

    def hold(self, node: int) -> float:
        """What the node loses by leaving its set."""
        return self.pulls[node].get(self.labels[node], 0)

    def between(self, label: int) -> dict[int, float]:
        """What the set gains by merging with each other one."""
        sums: dict[int, float] = defaultdict(float)
        for node in self.members[label]:
            self.budget.steps -= 1 + len(self.pulls[node]) // 2
            for other, weight in self.pulls[node].items():
                sums[other] += weight
        sums.pop(label, 0)
        return sums

    def loss(self, leaving: set[int], labels: tuple[int, int]) -> float:
        """What these nodes lose by leaving the union of two sets together."""
        self.budget.steps -= sum(len(self.edges[node]) for node in leaving) // 2
        return sum(
            weight
            for node in leaving
            for other, weight in self.edges[node].items()
            if other not in leaving and self.labels[other] in labels
        )

    def obstacles(self, node: int, target: int) -> set[int]:
        """The members that must leave the target if the node is to enter."""
        clashes = self.clashes
        found = clashes.partners[node] & self.members[target]
        if clashes.width:
            by_kind = self._by_kind[target]
            for kind in clashes.foes(clashes.kinds[node], by_kind):
                found |= by_kind[kind]
            if self.careful:
                found |= clashes.misfits(node, self.members[target] - found)
        self.budget.steps -= 2 + clashes.width + len(found) // 4
        return found

    def best_move(self, node: int, least: float) -> tuple[float, int] | None:
        """The gain and the target of the best move without obstacles, if it gains this much."""
        own, pulls = self.labels[node], self.pulls[node]
        self.budget.steps -= _CALL + len(pulls) // 4
        hold = pulls.get(own, 0)
        best, choice = max(hold + least - TINY / 2, TINY), None
        for target, weight in pulls.items():
            if weight > best and target != own and not self.obstacles(node, target):
                best, choice = weight, target
        if choice is not None:
            return best - hold, choice
        return (-hold, ALONE) if -hold >= max(least, TINY) else None

    def tempted(self, moved: int, least: float) -> list[tuple[float, int]]:
        """The nodes that may now gain this much by following a moved one, or by taking its place.

        Each comes with that gain, for which obstacles are not looked at.
        """
        labels, source, target = self.labels, self.origins[moved], self.labels[moved]
        goals = [(u, target if weight > 0 else source) for u, weight in self.edges[moved].items()]
        goals += [(u, source) for u in self.clashes.partners[moved]]
        self.budget.steps -= _CALL + len(goals)
        found = []
        for node, goal in goals:
            own, pulls = labels[node], self.pulls[node]
            if own != goal and goal in pulls:
                gain = pulls[goal] - pulls.get(own, 0)
                if gain >= least - TINY:
                    found.append((gain, node))
        return found

    def first(self, label: int) -> int | None:
        """The set's earliest member."""
        if label not in self._firsts and self.members[label]:
            self.budget.steps -= len(self.members[label]) // 8
            self._firsts[label] = min(self.members[label])
        return self._firsts.get(label)

    def move(self, node: int, target: int) -> None:
        """Put the node in a set in which it has no obstacle, or ALONE."""
        if target == ALONE:
            target = self._newest = self._newest + 1
        source, pulls = self.labels[node], self.pulls[node]
        self.trail.append((node, source))
        self.origins[node] = source
        self._gain += pulls.get(target, 0) - pulls.get(source, 0)
        for label in (source, target) if self.needs else ():
            self._was_needy.setdefault(label, self.first(label) in self.needs)
        self._shift(node, source, target)

    def gain(self) -> float:
        """What the tentative moves have saved, penalties included."""
        if not self.needs:
            return self._gain
        met = sum(was - (self.first(s) in self.needs) for s, was in self._was_needy.items())
        return self._gain + self.penalty * met

    def undo(self, kept: int = 0) -> None:
        """Take back all but the first moves. Those must be committed next."""
        while len(self.trail) > kept:
            node, source = self.trail.pop()
            self._shift(node, self.labels[node], source)
        self._gain = 0.0
        self._was_needy.clear()

    def commit(self) -> list[int]:
        """Keep the moves if the summaries of the changed sets allow it. Returns the moved nodes."""
        moved, arrivals = list(dict(self.trail)), defaultdict(list)
        for node in moved:
            arrivals[self.labels[node]].append(node)
        if all(self.clashes.admit(s, self.members[s], new) for s, new in arrivals.items()):
            self.trail = []
        else:
            self.clashes.forget(arrivals)
            moved = []
        self.undo()
        return moved

    def _shift(self, node: int, source: int, target: int) -> None:
        self.labels[node] = target
        self.members[source].remove(node)
        self.members[target].add(node)
        if self.clashes.width:
            kind, by_kind = self.clashes.kinds[node], self._by_kind[source]
            by_kind[kind].remove(node)
            if not by_kind[kind]:
                del by_kind[kind]
            self._by_kind[target].setdefault(kind, set()).add(node)
        if firsts := self._firsts:
            if firsts.get(source) == node:
                del firsts[source]
            if node < firsts.get(target, node):
                firsts[target] = node
        all_pulls = self.pulls
        for other, weight in self.edges[node].items():
            pulls = all_pulls[other]
            if not -TINY < (rest := pulls.pop(source, 0) - weight) < TINY:
                pulls[source] = rest
            pulls[target] = pulls.get(target, 0) + weight
        self.budget.steps -= _CALL + len(self.edges[node])

    def coarser(self, groups: list[list[int]]) -> Arrangement:
        """The arrangement of these groups, which must divide whole sets among them."""
        group_of = {node: number for number, group in enumerate(groups) for node in group}
        edges: list[dict[int, float]] = [{} for _ in groups]
        for node, number in group_of.items():
            row = edges[number]
            for other, weight in self.edges[node].items():
                if (neighbour := group_of.get(other, number)) != number:
                    row[neighbour] = row.get(neighbour, 0) + weight
        labels = [self.labels[group[0]] for group in groups]
        return Arrangement(edges, GroupClashes(self.clashes, groups, group_of), labels)

    def adopt(self, groups: list[list[int]], labels: Iterable[int]) -> None:
        """Move the groups to the sets that they have in the coarser arrangement."""
        targets = {self.labels[group[0]]: self.labels[group[0]] for group in groups}
        for group, label in zip(groups, labels, strict=True):
            if targets.get(label) != self.labels[group[0]]:
                for node in group:
                    self.move(node, targets.get(label, ALONE))
                    targets[label] = self.labels[node]
