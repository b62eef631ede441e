"""What determiners and attributes say of identity."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Candidates, Mask, Rule, Values


class Contrast(Values):
    """One noun with opposed attributes names two things: *the upper deck*, *the lower deck*.

    So it does with two numbers, names or owners: *room 12*, *room 14*; *my aunt*, *your aunt*.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.contrasts, self.by_head = analysis.language.contrasts, analysis.by_head

    def summarise(self, mention: Markable) -> dict[tuple[str, Any], Any] | None:
        if mention.kind not in ("noun", "name"):
            return None
        return {(mention.stem, scale): value for scale, value in self._values(mention)} or None

    def _values(self, mention: Markable) -> Iterator[tuple[Any, Any]]:
        head = mention.head
        name = head.child("name")
        titled = name and name.index > head.index and head.lower == head.lemma
        if titled and head.pos == "NOUN" and mention.names and mention.determiner != "possessive":
            yield ("name", len(mention.names)), mention.names[-1]
        for child in head.children:
            owner = self.by_head.get(child) if child.rel == "poss" else None
            if child.rel in ("amod", "compound") and child.lower in self.contrasts:
                yield self.contrasts[child.lower]
            elif child.rel == "nummod":
                yield ("number", child.form.isdigit(), child.index < head.index), child.lower
            elif owner and owner.family in ("I", "you"):
                yield ("owner", owner.voice), owner.family


class Other(Rule):
    """*The other man* is not *the man*."""

    name = "other"

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        others = analysis.language.others
        other = np.array(
            [any(c.lower in others for c in m.head.children) for m in analysis.markables]
        )
        return other[:, None] & ~other[candidates]


class Indefinite(Rule):
    """*A man* is someone new, unless it is an apposition or a reflexive's subject.

    The parser misses many an apposition, so a phrase after a comma, bracket or dash may be one.
    """

    name = "indefinite"

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        markables, tokens = analysis.markables, analysis.parse.tokens
        new = np.array([m.determiner == "indefinite" and m.head.rel != "appos" for m in markables])
        set_off = np.array([tokens[m.left - 1].pos == "PUNCT" for m in markables])
        reflexive = np.array([m.kind == "reflexive" for m in markables])
        sentence = np.array([m.head.sentence for m in markables])
        beside = sentence[:, None] == sentence[candidates]
        return new[:, None] & ~(beside & (set_off[:, None] | reflexive[candidates]))
