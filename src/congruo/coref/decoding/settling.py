"""Decode a scored document: from a proposal and constraints to chains of markables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.amending import Amended, far_uses
from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.memory import Memory, Table, over_units
from congruo.coref.decoding.offers import Offer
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
    table = (options.memory.table if options.memory else Table.of)(evidence, admitted)
    offers, markables = table.proposal.offers, evidence.analysis.markables
    result = _decode(markables, units, table, constraints, options)
    if units is not None:
        amended = Amended(evidence, units, result.clusters, constraints)
        amended.place_shared_aliases(offers)
        if refused := amended.merge():  # the decoder must keep their parts compatible
            corrections = options.corrections
            must_link = [*corrections.must_link, *(corrections.merges[k] for k in refused)]
            corrections = replace(corrections, must_link=must_link)
            return settle(evidence, replace(options, corrections=corrections))
        result.clusters, result.named = amended.clusters(), amended.names()
        result.links += amended.links
        result.kept = [m for m, _ in units.names] + [group[0] for group in units.merges]
        result.unbound = [m for m in result.unbound if amended.is_alone(m)]
    result.offers, result.constraints, result.admitted = offers, constraints, admitted
    result.groups = _groups(evidence, table, result, options.min_confidence)
    grouped = {group.pronoun for group in result.groups}
    result.unbound = [m for m in result.unbound if m not in grouped]
    return result


def _decode(
    markables: Sequence[Markable],
    units: Units | None,
    table: Table,
    constraints: Sequence[Constraint[Markable, Any]],
    options: Options,
) -> Settlement:
    """A unit takes the place of its first markable."""
    joined = {m: unit for unit in (units.joined if units else ()) for m in unit}
    firsts = np.arange(len(markables))
    firsts[list(joined)] = [unit[0] for unit in joined.values()]
    heads, place_of = np.unique(firsts, return_inverse=True)
    members = [joined.get(m) or (m,) for m in heads.tolist()]

    usable = table.confidences >= options.min_confidence
    usable &= place_of[table.earlier] != place_of[table.later]
    if units and units.shared:
        usable &= ~far_uses(table.earlier, table.later, units.shared, markables)
    pairs = _Pairs(table, np.flatnonzero(usable), place_of)
    bound, anaphoric = (  # a markable that the user has linked needs nothing more
        place_of[[m for m in needy if m not in joined]].tolist()
        for needy in (table.proposal.bound, table.proposal.anaphoric)
    )
    mentions: Sequence[Any] = markables
    rules: Sequence[Constraint[Any, Any]] = constraints
    memory = options.memory if options.decoder in _ONE_PASS else None
    if units or memory:
        mentions = [[markables[m] for m in unit] for unit in members]
        rules = over_units(constraints, memory)
    problem = Problem(mentions, pairs.rows, rules, bound, anaphoric, cataphora=True)
    found = decode(problem, options.decoder, options.time_limit)

    clusters = found.clusters
    if joined:
        clusters = [sorted([m for unit in c for m in members[unit]]) for c in clusters]
    links = pairs.offers(found.links) + (units.links if units else [])
    return Settlement(clusters, links, heads[found.unbound].tolist(), found.status)


class _Pairs:
    """Some of a table's offers, as rows of two places and a cost."""

    def __init__(self, table: Table, chosen: NDArray[np.intp], place_of: NDArray[np.intp]) -> None:
        a, b = place_of[table.earlier[chosen]], place_of[table.later[chosen]]
        self.rows = np.column_stack([np.minimum(a, b), np.maximum(a, b), table.costs[chosen]])
        self._table, self._chosen, self._size = table, chosen, len(place_of)

    def offers(self, links: Sequence[Link]) -> list[Offer]:
        """For each link, the first of the cheapest offers between its places."""
        keys = self.rows[:, 0] * self._size + self.rows[:, 1]
        wanted = np.array([i * self._size + j for i, j, _ in links])
        order = np.flatnonzero(np.isin(keys, wanted))
        order = order[np.lexsort((self.rows[order, 2], keys[order]))]
        found = self._chosen[order[np.searchsorted(keys[order], wanted)]]
        return [self._table.proposal.offers[k] for k in found.tolist()]


def _groups(
    evidence: Evidence, table: Table, settled: Settlement, min_confidence: float
) -> list[Group]:
    """A pronoun whose antecedent was only too doubtful does not therefore stand for a group."""
    doubtful = set(table.later[table.confidences < min_confidence].tolist())
    return [
        group
        for verdict in evidence.verdicts
        for group in verdict.rule.groups(evidence.analysis, settled.clusters, settled.admitted)
        if group.pronoun not in doubtful and verdict.rule.confidence >= min_confidence
    ]
