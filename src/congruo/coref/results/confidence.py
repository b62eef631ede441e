"""How likely it is that a name is right for a mention.

A link's confidence says that two mentions corefer. A name can be many links away, so this goes by
all the ways in which the model's guesses lead from the mention to one that bears the name. A
logistic regression calibrates that. `tools/fit_confidence.py` fits its weights: one set
for the models with an encoder, and one for those without.
"""

from __future__ import annotations

import functools
import heapq
import json
import math
import operator
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Settlement
from congruo.coref.mentions.markable import Markable
from congruo.coref.results.naming import Naming
from congruo.coref.scorers.base import IMPOSSIBLE, Ranking, probabilities

WEIGHTS = Path(__file__).with_name("confidence.json")
WEIGHTS_VERSION = 2
_LEAST_PROBABILITY = 0.002  # a guess below this is passed over
_SUREST = 0.999  # only a user's correction is surer
Features = dict[str, float]


class Guesses:
    """Each mention's antecedents with their probabilities, and the links that were made."""

    def __init__(self, evidence: Evidence, settled: Settlement) -> None:
        self.markables = evidence.analysis.markables
        self.tier = tier_of(evidence)
        self.cluster_of = {m: cluster[0] for cluster in settled.clusters for m in cluster}
        self.antecedents = _model_guesses(evidence, settled)
        self.links: dict[int, dict[int, float]] = defaultdict(dict)
        ranked = isinstance(evidence.scores.antecedents, Ranking)
        for i, j, _, confidence, reason in settled.links:
            self.links[i][j] = self.links[j][i] = (
                confidence if reason == "correction" else min(confidence, _SUREST)
            )
            if reason != "model" or not ranked:
                row = {k: p * (1 - confidence) for k, p in self.antecedents[j].items()}
                self.antecedents[j] = row | {i: row.get(i, 0) + confidence}

    def by_entity(self, mention: int) -> dict[int, float]:
        """The probability of each cluster, by its first markable."""
        shares: dict[int, float] = defaultdict(float)
        for antecedent, probability in self.antecedents[mention].items():
            shares[self.cluster_of[antecedent]] += probability
        return shares


def _model_guesses(evidence: Evidence, settled: Settlement) -> dict[int, dict[int, float]]:
    guesses: dict[int, dict[int, float]] = defaultdict(dict)
    ranking = evidence.scores.antecedents
    if not isinstance(ranking, Ranking):
        return guesses
    possible = settled.admitted[ranking.candidates] & (ranking.candidates >= 0)
    for verdict in settled.verdicts or evidence.verdicts:
        if verdict.banned is not None and not verdict.rule.spares_favourite:
            possible &= ~verdict.banned
    shares = probabilities(np.where(possible, ranking.odds, np.float32(IMPOSSIBLE)))
    kept = shares >= _LEAST_PROBABILITY
    columns = (np.nonzero(kept)[0], ranking.candidates[kept], shares[kept])
    for mention, antecedent, share in zip(*(column.tolist() for column in columns), strict=True):
        guesses[mention][antecedent] = share
    return guesses


