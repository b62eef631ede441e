"""The hard linguistic constraints. docs/rules.md has an example and gold figures for each."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from congruo.coref.analysis import Analysis
from congruo.coref.lang.base import Language
from congruo.coref.markables import Markable, conjuncts
from congruo.coref.readings import ANY, FEMININE, MASCULINE, PLURAL
from congruo.coref.syntax import ARGUMENTS, Token, subject_of
from congruo.solve.constraints import Constraint, Exclusion

_MOST_CONJUNCTS = 20  # in a longer list, only neighbours are kept apart
_ALSO_SUBJECTS = frozenset("er sie es".split())
_COPULAS = frozenset("be become remain seem call name sein werden bleiben heißen nennen".split())


class Binding(Exclusion[Markable]):
    """Syntax keeps certain pairs of markables apart, and so their sets."""

    def __init__(self, markables: Sequence[Markable]) -> None:
        super().__init__((a.index, b.index) for a, b in self.exclusive(markables))

    @abstractmethod
    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        """The pairs that cannot corefer."""

    def summarise(self, mention: Markable) -> set[int] | None:
        return self.pairs_of(mention.index)


class ClauseBound(Binding):
    """A verb's subject and objects differ, unless one is a reflexive: *He thanked him.*

    A pronoun also differs from the subject that its clause only implies, and after most
    prepositions: *He tried to argue with him.*
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        super().__init__(analysis.markables)

    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        arguments = defaultdict(list)
        for markable in markables:
            head, verb = markable.head, markable.head.head
            if verb is None or verb.pos != "VERB" or verb.lemma in _COPULAS:
                continue
            # mich, dir and uns serve as reflexives too, and an address passes for an object.
            reflexive = markable.kind == "reflexive" or (
                markable.person in (1, 2) and markable.role != "subj"
            )
            if head.rel in ARGUMENTS and not reflexive and not markable.set_off:
                arguments[verb].append(markable)
            if markable.kind == "personal" and markable.person == 3 and self._is_object(head):
                # "... oder weilt sie hier?" The parser can take a conjunct's subject for an object.
                shares = verb.rel == "xcomp" or (
                    verb.rel == "conj" and head.lower not in _ALSO_SUBJECTS
                )
                own = verb.child("subj") or (shares and subject_of(verb))
                if subject := self.analysis.by_head.get(own or None):
                    yield subject, markable
        for clause in arguments.values():
            # Two phrases in one role are a parser's slip, often for an apposition.
            yield from ((a, b) for a, b in combinations(clause, 2) if a.role != b.role)

    def _is_object(self, pronoun: Token) -> bool:
        if pronoun.rel == "obl" and pronoun.child("case"):
            return self.analysis.language.needs_reflexive(pronoun)
        return pronoun.rel in ("obj", "iobj")


class NpBound(Binding):
    """A noun phrase differs from its possessor, attributes and conjuncts: *her manager*."""

    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        listed: dict[Markable, list[Markable]] = defaultdict(list)
        for markable in markables:
            parent = markable.parent
            if parent is None or markable.kind == "reflexive":
                continue
            # "the city of Graz" and "all of them" can name one thing twice.
            restates = markable.head.rel in ("nmod", "compound") and (
                markable.kind == "name" or parent.kind not in ("noun", "coordination")
            )
            if parent.kind == "coordination" and _may_describe_one(parent):
                continue
            if parent.kind == "coordination" or not restates:
                yield markable, parent
            if parent.kind == "coordination":
                yield from ((other, markable) for other in listed[parent][-_MOST_CONJUNCTS:])
                listed[parent].append(markable)


def _may_describe_one(coordination: Markable) -> bool:
    """*She is a poet and a nurse*; or a mere comma, as in *Schwester, meine Schwester!*"""
    head = coordination.head
    joined = any(part.child("cc") for part in (head, *conjuncts(head)))
    preposition = head.child("case")
    office = preposition is not None and preposition.lower in ("as", "als")
    return not joined or office or coordination.role == "pred"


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


class Values(Constraint[Markable, dict[Any, Any]]):
    """A set has at most one value for each key."""

    def allows(self, first: dict[Any, Any], second: dict[Any, Any]) -> bool:
        few, many = sorted((first, second), key=len)
        return all(many.get(key, value) == value for key, value in few.items())

    def merge(self, larger: dict[Any, Any], smaller: dict[Any, Any]) -> dict[Any, Any]:
        larger |= smaller
        return larger


class Contrast(Values):
    """One noun with opposed attributes names two things: *the upper deck*, *the lower deck*."""

    def __init__(self, language: Language) -> None:
        self.contrasts = language.contrasts

    def summarise(self, mention: Markable) -> dict[tuple[str, int], int] | None:
        if mention.kind != "noun":
            return None
        adjectives = [child for child in mention.head.children if child.rel == "amod"]
        found = [self.contrasts[a.lower] for a in adjectives if a.lower in self.contrasts]
        return {(mention.stem, scale): value for scale, value in found} or None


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
    """Within a quotation or turn the speaker is *I*, and is not *you*.

    In a quotation the speaker is not *he* or *she* either; a turn may hold a stage direction.
    The speakers of a turn and of the turn that it answers differ too. A summary gives the
    grammatical person that the set has in each voice.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.voices = analysis.voices
        self.speaks = {
            voice.speaker: number for number, voice in enumerate(self.voices) if voice.sure
        }

    def summarise(self, mention: Markable) -> dict[int, int] | None:
        person = {"I": 1, "you": 2, "he": 3, "she": 3}.get(mention.family)
        voice = self.voices[mention.voice]
        sure = mention.voice and mention.person and (person, voice.kind) != (3, "turn")
        persons = {mention.voice: person} if person and sure else {}
        if mention in self.speaks:
            persons[self.speaks[mention]] = 1
        if voice.kind == "turn" and persons.get(mention.voice) == 1:
            # Negative keys stand for the change from one turn to the next, with a side each.
            persons[-mention.voice] = 1
            if voice.previous and voice.name != self.voices[voice.previous].name:
                persons[-voice.previous] = 2
        return persons or None


def standard_constraints(analysis: Analysis) -> list[Constraint[Markable, Any]]:
    """The rules that every resolver obeys."""
    markables = analysis.markables
    return [
        ClauseBound(analysis),
        NpBound(markables),
        Agreement(),
        SemanticClass(),
        Contrast(analysis.language),
        Names(markables),
        Speaker(analysis),
    ]
