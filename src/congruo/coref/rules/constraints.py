"""The hard linguistic constraints. docs/rules.md has an example and gold figures for each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from congruo.coref.lang.readings import ANY, FEMININE, MASCULINE, PLURAL
from congruo.coref.mentions.address import answers, vocatives
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markables import Markable
from congruo.coref.rules.binding import ClauseBound, NpBound
from congruo.solve.constraints import Constraint


class Agreement(Constraint[Markable, tuple[int, bool]]):
    """A set with a pronoun needs one reading that fits all: *sie* is singular for all, or plural.

    So does one with a man's or a woman's name. Nouns alone need not agree: *the attacks ...
    September 11*.
    """

    def summarise(self, mention: Markable) -> tuple[int, bool] | None:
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


class Values(Constraint[Markable, dict[Any, Any]]):
    """A set has at most one value for each key."""

    def allows(self, first: dict[Any, Any], second: dict[Any, Any]) -> bool:
        few, many = sorted((first, second), key=len)
        return all(many.get(key, value) == value for key, value in few.items())

    def merge(self, larger: dict[Any, Any], smaller: dict[Any, Any]) -> dict[Any, Any]:
        larger |= smaller
        return larger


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


class Names(Values):
    """A person has one surname and one first name, whose initial counts: *Tom* can be *Thomas*."""

    def __init__(self, markables: Sequence[Markable]) -> None:
        self.surnames = {markable.surname for markable in markables}
        self.not_first = self.surnames.union(*(markable.names[1:] for markable in markables))

    def summarise(self, mention: Markable) -> dict[str, str] | None:
        names = {}
        if mention.first_name and mention.first_name not in self.not_first:
            names["initial"] = mention.first_name[0]
        if mention.names and mention.names[-1] in self.surnames:
            names["surname"] = mention.names[-1]
        return names or None


class Speaker(Values):
    """Within a quotation or turn the speaker is *I*, and neither *you* nor the one called on.

    In a quotation the speaker is not *he* or *she* either; a turn may hold a stage direction.
    Whoever answers a turn or a quotation under another name is someone else. A summary gives the
    grammatical person that the set has in each voice.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.voices = voices = analysis.voices
        self.called = {vocative for _, vocative in vocatives(analysis)}
        self.roles: dict[Markable, dict[Any, int]] = defaultdict(dict)
        for number, voice in enumerate(voices):
            if voice.sure and voice.speaker:
                self.roles[voice.speaker][number] = 1
                before = voices[voice.previous]
                if before.speaker and answers(voice, before):
                    self.roles[voice.speaker]["answer", number] = 1
                    self.roles[before.speaker]["answer", number] = 2

    def summarise(self, mention: Markable) -> dict[Any, int] | None:
        voice = self.voices[mention.voice]
        place, persons = mention.voice, dict[Any, int]()
        if place and mention.family == "I":
            persons[place] = 1
        elif place and (mention.family == "you" or mention in self.called):
            persons[place] = 2
        elif mention.family in ("he", "she") and mention.person and voice.kind == "quote":
            persons[place] = 3
        persons |= self.roles.get(mention, {})
        if voice.kind == "turn" and persons.get(place) == 1:
            # These keys stand for the change from one turn to the next, with a side each.
            persons["change", mention.voice] = 1
            if voice.previous and voice.name != self.voices[voice.previous].name:
                persons["change", voice.previous] = 2
        return persons or None


def standard_constraints(analysis: Analysis) -> list[Constraint[Markable, Any]]:
    """The rules that every resolver obeys."""
    markables = analysis.markables
    return [
        ClauseBound(analysis),
        NpBound(markables),
        Agreement(),
        SemanticClass(),
        Contrast(analysis),
        Names(markables),
        Speaker(analysis),
    ]
