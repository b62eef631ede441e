"""The constraints of syntax: what one clause or one noun phrase keeps apart."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from congruo.coref.lang.syntax import ARGUMENTS, VERBS, Token, subject_of
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markables import Markable, conjuncts
from congruo.solve.constraints import Exclusion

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
            # Dessen and deren are there to pick another possessor than the subject.
            other = markable.kind == "demonstrative" and head.lower in ("dessen", "deren")
            subject = self.analysis.by_head.get(subject_of(head.clause)) if other else None
            if subject and subject.right < markable.left:
                yield subject, markable
            if verb is None or verb.pos not in VERBS or verb.lemma in _COPULAS:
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
