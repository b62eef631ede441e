"""Run a model over an analysed document, a block of markables at a time."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.analysis import Analysis
from congruo.coref.backend import Backend
from congruo.coref.encoder.context import read_context
from congruo.coref.features.boundaries import Edges
from congruo.coref.features.candidates import candidates, far_candidates
from congruo.coref.features.inputs import Inputs
from congruo.coref.features.pairs import pair_features
from congruo.coref.features.table import Column, Table
from congruo.coref.markables import Markable
from congruo.coref.model import CONTEXT_SCALE, Model
from congruo.coref.network import Draft, Network

BLOCK = 192


class Guesses(NamedTuple):
    """The model's local guesses: a row for each markable."""

    candidates: Column
    scores: NDArray[np.float32]
    drafts: NDArray[np.intp]  # each candidate's draft entity
    is_mention: NDArray[np.bool_]


class Predictor:
    """A model applied to one document, which must have a markable."""

    def __init__(self, model: Model, scheme: str, analysis: Analysis) -> None:
        self._analysis, self._table = analysis, Table(analysis)
        self._network = Network(Backend(model.weights))
        self._context = read_context(analysis, model.encoder) if model.encoder else None
        if self._context is not None:
            self._context.standardise(*model.weights[CONTEXT_SCALE])
        inputs = Inputs.of(analysis, self._table, model.vocabulary, self._context)
        self._encoding = self._network.encode(inputs, model.lexicon, model.setting(scheme))

    def guesses(self) -> Guesses:
        """Score every markable's leading candidates."""
        table, rankings = self._table, []
        far, draft = far_candidates(table), Draft(table.profiles)
        for start in range(0, table.size, BLOCK):
            block = range(start, min(start + BLOCK, table.size))
            options = candidates(table, far, block)
            features = pair_features(table, block, options, self._context)
            rankings.append(self._network.rank(self._encoding, block, options, features, draft)[1])
        finalists, scores = map(np.concatenate, zip(*rankings, strict=True))
        is_mention = self._network.mention_scores(self._encoding)[:, 0] > 0
        return Guesses(finalists, scores, draft.labels[finalists], is_mention)

    def spans(self, markables: list[Markable], certainty: float) -> list[tuple[int, int]]:
        """First and last words: as far out as the mention reaches with this probability."""
        edges = Edges(self._analysis)
        spans: list[tuple[int, int]] = []
        for start in range(0, len(markables), BLOCK):
            block, ends = markables[start : start + BLOCK], []
            which = np.array([markable.index for markable in block])
            for side, options in enumerate(edges.sides(block)):
                scores = self._network.boundary_scores(self._encoding, which, side, options)
                shares = np.exp(scores - scores.max(axis=1, keepdims=True))
                shares /= shares.sum(axis=1, keepdims=True)
                reaches = np.cumsum(shares[:, ::-1], axis=1)[:, ::-1]
                # Of the words that it surely reaches, the likeliest to be the edge.
                chosen = np.where(reaches >= certainty, shares, -1).argmax(axis=1)
                ends.append(options.words[np.arange(len(block)), chosen].tolist())
            spans += zip(*ends, strict=True)
        return spans
