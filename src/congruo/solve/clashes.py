"""Constraints on sets that also lose members, as they do in a local search.

A summary can only grow. So a search is steered by the clashes between two nodes, which come and go
with them, and what it wants to keep is checked on the summaries of whole sets.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import Any

from congruo.solve.conflicts import is_pairwise, summary_key
from congruo.solve.deadlines import Budget
from congruo.solve.problem import Problem


class Clashes(ABC):
    """`partners[u]` are the nodes that an exclusion keeps from u.

    Under the other rules, of which there are `width`, nodes with equal keys fare alike. The first
    of them stands for all in `kinds`.
    """

    def __init__(
        self, partners: list[set[int]], keys: Iterable[Hashable], width: int, budget: Budget
    ) -> None:
        self.partners, self.width, self.budget = partners, width, budget
        firsts: dict[Hashable, int] = {}
        self.kinds = [firsts.setdefault(key, node) for node, key in enumerate(keys)]
        self._friends: dict[int, set[int]] = defaultdict(set)
        self._foes: dict[int, set[int]] = defaultdict(set)
        self._covers: dict[int, list[Any]] = {}

    @abstractmethod
    def agree(self, u: int, v: int) -> bool:
        """Tell whether no mention of the one node refuses one of the other."""

    @abstractmethod
    def add(self, whole: list[Any], node: int) -> bool:
        """Merge the node into a set's summaries, one for each rule, unless a rule refuses."""

    def foes(self, kind: int, others: Collection[int]) -> Collection[int]:
        """Those of the other kinds that this one refuses."""
        friends = self._friends[kind]
        self.budget.steps -= len(others) // 8
        if friends.issuperset(others):
            return ()
        foes = self._foes[kind]
        for other in others:
            if other not in friends and other not in foes:
                self.budget.steps -= 4
                (friends if self.agree(kind, other) else foes).add(other)
        return foes.intersection(others)

    def misfits(self, node: int, members: Iterable[int]) -> set[int]:
        """The members that are refused when their set is built anew around the node."""
        whole: list[Any] = [None] * self.width
        self.add(whole, node)
        return {member for member in members if not self.add(whole, member)}

    def admit(self, label: int, members: Iterable[int], arrivals: Iterable[int]) -> bool:
        """Check a set that has new members.

        Its cover summarises those that have left too. What the cover allows, the set allows, so
        the set is summarised anew only after a refusal.
        """
        if not self.width:
            return True
        cover = self._covers.get(label)
        if cover is not None and all(self.add(cover, node) for node in arrivals):
            return True
        self._covers[label] = cover = [None] * self.width
        return all(self.add(cover, node) for node in members)

    def forget(self, labels: Iterable[int]) -> None:
        """Drop the covers of sets whose change is taken back."""
        for label in labels:
            self._covers.pop(label, None)


class MentionClashes(Clashes):
    """The nodes are a problem's mentions."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._mentions = mentions = problem.mentions
        self._rules = [rule for rule in problem.constraints if not is_pairwise(rule)]
        columns = [list(map(rule.summarise, mentions)) for rule in self._rules]
        self._summaries = list(zip(*columns, strict=True)) or [()] * problem.n
        keys = map(_key, self._summaries, range(problem.n))
        super().__init__(_partners(problem), keys, len(self._rules), budget)

    def agree(self, u: int, v: int) -> bool:
        return self._allows(self._summaries[u], self._summaries[v])

    def add(self, whole: list[Any], node: int) -> bool:
        self.budget.steps -= 2 + 2 * self.width
        own = self._summaries[node]
        if not self._allows(whole, own):
            return False
        for k, rule in enumerate(self._rules):
            if own[k] is not None:
                new = rule.summarise(self._mentions[node])  # merging may use it up
                whole[k] = new if whole[k] is None else rule.merge(whole[k], new)
        return True

    def _allows(self, ours: Iterable[Any], theirs: Iterable[Any]) -> bool:
        for rule, first, second in zip(self._rules, ours, theirs, strict=True):
            if first is not None and second is not None and not rule.allows(first, second):
                return False
        return True


class GroupClashes(Clashes):
    """The nodes are groups of finer nodes. `group_of` gives the number of each one's group."""

    def __init__(self, finer: Clashes, groups: list[list[int]], group_of: dict[int, int]) -> None:
        self._finer, self._groups = finer, groups
        self._inner = [frozenset(finer.kinds[u] for u in group) for group in groups]
        partners = [
            {group_of[v] for u in group for v in finer.partners[u] if v in group_of}
            for group in groups
        ]
        super().__init__(partners, self._inner, finer.width, finer.budget)

    def agree(self, u: int, v: int) -> bool:
        return not any(self._finer.foes(kind, self._inner[v]) for kind in self._inner[u])

    def add(self, whole: list[Any], node: int) -> bool:
        return all(self._finer.add(whole, member) for member in self._groups[node])


def _key(summaries: tuple[Any, ...], position: int) -> Hashable:
    try:
        hash(summaries)
    except TypeError:
        return tuple(summary_key(summary, position) for summary in summaries)
    return summaries


def _partners(problem: Problem) -> list[set[int]]:
    partners: list[set[int]] = [set() for _ in range(problem.n)]
    for rule in filter(is_pairwise, problem.constraints):
        ends: dict[int, list[int]] = defaultdict(list)
        for mention, pairs in enumerate(map(rule.summarise, problem.mentions)):
            for pair in pairs or ():
                for other in ends[pair]:
                    partners[mention].add(other)
                    partners[other].add(mention)
                ends[pair].append(mention)
    return partners