class Support:
    """What speaks for one name among some mentions of an entity, of which `bearers` have it."""

    def __init__(
        self, guesses: Guesses, members: Sequence[Markable], naming: Naming, bearers: set[int]
    ) -> None:
        self._guesses, self.naming, self.bearers = guesses, naming, bearers
        self._members, self._ordered = sorted(m.index for m in members), sorted(bearers)
        self._flow = self._flows()
        self._path = self._best_paths(operator.mul)
        self._weakest = self._best_paths(min)
        self._phrases = [m.index for m in members if not m.pronoun]

    def weakest_link(self, mention: Markable) -> float:
        """The highest link threshold under which the mention stays joined to the name."""
        return self._weakest.get(mention.index, 0.0)

    def confidence(self, mention: Markable) -> float:
        """The probability that the name is right for a mention."""
        if self._path.get(mention.index) == 1:
            return 1.0
        weights = _weights(self._guesses.tier)[regression_for(mention)]
        odds = sum(weights.get(name, 0) * value for name, value in self.features(mention).items())
        return min(1 / (1 + math.exp(-odds)), _SUREST)

    def features(self, mention: Markable) -> Features:
        """The regression's inputs."""
        index, guesses, source = mention.index, self._guesses, self.naming.source
        shares = guesses.by_entity(index)
        nothing = 1 - sum(shares.values())
        own = shares.pop(guesses.cluster_of[index], 0.0)
        earlier = bisect_left(self._ordered, index)
        nearest = guesses.markables[self._ordered[max(earlier - 1, 0)]]
        direct = sum(p for k, p in guesses.antecedents[index].items() if k in self.bearers)
        between = bisect_left(self._members, index) - bisect_left(self._members, nearest.index)
        return {
            "intercept": 1,
            "flow": _log_odds(self._flow.get(index, 0)),
            "path": _log_odds(self._path.get(index, 0)),
            "weakest link": _log_odds(self.weakest_link(mention)),
            "own entity": _log_odds(own),
            "rival": _log_odds(max(shares.values(), default=0)),
            "no antecedent": _log_odds(nothing),
            "direct": direct,
            "sentences": math.log1p(abs(mention.head.sentence - nearest.head.sentence)),
            "mentions between": math.log1p(abs(between)),
            "name comes later": not earlier,
            "bearers": math.log(len(self.bearers)),
            "share of bearers": len(self.bearers) / max(len(self._phrases), 1),
            "proper name": self.naming.proper,
            "person": nearest.traits["person"],
            "disagrees": not (source or nearest).likely & mention.likely,
            "minor role": nearest.role in ("compound", "nmod", "obl"),
            "subject": nearest.role == "subj",
            "coordination": nearest.kind == "coordination",
            "other voice": nearest.voice != mention.voice,
            "in speech": mention.voice > 0,
            "before a clause": _stands_for_clause(mention),
            "plural name": self.naming.name.plural,
            "name with a name in it": bool(self.naming.inner),
            "same sentence": mention.head.sentence == nearest.head.sentence,
            f"role {mention.role}": mention.role in ("subj", "obj", "obl"),
            f"kind {mention.kind}": 1,
            f"family {mention.family}": bool(mention.family),
        }

    def _flows(self) -> dict[int, float]:
        """The probability that antecedents, drawn at random, join a mention to a bearer."""
        antecedents, first = self._guesses.antecedents, self._ordered[0]
        reached: dict[int, float] = defaultdict(float, {first: 1.0})  # from the first bearer
        for mention in reversed(self._members[: bisect_left(self._members, first) + 1]):
            for antecedent, probability in antecedents[mention].items():
                reached[antecedent] += reached[mention] * probability
        flow: dict[int, float] = {}
        for mention in self._members:
            onward = sum(p * flow.get(k, 0) for k, p in antecedents[mention].items())
            met = 1.0 if mention in self.bearers else reached[mention]
            flow[mention] = met + (1 - met) * onward
        return flow

    def _best_paths(self, extend: Callable[[float, float], float]) -> dict[int, float]:
        """The best value of a path of links from each mention to a bearer."""
        members, best = set(self._members), dict[int, float]()
        queue = [(-1.0, bearer) for bearer in self._ordered]
        while queue:
            negated, mention = heapq.heappop(queue)
            if mention not in best:
                best[mention] = -negated
                for other, confidence in self._guesses.links[mention].items():
                    if other in members and other not in best:
                        heapq.heappush(queue, (-extend(-negated, confidence), other))
        return best


def tier_of(evidence: Evidence) -> str:
    """Which set of weights serves the model that scored a document."""
    return "accurate" if evidence.has_encoder else "fast"


def regression_for(mention: Markable) -> str:
    """Which of a set's regressions serves a mention."""
    if mention.pronoun is None:
        return "phrases"
    plain = mention.is_third_person and mention.kind in ("personal", "possessive")
    return "third person" if plain else "other pronouns"


def _stands_for_clause(mention: Markable) -> bool:
    """It may: *It takes courage to ask.*"""
    verb = mention.head.head
    if mention.family != "it" or mention.kind != "personal" or verb is None:
        return False
    return any(part.child("comp", "xcomp", "relcl") for part in (verb, verb.child("pred")) if part)


def _log_odds(probability: float) -> float:
    clipped = min(max(probability, _LEAST_PROBABILITY), 1 - _LEAST_PROBABILITY)
    return math.log(clipped / (1 - clipped))


@functools.cache
def _weights(tier: str) -> Mapping[str, Mapping[str, float]]:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))[tier]["weights"]
