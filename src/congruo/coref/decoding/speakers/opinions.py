"""What the coreference model takes each turn's *I* and *you* for, as a second opinion."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.speakers.classifier import Costs
from congruo.coref.decoding.speakers.roster import NOBODY, Roster
from congruo.coref.decoding.speakers.scene import Scene
from congruo.coref.scorers.base import Ranking, probabilities

WEIGHT = 1.0  # nats for an entity that the model is sure of; chosen on the dev files
_FEW = 4  # antecedents of a pronoun that count
_NEGLIGIBLE = 0.02


def with_opinions(costs: Costs, scene: Scene, evidence: Evidence, roster: Roster) -> Costs:
    """Lower each candidate's costs by the probability that the model's links lead to it."""
    scored, turns = evidence.scores.antecedents, evidence.analysis.dialogue.turns
    waiting = sorted(m.index for turn in turns for m in turn.selves + turn.hearers)
    if not isinstance(scored, Ranking) or not waiting:
        return costs
    shares = probabilities(scored.odds[waiting]) * (scored.candidates[waiting] >= 0)
    best = np.argsort(-shares, axis=1)[:, :_FEW]
    rows = (np.take_along_axis(t, best, axis=1) for t in (scored.candidates[waiting], shares))
    beliefs = {
        m.index: {roster.entity(turn.tag.subject): 1.0}
        for turn in turns
        if turn.tag and turn.tag.sure
        for m in turn.selves
    }
    tagged = set(beliefs)
    for pronoun, antecedents, weights in zip(waiting, *(t.tolist() for t in rows), strict=True):
        own: dict[int, float] = defaultdict(float)
        for antecedent, weight in zip(antecedents, weights, strict=True):
            known = beliefs.get(antecedent, {int(roster.of[antecedent]): 1.0})
            for entity, share in known.items():
                own[entity] += weight * share
        beliefs.setdefault(pronoun, {e: share for e, share in own.items() if share > _NEGLIGIBLE})
    gains = np.zeros((2, *scene.candidates.shape), np.float32)
    for number, (turn, candidates) in enumerate(zip(turns, scene.candidates.tolist(), strict=True)):
        for role, pronouns in enumerate((turn.selves, turn.hearers)):
            if pronouns and pronouns[0].index not in tagged:
                belief = beliefs[pronouns[0].index]
                gains[role, number] = [belief.get(entity, 0) for entity in candidates]
    gains *= WEIGHT * (scene.candidates != NOBODY)
    return Costs(costs.speaker - gains[0], costs.addressee - gains[1], costs.ties)
