"""Balas-First, improved by a local search.

The search starts from the sets that the seeds hold together, without the fallback links, which
would only stand in its way. Mentions that need an antecedent get one afterwards.
"""

from __future__ import annotations

import time
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from congruo.solve import greedy
from congruo.solve.arrangement import Arrangement, edges_of
from congruo.solve.boundness import link_waiting, look_forward
from congruo.solve.clashes import MentionClashes
from congruo.solve.contraction import TINY
from congruo.solve.deadlines import Budget
from congruo.solve.knots import Edges, regroup
from congruo.solve.local_search import LocalSearch
from congruo.solve.passes import link_in_order
from congruo.solve.problem import SEED, Clustering, Problem, labels_of
from congruo.solve.sets import Sets

Labels = NDArray[np.integer]

# The steps that a search gets. They keep it near eight times Balas-First's time on the problems of
# Klenner & Ailloud's experiment and on planted partitions, and make it grow linearly.
LEAST_STEPS = 7_000
STEPS_PER_MENTION = 5
STEPS_PER_SEED = 20
STEPS_PER_COUNTED_PAIR = 2


class _Linked(NamedTuple):
    """Sets and the pairs that span them. `problem` may be a widened one."""

    problem: Problem
    sets: Sets
    links: list[int]


def refined(problem: Problem, deadline: float) -> Clustering:
    """Search from Balas-First. The result is no dearer, and leaves no more mentions unbound."""
    return refine(problem, greedy.first(problem, deadline), deadline)


def refine(problem: Problem, start: Clustering, deadline: float) -> Clustering:
    """Improve a consistent solution, or return it."""
    if start.cost <= problem.least_cost() + TINY or time.monotonic() > deadline:
        return start
    old, edges = labels_of(start.clusters), edges_of(problem)
    has_fallbacks = any(link.cost > SEED for link in start.links)
    labels = _split(problem, edges, _seed_pieces(problem, old) if has_fallbacks else old)
    state = Arrangement(edges, MentionClashes(problem, _budget(problem, deadline)), labels.tolist())
    regretted = np.flatnonzero(problem.regrets(labels) > 0)
    LocalSearch(state).run(np.union1d(problem.left[regretted], problem.right[regretted]).tolist())
    found = np.array(state.labels)
    if problem.cost(found) >= start.cost - TINY:
        return start
    needs = frozenset(m for m in problem.bound if old[m] != m)
    return _better_parts(problem, start, _describe(_bind(problem, edges, found, needs, deadline)))


def _budget(problem: Problem, deadline: float) -> Budget:
    steps = LEAST_STEPS + STEPS_PER_MENTION * problem.n + STEPS_PER_SEED * problem.seeds
    return Budget(steps + STEPS_PER_COUNTED_PAIR * problem.counted, deadline)


def _seed_pieces(problem: Problem, labels: Labels) -> Labels:
    """Split each set into the parts that its seeds connect."""
    seeds = _inside(problem, labels, 0, problem.seeds)
    return _components(problem.n, problem.left[seeds], problem.right[seeds])


def _split(problem: Problem, edges: Edges, labels: Labels) -> Labels:
    """Regroup the sets in which members repel each other, where that is cheaper."""
    if not len(strained := _inside(problem, labels, problem.seeds, problem.counted)):
        return labels
    owners = labels[problem.left[: problem.counted]]
    mentions = np.flatnonzero(np.isin(labels, owners[strained]))
    sets = defaultdict(list)
    for mention, label in zip(mentions.tolist(), labels[mentions].tolist(), strict=True):
        sets[label].append(mention)
    split = labels.copy()
    for members in sets.values():
        split[members] = [problem.n + first for first in regroup(edges, members)]
    saved = np.bincount(owners, problem.regrets(labels) - problem.regrets(split), problem.n)
    return np.where(saved[labels] > TINY, split, labels)


def _inside(problem: Problem, labels: Labels, start: int, stop: int) -> NDArray[np.intp]:
    """The pairs of this range that lie within a set."""
    together = labels[problem.left[start:stop]] == labels[problem.right[start:stop]]
    return start + np.flatnonzero(together)


def _components(n: int, left: Labels, right: Labels) -> Labels:
    graph = coo_array((np.ones(len(left), bool), (left, right)), (n, n))
    labels: Labels = connected_components(graph, directed=False)[1]
    return labels


def _bind(
    problem: Problem, edges: Edges, labels: Labels, needs: frozenset[int], deadline: float
) -> _Linked:
    """Give antecedents where they are free, and to `needs` at the least cost that is found."""
    problem, sets, _ = linked = _link(problem, labels)
    if not (waiting := sorted(m for m in needs if sets.first(m) == m)):
        return linked
    clashes = MentionClashes(problem, _budget(problem, deadline))
    search = LocalSearch(Arrangement(edges, clashes, sets.labels().tolist(), needs))
    for mention in waiting:
        search.bind(mention, problem.left[problem.antecedent_pairs(mention)].tolist())
    search.run(search.unsettled())
    return _link(problem, np.array(search.state.labels))


def _link(problem: Problem, labels: Labels) -> _Linked:
    """Build the sets from their seeds, and from the other pairs as far as mentions need them.

    A part of a set that nothing ties to the rest becomes a set by itself, which is never dearer.
    """
    sets = Sets(problem.mentions, problem.constraints)
    links = link_in_order(problem, sets, _inside(problem, labels, 0, problem.seeds))

    def fall_back(start: int) -> None:
        stop = len(problem.costs)
        links.extend(link_waiting(problem, sets, _inside(problem, labels, start, stop)))
        if problem.objective == "seed":  # then joining two sets is never dearer
            links.extend(link_waiting(problem, sets, np.arange(start, stop)))

    if problem.bound or problem.anaphoric:
        fall_back(problem.seeds)
    if problem.unscored and (waiting := [m for m in sorted(problem.bound) if sets.first(m) == m]):
        scored, problem = len(problem.costs), problem.widened(waiting)
        fall_back(scored)
    return _Linked(problem, sets, links)


def _describe(linked: _Linked) -> Clustering:
    problem, sets, links = linked
    unbound = sorted(m for m in problem.bound if sets.first(m) == m)
    if problem.cataphora:
        links, unbound = look_forward(problem, sets, unbound)
        links += linked.links
    return greedy.report(problem, sets, links, unbound)


def _better_parts(problem: Problem, old: Clustering, new: Clustering) -> Clustering:
    """Keep the old sets wherever the new ones are dearer or bind fewer mentions.

    A part is a union of old sets that is also one of new sets, so each can be chosen by itself.
    """
    if not problem.bound and not problem.anaphoric:
        return new
    n, before, after = problem.n, labels_of(old.clusters), labels_of(new.clusters)
    parts = _components(n, before, after)[before]
    owners = parts[problem.left[: problem.counted]]
    dearer = np.bincount(owners, problem.regrets(after) - problem.regrets(before), n)
    were_unbound, are_unbound = (np.bincount(parts[s.unbound], minlength=n) for s in (old, new))
    kept = ((dearer > TINY) | (are_unbound > were_unbound))[parts].tolist()
    if not any(kept):
        return new
    links = [link for link in old.links if kept[link.i]]
    links += [link for link in new.links if not kept[link.i]]
    unbound = [m for m in old.unbound if kept[m]] + [m for m in new.unbound if not kept[m]]
    sets = Sets(problem.mentions, problem.constraints)
    for link in links:
        sets.join(link.i, link.j, force=True)
    links.sort(key=lambda link: (link.cost, link.j - link.i, link.i))
    return replace(greedy.report(problem, sets, [], sorted(unbound)), links=links)
