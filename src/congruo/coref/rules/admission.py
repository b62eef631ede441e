"""Markables that a scheme does not count as mentions."""

from __future__ import annotations

from collections.abc import Iterable

from congruo.coref.lang.syntax import Token
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Rule


class NoPredicatives(Rule):
    """*Ida is a nurse* only describes her.

    A predicate may refer if it has a clause of its own, or if it is definite and comes before its
    subject: in *Ihr Vater war Karl Roth*, the parser can only guess which is which.
    """

    name = "predicative"

    def excludes(self, markable: Markable) -> bool:
        if not markable.describes or markable.head.child("relcl"):
            return False
        if markable.set_off and markable.determiner == "none" and _follows_a_cry(markable.head):
            return False  # Du bist gerecht, o König.
        definite = markable.determiner in ("definite", "possessive", "demonstrative")
        return not (definite and _precedes_subject(markable))


def _follows_a_cry(token: Token) -> bool:
    return any(child.pos == "INTJ" for child in token.children)


def _precedes_subject(predicate: Markable) -> bool:
    """The parser can take a name in the subject's place for a second predicate."""
    verb = predicate.head.head
    return verb is not None and any(
        child.rel == "subj" or (child.rel, child.pos) == ("pred", "PROPN")
        for child in verb.children
        if child.index > predicate.right
    )


class NoCompoundParts(Rule):
    """*Art* in *art museum* refers to nothing. A name in that place does."""

    name = "compound"

    def excludes(self, markable: Markable) -> bool:
        head = markable.head
        modifies = head.head is not None and head.index < head.head.index and not head.child("det")
        return markable.role == "compound" and markable.kind in ("noun", "other") and modifies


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


class NoTitle(Rule):
    """Some corpora begin below the headline."""

    name = "no-title"

    def excludes(self, markable: Markable) -> bool:
        return markable.in_title


class NoOthers(Rule):
    """Some corpora leave out numbers, indefinite pronouns and place adverbs."""

    name = "no-others"

    def excludes(self, markable: Markable) -> bool:
        return markable.kind == "other"


class NoAppositions(Rule):
    """Some corpora take *Ida Roth, the mayor* for one mention.

    The apposition still carries links, and is left out only when the entities are listed.
    """

    name = "no-appositions"

    def among(self, entity: Iterable[Markable]) -> list[Markable]:
        """The mentions of an entity that are in apposition to another of them."""
        phrases = [markable for markable in entity if not markable.pronoun]
        heads = {markable.head for markable in phrases}
        return [m for m in phrases if m.head.rel == "appos" and m.head.head in heads]
