"""The evolving coreference sets. They are the transitivity constraint."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.solve.constraints import Constraint


class Sets:
    """Union-find in which each set has one summary per constraint and knows its first member.

    The tables are packed arrays: pairs come in order of cost, not of position, and lists of
    Python integers would miss the processor's cache on a long text.
    """

    def __init__(self, mentions: Sequence[Any], constraints: Sequence[Constraint[Any, Any]]):
        n = len(mentions)
        self._parent = array("i", range(n))
        self._first = self._parent[:]
        self._next = self._parent[:]  # the members of a set form a ring
        self._size = array("i", [1]) * n
        self._rules = [(rule, [rule.summarise(m) for m in mentions]) for rule in constraints]

    def find(self, mention: int) -> int:
        """The member that stands for the mention's set."""
        parent = self._parent
        while (above := parent[mention]) != mention:
            parent[mention] = mention = parent[above]
        return mention

    def first(self, mention: int) -> int:
        """The earliest member of the mention's set."""
        return self._first[self.find(mention)]

    def size(self, mention: int) -> int:
        """How many members the mention's set has."""
        return self._size[self.find(mention)]

    def members(self, mention: int) -> Iterator[int]:
        """The members of the mention's set."""
        yield mention
        other = mention
        while (other := self._next[other]) != mention:
            yield other

    def refusal(self, a: int, b: int) -> str | None:
        """Name a constraint that keeps the sets with roots a and b apart, if there is one."""
        for rule, summaries in self._rules:
            first, second = summaries[a], summaries[b]
            if first is not None and second is not None and not rule.allows(first, second):
                return rule.name
        return None

    def join(self, i: int, j: int, force: bool = False) -> bool:
        """Merge the sets of two mentions unless they are one already or a constraint refuses."""
        a, b = self.find(i), self.find(j)
        if a == b or (not force and self.refusal(a, b) is not None):
            return False
        size, ring = self._size, self._next
        if size[a] < size[b]:
            a, b = b, a
        self._parent[b] = a
        size[a] += size[b]
        ring[a], ring[b] = ring[b], ring[a]
        self._first[a] = min(self._first[a], self._first[b])
        for rule, summaries in self._rules:
            if (smaller := summaries[b]) is not None:
                larger = summaries[a]
                summaries[a] = smaller if larger is None else rule.merge(larger, smaller)
                summaries[b] = None
        return True

    def adopt(self, region: Sequence[int], local: Sets) -> None:
        """Replace whole sets, whose sorted members are `region`, by those of `local`."""
        for k, mention in enumerate(region):
            self._parent[mention] = region[local._parent[k]]
            self._first[mention] = region[local._first[k]]
            self._next[mention] = region[local._next[k]]
            self._size[mention] = local._size[k]
            for (_, ours), (_, theirs) in zip(self._rules, local._rules, strict=True):
                ours[mention] = theirs[k]

    def labels(self) -> NDArray[np.int32]:
        """For each mention, the first member of its set."""
        roots = np.array(self._parent, np.int32)
        while not np.array_equal(above := roots[roots], roots):
            roots = above
        return np.array(self._first, np.int32)[roots]
