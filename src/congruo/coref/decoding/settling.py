"""Decode a scored document: from a proposal and constraints to chains of markables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from congruo.coref.decoding.amending import Amended, local_offers
from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.offers import Offer, Proposal, propose
from congruo.coref.decoding.units import OverUnits, Units
from congruo.coref.decoding.verdicts import Verdict
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Group, Mask
from congruo.errors import CongruoError, require_choice
from congruo.solve.constraints import Constraint
from congruo.solve.deadlines import deadline_after
from congruo.solve.partition import DECODERS, decode
from congruo.solve.problem import Problem


@dataclass(frozen=True)
class Options:
    """How to decode."""

    decoder: str = "first"
    singletons: bool = False
    min_confidence: float = 0.0
    time_limit: float | None = None
    corrections: Corrections = field(default_factory=Corrections)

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
    offers: list[Offer] = field(default_factory=list)
    constraints: list[Constraint[Markable, Any]] = field(default_factory=list)
    named: dict[int, str] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    said: list[Said] = field(default_factory=list)
    admitted: Mask = field(default_factory=lambda: np.zeros(0, bool))
    kept: Sequence[int] = ()  # markables whose entities are listed even with one mention
    verdicts: list[Verdict] | None = None  # where they differ from those of the evidence


def settle(evidence: Evidence, options: Options) -> Settlement:
    """Find the cheapest partition that the rules and the corrections allow."""
    units = Units(evidence, options.corrections) if options.corrections else None
    if not evidence.analysis.markables:
        return Settlement()
    admitted, constraints = evidence.admitted.copy(), evidence.constraints
    if units is not None:
        admitted[list(units.mentioned)], admitted[list(units.unlinked)] = True, False
        constraints.insert(0, units.rule)
    offers, bound, anaphoric = propose(evidence, evidence.verdicts, admitted)
    sure = Proposal([o for o in offers if o.confidence >= options.min_confidence], bound, anaphoric)
    if units is None:
        result = _decode(evidence.analysis.markables, sure, constraints, options)
    else:
        result = _decode_units(evidence, units, sure, constraints, options)
        amended = Amended(evidence, units, result.clusters, constraints)
        amended.place_shared_aliases(offers)
        if refused := amended.merge():  # the decoder must keep their parts compatible
            corrections = options.corrections
            must_link = [*corrections.must_link, *(corrections.merges[k] for k in refused)]
            corrections = replace(corrections, must_link=must_link)
            return settle(evidence, replace(options, corrections=corrections))
        result.clusters, result.named = amended.clusters(), amended.names()
        result.links += amended.links
        result.kept = [m for m, _ in units.names]
        result.unbound = [m for m in result.unbound if amended.is_alone(m)]
    result.offers, result.constraints, result.admitted = offers, constraints, admitted
    result.groups = _groups(evidence, result, options.min_confidence)
    grouped = {group.pronoun for group in result.groups}
    result.unbound = [m for m in result.unbound if m not in grouped]
    return result


def _decode(
    mentions: Sequence[Any],
    proposal: Proposal,
    constraints: Sequence[Constraint[Any, Any]],
    options: Options,
    of: Sequence[int] | Mapping[int, int] | None = None,
) -> Settlement:
    """`of` gives each markable's place among the mentions, if that is not its own index."""
    of = of or range(len(mentions))
    best: dict[tuple[int, int], Offer] = {}  # for each pair of places
    for offer in proposal.offers:
        a, b = of[offer.i], of[offer.j]
        pair = (a, b) if a < b else (b, a)
        if a != b and (pair not in best or offer.cost < best[pair].cost):
            best[pair] = offer
    pairs = [(a, b, offer.cost) for (a, b), offer in best.items()]
    problem = Problem(
        mentions, pairs, constraints, proposal.bound, proposal.anaphoric, cataphora=True
    )
    solution = decode(problem, options.decoder, options.time_limit)
    links = [best[i, j] for i, j, _ in solution.links]
    return Settlement(solution.clusters, links, solution.unbound, solution.status)


def _decode_units(
    evidence: Evidence,
    units: Units,
    proposal: Proposal,
    constraints: list[Constraint[Markable, Any]],
    options: Options,
) -> Settlement:
    markables = evidence.analysis.markables
    joined = {m: unit for unit in units.joined for m in unit}
    whole = (joined.get(m, [m]) for m in range(len(markables)))
    members = [[markables[m] for m in unit] for k, unit in enumerate(whole) if unit[0] == k]
    of = {m.index: place for place, unit in enumerate(members) for m in unit}
    bound, anaphoric = (  # a markable that the user has linked needs nothing more
        [of[m] for m in needy if m not in joined] for needy in (proposal.bound, proposal.anaphoric)
    )
    proposal = Proposal(local_offers(proposal.offers, units.shared, markables), bound, anaphoric)
    found = _decode(members, proposal, list(map(OverUnits, constraints)), options, of)
    clusters = [sorted(m.index for unit in c for m in members[unit]) for c in found.clusters]
    unbound = [members[unit][0].index for unit in found.unbound]
    return Settlement(clusters, found.links + units.links, unbound, found.status)


def _groups(evidence: Evidence, settled: Settlement, min_confidence: float) -> list[Group]:
    """A pronoun whose antecedent was only too doubtful does not therefore stand for a group."""
    doubtful = {offer.j for offer in settled.offers if offer.confidence < min_confidence}
    return [
        group
        for verdict in evidence.verdicts
        for group in verdict.rule.groups(evidence.analysis, settled.clusters, settled.admitted)
        if group.pronoun not in doubtful and verdict.rule.confidence >= min_confidence
    ]
