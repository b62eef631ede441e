"""Decode a scored document: from a proposal and constraints to chains of markables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.amending import Amended, far_uses
from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.memory import Memory, Unit, over_units, recall
from congruo.coref.decoding.offers import Offer, Offers, Proposal, propose
from congruo.coref.decoding.units import Units
from congruo.coref.decoding.verdicts import Verdict
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Group, Mask
from congruo.errors import CongruoError, require_choice
from congruo.solve.constraints import Constraint
from congruo.solve.deadlines import deadline_after
from congruo.solve.partition import DECODERS, decode
from congruo.solve.problem import Link, Problem

_ONE_PASS = ("first", "linear")  # a search tries too many sets to remember them all


@dataclass(frozen=True)
class Options:
    """How to decode."""

    decoder: str = "first"
    singletons: bool = False
    min_confidence: float = 0.0
    time_limit: float | None = None
    corrections: Corrections = field(default_factory=Corrections)
    memory: Memory | None = field(default=None, compare=False, repr=False)  # changes no result

    def __post_init__(self) -> None:
        require_choice("decoder", self.decoder, DECODERS)
        deadline_after(self.time_limit)
        if not 0 <= self.min_confidence <= 1:
            raise CongruoError(f"The least confidence is from 0 to 1, not {self.min_confidence}.")
        if self.corrections and self.decoder == "closure":
            raise CongruoError("The decoder closure obeys no constraint, and so no correction.")


class Said(NamedTuple):
    """A quotation's first and last word, and a markable of its speaker and of each addressee."""

    first: int
    last: int
    speaker: int | None
    addressees: tuple[int, ...]
    confidence: float


@dataclass
class Settlement:
    """The decoder's answer, in markables. `clusters` has singletons too."""

    clusters: list[list[int]] = field(default_factory=list)
    links: list[Offer] = field(default_factory=list)
    unbound: list[int] = field(default_factory=list)
    status: str = "feasible"
    offers: Offers = field(default_factory=Offers)
    constraints: list[Constraint[Markable, Any]] = field(default_factory=list)
    named: dict[int, str] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    said: list[Said] = field(default_factory=list)
    admitted: Mask = field(default_factory=lambda: np.zeros(0, bool))
    kept: Sequence[int] = ()  # markables whose entities are listed even with one mention
    verdicts: list[Verdict] | None = None  # where they differ from those of the evidence


def settle(evidence: Evidence, options: Options) -> Settlement:
    """Find the entities, and the pronouns that stand for several."""
    result = partition(evidence, options)
    result.groups = _groups(evidence, result, options.min_confidence)
    grouped = {group.pronoun for group in result.groups}
    result.unbound = [m for m in result.unbound if m not in grouped]
    return result


def partition(evidence: Evidence, options: Options, with_links: bool = True) -> Settlement:
    """Find the cheapest partition that the rules and the corrections allow."""
    units = Units(evidence, options.corrections) if options.corrections else None
    if not (markables := evidence.analysis.markables):
        return Settlement()
    admitted, constraints, memory = evidence.admitted.copy(), evidence.constraints, options.memory
    if units is not None:
        admitted[list(units.mentioned)], admitted[list(units.unlinked)] = True, False
    inputs: object = (
        admitted.tobytes(),
        [(v.rule, v.links, v.confidences) for v in evidence.verdicts],
        [v.banned.tobytes() for v in evidence.verdicts if v.banned is not None],
    )
    proposal = recall(
        memory, "propose", inputs, partial(propose, evidence, evidence.verdicts, admitted, memory)
    )

    given = (units.links, units.rule.sides, units.shared) if units else ([], {}, set())
    inputs = (
        proposal.offers,
        constraints,
        given,
        options.decoder,
        options.min_confidence,
        with_links,
    )
    constraints = [units.rule, *constraints] if units else constraints
    work = partial(_decode, markables, units, proposal, constraints, options, with_links)
    result = recall(memory, "decode", inputs, work)
    result = replace(result, offers=proposal.offers, constraints=constraints, admitted=admitted)
    if units is None:
        return result

    amended = Amended(evidence, units, result.clusters, constraints)
    amended.place_shared_aliases(proposal.offers)
    if refused := amended.merge():  # the decoder must keep their parts compatible
        corrections = options.corrections
        must_link = [*corrections.must_link, *(corrections.merges[k] for k in refused)]
        corrections = replace(corrections, must_link=must_link)
        return partition(evidence, replace(options, corrections=corrections), with_links)
    result.clusters, result.named = amended.clusters(), amended.names()
    result.links = result.links + amended.links
    result.kept = [m for m, _ in units.names] + [group[0] for group in units.merges]
    result.unbound = [m for m in result.unbound if amended.is_alone(m)]
    return result


