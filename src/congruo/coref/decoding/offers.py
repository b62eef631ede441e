"""Turn the model's scores and the rules into a proposal.

A markable's best antecedent becomes a seed pair, and its runners-up become fallback pairs, which
the decoder turns to if a constraint refuses the seed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.verdicts import Verdict
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Candidates, Mask, Rule
from congruo.coref.scorers.base import IMPOSSIBLE, PairCosts, Ranking, probabilities
from congruo.solve.problem import SEED

if TYPE_CHECKING:
    from congruo.coref.decoding.memory import Memory

# All chosen on dev. The best antecedent is wanted if its share reaches the model's threshold,
# beside "no antecedent" and beside its rivals at RIVAL_WEIGHT. A runner-up needs FALLBACK_ODDS
# against "no antecedent". No pair below LEAST_PROBABILITY is offered, even to a bound pronoun.
RIVAL_WEIGHT = 0.15
FALLBACK_ODDS = 0.2
LEAST_PROBABILITY = 0.003
EAGERNESS = 0.55  # the part of the threshold that a markable needs if a rule urges it
_LATER = 1e-7  # puts a link of cost 0 after those of a rule that precedes, and before the model's


class Offer(NamedTuple):
    """A pair of markables, i before j. `reason` is "model" or a rule's name."""

    i: int
    j: int
    cost: float
    confidence: float
    reason: str


class Offers:
    """Offers as columns, since a book has a hundred thousand and the decoder takes few."""

    def __init__(self, *parts: Columns) -> None:
        columns = (np.concatenate(column) for column in zip(*(parts or [_NONE]), strict=True))
        self.earlier, self.later, self.costs, self.confidences, self.reasons = columns

    def __iter__(self) -> Iterator[Offer]:
        return iter(self.chosen(slice(None)))

    def touching(self, markables: Sequence[int]) -> list[Offer]:
        """Those with an end among these."""
        return self.chosen(np.isin(self.earlier, markables) | np.isin(self.later, markables))

    def chosen(self, which: Mask | NDArray[np.intp] | slice) -> list[Offer]:
        columns = (self.earlier, self.later, self.costs, self.confidences, self.reasons)
        return list(map(Offer, *(column[which].tolist() for column in columns)))


Columns = tuple[NDArray[Any], ...]  # one for each field of an offer
_TYPES = (np.intp, np.intp, np.float64, np.float64, object)
_NONE = tuple(np.zeros(0, kind) for kind in _TYPES)


class Proposal(NamedTuple):
    """The offers, and the markables that need an antecedent or would like one."""

    offers: Offers
    bound: list[int]
    anaphoric: list[int]


class _Choices(NamedTuple):
    """A row for each markable: its antecedents, best first."""

    antecedents: Candidates
    shares: NDArray[np.floating]  # of the probability
    wanted: Mask
    slots: NDArray[np.intp]  # their places among the scorer's candidates


def propose(
    evidence: Evidence, verdicts: Sequence[Verdict], admitted: Mask, memory: Memory | None = None
) -> Proposal:
    """Costs for the pairs, and the markables that need an antecedent."""
    markables, scored = evidence.analysis.markables, evidence.scores.antecedents
    ruled, forward = firmly_linked(markables, verdicts, admitted)
    possible = admitted[:, None] & admitted[scored.candidates] & (scored.candidates >= 0)
    possible &= ~forward[:, None] & ~_banned(verdicts, scored.candidates, of_runners_up=False)
    runners_up = ~_banned(verdicts, scored.candidates, of_runners_up=True)
    bound = admitted & ~forward & _marked(len(markables), [v.bound for v in verdicts])
    if isinstance(scored, PairCosts):
        return _as_judged(scored, possible, runners_up, ruled, bound, verdicts, admitted)
    urged = _marked(len(markables), [verdict.urged for verdict in verdicts])
    thresholds = np.where(urged, EAGERNESS * evidence.threshold, evidence.threshold)
    tables = (possible, thresholds[:, None])
    rank = partial(_rank_entities, scored, *tables)
    choices = _Choices(*memory.by_rows("rank", tables, rank)) if memory else rank(slice(None))
    anaphoric = choices.wanted[:, 0]
    links = list(_rule_links(verdicts, admitted, anaphoric))
    bound[[mention for rule, mention, _ in links if rule.last_resort]] = False
    seeded = anaphoric & ~ruled
    _release_claimed(markables, bound, choices.antecedents[:, 0], seeded)
    kept = choices.wanted | (bound[:, None] & (choices.shares >= LEAST_PROBABILITY))
    kept[:, 1:] &= np.take_along_axis(runners_up, choices.slots, axis=1)[:, 1:]
    own = _model_offers(choices, kept, seeded, evidence.calibration)
    offers = Offers(own, _rule_offers(links, verdicts))
    return Proposal(offers, np.flatnonzero(bound).tolist(), np.flatnonzero(anaphoric).tolist())


def firmly_linked(
    markables: Sequence[Markable], verdicts: Sequence[Verdict], admitted: Mask
) -> tuple[Mask, Mask]:
    """The pronouns that a link of cost 0 settles, and the markables that one leads forward."""
    ruled, forward = np.zeros((2, len(markables)), bool)
    for verdict in verdicts:
        firm = verdict.rule.cost == 0 and not verdict.rule.last_resort
        if firm and verdict.links:
            links = np.array(verdict.links)
            mentions, targets = links[admitted[links].all(axis=1)].T
            ruled[[m for m in mentions.tolist() if markables[m].pronoun is not None]] = True
            forward[mentions[targets > mentions]] = True
    return ruled, forward


