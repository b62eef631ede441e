"""Run a model over an analysed document, a block of markables at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.offers import Guesses, propose
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markables import Markable
from congruo.coref.rules.constraints import standard_constraints
from congruo.coref.rules.schemes import SCHEMES
from congruo.coref.scorers.base import Proposal
from congruo.coref.scorers.model import CONTEXT_SCALE, Model
from congruo.coref.scorers.neural.encoder.context import Context, read_context
from congruo.coref.scorers.neural.features.boundaries import Edges
from congruo.coref.scorers.neural.features.candidates import candidates, far_candidates
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.features.pairs import pair_features
from congruo.coref.scorers.neural.features.table import Column, Table
from congruo.coref.scorers.neural.network import (
    FINALISTS,
    IMPOSSIBLE,
    Draft,
    Encoding,
    Ranking,
    probabilities,
)
from congruo.solve.constraints import Constraint

BLOCK = 192
# A span grows only as far as this sure: a word too few misleads less than a word too many.
SPAN_CERTAINTY = 0.9
GIVEN_BONUS = 1.5  # log odds that a pair gains when both ends are known to be mentions


class Predictor:
    """A model applied to one document, which must have a markable."""

    def __init__(self, model: Model, scheme: str, analysis: Analysis) -> None:
        self._analysis, table = analysis, Table(analysis)
        self._scheme, self._model = SCHEMES[scheme], model
        self._calibration = model.calibration_for(scheme)
        self._knows_singletons = SCHEMES[model.schemes[scheme]].singletons
        self._networks = model.networks
        context = read_context(analysis, model.encoder) if model.encoder else None
        if context is not None:
            context.standardise(*model.weights[CONTEXT_SCALE])
        inputs = Inputs.of(analysis, table, model.vocabulary, context)
        setting = model.setting(scheme)
        encodings = [network.encode(inputs, model.lexicon, setting) for network in self._networks]
        self.guesses = self._guess(table, context, encodings)
        self._encoding = encodings[0]  # the first network alone finds mentions and spans
        self._mention_scores = self._networks[0].mention_scores(self._encoding)[:, 0]

    def _guess(self, table: Table, context: Context | None, encodings: list[Encoding]) -> Guesses:
        """Score every markable's leading candidates."""
        far, drafts, rankings = (
            far_candidates(table),
            [Draft(table.profiles) for _ in encodings],
            [],
        )
        for start in range(0, table.size, BLOCK):
            block = range(start, min(start + BLOCK, table.size))
            options = candidates(table, far, block)
            features = pair_features(table, block, options, context)
            views = [
                network.rank(encoding, block, options, features, draft)[1]
                for network, encoding, draft in zip(self._networks, encodings, drafts, strict=True)
            ]
            rankings.append(_pooled(views, options) if views[1:] else views[0])
        finalists, scores = map(np.concatenate, zip(*rankings, strict=True))
        return Guesses(finalists, scores, drafts[0].labels[finalists])

    def propose(self, admitted: NDArray[np.bool_], given: bool) -> Proposal:
        guesses = self.guesses._replace(scores=self.guesses.scores + GIVEN_BONUS * given)
        tuned = (self._model.threshold, self._calibration)
        return propose(self._analysis, guesses, self._scheme, admitted, *tuned)

    def constraints(self) -> list[Constraint[Markable, Any]]:
        return standard_constraints(self._analysis)

    def is_mention(self, markable: Markable) -> bool:
        phrase = markable.kind in ("name", "noun", "coordination")
        return self._mention_scores[markable.index] > 0 or (phrase and not self._knows_singletons)

    def spans(self, markables: Sequence[Markable]) -> list[tuple[int, int]]:
        """First and last words: as far out as the mention surely reaches."""
        edges = Edges(self._analysis)
        spans: list[tuple[int, int]] = []
        for start in range(0, len(markables), BLOCK):
            block, ends = markables[start : start + BLOCK], []
            which = np.array([markable.index for markable in block])
            for side, options in enumerate(edges.sides(block)):
                scores = self._networks[0].boundary_scores(self._encoding, which, side, options)
                shares = np.exp(scores - scores.max(axis=1, keepdims=True))
                shares /= shares.sum(axis=1, keepdims=True)
                reaches = np.cumsum(shares[:, ::-1], axis=1)[:, ::-1]
                # Of the words that it surely reaches, the likeliest to be the edge.
                chosen = np.where(reaches >= SPAN_CERTAINTY, shares, -1).argmax(axis=1)
                ends.append(options.words[np.arange(len(block)), chosen].tolist())
            spans += zip(*ends, strict=True)
        return spans


def _pooled(views: Sequence[Ranking], options: Column) -> Ranking:
    """The mean of several networks' probabilities, as log odds again."""
    total = np.zeros(options.shape, np.float32)
    for finalists, scores in views:
        same = finalists[:, :, None] == options[:, None, :]
        total += (probabilities(scores)[:, :, None] * same).sum(axis=1) / len(views)
    slots = np.argsort(-total, axis=1, kind="stable")[:, :FINALISTS]
    shares = np.take_along_axis(total, slots, axis=1)
    nothing = np.maximum(1 - total.sum(axis=1, keepdims=True), 1e-6)
    scores = np.where(shares > 0, np.log(np.maximum(shares, 1e-30) / nothing), IMPOSSIBLE)
    return Ranking(np.take_along_axis(options, slots, axis=1), scores.astype(np.float32))
