"""Turn the network's guesses and the rules into a proposal.

A markable's best antecedent becomes a seed pair, and its runners-up become fallback pairs, which
the decoder turns to if a constraint refuses the seed.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from congruo.coref.lang.base import Language
from congruo.coref.lang.readings import ANY
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markables import Markable
from congruo.coref.rules.bans import allowed_links
from congruo.coref.rules.links import CONFIDENCE, RULES, cataphora
from congruo.coref.rules.schemes import Scheme
from congruo.coref.scorers.base import Offer, Proposal
from congruo.coref.scorers.neural.network import IMPOSSIBLE, probabilities
from congruo.solve.problem import SEED

# All chosen on dev. The best antecedent is wanted if its share reaches the model's threshold,
# beside "no antecedent" and beside its rivals at RIVAL_WEIGHT. A runner-up needs FALLBACK_ODDS
# against "no antecedent". No pair below LEAST_PROBABILITY is offered, even to a bound pronoun.
RIVAL_WEIGHT = 0.15
FALLBACK_ODDS = 0.2
LEAST_PROBABILITY = 0.003
EAGERNESS = 0.55  # the part of the threshold that a pronoun needs in an eager scheme
# A rule's links come before all of the model's, but for these, which a surer one can overrule.
_RULE_COSTS = {"addressee": 0.05, "acronym": 0.05, "cataphora": SEED}


class Guesses(NamedTuple):
    """The model's local guesses: a row for each markable."""

    candidates: NDArray[np.int32]
    scores: NDArray[np.float32]
    drafts: NDArray[np.intp]  # each candidate's draft entity


def propose(
    analysis: Analysis,
    guesses: Guesses,
    scheme: Scheme,
    admitted: NDArray[np.bool_],
    threshold: float,
    calibration: tuple[float, float],
) -> Proposal:
    """Costs for the pairs, and the markables that need an antecedent."""
    markables = analysis.markables
    reasons, ruled, forward = {}, np.zeros(len(markables), bool), np.zeros(len(markables), bool)
    for name in scheme.links:
        for mention, target in RULES[name](analysis):
            if admitted[mention.index] and admitted[target.index]:
                reasons[min(mention.index, target.index), max(mention.index, target.index)] = name
                if name not in _RULE_COSTS:
                    ruled[mention.index] |= mention.pronoun is not None
                    forward[mention.index] |= target.index > mention.index
    possible = admitted[:, None] & admitted[guesses.candidates] & ~forward[:, None]
    possible &= allowed_links(analysis, scheme, guesses.candidates)
    eager = [scheme.eager and _seldom_alone(m, analysis.language) for m in markables]
    thresholds = np.where(eager, EAGERNESS * threshold, threshold)[:, None]
    antecedents, shares, wanted = _rank_entities(guesses, possible, thresholds)
    for pronoun, subject in cataphora(analysis):
        if not wanted[pronoun.index, 0] and admitted[pronoun.index] and admitted[subject.index]:
            reasons[pronoun.index, subject.index] = "cataphora"
            forward[pronoun.index] = True
    seeds = np.zeros_like(wanted)
    seeds[:, 0] = wanted[:, 0] & ~ruled
    bound = _bound(markables, scheme, admitted & ~forward, antecedents[:, 0], seeds[:, 0])
    kept = wanted | (bound[:, None] & (shares >= LEAST_PROBABILITY))
    kept[:, 1:] &= _likely_agree(markables, antecedents[:, 1:])
    # A bound pronoun with no antecedent on offer may take a later phrase of its sentence.
    stranded, sentence = bound & ~kept.any(axis=1), np.array([m.head.sentence for m in markables])
    later = stranded[antecedents] & (sentence[:, None] == sentence[antecedents])
    kept |= later & ~kept.any(axis=1, keepdims=True) & (shares >= LEAST_PROBABILITY)
    costs = np.where(seeds, SEED * (1 - shares), 1 - 0.99 * (1 - SEED) * shares).clip(1e-6, 1)
    confidences = calibrated(shares[kept], calibration)
    columns = (antecedents[kept], np.nonzero(kept)[0], costs[kept], confidences)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    offers = [Offer(i, j, cost, confidence, "model") for i, j, cost, confidence in rows]
    offers += [
        Offer(i, j, _RULE_COSTS.get(name, 0), CONFIDENCE[name], name)
        for (i, j), name in reasons.items()
    ]
    return Proposal(offers, np.flatnonzero(bound).tolist(), np.flatnonzero(wanted[:, 0]).tolist())


def calibrated(shares: NDArray[Any], calibration: tuple[float, float]) -> NDArray[np.float64]:
    """Platt scaling: a straight line on the log odds."""
    slope, intercept = calibration
    return expit(slope * logit(shares.astype(np.float64).clip(1e-4, 1 - 1e-4)) + intercept)


def _seldom_alone(markable: Markable, language: Language) -> bool:
    """German *es* is the exception: more often than not it stands for no noun."""
    vague = language.grammatical_gender and markable.family == "it"
    return markable.kind == "personal" and markable.person in (0, 3) and not vague


def _likely_agree(markables: list[Markable], candidates: NDArray[np.int32]) -> NDArray[np.bool_]:
    """The model may overrule what the forms suggest in its first choice, but not in a later one."""
    likely = np.array([markable.likely for markable in markables])
    pronouns = np.array([m.likely if m.pronoun and m.person == 3 else ANY for m in markables])
    return (pronouns[:, None] & likely[candidates]) > 0


def _rank_entities(
    guesses: Guesses, possible: NDArray[np.bool_], threshold: NDArray[np.float64]
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.bool_]]:
    """Each row's antecedents, best first, their probabilities, and which of them are wanted.

    The best candidate of each draft entity gets that entity's whole probability.
    """
    single = probabilities(np.where(possible, guesses.scores, np.float32(IMPOSSIBLE)))
    together = guesses.drafts[:, :, None] == guesses.drafts[:, None, :]
    leads = np.where(together, single[:, None, :], -1).argmax(axis=2) == np.arange(single.shape[1])
    shares = np.where(leads, (together * single[:, None, :]).sum(axis=2), single)
    order = np.argsort(-shares, axis=1, kind="stable")
    shares = np.take_along_axis(shares, order, axis=1)
    best, nothing = shares[:, :1], 1 - single.sum(axis=1, keepdims=True)
    anaphoric = best >= threshold * (best + nothing + RIVAL_WEIGHT * (1 - nothing - best))
    wanted = anaphoric & (shares >= np.maximum(FALLBACK_ODDS * nothing, LEAST_PROBABILITY))
    return np.take_along_axis(guesses.candidates, order, axis=1), shares, wanted


def _bound(
    markables: list[Markable],
    scheme: Scheme,
    eligible: NDArray[np.bool_],
    best: NDArray[np.int32],
    seeded: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """Relative pronouns and third-person possessives, unless a noun after them claims them."""
    bound = eligible & [m.kind in scheme.bound and m.person in (0, 3) for m in markables]
    for later in np.flatnonzero(seeded & bound[best]).tolist():
        mention, pronoun = markables[later], markables[best[later]]
        if mention.head.sentence == pronoun.head.sentence and not seeded[pronoun.index]:
            bound[pronoun.index] = mention.kind == "possessive"
    return bound
