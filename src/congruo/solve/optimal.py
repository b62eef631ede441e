"""The optimal partition, by branch and bound from the decoder refined.

Mentions that no seed pairs connect are searched apart, and boundness is at first ignored. Mostly
each bound mention then finds an antecedent at no cost, which proves the whole optimal. One that
does not couples its component with those of its antecedents, and that group is searched again.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator

import numpy as np

from congruo.errors import CongruoError
from congruo.solve import greedy
from congruo.solve.branching import Search
from congruo.solve.conflicts import Conflicts, bits
from congruo.solve.contraction import TINY, Graph
from congruo.solve.exact import bind_freely, build_sets, conclude, describe, improves
from congruo.solve.passes import each_pair
from congruo.solve.problem import Clustering, Problem, labels_of
from congruo.solve.refined import refine
from congruo.solve.sets import Sets

MAX_GROUP = 20_000  # mentions that are searched together
FEW_PAIRS = 100  # up to which the exact search ends sooner than the local one


def optimal(problem: Problem, deadline: float) -> Clustering:
    """The best partition, or at the deadline the best so far."""
    return deque(improvements(problem, deadline, each=False), maxlen=1)[0]


def improvements(
    problem: Problem, deadline: float, each: bool = True, local_search: bool = True
) -> Iterator[Clustering]:
    """Balas-First, each better solution as it is found, and the last again with its status."""
    yield (best := greedy.first(problem, deadline))
    local_search = local_search and problem.counted > FEW_PAIRS
    if local_search and improves(found := refine(problem, best, deadline), best):
        yield (best := found)
    lower_bound = problem.least_cost()
    bindable = any(map(problem.can_bind, best.unbound))
    if best.cost <= lower_bound + TINY and not bindable:
        yield conclude(best, True, lower_bound)
        return
    groups = _Groups(problem, best, deadline)
    while True:
        for _ in groups.search():
            if each and improves(found := describe(problem, groups.bound_sets()[0]), best):
                yield (best := found)
        if best.cost <= lower_bound + sum(groups.floors.values()) + TINY and not bindable:
            break
        sets, failed = groups.bound_sets()
        if improves(found := describe(problem, sets), best):
            yield (best := found)
        if not groups.proven or not groups.enforce(failed):
            break
    yield conclude(best, groups.proven, lower_bound + sum(groups.floors.values()))


class _Groups:
    """Independent parts of the problem, and the best partition of each so far."""

    def __init__(self, problem: Problem, start: Clustering, deadline: float) -> None:
        self.problem, self.deadline, self.proven = problem, deadline, True
        self.groups = Sets(problem.mentions, ())
        for _, i, j in each_pair(problem, np.arange(problem.seeds)):
            self.groups.join(i, j)
        self.labels = labels_of(start.clusters)
        self._confine()
        self.enforced: set[int] = set()
        self.floors: dict[int, float] = {}  # by a member of the group: regret that is certain
        self.waiting = set(
            problem.left[: problem.counted][problem.regrets(self.labels) > 0].tolist()
        )

    def _confine(self) -> None:
        """Cut the sets that reach across groups, as Balas-First's fallback links do."""
        keys = self.labels * self.problem.n + self.groups.labels()
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        self.labels = firsts[which]

    def search(self) -> Iterator[None]:
        """Search the waiting groups, small ones first. Pauses after each improvement."""
        problem, groups = self.problem, self.groups.labels()
        regrets = problem.regrets(self.labels)
        ours, theirs = (groups[ends[: problem.counted]] for ends in (problem.left, problem.right))
        inner = np.flatnonzero(ours == theirs)
        inner = inner[np.argsort(ours[inner], kind="stable")]
        owners = ours[inner]
        roots = {self.groups.first(mention) for mention in self.waiting}
        for root in sorted(roots, key=lambda root: (self.groups.size(root), root)):
            pairs = inner[slice(*np.searchsorted(owners, [root, root + 1]))]
            yield from self._search(sorted(self.groups.members(root)), pairs, regrets[pairs].sum())
        self.waiting = set()

    def _search(self, region: list[int], pairs: np.ndarray, regret: float) -> Iterator[None]:
        problem, local = self.problem, {mention: k for k, mention in enumerate(region)}
        if len(region) > MAX_GROUP:
            raise CongruoError(
                f"{len(region):,} mentions hang together, and the decoder optimal searches at "
                f"most {MAX_GROUP:,} at once. Use the decoder refined or first."
            )
        conflicts, gains = Conflicts(problem, region), 1 - 2 * problem.costs[pairs]
        penalty = float(np.abs(gains).sum()) + 1  # an unbound mention outweighs any cost
        needs = {}
        for mention in sorted(self.enforced.intersection(region)):
            options = list(problem.antecedents(mention))
            needs[local[mention]] = sum(1 << local[i] for i in options)
            regret += penalty * (self.labels[mention] not in self.labels[options])
        nodes = range(len(region))
        members, excluded = {k: 1 << k for k in nodes}, dict(enumerate(conflicts.excluded))
        graph = Graph(members, excluded, {k: {} for k in nodes}, dict(needs))
        for (_, i, j), gain in zip(each_pair(problem, pairs), gains.tolist(), strict=True):
            graph.connect(local[i], local[j], gain)
        while True:
            search = Search(graph.copy(), conflicts, float(regret), penalty, self.deadline)
            for masks in search:
                for mask in masks:
                    found = [region[k] for k in bits(mask)]
                    self.labels[found] = found[0]
                yield
            if not conflicts.refuted:
                break
            regret, conflicts.assumed, conflicts.refuted = search.best, 0, False
        self.proven &= search.floor >= search.best - TINY
        if not needs:  # with needs, the floors of the group's parts still hold
            self.floors[region[0]] = search.floor

    def bound_sets(self) -> tuple[Sets, list[int]]:
        """The groups' sets with the free bindings added, and the mentions that found none."""
        clusters = defaultdict(list)
        for mention, label in enumerate(self.labels.tolist()):
            clusters[label].append(mention)
        sets = build_sets(self.problem, clusters.values())
        return sets, bind_freely(self.problem, sets)

    def enforce(self, failed: list[int]) -> bool:
        """Make these mentions' boundness part of the search. Tell whether any was new."""
        self.waiting = set(filter(self.problem.can_bind, failed)) - self.enforced
        self.enforced |= self.waiting
        for mention in self.waiting:
            for antecedent in self.problem.antecedents(mention):
                self.groups.join(antecedent, mention)
        return bool(self.waiting)