def _banned(verdicts: Sequence[Verdict], candidates: Candidates, of_runners_up: bool) -> Mask:
    banned = np.zeros(candidates.shape, bool)
    for verdict in verdicts:
        if verdict.banned is not None and verdict.rule.spares_favourite == of_runners_up:
            banned |= verdict.banned
    return banned


def _marked(size: int, lists: Sequence[list[int]]) -> Mask:
    marks = np.zeros(size, bool)
    marks[[index for indices in lists for index in indices]] = True
    return marks


def _rule_links(
    verdicts: Sequence[Verdict], admitted: Mask, anaphoric: Mask
) -> Iterator[tuple[Rule, int, int]]:
    is_admitted = admitted.tolist()
    for rule, links, *_ in verdicts:
        for mention, target in links:
            needless = rule.last_resort and anaphoric[mention]
            if is_admitted[mention] and is_admitted[target] and not needless:
                yield rule, mention, target


def _rule_offers(links: Iterable[tuple[Rule, int, int]], verdicts: Sequence[Verdict]) -> Columns:
    """Of several rules that make one link, the last names it. It may have its own confidence."""
    rules = {(a, b) if a < b else (b, a): rule for rule, a, b in links}
    own = {
        (min(link), max(link), verdict.rule.name): confidence
        for verdict in verdicts
        for link, confidence in (verdict.confidences or {}).items()
    }
    columns = (
        [i for i, _ in rules],
        [j for _, j in rules],
        [rule.cost or _LATER * (not rule.precedes) for rule in rules.values()],
        [own.get((i, j, rule.name), rule.confidence) for (i, j), rule in rules.items()],
        [rule.name for rule in rules.values()],
    )
    return tuple(np.array(column, kind) for column, kind in zip(columns, _TYPES, strict=True))


def _model_offers(
    choices: _Choices, kept: Mask, seeded: Mask, calibration: tuple[float, float]
) -> Columns:
    seeds, shares = np.zeros_like(kept), choices.shares
    seeds[:, 0] = seeded
    costs = np.where(seeds, SEED * (1 - shares), 1 - 0.99 * (1 - SEED) * shares).clip(1e-6, 1)
    return _offers(choices.antecedents, kept, costs[kept], calibrated(shares[kept], calibration))


def _offers(
    antecedents: Candidates, kept: Mask, costs: NDArray[Any], confidences: NDArray[Any]
) -> Columns:
    reasons = np.array(["model"], object).repeat(len(costs))
    return antecedents[kept], np.nonzero(kept)[0], costs, confidences, reasons


def _as_judged(
    scored: PairCosts,
    possible: Mask,
    runners_up: Mask,
    ruled: Mask,
    bound: Mask,
    verdicts: Sequence[Verdict],
    admitted: Mask,
) -> Proposal:
    """Pairs that were judged alone are offered at their own costs."""
    costs = np.where(possible & ~ruled[:, None], scored.costs, np.inf)
    kept = np.isfinite(costs) & (runners_up | (costs == costs.min(axis=1, keepdims=True)))
    own = _offers(scored.candidates, kept, costs[kept], 1 - costs[kept])
    links = _rule_links(verdicts, admitted, costs.min(axis=1) <= SEED)
    offers = Offers(own, _rule_offers(links, verdicts))
    return Proposal(offers, np.flatnonzero(bound).tolist(), [])


def calibrated(shares: NDArray[Any], calibration: tuple[float, float]) -> NDArray[np.float64]:
    """Platt scaling: a straight line on the log odds."""
    slope, intercept = calibration
    return expit(slope * logit(shares.astype(np.float64).clip(1e-4, 1 - 1e-4)) + intercept)


def _rank_entities(
    ranking: Ranking,
    possible: Mask,
    thresholds: NDArray[np.float64],
    rows: NDArray[np.intp] | slice,
) -> _Choices:
    """The best candidate of each draft entity gets that entity's whole probability."""
    candidates, drafts, threshold = ranking.candidates[rows], ranking.drafts[rows], thresholds[rows]
    single = probabilities(np.where(possible[rows], ranking.odds[rows], np.float32(IMPOSSIBLE)))
    together = drafts[:, :, None] == drafts[:, None, :]
    leads = np.where(together, single[:, None, :], -1).argmax(axis=2) == np.arange(single.shape[1])
    shares = np.where(leads, (together * single[:, None, :]).sum(axis=2), single)
    order = np.argsort(-shares, axis=1, kind="stable")
    shares = np.take_along_axis(shares, order, axis=1)
    best, nothing = shares[:, :1], 1 - single.sum(axis=1, keepdims=True)
    anaphoric = best >= threshold * (best + nothing + RIVAL_WEIGHT * (1 - nothing - best))
    wanted = anaphoric & (shares >= np.maximum(FALLBACK_ODDS * nothing, LEAST_PROBABILITY))
    return _Choices(np.take_along_axis(candidates, order, axis=1), shares, wanted, order)


def _release_claimed(
    markables: list[Markable], bound: Mask, best: Candidates, seeded: Mask
) -> None:
    """A pronoun needs no antecedent if a noun later in its sentence claims it."""
    for later in np.flatnonzero(seeded & bound[best]).tolist():
        mention, pronoun = markables[later], markables[best[later]]
        if mention.head.sentence == pronoun.head.sentence and not seeded[pronoun.index]:
            bound[pronoun.index] = mention.kind == "possessive"
