"""Decode a scored document: from a proposal and constraints to chains of markables."""

from __future__ import annotations

from dataclasses import dataclass, field

from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.evidence import Evidence, Rules
from congruo.coref.decoding.units import Units
from congruo.coref.rules.groups import Group, find_groups
from congruo.coref.scorers.base import Offer
from congruo.errors import CongruoError, require_choice
from congruo.solve.deadlines import deadline_after
from congruo.solve.partition import DECODERS, decode
from congruo.solve.problem import Problem


@dataclass(frozen=True)
class Options:
    """How to decode."""

    decoder: str = "first"
    singletons: bool = False
    constraints: Rules = field(default_factory=list)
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


@dataclass
class Settlement:
    """The decoder's answer, in markables. `clusters` has singletons too."""

    clusters: list[list[int]] = field(default_factory=list)
    links: list[Offer] = field(default_factory=list)
    unbound: list[int] = field(default_factory=list)
    status: str = "feasible"
    offers: list[Offer] = field(default_factory=list)
    rules: Rules = field(default_factory=list)
    named: dict[int, str] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)


def settle(evidence: Evidence, options: Options) -> Settlement:
    """Find the cheapest partition that the constraints and the corrections allow."""
    analysis, admitted = evidence.analysis, evidence.admitted()
    units = Units(evidence, options.corrections) if options.corrections else None
    if not analysis.markables:
        return Settlement()
    rules = evidence.scorer.constraints() + options.constraints
    if units is not None:
        admitted[list(units.mentioned)] = True
        rules.insert(0, units.rule)
    offered, bound, anaphoric = evidence.scorer.propose(admitted, analysis.given is not None)
    of = units.of if units else range(len(analysis.markables))
    best: dict[tuple[int, int], Offer] = {}  # for each pair of units
    for offer in offered:
        a, b = of[offer.i], of[offer.j]
        if a != b and offer.confidence >= options.min_confidence:
            pair = (a, b) if a < b else (b, a)
            if pair not in best or offer.cost < best[pair].cost:
                best[pair] = offer
    if units is not None:  # a markable that the user has linked needs nothing more
        bound, anaphoric = (
            [of[m] for m in needy if len(units.members[of[m]]) == 1] for needy in (bound, anaphoric)
        )
    problem = Problem(
        units.members if units else analysis.markables,
        [(a, b, offer.cost) for (a, b), offer in best.items()],
        units.over(rules) if units else rules,
        bound,
        anaphoric,
        cataphora=True,
    )
    solution = decode(problem, options.decoder, options.time_limit)
    links = [best[i, j] for i, j, _ in solution.links]
    result = Settlement(solution.clusters, links, solution.unbound, solution.status, offered, rules)
    if units is not None:
        result.clusters = [
            sorted(m.index for unit in cluster for m in units.members[unit])
            for cluster in solution.clusters
        ]
        result.unbound = [units.members[unit][0].index for unit in solution.unbound]
        result.links, result.named = links + units.links, units.named
    if evidence.scheme.groups:
        result.groups = find_groups(analysis, result.clusters, admitted)
        grouped = {group.pronoun for group in result.groups}
        result.unbound = [m for m in result.unbound if m not in grouped]
    return result
