"""Constraints on sets that also lose members, as they do in a local search.

A summary can only grow. So a search is steered by the clashes between two mentions, which come and
go with them, and what it wants to keep is checked on the summaries of whole sets.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from congruo.solve.conflicts import is_pairwise, summary_key
from congruo.solve.problem import Problem


class Clashes:
    """`partners[m]` are the mentions that an exclusion lists with m.

    For all other rules, mentions with equal summaries fare alike and share a number in `kinds`.
    `work` counts the summaries that were compared.
    """

    def __init__(self, problem: Problem) -> None:
        self._mentions, self.work = problem.mentions, 0
        self._rules = [rule for rule in problem.constraints if not is_pairwise(rule)]
        self.partners: list[set[int]] = [set() for _ in range(problem.n)]
        for rule in filter(is_pairwise, problem.constraints):
            self._list_partners(map(rule.summarise, problem.mentions))
        columns = [list(map(rule.summarise, problem.mentions)) for rule in self._rules]
        self._summaries = list(zip(*columns, strict=True))
        keys = zip(*(map(summary_key, column, range(problem.n)) for column in columns), strict=True)
        firsts: dict[Any, int] = {}
        self.kinds = [firsts.setdefault(key, m) for m, key in enumerate(keys)] or [0] * problem.n
        self._friends: dict[int, set[int]] = defaultdict(set)
        self._foes: dict[int, set[int]] = defaultdict(set)
        self._covers: dict[int, list[Any]] = {}

    def _list_partners(self, summaries: Iterable[set[int] | None]) -> None:
        ends = defaultdict(list)
        for mention, pairs in enumerate(summaries):
            for pair in pairs or ():
                for other in ends[pair]:
                    self.partners[mention].add(other)
                    self.partners[other].add(mention)
                ends[pair].append(mention)

    def foes(self, kind: int, others: Collection[int]) -> Collection[int]:
        """Those of the other kinds that this one refuses."""
        friends = self._friends[kind]
        if not self._rules or friends.issuperset(others):
            return ()
        foes = self._foes[kind]
        self.work += len(others)
        for other in others:
            if other not in friends and other not in foes:
                (friends if self._agree(kind, other) else foes).add(other)
        return foes.intersection(others)

    def _agree(self, i: int, j: int) -> bool:
        compared = zip(self._rules, self._summaries[i], self._summaries[j], strict=True)
        return all(a is None or b is None or rule.allows(a, b) for rule, a, b in compared)

    def misfits(self, mention: int, members: Collection[int]) -> set[int]:
        """The members that are refused when their set is built anew around the mention."""
        whole: list[Any] = [None] * len(self._rules)
        return {m for m in (mention, *members) if not self._add(whole, m)}

    def admit(self, label: int, members: Collection[int], arrivals: Iterable[int]) -> bool:
        """Check a set that has new members, and no two that clash.

        Its cover summarises the members that have left too. What that allows, the set allows, so
        the set is summarised anew only after a refusal.
        """
        if not self._rules or len(members) < 3:
            self._covers.pop(label, None)
            return True
        cover = self._covers.get(label)
        if cover is not None and all(self._add(cover, m) for m in arrivals):
            return True
        self._covers[label] = cover = [None] * len(self._rules)
        return all(self._add(cover, m) for m in members)

    def forget(self, labels: Iterable[int]) -> None:
        """Drop the covers of sets whose change is taken back."""
        for label in labels:
            self._covers.pop(label, None)

    def _add(self, whole: list[Any], mention: int) -> bool:
        """Merge the mention into a set's summaries, unless a rule refuses."""
        self.work += 1
        own = self._summaries[mention]
        for rule, ours, theirs in zip(self._rules, whole, own, strict=True):
            if ours is not None and theirs is not None and not rule.allows(ours, theirs):
                return False
        for k, rule in enumerate(self._rules):
            if own[k] is not None:
                new = rule.summarise(self._mentions[mention])  # merging may use it up
                whole[k] = new if whole[k] is None else rule.merge(whole[k], new)
        return True
