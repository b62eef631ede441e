"""Improve an arrangement by moves, merges and splits.

Constraints make most good changes compound: a node can enter a set only if another leaves, and that
one takes its neighbours along. So each attempt opens with a forced change, goes on with the best
moves nearby, even losing ones, and is kept up to the point where it had gained most. Groups that no
member would leave by itself move as the nodes of a coarser arrangement.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable
from functools import partial

from congruo.solve.arrangement import ALONE, Arrangement
from congruo.solve.contraction import TINY
from congruo.solve.knots import find_knots

# Chosen on planted partitions and on the problems of Klenner & Ailloud's experiment.
PATIENCE = 5  # moves without a new best, after which an attempt ends
SLACK = 2.0  # how far below its best an attempt may fall, in attractive edges of mean weight
MOST_EVICTED = 3  # for one node
MOST_TARGETS = 8  # sets in which a bound mention is tried
LEAST_KNOT = 1.5  # the mean size of knots for which a coarser search pays
COARSE_SHARE = 0.6  # of the steps that are left

Opening = Callable[[], list[int]]  # makes moves, and returns the nodes that they unsettle


class LocalSearch:
    """Every public method leaves the arrangement consistent, and no worse.

    The search ends when the budget is down to `reserve`.
    """

    def __init__(self, state: Arrangement, reserve: float = 0) -> None:
        self.state, self._reserve = state, reserve
        self._is_spent = partial(state.budget.is_spent, reserve)
        weights = [weight for row in state.edges for weight in row.values() if weight > 0]
        self._slack = SLACK * sum(weights) / max(1, len(weights))
        self._placed: set[int] = set()  # the nodes that this attempt may not move again
        self._changed: set[int] = set()

    def run(self, nodes: Iterable[int]) -> None:
        """Improve around these nodes, then around what has changed, until nothing does."""
        waiting = sorted(nodes)
        while waiting and not self._is_spent():
            self._changed = set()
            self._descend(waiting)
            self._move_knots(self._sets_of(waiting))
            self._try_entries(waiting)
            for label in self._sets_of(waiting):
                self._try_merges(label)
            waiting = self.unsettled()

    def unsettled(self) -> list[int]:
        """The nodes that have changed sets lately, and their neighbours."""
        return sorted(self._changed.union(*(self.state.edges[node] for node in self._changed)))

    def bind(self, mention: int, antecedents: list[int]) -> None:
        """Meet a mention's need in the cheapest way that one attempt finds.

        Once the steps are spent, the first way that works is taken.
        """
        state = self.state
        own = state.labels[mention]
        if state.first(own) != mention or state.budget.is_spent(-math.inf):
            return
        weights, trials = state.between(own), []
        targets = sorted(self._sets_of(antecedents), key=lambda target: -weights[target])
        for opening in self._ways_to_bind(mention, targets[:MOST_TARGETS]):
            gain = self._follow(opening, PATIENCE)
            state.undo()
            trials.append((gain, opening))
            if gain >= state.penalty - TINY or (gain > state.penalty / 2 and self._is_spent()):
                break
        for _, opening in sorted(trials, key=lambda trial: -trial[0]):
            if self._attempt(opening):
                return

    def _sets_of(self, nodes: Iterable[int]) -> list[int]:
        return list(dict.fromkeys(self.state.labels[node] for node in nodes))

    def _by_size(self, *labels: int) -> list[int]:
        return sorted(labels, key=lambda label: len(self.state.members[label]))

    def _ways_to_bind(self, mention: int, targets: list[int]) -> Iterable[Opening]:
        state, own = self.state, self.state.labels[mention]
        for target in targets:
            yield partial(self._enter, mention, target)
            if len(state.members[own]) > 1 and (sides := self._clashing(own, target)):
                yield partial(self._merge, own, target, min(sides, key=len))

    def _descend(self, nodes: list[int]) -> None:
        """Make the moves that gain by themselves."""
        while nodes:
            nearby: set[int] = set()
            for node in nodes:
                if self._is_spent():
                    return
                move = self.state.best_move(node, TINY)
                if move and self._attempt(partial(self._enter, node, move[1]), patience=0):
                    nearby.update(self.state.edges[node])
            nodes = sorted(nearby)

    def _move_knots(self, labels: list[int]) -> None:
        """Search among the knots of these sets."""
        state, budget = self.state, self.state.budget
        sets = [sorted(state.members[label]) for label in labels]
        steps = sum(10 + 2 * len(state.edges[node]) for members in sets for node in members)
        if budget.is_spent(self._reserve + steps):
            return
        budget.steps -= steps
        knots = [knot for members in sets for knot in find_knots(state.edges, members)]
        if sum(map(len, sets)) >= LEAST_KNOT * len(knots):
            reserve = budget.steps - COARSE_SHARE * (budget.steps - self._reserve)
            coarse = state.coarser(knots)
            LocalSearch(coarse, reserve).run(range(len(knots)))
            state.adopt(knots, coarse.labels)
            if state.gain() <= TINY:  # the coarser search does not know the needs
                state.undo()
            self._changed.update(state.commit())

    def _try_entries(self, nodes: list[int]) -> None:
        """Try the nodes in the sets that attract them, the most promising first."""
        state, entries = self.state, []
        for node in nodes:
            if self._is_spent():
                return
            own, hold = state.labels[node], state.hold(node)
            least = max(TINY, hold - self._slack - TINY)
            for target, weight in state.pulls[node].items():
                if weight > least and target != own:
                    loss = hold - weight + self._eviction_loss(node, target)
                    if loss <= self._slack + TINY:
                        entries.append((loss, node, target))
        for _, node, target in sorted(entries):
            if self._is_spent():
                return
            if state.labels[node] != target and state.pulls[node].get(target, 0) > TINY:
                self._attempt(partial(self._enter, node, target))

    def _eviction_loss(self, node: int, target: int) -> float:
        """What the node's obstacles lose, if each gets into the set that it likes next best."""
        state, loss = self.state, 0.0
        if len(evicted := state.obstacles(node, target)) > MOST_EVICTED:
            return math.inf
        for other in evicted:
            elsewhere = (weight for label, weight in state.pulls[other].items() if label != target)
            loss += state.hold(other) + state.edges[node].get(other, 0) - max([0, *elsewhere])
        state.budget.steps -= 8 * len(evicted)
        return loss

    def _try_merges(self, label: int) -> None:
        """Try the set with each that attracts it. Either side may give up its clashing members."""
        state = self.state
        if len(state.members[label]) < 2 or self._is_spent():
            return
        for other, weight in sorted(state.between(label).items(), key=lambda item: -item[1]):
            if weight <= TINY or self._is_spent():
                return
            sides = self._clashing(label, other) if len(state.members[other]) > 1 else []
            losses = [(state.loss(side, (label, other)), side) for side in sides]
            for loss, side in sorted(losses, key=lambda option: option[0]):
                promising = loss <= weight + self._slack
                if promising and self._attempt(partial(self._merge, label, other, side)):
                    return

    def _clashing(self, first: int, second: int) -> list[set[int]]:
        """The members of each set that clash with the other. Nothing if that takes too long."""
        small, large = self._by_size(first, second)
        budget, ours, theirs = self.state.budget, set(), set()
        floor = min(budget.steps, self._reserve) - 100 * len(self.state.members[small])
        for node in self.state.members[small]:
            if found := self.state.obstacles(node, large):
                ours.add(node)
                theirs |= found
            if budget.steps < floor:
                return []
        return [ours, theirs] if ours else [ours]

    def _enter(self, node: int, target: int) -> list[int]:
        """An opening: put the node in a set, and its obstacles in a new one."""
        evicted = [] if target == ALONE else sorted(self.state.obstacles(node, target))
        if len(evicted) > MOST_EVICTED:
            return []
        self._split_off(evicted)
        self.state.move(node, target)
        self._placed.add(node)
        return [node, *evicted]

    def _merge(self, first: int, second: int, leaving: set[int]) -> list[int]:
        """An opening: merge two sets, but for some members of one, which make a new set."""
        state, evicted = self.state, sorted(leaving)
        self._split_off(evicted)
        small, large = self._by_size(first, second)
        for node in sorted(state.members[small]):
            if not state.careful or not (self._is_spent() or state.obstacles(node, large)):
                state.move(node, large)
        return evicted

    def _split_off(self, nodes: list[int]) -> None:
        refuge = ALONE
        for node in nodes:
            self.state.move(node, refuge)
            refuge = self.state.labels[node]

    def _attempt(self, opening: Opening, patience: int = PATIENCE) -> bool:
        """Tell whether it gained. If a whole set's summary refuses, it is made again carefully."""
        state = self.state
        if not self._follow(opening, patience):
            return False
        if not (moved := state.commit()):
            state.careful = True
            self._follow(opening, patience)
            state.careful, moved = False, state.commit()
        self._changed.update(moved)
        return bool(moved)

    def _follow(self, opening: Opening, patience: int) -> float:
        """Open, and go on with the best moves. Keep them up to the largest gain, and return it."""
        state, queue = self.state, list[tuple[float, int, int]]()
        self._placed = set()
        unsettled = opening()
        best, kept, idle = 0.0, 0, 0
        while True:
            if (gain := state.gain()) > best + TINY:
                best, kept, idle = gain, len(state.trail), 0
            if idle == patience:
                break
            least, age = max(best - gain, 0) - self._slack, -len(state.trail)
            for node in unsettled:
                for hope, other in [(math.inf, node), *state.tempted(node, least)]:
                    heapq.heappush(queue, (-hope, age, other))
            if (moved := self._move_best(queue, least)) is None:
                break
            unsettled, idle = [moved], idle + 1
        state.undo(kept)
        return best

    def _move_best(self, queue: list[tuple[float, int, int]], least: float) -> int | None:
        """Move the node that gains most. The queue has each one's hope, which may be too high."""
        while queue:
            _, age, node = heapq.heappop(queue)
            if node in self._placed or not (move := self.state.best_move(node, least)):
                continue
            gain, target = move
            if not queue or gain >= -queue[0][0] - TINY:
                self.state.move(node, target)
                self._placed.add(node)
                return node
            heapq.heappush(queue, (-gain, age, node))
        return None
