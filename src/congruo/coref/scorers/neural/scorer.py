"""Run a network over an analysed document, a block of markables at a time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from congruo import progress
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.scorers.base import IMPOSSIBLE, Ranking, Scores, probabilities
from congruo.coref.scorers.model import CONTEXT_SCALE, Model
from congruo.coref.scorers.neural.draft import Draft
from congruo.coref.scorers.neural.encoder.context import Context, read_excerpts
from congruo.coref.scorers.neural.features.boundaries import Edges
from congruo.coref.scorers.neural.features.candidates import candidates, far_candidates
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.scorers.neural.features.pairs import pair_features
from congruo.coref.scorers.neural.features.table import Column, Table
from congruo.coref.scorers.neural.network import FINALISTS, Encoding, Pass

BLOCK = 192
# A span grows only as far as this sure: a word too few misleads less than a word too many.
SPAN_CERTAINTY = 0.9
GIVEN_BONUS = 1.5  # log odds that a pair gains when both ends are known to be mentions


class NeuralScorer:
    """One or more networks, whose votes are averaged. The first alone finds mentions and spans."""

    def __init__(self, model: Model, scheme: str) -> None:
        self._model, self._setting = model, model.setting(scheme)
        self._knows_singletons = model.trained_scheme(scheme).singletons

    def score(
        self, analysis: Analysis, admitted: NDArray[np.bool_], withheld: NDArray[np.intp]
    ) -> Scores:
        model, table, context = self._model, Table(analysis), None
        if model.encoder is not None:
            excerpts = read_excerpts(analysis, model.encoder)
            context = Context(analysis, excerpts, model.weights[CONTEXT_SCALE])
        encodings = self._encode(analysis, table, context)
        ranking = self._rank(table, context, encodings, withheld)
        if analysis.given is not None:
            ranking = ranking._replace(odds=ranking.odds + GIVEN_BONUS)
        mentions = self._mentions(analysis.markables, encodings[0])
        return Scores(ranking, mentions, self._spans(analysis, encodings[0]))

    def antecedents(
        self, analysis: Analysis, context: Context | None, withheld: NDArray[np.intp]
    ) -> Ranking:
        """Those alone, for a text that the encoder has read already."""
        table = Table(analysis)
        return self._rank(table, context, self._encode(analysis, table, context), withheld)

    def _encode(self, analysis: Analysis, table: Table, context: Context | None) -> list[Encoding]:
        model = self._model
        inputs = Inputs.of(analysis, table, model.vocabulary, context, model.shape.generation)
        return [net.encode(inputs, model.lexicon, self._setting) for net in model.networks]

    def _rank(
        self,
        table: Table,
        context: Context | None,
        encodings: list[Encoding],
        withheld: NDArray[np.intp],
    ) -> Ranking:
        """Score every markable's leading candidates."""
        far, drafts = far_candidates(table), [Draft(table.profiles) for _ in encodings]
        passes = []
        for start in progress.steps("Linking", range(0, table.size, BLOCK)):
            block = range(start, min(start + BLOCK, table.size))
            options = candidates(table, far, block, withheld)
            features = pair_features(table, block, options, context, self._model.shape.generation)
            views = [
                network.rank(encoding, block, options, features, draft)[1]
                for network, encoding, draft in zip(
                    self._model.networks, encodings, drafts, strict=True
                )
            ]
            passes.append(_pooled(views, options) if views[1:] else views[0])
        finalists, odds = map(np.concatenate, zip(*passes, strict=True))
        return Ranking(finalists, odds, drafts[0].labels[finalists])

    def _mentions(self, markables: Sequence[Markable], encoding: Encoding) -> NDArray[np.bool_]:
        likely = self._model.networks[0].mention_scores(encoding)[:, 0] > 0
        if self._knows_singletons:
            return likely
        return likely | [m.kind in ("name", "noun", "coordination") for m in markables]

    def _spans(self, analysis: Analysis, encoding: Encoding) -> NDArray[np.intp]:
        """First and last words: as far out as each mention surely reaches."""
        spans = np.array([(m.head.index, m.head.index) for m in analysis.markables])
        phrases, edges = [m for m in analysis.markables if not m.pronoun], Edges(analysis)
        for start in range(0, len(phrases), BLOCK):
            block = phrases[start : start + BLOCK]
            which = np.array([markable.index for markable in block])
            for side, options in enumerate(edges.sides(block)):
                scores = self._model.networks[0].boundary_scores(encoding, which, side, options)
                spans[which, side] = options.words[np.arange(len(block)), _sure_edge(scores)]
        return spans


def _sure_edge(scores: NDArray[np.float32]) -> NDArray[np.intp]:
    """Of the words that a span surely reaches, the likeliest to be its edge."""
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    reaches = np.cumsum(shares[:, ::-1], axis=1)[:, ::-1]
    return np.where(reaches >= SPAN_CERTAINTY, shares, -1).argmax(axis=1)


def _pooled(views: Sequence[Pass], options: Column) -> Pass:
    """The mean of several networks' probabilities, as log odds again."""
    total = np.zeros(options.shape, np.float32)
    for finalists, scores in views:
        same = finalists[:, :, None] == options[:, None, :]
        total += (probabilities(scores)[:, :, None] * same).sum(axis=1) / len(views)
    slots = np.argsort(-total, axis=1, kind="stable")[:, :FINALISTS]
    shares = np.take_along_axis(total, slots, axis=1)
    nothing = np.maximum(1 - total.sum(axis=1, keepdims=True), 1e-6)
    scores = np.where(shares > 0, np.log(np.maximum(shares, 1e-30) / nothing), IMPOSSIBLE)
    return Pass(np.take_along_axis(options, slots, axis=1), scores.astype(np.float32))
