"""A contract's defined terms."""

from __future__ import annotations

import numpy as np

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.definitions import find_definitions
from congruo.coref.rules.base import Candidates, Mask, Pairs, Rule


class DefinedTerm(Rule):
    """After *Acme Ltd (the "Seller")*, *the Seller* is Acme Ltd, and nobody else."""

    name = "defined-term"
    confidence = 0.95
    precedes = True

    def links(self, analysis: Analysis) -> Pairs:
        return [(use, found.phrase) for found in find_definitions(analysis) for use in found.uses]

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        banned = np.zeros(candidates.shape, bool)
        for phrase, uses, _ in find_definitions(analysis):
            own = [markable.index for markable in (phrase, *uses)]
            banned[own[1:]] = ~np.isin(candidates[own[1:]], own)
        return banned
