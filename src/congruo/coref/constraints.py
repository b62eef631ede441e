"""The hard linguistic constraints. docs/rules.md has an example and gold figures for each."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from congruo.coref.analysis import Analysis
from congruo.coref.markables import Markable
from congruo.coref.readings import ANY
from congruo.coref.syntax import ARGUMENTS
from congruo.solve.constraints import Constraint, Exclusion, Marks

_COPULAS = frozenset("be become remain seem call name sein werden bleiben heißen nennen".split())


class Binding(Exclusion[Markable]):
    """Syntax keeps certain pairs of markables apart, and so their sets."""

    def __init__(self, markables: Sequence[Markable]) -> None:
        self.banned: dict[int, list[int]] = defaultdict(list)
        for first, second in self.exclusive(markables):
            self.banned[first.index].append(second.index)
            self.banned[second.index].append(first.index)

    @abstractmethod
    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        """The pairs that cannot corefer."""

    def summarise(self, mention: Markable) -> Marks | None:
        index = mention.index
        return ({index}, set(self.banned[index])) if index in self.banned else None


class ClauseBound(Binding):
    """A verb's subject and objects differ, unless one is a reflexive: *He thanked him.*"""

    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        arguments = defaultdict(list)
        for markable in markables:
            verb = markable.head.head
            # mich, dir and uns serve as reflexives too.
            reflexive = markable.kind == "reflexive" or (
                markable.person in (1, 2) and markable.role != "subj"
            )
            argument = markable.head.rel in ARGUMENTS and not reflexive
            if argument and verb and verb.pos == "VERB" and verb.lemma not in _COPULAS:
                arguments[verb].append(markable)
        for clause in arguments.values():
            # Two phrases in one role are a parser's slip, often for an apposition.
            yield from ((a, b) for a, b in combinations(clause, 2) if a.role != b.role)


class NpBound(Binding):
    """A noun phrase differs from its possessor, attributes and conjuncts: *her manager*."""

    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        for markable in markables:
            parent = markable.parent
            if parent is None or markable.kind == "reflexive":
                continue
            # "the city of Graz" and "all of them" can name one thing twice.
            restates = markable.head.rel in ("nmod", "compound") and (
                markable.kind == "name" or parent.kind not in ("noun", "coordination")
            )
            if parent.kind == "coordination" or not restates:
                yield markable, parent


class Agreement(Constraint[Markable, tuple[int, bool]]):
    """A set with a pronoun needs one reading that fits all: *sie* is singular for all, or plural.

    Nouns alone need not agree: *the attacks ... September 11*.
    """

    def summarise(self, mention: Markable) -> tuple[int, bool] | None:
        return None if mention.readings == ANY else (mention.readings, mention.pronoun is not None)

    def allows(self, first: tuple[int, bool], second: tuple[int, bool]) -> bool:
        readings, has_pronoun = self.merge(first, second)
        return bool(readings) or not has_pronoun

    def merge(self, larger: tuple[int, bool], smaller: tuple[int, bool]) -> tuple[int, bool]:
        return larger[0] & smaller[0], larger[1] or smaller[1]


class SemanticClass(Constraint[Markable, int]):
    """People, places and things, and times are never one another."""

    PERSON, THING, TIME = range(3)

    def summarise(self, mention: Markable) -> int | None:
        traits = mention.traits
        if mention.family == "I":
            return self.PERSON
        if mention.kind not in ("noun", "name") or mention.role == "compound":
            return None
        if traits["person"] >= 0.9:
            return self.PERSON
        if traits["time"] >= 0.9:
            return self.TIME
        if (
            mention.kind == "noun"
            and traits["place"] + traits["artifact"] + traits["matter"] >= 0.95
        ):
            return self.THING
        return None

    def allows(self, first: int, second: int) -> bool:
        return first == second

    def merge(self, larger: int, smaller: int) -> int:
        return larger


class Speaker(Exclusion[Markable]):
    """Within a quotation or turn *I* is not *you*, and neither is *he* or *she*.

    The *I* of one turn also differs from that of the turn that it answers.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.voices = analysis.voices

    def summarise(self, mention: Markable) -> Marks | None:
        third = mention.family in ("he", "she")
        if not mention.voice or not (third or mention.family in ("I", "you")):
            return None
        voice = self.voices[mention.voice]
        person = 3 if third else mention.person
        banned = {4 * mention.voice + other for other in (1, 2, 3) if other != person}
        answered = self.voices[voice.previous]
        if person == 1 and voice.kind == answered.kind == "turn" and voice.name != answered.name:
            banned.add(4 * voice.previous + 1)
        return {4 * mention.voice + person}, banned


def standard_constraints(analysis: Analysis) -> list[Constraint[Markable, Any]]:
    """The rules that every resolver obeys."""
    markables = analysis.markables
    return [
        ClauseBound(markables),
        NpBound(markables),
        Agreement(),
        SemanticClass(),
        Speaker(analysis),
    ]
