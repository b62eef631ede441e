"""Markables that a scheme does not count as mentions."""

from __future__ import annotations

from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Rule


class NoPredicatives(Rule):
    """*Ida is a nurse* only describes her."""

    name = "predicative"

    def excludes(self, markable: Markable) -> bool:
        return markable.describes


class NoCompoundParts(Rule):
    """*Art* in *art museum* refers to nothing. A name in that place does."""

    name = "compound"

    def excludes(self, markable: Markable) -> bool:
        pronoun = markable.kind in ("relative", "reflexive")
        return markable.role == "compound" and markable.kind != "name" and not pronoun


class NoRelatives(Rule):
    """Most corpora leave relative pronouns out."""

    name = "no-relatives"

    def excludes(self, markable: Markable) -> bool:
        return markable.kind == "relative"


class NoReflexives(Rule):
    """Some corpora leave reflexives out."""

    name = "no-reflexives"

    def excludes(self, markable: Markable) -> bool:
        return markable.kind == "reflexive"
