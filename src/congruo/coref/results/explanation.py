"""Why two mentions are one entity, or are not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.offers import Offer, Offers, firmly_linked, propose
from congruo.coref.decoding.settling import Options, Settlement
from congruo.coref.decoding.units import OverUnits
from congruo.coref.decoding.verdicts import Verdict
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Mask
from congruo.coref.scorers.base import Ranking
from congruo.document import Link, Mention
from congruo.solve.constraints import Constraint
from congruo.solve.problem import SEED

_NO_RULE: dict[str | None, str] = {
    "model": "The model did not find a link between them likely enough.",
    "min_confidence": "Their link is below the least confidence.",
    "mentions": "One of them is not among the given mentions.",
    "decoder": "The decoder found a cheaper or better-bound partition without their link.",
}


@dataclass(frozen=True)
class Explanation:
    """Print it, or read its fields.

    If `same`, `links` lead from `first` to `second`. If not, `cause` names the rule that keeps
    their entities apart, or is "model", "min_confidence", "mentions" or "decoder". A constraint is
    also in `constraint`, and `conflict` has the mentions that break it. `proposed` is the best link
    between the entities that was on offer, or that the rule removed.
    """

    first: Mention
    second: Mention
    same: bool
    links: list[Link] = field(default_factory=list)
    constraint: str | None = None
    conflict: list[Mention] = field(default_factory=list)
    proposed: Link | None = None
    cause: str | None = None

    def __str__(self) -> str:
        verdict = "are one entity." if self.same else "are different entities."
        lines = [f"{_show(self.first)} and {_show(self.second)} {verdict}"]
        lines += [f"  {_show_link(link)}" for link in self.links]
        return "\n".join(lines if self.same else [*lines, *(f"  {x}" for x in self._why_not())])

    def _why_not(self) -> Iterator[str]:
        link = _show_link(self.proposed) if self.proposed else ""
        if self.constraint:
            *others, last = map(_show, self.conflict)
            is_own = self.cause in (None, self.constraint)
            rule = self.constraint if is_own else f"The rule “{self.cause}”"
            yield f"{rule} keeps {', '.join(others)} apart from {last}."
        elif self.cause not in _NO_RULE:
            effect = f"removes the link {link}" if link else "allows no link between them"
            yield f"The rule “{self.cause}” {effect}."
            return
        else:
            yield f"No rule keeps them apart. {_NO_RULE[self.cause]}"
        if link:
            yield f"The best link on offer was {link}."


def _show(mention: Mention) -> str:
    return f"“{' '.join(mention.text.split())}” ({mention.start}:{mention.end})"


def _show_link(link: Link) -> str:
    return f"{_show(link.earlier)} ← {_show(link.later)}: {link.reason}, {link.confidence:.2f}"


def explain(
    a: int,
    b: int,
    evidence: Evidence,
    options: Options,
    settled: Settlement,
    mention: Callable[[int], Mention],
) -> Explanation:
    """Explain what became of two markables."""

    def link(offer: Offer) -> Link:
        return Link(mention(offer.i), mention(offer.j), offer.reason, offer.confidence)

    evidence = replace(evidence, verdicts=settled.verdicts or evidence.verdicts)
    ours, theirs = (next(set(c) for c in settled.clusters if m in c) for m in (a, b))
    if b in ours:
        return Explanation(
            mention(a), mention(b), True, list(map(link, _path(a, b, settled.links)))
        )
    offered = _across(settled.offers, ours, theirs)
    constraint, conflict = _refusal(a, b, ours, theirs, evidence.analysis.markables, settled)
    owners = {v.constraint.name: v.rule.name for v in evidence.verdicts if v.constraint is not None}
    cause, offer = constraint and owners.get(constraint, constraint), next(iter(offered), None)
    if cause is None:
        cause, offer = _missing_link(ours, theirs, offered, evidence, options, settled)
    clash = [mention(markable.index) for markable in conflict]
    proposed = link(offer) if offer else None
    return Explanation(mention(a), mention(b), False, [], constraint, clash, proposed, cause)


def _across(offers: Offers, ours: set[int], theirs: set[int]) -> list[Offer]:
    """The offers between two entities, the surest first."""
    found = [
        o
        for o in offers.touching(list(ours if len(ours) <= len(theirs) else theirs))
        if (o.i in ours and o.j in theirs) or (o.j in ours and o.i in theirs)
    ]
    return sorted(found, key=lambda offer: -offer.confidence)


def _refusal(
    a: int,
    b: int,
    ours: set[int],
    theirs: set[int],
    markables: Sequence[Markable],
    settled: Settlement,
) -> tuple[str | None, list[Markable]]:
    """The constraint whose conflict lies closest to the two that were asked about."""
    sides = [
        [markables[m] for m in sorted(members, key=lambda m: abs(m - own))]
        for own, members in ((a, ours), (b, theirs))
    ]
    found = [(rule.name, _conflict(rule, *sides)) for rule in settled.constraints]
    refusals = [(name, conflict) for name, conflict in found if conflict]
    asked = {markables[a], markables[b]}
    return min(refusals, key=lambda r: len(set(r[1]) - asked), default=(None, []))


def _missing_link(
    ours: set[int],
    theirs: set[int],
    offered: list[Offer],
    evidence: Evidence,
    options: Options,
    settled: Settlement,
) -> tuple[str, Offer | None]:
    """Why there is no link, if no constraint refuses one."""
    linked = {link.j for link in settled.links}

    def counts(offer: Offer) -> bool:
        """A runner-up matters only to a markable that was left without an antecedent."""
        return offer.cost <= SEED or offer.j not in linked

    for offer in filter(counts, offered):
        if offer.confidence < options.min_confidence:
            return "min_confidence", offer
        if offer.cost <= SEED:
            return "decoder", offer
    # Ask what would have been offered with no rule that removes links.
    harmless = [_without_removals(verdict) for verdict in evidence.verdicts]
    everything = (
        np.ones_like(settled.admitted) if evidence.analysis.given is None else settled.admitted
    )
    for admitted in (settled.admitted, everything):
        for offer in _across(propose(evidence, harmless, admitted).offers, ours, theirs):
            lost = offer.cost <= SEED or not any(o[:2] == offer[:2] for o in offered)
            if lost and counts(offer) and (rule := _remover(offer, evidence, settled.admitted)):
                return rule, offer
    if unseen := _never_scored(ours, theirs, evidence, settled.admitted):
        return unseen, None
    return "model", next(iter(offered), None)


def _never_scored(
    ours: set[int], theirs: set[int], evidence: Evidence, admitted: Mask
) -> str | None:
    """What kept a link from the model, which is then not to blame."""
    analysis = evidence.analysis
    left_out = [analysis.markables[m] for m in ours | theirs if not admitted[m]]
    if analysis.given is not None and any(m not in analysis.given for m in left_out):
        return "mentions"
    for rule in (verdict.rule for verdict in evidence.verdicts):
        hidden = ({a.index, b.index} for a, b in rule.withholds(analysis))
        if any(map(rule.excludes, left_out)) or any(p & ours and p & theirs for p in hidden):
            return rule.name
    return None


def _without_removals(verdict: Verdict) -> Verdict:
    """A firm link removes its pronoun's other ones."""
    return verdict._replace(banned=None, links=[] if verdict.rule.cost == 0 else verdict.links)


def _remover(offer: Offer, evidence: Evidence, admitted: Mask) -> str | None:
    """A rule that takes this link, or some of its weight, away."""
    markables, scored = evidence.analysis.markables, evidence.scores.antecedents
    slots = scored.candidates[offer.j] == offer.i
    fellows = slots
    if isinstance(scored, Ranking):  # a link has the weight of its antecedent's whole draft entity
        fellows = np.isin(scored.drafts[offer.j], scored.drafts[offer.j, slots])
    for own in (slots, fellows):
        ends = [m for m in (offer.j, offer.i, *scored.candidates[offer.j, own]) if m >= 0]
        left_out = [markables[m] for m in ends if not admitted[m]]
        for verdict in evidence.verdicts:
            rule, banned = verdict.rule, verdict.banned
            applies = not rule.spares_favourite or (offer.cost > SEED and own is slots)
            bans = applies and banned is not None and banned[offer.j, own].any()
            settles = any(mask[offer.j] for mask in firmly_linked(markables, [verdict], admitted))
            if bans or settles or any(map(rule.excludes, left_out)):
                return rule.name
    return None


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
