"""The corrections that apply to whole entities, and so only once the decoder has found them."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.offers import Offer, Offers
from congruo.coref.decoding.units import KNOWN, OverUnits, Units
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Mask
from congruo.solve.constraints import Constraint

_NEAR = 3  # sentences within which one wording is taken to mean one person
_GUESS = 0.5  # the confidence of a link to the bearer of an alias who was mentioned last


def far_uses(
    earlier: NDArray[np.intp],
    later: NDArray[np.intp],
    shared: set[int],
    markables: Sequence[Markable],
) -> Mask:
    """The pairs that may not link: two uses of a shared alias are alike wherever they stand."""
    sentences = np.array([markable.head.sentence for markable in markables])
    both = np.isin(earlier, list(shared)) & np.isin(later, list(shared))
    return both & (sentences[later] - sentences[earlier] > _NEAR)


class Amended:
    """A partition while its sets are being joined. `links` are what joined them."""

    def __init__(
        self,
        evidence: Evidence,
        units: Units,
        clusters: list[list[int]],
        constraints: Sequence[Constraint[Markable, Any]],
    ) -> None:
        self._markables, self._units = evidence.analysis.markables, units
        self._constraints = constraints
        self._sets = {cluster[0]: cluster for cluster in clusters}  # each by its first member
        self._first = {m: cluster[0] for cluster in clusters if cluster[1:] for m in cluster}
        self._summaries: dict[tuple[int, Constraint[Markable, Any]], Any] = {}
        self.links: list[Offer] = []

    def _set(self, m: int) -> list[int]:
        return self._sets[self._first.get(m, m)]

    def is_alone(self, m: int) -> bool:
        return m not in self._first

    def clusters(self) -> list[list[int]]:
        return list(self._sets.values())

    def _summary(self, m: int, rule: Constraint[Markable, Any]) -> Any:
        members = self._set(m)
        if (key := (members[0], rule)) not in self._summaries:
            self._summaries[key] = OverUnits(rule).summarise([self._markables[k] for k in members])
        return self._summaries[key]

    def _allows(self, rule: Constraint[Markable, Any], a: int, b: int) -> bool:
        ours, theirs = self._summary(a, rule), self._summary(b, rule)
        return ours is None or theirs is None or rule.allows(ours, theirs)

    def _join(self, link: Offer) -> None:
        earlier, later = sorted([self._set(link.i), self._set(link.j)])
        for rule in self._constraints:
            ours, theirs = (self._summaries.pop((s[0], rule), None) for s in (earlier, later))
            if ours is not None and theirs is not None and rule.allows(ours, theirs):
                self._summaries[earlier[0], rule] = rule.merge(ours, theirs)
        self._first.update(dict.fromkeys([earlier[0], *later], earlier[0]))
        self._sets[earlier[0]] = sorted(earlier + self._sets.pop(later[0]))
        self.links.append(link)

    def place_shared_aliases(self, offers: Offers) -> None:
        """Give each set that has only a shared alias to one of the known entities that bear it.

        The bearer that breaks the fewest rules wins, then the one with the surest offer, then the
        one that was mentioned last.
        """
        units = self._units
        if not units.shared:
            return
        bearers = {units.rule.sides[self._markables[m]][KNOWN]: m for m in units.named}
        touching = defaultdict(list)
        firsts = {self._set(m)[0] for m in units.shared}
        sharing = [member for first in firsts for member in self._set(first)]
        for offer in offers.touching(sharing):
            touching[offer.i].append(offer)
            touching[offer.j].append(offer)
        for m in sorted(units.shared):
            sides = self._summary(m, units.rule)[KNOWN]
            possible = [bearer for side, bearer in bearers.items() if side & sides]
            if any(self._set(bearer) is self._set(m) for bearer in possible):
                continue
            around = [offer for member in self._set(m) for offer in touching[member]]
            bids = [self._bid(m, b, around) for b in possible if self._allows(units.rule, m, b)]
            if bids:
                self._join(min(bids)[1])

    def _bid(self, m: int, bearer: int, around: list[Offer]) -> tuple[tuple[float, ...], Offer]:
        """A link from m's set to a bearer's, and its rank."""
        members = self._set(bearer)
        broken = sum(not self._allows(rule, m, bearer) for rule in self._constraints)
        across = [o for o in around if members is self._set(o.i) or members is self._set(o.j)]
        if best := max(across, key=lambda offer: offer.confidence, default=None):
            return (broken, -best.confidence), best._replace(reason="correction")
        nearest = members[max(bisect_left(members, m) - 1, 0)]
        link = Offer(min(m, nearest), max(m, nearest), 0, _GUESS, "correction")
        return (broken, 0, nearest > m, abs(m - nearest)), link

    def merge(self) -> list[int]:
        """Make the user's merges. Returns the numbers of those that other corrections refuse."""
        refused = []
        for number, group in enumerate(self._units.merges):
            for i, j in pairwise(sorted(set(group))):
                if self._set(i) is self._set(j):
                    continue
                if self._allows(self._units.rule, i, j):
                    self._join(Offer(i, j, 0, 1, "correction"))
                else:
                    refused.append(number)
        return refused

    def names(self) -> dict[int, str]:
        """The markables that the user has named. Within a set, all have one name."""
        units = self._units
        latest = {self._set(m)[0]: name for m, name in units.names}
        named = units.named | dict(units.names)
        return {m: latest.get(self._set(m)[0], name) for m, name in named.items()}
