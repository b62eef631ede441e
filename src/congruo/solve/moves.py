"""A partition whose mentions can change sets, with what that gains and a way back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from congruo.solve.clashes import Clashes
from congruo.solve.contraction import TINY
from congruo.solve.problem import Problem

ALONE = -1  # as a move's target: a new set


class Arrangement:
    """Moves are tentative until `commit`. No state between them has two mentions that clash.

    `edges[m]` lists what m gains by sharing a set with each neighbour, 1 - 2w, and `pulls[m]` sums
    that for each set. `gain` is what the tentative moves have saved. A set whose first member is
    in `needs` counts as a loss that outweighs any cost.
    """

    def __init__(self, problem: Problem, labels: NDArray[np.integer]) -> None:
        self.clashes = Clashes(problem)
        self.labels: list[int] = labels.tolist()
        self.members: dict[int, set[int]] = defaultdict(set)
        self._by_kind: dict[int, dict[int, set[int]]] = defaultdict(dict)
        for mention, label in enumerate(self.labels):
            self.members[label].add(mention)
            self._by_kind[label].setdefault(self.clashes.kinds[mention], set()).add(mention)
        self.edges = _edges(problem)
        self.pulls = [self._pulls(row) for row in self.edges]
        self.needs: frozenset[int] = frozenset()
        self._was_needy: dict[int, bool] = {}
        self.penalty, self._unused = problem.counted + 1, problem.n
        self.trail: list[tuple[int, int]] = []  # each moved mention, and where it came from
        self.gain, self._steps = 0.0, 0
        self.careful = False  # whether obstacles are found on the summaries of whole sets

    def _pulls(self, edges: list[tuple[int, float]]) -> dict[int, float]:
        labels, pulls = self.labels, dict[int, float]()
        for other, weight in edges:
            label = labels[other]
            pulls[label] = pulls.get(label, 0) + weight
        return pulls

    @property
    def work(self) -> int:
        """A count of the steps so far, to which the time is about proportional."""
        return self._steps + self.clashes.work

    def hold(self, mention: int) -> float:
        """What the mention loses by leaving its set."""
        return self.pulls[mention].get(self.labels[mention], 0)

    def obstacles(self, mention: int, target: int) -> set[int]:
        """The members that must leave the target if the mention is to enter."""
        clashes, by_kind = self.clashes, self._by_kind[target]
        found = clashes.partners[mention] & self.members[target]
        for kind in clashes.foes(clashes.kinds[mention], by_kind):
            found |= by_kind[kind]
        self._steps += 4 + len(found)
        if self.careful:
            found |= clashes.misfits(mention, self.members[target] - found)
        return found

    def move(self, mention: int, target: int) -> None:
        """Put the mention in a set in which it has no obstacle, or ALONE."""
        if target == ALONE:
            target = self._unused = self._unused + 1
        source, pulls = self.labels[mention], self.pulls[mention]
        self.trail.append((mention, source))
        self.gain += pulls.get(target, 0) - pulls.get(source, 0)
        for label in (source, target) if self.needs else ():
            if label not in self._was_needy:
                self._was_needy[label] = self.is_needy(label)
        self._shift(mention, source, target)

    def worth(self) -> float:
        """The gain, with the needs that the tentative moves have met or left unmet."""
        if not self._was_needy:
            return self.gain
        met = sum(was - self.is_needy(label) for label, was in self._was_needy.items())
        return self.gain + self.penalty * met

    def is_needy(self, label: int) -> bool:
        """Tell whether the set's first member needs an earlier one."""
        self._steps += len(self.members[label]) // 8
        return min(self.members[label], default=None) in self.needs

    def _shift(self, mention: int, source: int, target: int) -> None:
        self.labels[mention], kind = target, self.clashes.kinds[mention]
        self.members[source].remove(mention)
        self.members[target].add(mention)
        alike = self._by_kind[source][kind]
        alike.remove(mention)
        if not alike:
            del self._by_kind[source][kind]
        self._by_kind[target].setdefault(kind, set()).add(mention)
        every = self.pulls
        for other, weight in self.edges[mention]:
            pulls = every[other]
            if abs(left := pulls.pop(source, 0) - weight) > TINY:
                pulls[source] = left
            pulls[target] = pulls.get(target, 0) + weight
        self._steps += 4 + len(self.edges[mention])

    def undo(self, kept: int = 0) -> None:
        """Take back all but the first moves."""
        while len(self.trail) > kept:
            mention, source = self.trail.pop()
            self._shift(mention, self.labels[mention], source)
        self.gain = 0.0
        self._was_needy.clear()

    def commit(self) -> bool:
        """Keep the moves if the summaries of the changed sets allow it, else undo them."""
        arrivals = defaultdict(list)
        for mention in dict(self.trail):
            arrivals[self.labels[mention]].append(mention)
        admit = self.clashes.admit
        if allowed := all(admit(s, self.members[s], new) for s, new in arrivals.items()):
            self.trail = []
        else:
            self.clashes.forget(arrivals)
        self.undo()
        return allowed

    def between(self, mentions: Iterable[int]) -> dict[int, float]:
        """What these mentions gain with each set."""
        sums: dict[int, float] = defaultdict(float)
        for mention in mentions:
            self._steps += 1 + len(self.pulls[mention])
            for label, weight in self.pulls[mention].items():
                sums[label] += weight
        return sums


def _edges(problem: Problem) -> list[list[tuple[int, float]]]:
    left, right = problem.left[: problem.counted], problem.right[: problem.counted]
    ends, others = np.concatenate([left, right]), np.concatenate([right, left])
    gains = np.tile(1 - 2 * problem.costs[: problem.counted], 2)
    order = np.argsort(ends, kind="stable")
    order = order[gains[order] != 0]
    flat = list(zip(others[order].tolist(), gains[order].tolist(), strict=True))
    starts = np.searchsorted(ends[order], np.arange(problem.n + 1)).tolist()
    return [flat[starts[m] : starts[m + 1]] for m in range(problem.n)]