def _decode(
    markables: Sequence[Markable],
    units: Units | None,
    proposal: Proposal,
    constraints: Sequence[Constraint[Markable, Any]],
    options: Options,
    with_links: bool,
) -> Settlement:
    """A unit has the place of its first markable. The places of its others stay without pairs."""
    offers, joined = proposal.offers, units.joined if units else []
    linked = {m for unit in joined for m in unit}
    place = np.arange(len(markables))
    for unit in joined:
        place[unit] = unit[0]
    usable = offers.confidences >= options.min_confidence
    usable &= place[offers.earlier] != place[offers.later]
    if units and units.shared:
        usable &= ~far_uses(offers.earlier, offers.later, units.shared, markables)
    pairs = _Pairs(offers, np.flatnonzero(usable), place)
    bound, anaphoric = (  # a markable that the user has linked needs nothing more
        [m for m in needy if m not in linked] for needy in (proposal.bound, proposal.anaphoric)
    )

    mentions: Sequence[Any] = markables
    rules: Sequence[Constraint[Any, Any]] = constraints
    memory = options.memory if options.decoder in _ONE_PASS else None
    if units or memory:
        mentions, rules = _as_units(markables, joined), over_units(constraints, memory)
    problem = Problem(mentions, pairs.rows, rules, bound, anaphoric, cataphora=True)
    found = decode(problem, options.decoder, options.time_limit)
    links = pairs.offers(found.links) + (units.links if units else []) if with_links else []
    return Settlement(_unfolded(found.clusters, joined), links, found.unbound, found.status)


def _as_units(markables: Sequence[Markable], joined: list[list[int]]) -> list[Unit]:
    units: list[Unit] = list(zip(markables))
    for unit in joined:
        units[unit[0]] = [markables[m] for m in unit]
    return units


def _unfolded(clusters: list[list[int]], joined: list[list[int]]) -> list[list[int]]:
    """The clusters with all markables of their units."""
    rests = {unit[0]: unit[1:] for unit in joined}
    firsts, others = rests.keys(), {m for rest in rests.values() for m in rest}
    return [
        c if firsts.isdisjoint(c) else sorted(c + [m for first in firsts & c for m in rests[first]])
        for c in clusters
        if c[0] not in others
    ]


class _Pairs:
    """Some offers, as rows of two places and a cost."""

    def __init__(self, offers: Offers, chosen: NDArray[np.intp], place: NDArray[np.intp]) -> None:
        ends = place[offers.earlier[chosen]], place[offers.later[chosen]]
        left, right = np.minimum(*ends), np.maximum(*ends)
        self.rows = np.column_stack([left, right, offers.costs[chosen]])
        self._offers, self._chosen, self._size = offers, chosen, len(place)
        self._keys = left * len(place) + right

    def offers(self, links: Sequence[Link]) -> list[Offer]:
        """For each link, the first of the cheapest offers between its places."""
        wanted = [i * self._size + j for i, j, _ in links]
        fitting = np.flatnonzero(np.isin(self._keys, wanted))
        order = fitting[np.lexsort((self.rows[fitting, 2], self._keys[fitting]))]
        return self._offers.chosen(self._chosen[order[self._keys[order].searchsorted(wanted)]])


def _groups(evidence: Evidence, settled: Settlement, min_confidence: float) -> list[Group]:
    """A pronoun whose antecedent was only too doubtful does not therefore stand for a group."""
    offers = settled.offers
    doubtful = set(offers.later[offers.confidences < min_confidence].tolist())
    return [
        group
        for verdict in evidence.verdicts
        for group in verdict.rule.groups(evidence.analysis, settled.clusters, settled.admitted)
        if group.pronoun not in doubtful and verdict.rule.confidence >= min_confidence
    ]
