"""Improve an arrangement by moves, merges and splits.

Constraints make most good changes compound: a mention can enter a set only if another leaves, and
that one takes its neighbours along. So each attempt opens with a forced change, goes on with the
best moves nearby, even losing ones, and is kept up to the point where it had gained most.
"""

from __future__ import annotations

import heapq
import time
from collections.abc import Callable, Iterable
from functools import partial

from congruo.solve.contraction import TINY
from congruo.solve.moves import ALONE, Arrangement

PATIENCE = 6  # moves without a new best, after which an attempt ends
SLACK = 2.0  # how far below its best an attempt may fall, in pairs of cost 0
MOST_EVICTED = 3
MOST_TARGETS = 8

Opening = Callable[[], Iterable[int]]  # makes moves, and returns the mentions that they unsettle


class LocalSearch:
    """Every method leaves the arrangement consistent and no dearer."""

    def __init__(self, arrangement: Arrangement, budget: int, deadline: float) -> None:
        self.state, self.budget, self._deadline = arrangement, budget, deadline
        self._fixed: set[int] = set()  # those that this attempt has placed
        self._changed: set[int] = set()

    def exhausted(self) -> bool:
        """Tell whether the work or the time is used up."""
        return self.state.work > self.budget or time.monotonic() > self._deadline

    def run(self, mentions: Iterable[int]) -> None:
        """Improve around these mentions, then around what has changed, until nothing does."""
        state, waiting = self.state, sorted(mentions)
        for label in self._sets_of(waiting):
            if not self.exhausted() and self._is_strained(label):
                self._attempt(partial(self._split, label), 0)
        while waiting and not self.exhausted():
            self._changed = set()
            self._descend(waiting)
            for label in self._sets_of(waiting):
                self._try_merges(label)
            for mention in waiting:
                self._try_entries(mention)
            nearby = (other for m in self._changed for other, _ in state.edges[m])
            waiting = sorted(self._changed.union(nearby))

    def bind(self, mention: int, antecedents: list[int]) -> None:
        """Meet a mention's need in the cheapest way that one attempt finds."""
        state = self.state
        own = state.labels[mention]
        if min(state.members[own]) != mention or time.monotonic() > self._deadline:
            return
        weights = state.between(state.members[own])
        targets = sorted(self._sets_of(antecedents), key=lambda target: -weights[target])
        openings = []
        for target in targets[:MOST_TARGETS]:
            openings.append(partial(self._enter, mention, target))
            if len(state.members[own]) > 1:
                small, large = sorted((own, target), key=lambda s: len(state.members[s]))
                openings.append(partial(self._merge, small, large, None))
        trials = []
        for opening in openings:
            self._fixed = set()
            worth = self._follow(opening(), PATIENCE)
            state.undo()
            trials.append((worth, opening))
            if worth >= state.penalty - TINY or (worth > state.penalty / 2 and self.exhausted()):
                break
        for _, opening in sorted(trials, key=lambda trial: -trial[0]):
            if self._attempt(opening, PATIENCE) and mention != min(
                state.members[state.labels[mention]]
            ):
                return

    def place(self, mention: int, target: int) -> bool:
        """Try the mention in a set, whoever must leave for it."""
        return self._attempt(partial(self._enter, mention, target), PATIENCE)

    def _sets_of(self, mentions: Iterable[int]) -> list[int]:
        return list(dict.fromkeys(self.state.labels[m] for m in mentions))

    def _is_strained(self, label: int) -> bool:
        state, members = self.state, self.state.members[label]
        return any(w < 0 and other in members for m in members for other, w in state.edges[m])

    def _descend(self, mentions: Iterable[int]) -> None:
        for mention in mentions:
            _, target = self._best_move(mention, TINY)
            if target is not None and not self.exhausted():
                self._attempt(partial(self._enter, mention, target), 0)

    def _try_merges(self, label: int) -> None:
        state = self.state
        members = state.members[label]
        if len(members) < 2 or self.exhausted():
            return
        for other, weight in sorted(state.between(members).items(), key=lambda item: -item[1]):
            if weight <= TINY or self.exhausted():
                return
            if other != label and len(state.members[other]) > 1:
                small, large = sorted((label, other), key=lambda s: len(state.members[s]))
                if self._try_merge(small, large, weight):
                    return

    def _try_merge(self, small: int, large: int, weight: float) -> bool:
        state = self.state
        ours, theirs = set(), set()
        for mention in state.members[small]:
            if found := state.obstacles(mention, large):
                ours.add(mention)
                theirs |= found
        options = sorted(
            (self._loss(side, (small, large)), sorted(side)) for side in (ours, theirs)
        )
        return any(
            self._attempt(partial(self._merge, small, large, side), PATIENCE)
            for loss, side in options
            if loss <= weight + SLACK
        )

    def _loss(self, leaving: set[int], labels: tuple[int, int]) -> float:
        state = self.state
        return sum(
            weight
            for mention in leaving
            for other, weight in state.edges[mention]
            if other not in leaving and state.labels[other] in labels
        )

    def _try_entries(self, mention: int) -> None:
        state = self.state
        own, hold = state.labels[mention], state.hold(mention)
        for target, weight in list(state.pulls[mention].items()):
            promising = target != own and weight > max(TINY, hold - SLACK - TINY)
            if promising and (self.exhausted() or self.place(mention, target)):
                return

    # Openings

    def _enter(self, mention: int, target: int) -> Iterable[int]:
        state = self.state
        evicted = set() if target == ALONE else state.obstacles(mention, target)
        if len(evicted) > MOST_EVICTED:
            return ()
        self._evict(evicted)
        state.move(mention, target)
        self._fixed.add(mention)
        return [mention, *evicted]

    def _evict(self, mentions: Iterable[int]) -> None:
        state, refuge = self.state, ALONE
        for mention in mentions:
            state.move(mention, refuge)
            refuge = state.labels[mention]

    def _merge(self, small: int, large: int, leaving: list[int] | None) -> Iterable[int]:
        state = self.state
        if leaving is None:
            leaving = [m for m in state.members[small] if state.obstacles(m, large)]
        self._evict(leaving)
        for mention in sorted(state.members[small]):
            if not state.obstacles(mention, large):
                state.move(mention, large)
        return leaving

    def _split(self, label: int) -> Iterable[int]:
        state = self.state
        members = sorted(state.members[label])
        for mention in members[1:]:
            state.move(mention, ALONE)
        for _ in range(3):
            before = len(state.trail)
            for mention in members:
                _, target = self._best_move(mention, TINY)
                if target is not None:
                    state.move(mention, target)
            if len(state.trail) == before:
                break
        return ()

    def _attempt(self, opening: Opening, patience: int) -> bool:
        state = self.state
        for state.careful in (False, True):
            self._fixed = set()
            self._follow(opening(), patience)
            moved = [mention for mention, _ in state.trail]
            if not moved or state.commit():
                self._changed.update(moved)
                break
            moved = []
        state.careful = False
        return bool(moved)

    def _follow(self, unsettled: Iterable[int], patience: int) -> float:
        state, fixed = self.state, self._fixed
        worth = state.worth()
        best, kept = (worth, len(state.trail)) if worth > TINY else (0.0, 0)
        queue: list[tuple[float, int, int]] = []
        idle = 0
        while idle < patience:
            floor = max(best - SLACK - worth, -SLACK)
            nearby = {other for m in unsettled for other, _ in state.edges[m]}.union(unsettled)
            for mention in nearby - fixed:
                gain, target = self._best_move(mention, floor)
                if target is not None:
                    heapq.heappush(queue, (-gain, -len(state.trail), mention))
            while queue:
                loss, age, mention = heapq.heappop(queue)
                if mention not in fixed:
                    gain, target = self._best_move(mention, floor)
                    if target is not None:
                        if gain >= -loss - TINY:
                            break
                        heapq.heappush(queue, (-gain, age, mention))
            else:
                break
            state.move(mention, target)
            fixed.add(mention)
            unsettled, idle = [mention], idle + 1
            if (worth := state.worth()) > best + TINY:
                best, kept, idle = worth, len(state.trail), 0
        state.undo(kept)
        return best

    def _best_move(self, mention: int, floor: float) -> tuple[float, int | None]:
        state = self.state
        own, pulls = state.labels[mention], state.pulls[mention]
        hold = pulls.get(own, 0)
        best, choice = max(hold + floor - TINY / 2, TINY), None
        for target, weight in pulls.items():
            if weight > best and target != own and not state.obstacles(mention, target):
                best, choice = weight, target
        if choice is None and -hold >= max(floor, TINY):
            return -hold, ALONE
        return best - hold, choice
