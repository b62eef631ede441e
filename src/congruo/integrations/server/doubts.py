"""The decisions that a reader should check first: doubtful ones on which many mentions hang."""

from __future__ import annotations

import heapq
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.offers import Offer
from congruo.integrations.server.decoded import Decoded

_SURE = 0.9  # a decision of this confidence is not worth a question
_MOST = 20


class Doubt(NamedTuple):
    """A question: whether a "mention" belongs to `entity`, whether another "entity" is the same as
    that, or whether it says a "quotation".

    `subject` is the handle of the mention, the other entity's first mention, or the quotation.
    """

    kind: str
    subject: int
    entity: int
    chance: float  # that the decision is wrong
    affected: int  # mentions

    def to_json(self, now: Decoded) -> dict[str, Any]:
        name = now.names[self.entity]
        if self.kind == "quotation":
            question = f"Does {name} say {now.opening(now.quotation(self.subject))}?"
        elif self.kind == "mention":
            question = f"Does {now.quoted(self.subject)} refer to {name}?"
        else:
            question = f"Is {now.names[now.entity_of[self.subject]]} the same as {name}?"
        return self._asdict() | {"question": question}


def doubts(now: Decoded, corrections: Corrections) -> list[Doubt]:
    """The first few, by the number of mentions that each can be expected to put right."""
    found = [*_links(now), *_missed_links(now, corrections), *_speakers(now)]
    return heapq.nlargest(_MOST, found, key=_weight)


def _links(now: Decoded) -> Iterator[Doubt]:
    """A link affects the mentions whose shortest way to their entity's name leads over it."""
    touching: dict[int, list[Offer]] = defaultdict(list)
    for link in now.links:
        touching[link.i].append(link)
        touching[link.j].append(link)
    for entity, chain in now.chains.items():
        order = _roots(now, chain)
        reached_by: dict[int, Offer | None] = dict.fromkeys(order)
        for m in order:
            for link in touching[m]:
                if (other := link.i + link.j - m) not in reached_by:
                    reached_by[other] = link
                    order.append(other)
        yield from _on_branches(order, reached_by, entity, now.entity_of)


def _on_branches(
    order: list[int], reached_by: dict[int, Offer | None], entity: int, listed: Container[int]
) -> Iterator[Doubt]:
    """Of the links on which mostly the same mentions hang, only the weightiest is a question."""
    hanging = Counter(order)
    below: dict[int, list[Doubt]] = defaultdict(list)
    for m in reversed(order):
        way, rivals = reached_by[m], []
        for doubt in below.pop(m, ()):
            if way and 2 * doubt.affected > hanging[m]:
                rivals.append(doubt)
            else:
                yield doubt
        if way:
            hanging[above := way.i + way.j - m] += hanging[m]
            if way.confidence < _SURE and m in listed:
                rivals.append(Doubt("mention", m, entity, 1 - way.confidence, hanging[m]))
            if rivals:
                below[above].append(max(rivals, key=_weight))


def _weight(doubt: Doubt) -> float:
    return doubt.chance * doubt.affected


def _roots(now: Decoded, chain: list[int]) -> list[int]:
    """The mentions that make an entity the one that it is."""
    surest = now.markables[now.surest(chain)]
    if not (names := set(surest.names)) or surest.kind != "name":
        return [surest.index]
    return [m for m in chain if not names.isdisjoint(now.markables[m].names)]


def _missed_links(now: Decoded, corrections: Corrections) -> Iterator[Doubt]:
    """An entity whose first mention nearly got an antecedent."""
    entity_of, firsts = now.entity_of, {min(chain) for chain in now.chains.values()}
    apart = {
        frozenset((entity_of.get(now.find(a)[0]), entity_of.get(now.find(b)[0])))
        for a, b in corrections.cannot_link
    }
    best: dict[int, Offer] = {}
    for offer in now.offers(list(firsts)):
        if offer.j in firsts and offer.i in entity_of:
            pair = frozenset((entity_of[offer.i], entity_of[offer.j]))
            if len(pair) == 2 and pair not in apart:
                best[offer.j] = max(best.get(offer.j, offer), offer, key=lambda o: o.confidence)
    for i, j, _, confidence, _ in best.values():
        affected = min(len(now.chains[entity_of[m]]) for m in (i, j))
        # Had it been likelier than not, a rule must have refused it, and rules are mostly right.
        chance = min(confidence, 1 - confidence)
        if chance > 1 - _SURE:
            yield Doubt("entity", j, entity_of[i], chance, affected)


def _speakers(now: Decoded) -> Iterator[Doubt]:
    """A speaker affects the quotation, and each I and you in it."""
    words = now.document.words
    starts = sorted(words[m.head.index].start for m in now.markables if not m.is_third_person)
    for quotation in now.quotations.values():
        if (speaker := now.speaker(quotation)) is not None and quotation.confidence < _SURE:
            inside = bisect_left(starts, quotation.end) - bisect_left(starts, quotation.start)
            yield Doubt("quotation", quotation.start, speaker, 1 - quotation.confidence, 1 + inside)
