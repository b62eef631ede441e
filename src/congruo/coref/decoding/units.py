"""Build corrections into a problem: what must corefer becomes one unit before decoding starts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from congruo.coref.decoding.cast_list import warn_of_typos
from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.offers import Offer
from congruo.coref.mentions.lookup import Reference, plain
from congruo.coref.mentions.markable import Markable
from congruo.errors import CongruoError
from congruo.solve.constraints import Constraint, Exclusion
from congruo.solve.sets import Sets

KNOWN = -1  # the distinction whose sides are the known entities
Sides = dict[int, int]  # for each distinction, a bit for each side on which a set may lie


class Correction(Constraint[Markable, Sides]):
    """A set lies on one side of each of the user's distinctions."""

    def __init__(self, sides: dict[Markable, Sides]) -> None:
        self.sides = sides

    def summarise(self, mention: Markable) -> Sides | None:
        return dict(self.sides[mention]) if mention in self.sides else None

    def allows(self, first: Sides, second: Sides) -> bool:
        return all(second.get(key, sides) & sides for key, sides in first.items())

    def merge(self, larger: Sides, smaller: Sides) -> Sides:
        for key, sides in smaller.items():
            larger[key] = larger.get(key, sides) & sides
        return larger


class OverUnits(Constraint[Sequence[Markable], Any]):
    """A rule applied to whole units. A unit that breaks it was made by the user, and is exempt."""

    def __init__(self, rule: Constraint[Markable, Any]) -> None:
        self.rule = rule

    @property
    def name(self) -> str:
        return self.rule.name

    def summarise(self, mention: Sequence[Markable]) -> Any:
        rule, whole = self.rule, None
        if len(mention) == 1:
            return rule.summarise(mention[0])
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
    """Corrections as they apply to one document. Markables are indices, except in `rule`.

    Attributes:
        rule: What keeps the user's distinctions.
        joined: The units of several markables, each in text order.
        links: What joins them.
        named: The name of each markable of a known entity.
        shared: The markables that read as an alias of several known entities.
        mentioned: All that the user has linked or named. They are mentions, whatever the rules say.
        unlinked: All that the user has given to no entity.
        merges, names: As in `Corrections`.
    """

    def __init__(self, evidence: Evidence, corrections: Corrections) -> None:
        corrections.check_text(evidence.document.text)
        self._evidence, self.rule = evidence, Correction({})
        find = self._find
        self.unlinked = {m for mention in corrections.unlinked for m in find(mention)}
        self.merges = [find(a) + find(b) for a, b in corrections.merges]
        self.names = [(m, name) for mention, name in corrections.names for m in find(mention)]
        linked = [find(a) + find(b) for a, b in corrections.must_link]
        self.mentioned = {m for group in linked + self.merges for m in group}
        self.mentioned.update(m for m, _ in self.names)
        for m in sorted(self.mentioned & self.unlinked):
            raise Contradiction(f"{self._show(m)} belongs to an entity, and to none")
        self.named: dict[int, str] = {}
        self.shared: set[int] = set()
        known = self._know(corrections.entities)
        for key, pair in enumerate(corrections.cannot_link):
            for side, end in enumerate(pair):
                for m in find(end):
                    self._restrict(m, {key: 1 << side})
        self.joined, self.links = self._join(known + linked)
        for group in self._join(known + linked + self.merges)[0] if self.merges else ():
            self._share_sides(group)

    def _find(self, reference: Reference) -> list[int]:
        return [markable.index for markable in self._evidence.lookup.find(reference)]

    def _know(self, entities: Mapping[str, Iterable[str]]) -> list[list[int]]:
        """The markables that are surely each known entity's. An alias of its own comes first."""
        owners: dict[str, int] = defaultdict(int)
        for side, (name, aliases) in enumerate(entities.items()):
            for alias in (name, *aliases):
                owners[plain(alias)] |= 1 << side
        names, evidence = list(entities), self._evidence
        found: dict[int, list[int]] = defaultdict(list)
        for alias, sides in sorted(owners.items(), key=lambda item: item[1].bit_count()):
            for m in (markable.index for markable in evidence.lookup.worded(alias)):
                taken = m in self.named or m in self.shared or m in self.unlinked
                if taken or not evidence.admitted[m]:
                    continue
                self._restrict(m, {KNOWN: sides})
                if sides.bit_count() > 1:
                    self.shared.add(m)
                else:
                    self.named[m] = names[sides.bit_length() - 1]
                    found[sides].append(m)
        return list(found.values())

    def _restrict(self, m: int, sides: Sides) -> None:
        own = self.rule.sides.setdefault(self._evidence.analysis.markables[m], {})
        if not self.rule.allows(own, sides):
            raise self._contradiction(m, m)
        self.rule.merge(own, sides)

    def _join(self, groups: list[list[int]]) -> tuple[list[list[int]], list[Offer]]:
        """The sets that these groups make, and the links that make them."""
        touched = sorted({m for group in groups for m in group})
        place = {m: k for k, m in enumerate(touched)}
        sets = Sets([self._evidence.analysis.markables[m] for m in touched], [self.rule])

        def members(m: int) -> list[int]:
            return sorted(touched[k] for k in sets.members(place[m]))

        links = []
        for group in groups:
            for i, j in pairwise(sorted(set(group))):
                if sets.join(place[i], place[j]):
                    links.append(Offer(i, j, 0, 1, "correction"))
                elif sets.find(place[i]) != sets.find(place[j]):
                    raise self._contradiction(*self._opposed(members(i), members(j)))
        firsts = (m for k, m in enumerate(touched) if sets.first(k) == k and sets.size(k) > 1)
        return [members(m) for m in firsts], links

    def _share_sides(self, group: list[int]) -> None:
        """What must stay out of one part of a merged entity stays out of all its parts."""
        markables = self._evidence.analysis.markables
        if sides := OverUnits(self.rule).summarise([markables[m] for m in group]):
            for m in group:
                self._restrict(m, sides)

    def _opposed(self, first: list[int], second: list[int]) -> tuple[int, int]:
        """Two markables that cannot corefer, or the first two if it takes more to show that."""
        markables, sides = self._evidence.analysis.markables, self.rule.sides
        ours, theirs = ([m for m in group if markables[m] in sides] for group in (first, second))
        clashes = (
            (a, b)
            for a in ours
            for b in theirs
            if not self.rule.allows(sides[markables[a]], sides[markables[b]])
        )
        return next(clashes, (ours[0], theirs[0]))

    def _show(self, m: int) -> str:
        mention = self._evidence.mention(self._evidence.analysis.markables[m])
        return f"{mention.text!r} at {mention.start}"

    def _contradiction(self, a: int, b: int) -> Contradiction:
        return Contradiction(f"{self._show(a)} and {self._show(b)} must corefer, and cannot")


def check_cast(evidence: Evidence, entities: Mapping[str, Iterable[str]]) -> None:
    """Warn of aliases that seem mistyped."""
    listed = [alias for name, own in entities.items() for alias in (name, *own)]
    if unmatched := [alias for alias in listed if not evidence.lookup.worded(alias)]:
        taken = {m for alias in listed for m in evidence.lookup.worded(alias)}
        free = (m for m in evidence.analysis.markables if m not in taken)
        nominal = (m for m in free if m.kind in ("name", "noun"))
        warn_of_typos(unmatched, (evidence.mention(m).text for m in nominal))


class Contradiction(CongruoError):
    """Corrections that cannot all hold."""

    def __str__(self) -> str:
        return f"The corrections contradict each other: {self.args[0]}."
