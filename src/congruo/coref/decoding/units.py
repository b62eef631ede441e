"""Build corrections into a problem: what must corefer becomes one unit before decoding starts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from congruo.coref.decoding.corrections import Corrections, warn_of_typos
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.offers import Offer
from congruo.coref.mentions.markable import Markable
from congruo.errors import CongruoError
from congruo.solve.constraints import Constraint, Exclusion
from congruo.solve.sets import Sets


class Correction(Constraint[Markable, dict[int, int]]):
    """A set lies on at most one side of each of the user's distinctions."""

    def __init__(self, sides: dict[Markable, dict[int, int]]) -> None:
        self.sides = sides

    def summarise(self, mention: Markable) -> dict[int, int] | None:
        return dict(self.sides[mention]) if mention in self.sides else None

    def allows(self, first: dict[int, int], second: dict[int, int]) -> bool:
        return all(second.get(key, side) == side for key, side in first.items())

    def merge(self, larger: dict[int, int], smaller: dict[int, int]) -> dict[int, int]:
        return larger | smaller


class OverUnits(Constraint[Sequence[Markable], Any]):
    """A rule applied to whole units. A unit that breaks it was made by the user, and is exempt."""

    def __init__(self, rule: Constraint[Markable, Any]) -> None:
        self.rule = rule

    @property
    def name(self) -> str:
        return self.rule.name

    def summarise(self, mention: Sequence[Markable]) -> Any:
        rule, whole = self.rule, None
        for summary in map(rule.summarise, mention):
            if whole is None or summary is None:
                whole = summary if whole is None else whole
            elif isinstance(rule, Exclusion) or rule.allows(whole, summary):
                whole = rule.merge(whole, summary)
            else:
                return None
        return whole

    def allows(self, first: Any, second: Any) -> bool:
        return self.rule.allows(first, second)

    def merge(self, larger: Any, smaller: Any) -> Any:
        return self.rule.merge(larger, smaller)


class Units:
    """Corrections as they apply to one document.

    `members` lists each unit's markables, `of` gives each markable's unit, `links` are what the
    user joined, `named` the markables of known entities, and `mentioned` all that pairs name.
    """

    def __init__(self, evidence: Evidence, corrections: Corrections) -> None:
        self._evidence, markables = evidence, evidence.analysis.markables
        lookup, admitted = evidence.lookup, evidence.admitted
        sides: dict[Markable, dict[int, int]] = defaultdict(dict)
        self.named: dict[int, str] = {}
        self.mentioned: set[int] = set()
        together = []
        for side, (name, aliases) in enumerate(corrections.entities.items()):
            found = [m for alias in (name, *aliases) for m in lookup.worded(alias)]
            together.append(found := [m for m in found if admitted[m.index] and m not in sides])
            for markable in found:
                sides[markable][-1], self.named[markable.index] = side, name
        self._warn_of_typos(corrections)
        for a, b in corrections.must_link:
            together.append(lookup.find(a) + lookup.find(b))
            self.mentioned.update(markable.index for markable in together[-1])
        for key, pair in enumerate(corrections.cannot_link):
            for side, end in enumerate(pair):
                for markable in lookup.find(end):
                    if sides[markable].setdefault(key, side) != side:
                        raise self._contradiction(markable, markable)
        self.rule = Correction(dict(sides))
        sets, self.links = Sets(markables, [self.rule]), []
        for group in together:
            for i, j in pairwise(sorted({markable.index for markable in group})):
                if sets.join(i, j):
                    self.links.append(Offer(i, j, 0, 1, "correction"))
                elif sets.find(i) != sets.find(j):
                    raise self._contradiction(*self._opposed(sets, i, j))
        firsts = [m.index for m in markables if sets.first(m.index) == m.index]
        self.members = [[markables[m] for m in sorted(sets.members(first))] for first in firsts]
        self.of = {m.index: unit for unit, members in enumerate(self.members) for m in members}

    def over(
        self, rules: Sequence[Constraint[Markable, Any]]
    ) -> list[Constraint[Sequence[Markable], Any]]:
        return [OverUnits(rule) for rule in rules]

    def _warn_of_typos(self, corrections: Corrections) -> None:
        evidence = self._evidence
        listed = (alias for name, own in corrections.entities.items() for alias in (name, *own))
        if unmatched := [alias for alias in listed if not evidence.lookup.worded(alias)]:
            free = (m for m in evidence.analysis.markables if m.index not in self.named)
            nominal = (m for m in free if m.kind in ("name", "noun"))
            warn_of_typos(unmatched, (evidence.mention(m).text for m in nominal))

    def _opposed(self, sets: Sets, i: int, j: int) -> tuple[Markable, Markable]:
        markables, sides = self._evidence.analysis.markables, self.rule.sides
        ours, theirs = (
            [markables[m] for m in sets.members(k) if markables[m] in sides] for k in (i, j)
        )
        return next(
            (a, b) for a in ours for b in theirs if not self.rule.allows(sides[a], sides[b])
        )

    def _contradiction(self, *markables: Markable) -> CongruoError:
        a, b = (f"{m.text!r} at {m.start}" for m in map(self._evidence.mention, markables))
        return CongruoError(
            f"The corrections contradict each other: {a} and {b} must corefer, and cannot."
        )
