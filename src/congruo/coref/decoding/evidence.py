"""A parsed and scored document: all that decoding needs, however often it runs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from congruo.coref.decoding.verdicts import Verdict
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.lookup import Lookup
from congruo.coref.mentions.markable import Markable, Span
from congruo.coref.mentions.spans import ud_head
from congruo.coref.rules.base import Mask
from congruo.coref.scorers.base import Scores
from congruo.document import Document, Mention
from congruo.solve.constraints import Constraint


@dataclass
class Evidence:
    """A document's analysis, the model's scores for it, and what the rules say of it."""

    document: Document
    analysis: Analysis
    scheme: str
    admitted: Mask  # the markables that can be mentions
    scores: Scores
    verdicts: list[Verdict]
    threshold: float  # the share of the probability that an antecedent needs
    calibration: tuple[float, float]  # a slope and an intercept on a link's log odds
    has_encoder: bool = False  # the model that gave the scores
    knows_scheme: bool = False  # it has learned this scheme, and so what a mention is in it

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self.document.text, self.analysis)

    def but(self, **changes: Any) -> Evidence:
        """A changed copy, which shares the index of wordings."""
        changed = replace(self, **changes)
        changed.lookup = self.lookup
        return changed

    @property
    def constraints(self) -> list[Constraint[Markable, Any]]:
        return [v.constraint for v in self.verdicts if v.constraint is not None]

    def mention(self, markable: Markable, span: Span | None = None) -> Mention:
        """A markable as a mention, by default over its bare phrase."""
        first, last = span or (markable.left, markable.right)
        words = self.analysis.parse.words
        start, end = words[first].start, words[last].end
        head = ud_head(markable, (first, last), self.analysis.language.people.titles)
        text = self.document.text[start:end]
        return Mention(start, end, text, range(first, last + 1), head, markable.kind)
