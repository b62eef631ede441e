"""Why two mentions are one entity, or are not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from congruo.coref.decoding.settling import Settlement
from congruo.coref.decoding.units import OverUnits
from congruo.coref.mentions.markables import Markable
from congruo.coref.scorers.base import Offer
from congruo.document import Link, Mention
from congruo.solve.constraints import Constraint


@dataclass(frozen=True)
class Explanation:
    """Print it, or read its fields.

    If `same`, `links` lead from `first` to `second`. If not, `constraint` names the rule that keeps
    their entities apart and `conflict` has the mentions that break it; `proposed` is the best link
    between the entities that was on offer.
    """

    first: Mention
    second: Mention
    same: bool
    links: list[Link] = field(default_factory=list)
    constraint: str | None = None
    conflict: list[Mention] = field(default_factory=list)
    proposed: Link | None = None

    def __str__(self) -> str:
        verdict = "are one entity." if self.same else "are different entities."
        lines = [f"{_show(self.first)} and {_show(self.second)} {verdict}"]
        lines += [f"  {_show_link(link)}" for link in self.links]
        if self.constraint:
            *others, last = map(_show, self.conflict)
            lines.append(f"  {self.constraint} keeps {', '.join(others)} apart from {last}.")
        elif not self.same:
            lines.append("  No constraint keeps them apart.")
        if self.proposed:
            lines.append(f"  The best link on offer was {_show_link(self.proposed)}.")
        elif not self.same:
            lines.append("  The model did not find a link between them likely enough to offer.")
        return "\n".join(lines)


def _show(mention: Mention) -> str:
    return f"“{' '.join(mention.text.split())}” ({mention.start}:{mention.end})"


def _show_link(link: Link) -> str:
    return f"{_show(link.earlier)} ← {_show(link.later)}: {link.reason}, {link.confidence:.2f}"


def explain(
    a: int,
    b: int,
    markables: Sequence[Markable],
    settlement: Settlement,
    mention: Callable[[int], Mention],
) -> Explanation:
    """Explain what became of two markables."""

    def link(offer: Offer) -> Link:
        return Link(mention(offer.i), mention(offer.j), offer.reason, offer.confidence)

    ours, theirs = (next(set(c) for c in settlement.clusters if m in c) for m in (a, b))
    if b in ours:
        return Explanation(
            mention(a), mention(b), True, list(map(link, _path(a, b, settlement.links)))
        )
    across = [
        offer
        for offer in settlement.offers
        if (offer.i in ours and offer.j in theirs) or (offer.j in ours and offer.i in theirs)
    ]
    proposed = link(max(across, key=lambda offer: offer.confidence)) if across else None
    # The two asked about come first, and then their nearest fellows.
    sides = [
        [markables[m] for m in sorted(members, key=lambda m: abs(m - own))]
        for own, members in ((a, ours), (b, theirs))
    ]
    found = [(rule.name, _conflict(rule, *sides)) for rule in settlement.rules]
    refusals = [(name, conflict) for name, conflict in found if conflict]
    asked = {markables[a], markables[b]}
    name, conflict = min(refusals, key=lambda r: len(set(r[1]) - asked), default=(None, []))
    clash = [mention(markable.index) for markable in conflict]
    return Explanation(mention(a), mention(b), False, [], name, clash, proposed)


def _path(start: int, goal: int, links: Iterable[Offer]) -> list[Offer]:
    touching = defaultdict(list)
    for offer in links:
        touching[offer.i].append(offer)
        touching[offer.j].append(offer)
    towards: dict[int, Offer | None] = {goal: None}
    order = [goal]
    for node in order:
        for offer in touching[node]:
            if (other := offer.i + offer.j - node) not in towards:
                towards[other] = offer
                order.append(other)
    path = []
    while step := towards.get(start):
        path.append(step)
        start = step.i + step.j - start
    return path


def _conflict(
    rule: Constraint[Markable, Any], ours: list[Markable], theirs: list[Markable]
) -> list[Markable]:
    """A few markables from each side that the rule will not have together."""
    whole = OverUnits(rule)

    def refused(first: Sequence[Markable], second: Sequence[Markable]) -> bool:
        x, y = whole.summarise(first), whole.summarise(second)
        return x is not None and y is not None and not rule.allows(x, y)

    def fewest(side: list[Markable], test: Callable[[list[Markable]], bool]) -> list[Markable]:
        needed: list[Markable] = []
        while not test(needed):
            low, high = 0, len(side) - 1  # the shortest start of the side that completes it
            while low < high:
                middle = (low + high) // 2
                low, high = (
                    (low, middle) if test(needed + side[: middle + 1]) else (middle + 1, high)
                )
            needed, side = [*needed, side[low]], side[:low]
        return needed

    if not refused(ours, theirs):
        return []
    ours = fewest(ours, lambda some: refused(some, theirs))
    return ours + fewest(theirs, lambda some: refused(ours, some))
