"""A parsed and scored document: all that decoding needs, however often it runs."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.lookup import Lookup
from congruo.coref.mentions.markables import Markable
from congruo.coref.results.spans import Span, adapt, ud_head, untangle
from congruo.coref.rules.schemes import SCHEMES
from congruo.coref.scorers.base import Scorer
from congruo.coref.scorers.model import Model
from congruo.coref.scorers.neural.scorer import Predictor
from congruo.coref.scorers.paper.scorer import PaperScorer
from congruo.document import Document, Mention
from congruo.solve.constraints import Constraint

Rules: TypeAlias = list[Constraint[Markable, Any]]


class Evidence:
    """A document's analysis, and the model's scores for it."""

    def __init__(self, document: Document, analysis: Analysis, model: Model, scheme: str) -> None:
        self.text, self.id, self.analysis = document.text, document.id, analysis
        self._model, self._scheme_name, self.scheme = model, scheme, SCHEMES[scheme]

    @cached_property
    def scorer(self) -> Scorer:
        """There is none for a document without markables."""
        if self._model.neighbours:
            return PaperScorer(self._model, self.scheme, self.analysis)
        return Predictor(self._model, self._scheme_name, self.analysis)

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self.text, self.analysis)

    def admitted(self) -> NDArray[np.bool_]:
        """The markables that can be mentions."""
        given = self.analysis.given
        admits = self.scheme.admits if given is None else given.__contains__
        return np.array([admits(markable) for markable in self.analysis.markables], bool)

    def mentions(self, indices: Iterable[int]) -> dict[int, Mention]:
        """These markables with their final spans. One whose span another took is left out."""
        analysis = self.analysis
        markables = [analysis.markables[index] for index in sorted(set(indices))]
        spans: Iterable[Span | None]
        if analysis.given is not None:
            spans = [analysis.given.get(m, (m.left, m.right)) for m in markables]
        else:
            found = zip(markables, self.scorer.spans(markables), strict=True)
            tokens = analysis.parse.tokens
            spans = untangle(markables, [adapt(m, span, tokens, self.scheme) for m, span in found])
        return {m.index: self.mention(m, s) for m, s in zip(markables, spans, strict=True) if s}

    def mention(self, markable: Markable, span: Span | None = None) -> Mention:
        """A markable as a mention, by default over its bare phrase."""
        first, last = span or (markable.left, markable.right)
        words = self.analysis.parse.words
        start, end = words[first].start, words[last].end
        head = ud_head(markable, (first, last), self.analysis.language.titles)
        return Mention(
            start, end, self.text[start:end], range(first, last + 1), head, markable.kind
        )
