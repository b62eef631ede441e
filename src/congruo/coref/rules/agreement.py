"""Agreement in number, gender and semantic class."""

from __future__ import annotations

import numpy as np

from congruo.coref.lang.readings import (
    ANY,
    COLLECTIVE,
    FEMININE,
    MASCULINE,
    NEUTER,
    NEUTER_PERSON,
    PLURAL,
)
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Candidates, Mask, Rule
from congruo.solve.constraints import Constraint


class Agreement(Constraint[Markable, tuple[int, bool]]):
    """A set with a pronoun needs one reading that fits all: *sie* is singular for all, or plural.

    So does one with a man's or a woman's name. Nouns alone need not agree: *the attacks ...
    September 11*. Whether a relative pronoun is feminine or plural is only the tagger's guess.
    """

    def summarise(self, mention: Markable) -> tuple[int, bool] | None:
        if mention.kind == "relative" and not mention.readings & (MASCULINE | NEUTER):
            return None
        named = mention.kind == "name" and mention.readings in (MASCULINE, FEMININE)
        binding = named or mention.pronoun is not None
        many = mention.kind == "noun" and mention.likely == PLURAL and mention.readings != ANY
        return None if mention.readings == ANY else (PLURAL if many else mention.readings, binding)

    def allows(self, first: tuple[int, bool], second: tuple[int, bool]) -> bool:
        readings, binding = self.merge(first, second)
        return bool(readings) or not binding

    def merge(self, larger: tuple[int, bool], smaller: tuple[int, bool]) -> tuple[int, bool]:
        return larger[0] & smaller[0], larger[1] or smaller[1]


class SemanticClass(Constraint[Markable, int]):
    """People, places and things, and times are never one another; one person is no institution.

    A summary has a bit for each class that the set can still have.
    """

    INDIVIDUAL, PEOPLE, THING, TIME = 1, 2, 4, 8

    def summarise(self, mention: Markable) -> int | None:
        traits = mention.traits
        if mention.family == "I":
            return self.INDIVIDUAL | self.PEOPLE
        if mention.kind not in ("noun", "name") or mention.role == "compound":
            return None
        if traits["person"] >= 0.9:
            named = mention.kind == "name" and mention.readings in (MASCULINE, FEMININE)
            return self.INDIVIDUAL if named else self.INDIVIDUAL | self.PEOPLE
        if mention.kind == "noun" and traits["group"] >= 0.85:
            return self.PEOPLE | self.THING | self.TIME
        if traits["time"] >= 0.9:
            return self.TIME
        if (
            mention.kind == "noun"
            and traits["place"] + traits["artifact"] + traits["matter"] >= 0.95
        ):
            return self.THING
        return None

    def allows(self, first: int, second: int) -> bool:
        return bool(first & second)

    def merge(self, larger: int, smaller: int) -> int:
        return larger & smaller


class GrammaticalGender(Rule):
    """A pronoun takes the grammatical gender of the noun that it picks up.

    This binds single links, not sets: *der Ort ... er ... die Stadt ... sie* is one entity.
    A *Sie* that may be the polite one also takes any person. A relative pronoun's place says more
    than the tagger's guess at a gender.
    """

    name = "gender"

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask | None:
        if not analysis.language.grammatical_gender:
            return None
        markables = analysis.markables
        pronouns = np.array(
            [
                m.likely if m.pronoun and m.is_third_person and m.kind != "relative" else ANY
                for m in markables
            ]
        )
        antecedents = np.array([grammatical_readings(m) for m in markables])
        polite = np.array([m.may_be_polite for m in markables])
        people = np.array([m.traits["person"] > 0.5 or m.family == "he" for m in markables])
        agree = (pronouns[:, None] & antecedents[candidates]) > 0
        return ~agree & ~(polite[:, None] & people[candidates])


def grammatical_readings(markable: Markable) -> int:
    """The readings open to a pronoun that picks this markable up, where its form shows them."""
    if markable.pronoun and markable.person == 3:
        return markable.readings & ~NEUTER_PERSON  # only a noun licenses es ... sie
    shown = markable.head.pos == "NOUN" and markable.determiner in ("definite", "indefinite")
    if not shown or markable.kind == "coordination" or markable.likely == PLURAL:
        return ANY
    return markable.likely | markable.readings & COLLECTIVE


class LikelyAgreement(Rule):
    """The model may overrule what the forms suggest in its first choice, but not in a later one."""

    name = "likely-agreement"
    spares_favourite = True

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        markables = analysis.markables
        likely = np.array([markable.likely for markable in markables])
        pronouns = np.array([m.likely if m.pronoun and m.person == 3 else ANY for m in markables])
        return (pronouns[:, None] & likely[candidates]) == 0
