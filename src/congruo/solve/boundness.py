"""Boundness enforcement (equation 6): fallback pairs first, then bounded backtracking."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from congruo.solve.passes import Indices, each_pair, open_pairs
from congruo.solve.problem import Problem
from congruo.solve.sets import Sets

# Steps are mentions and pairs replayed. The total grows linearly with the problem.
MAX_FORCED = 12
STEPS_PER_MENTION = 100_000
STEPS_PER_ITEM = 5


class _Repair(NamedTuple):
    region: list[int]
    sets: Sets
    pairs: list[int]
    links: list[int]


class Binder:
    """Gives antecedents to the mentions that need one, changing `sets` and `links` in place."""

    def __init__(
        self, problem: Problem, sets: Sets, links: set[int], order: Sequence[int], deadline: float
    ) -> None:
        self.problem, self.sets, self.links, self.deadline = problem, sets, links, deadline
        self.order = order  # the seeds, as the decoder takes them
        self.left: list[int] = problem.left.tolist()
        self.right: list[int] = problem.right.tolist()
        self.rank = np.concatenate([np.argsort(order), np.arange(len(order), len(self.left))])
        self.steps = STEPS_PER_MENTION + STEPS_PER_ITEM * (problem.n + len(self.left))
        self.floor = 0

    def run(self) -> list[int]:
        """Bind what can be bound, and return the bound mentions left without an antecedent."""
        problem, sets = self.problem, self.sets
        everywhere = range(problem.n)
        self.links.update(self._link(sets, everywhere, everywhere, self._open_fallbacks()))
        repaired = False
        for mention in self._unbound():  # a repair unbinds no other
            if sets.first(mention) == mention:
                repaired |= self._backtrack(mention)
        if repaired:  # what a repair split off may fit elsewhere
            seeds, _, _ = open_pairs(problem, sets.labels(), np.array(self.order, np.intp))
            self.links.update(self._link(sets, everywhere, everywhere, seeds.tolist()))
            self.links.update(self._link(sets, everywhere, everywhere, self._open_fallbacks()))
        unbound = self._unbound()
        if problem.cataphora:
            links, unbound = look_forward(problem, sets, unbound)
            self.links.update(links)
        return unbound

    def _unbound(self) -> list[int]:
        bound = np.array(sorted(self.problem.bound), np.intp)
        return bound[self.sets.labels()[bound] == bound].tolist()

    def _open_fallbacks(self) -> list[int]:
        """The fallbacks that may link. A set whose first does not wait never gets another."""
        problem, labels = self.problem, self.sets.labels()
        waits = np.zeros(problem.n, bool)
        waits[list(problem.bound | problem.anaphoric)] = True
        a, b = labels[problem.left[problem.seeds :]], labels[problem.right[problem.seeds :]]
        return (problem.seeds + np.flatnonzero((a != b) & (waits[a] | waits[b]))).tolist()

    def _link(
        self,
        sets: Sets,
        region: Sequence[int],
        local: Sequence[int] | dict[int, int],
        pairs: Iterable[int],
    ) -> list[int]:
        """Link the seeds, and the other pairs where they give a waiting mention its antecedent."""
        problem, made = self.problem, []
        for p in pairs:
            i, j = local[self.left[p]], local[self.right[p]]
            if p >= problem.seeds:
                waiting = region[max(sets.first(i), sets.first(j))]
                if not _is_wanted(problem, waiting, self.right[p]):
                    continue
            if sets.join(i, j):
                made.append(p)
        return made

    def _backtrack(self, target: int) -> bool:
        self.floor = max(0, self.steps - STEPS_PER_MENTION)
        repair = self._search(target, target, set(), [])
        if repair is None:
            return False
        self.sets.adopt(repair.region, repair.sets)
        self.links.difference_update(repair.pairs)
        self.links.update(repair.links)
        return True

    def _search(
        self, target: int, mention: int, opened: set[int], forced: list[int]
    ) -> _Repair | None:
        """Force each antecedent of `mention` in turn, and replay only the sets that this opens.

        A replay that unbinds another mention goes on to force an antecedent for that one.
        """
        if len(forced) == MAX_FORCED:
            return None
        for pair in self.problem.antecedent_pairs(mention):
            if self.steps <= self.floor or time.monotonic() > self.deadline:
                break
            region = opened.union(self.sets.members(mention), self.sets.members(self.left[pair]))
            repair = self._replay(sorted(region), [*forced, pair])
            if repair is None:
                continue
            lost = [
                m
                for k, m in enumerate(repair.region)
                if m in self.problem.bound
                and repair.sets.first(k) == k
                and (m == target or self.sets.first(m) != m)
            ]
            if lost:
                repair = self._search(target, lost[0], region, [*forced, pair])
            if repair is not None:
                return repair
        return None

    def _replay(self, region: list[int], forced: list[int]) -> _Repair | None:
        local = {mention: k for k, mention in enumerate(region)}
        sets = Sets([self.problem.mentions[m] for m in region], self.problem.constraints)
        self.steps -= len(region)
        if not all(sets.join(local[self.left[p]], local[self.right[p]]) for p in forced):
            return None
        pairs = [p for mention in region for p in self.problem.antecedent_pairs(mention)]
        self.steps -= len(pairs)
        pairs = sorted((p for p in pairs if self.left[p] in local), key=self.rank.__getitem__)
        return _Repair(region, sets, pairs, forced + self._link(sets, region, local, pairs))


def _is_wanted(problem: Problem, waiting: int, right: int) -> bool:
    """Tell whether a pair that ends at `right` may give the first of a set its antecedent."""
    return waiting in problem.bound or (waiting == right and waiting in problem.anaphoric)


def link_waiting(problem: Problem, sets: Sets, pairs: Indices) -> list[int]:
    """Link the pairs that give a waiting mention its antecedent, and return them."""
    return [
        p
        for p, i, j in each_pair(problem, pairs)
        if _is_wanted(problem, max(sets.first(i), sets.first(j)), j) and sets.join(i, j)
    ]


def look_forward(problem: Problem, sets: Sets, unbound: list[int]) -> tuple[list[int], list[int]]:
    """Let each mention that is still alone take its cheapest later partner.

    Returns the links, and those that found none.
    """
    alone, links = {m for m in unbound if sets.size(m) == 1}, []
    for p, i, j in each_pair(problem, np.flatnonzero(np.isin(problem.left, list(alone)))):
        if i in alone and sets.join(i, j):
            links.append(p)
            alone -= {i, j}
    return links, sorted(alone)
