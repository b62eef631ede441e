"""The constraints of syntax: what one clause or one noun phrase keeps apart."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from congruo.coref.lang.base import Language
from congruo.coref.lang.syntax import ARGUMENTS, VERBS, Token, subject_of
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.markables import conjuncts
from congruo.solve.constraints import Exclusion

_MOST_CONJUNCTS = 20  # in a longer list, only neighbours are kept apart
_LONGEST_CLAUSE = 60  # markables
_MOST_ARGUMENTS = 20  # of one verb; more are no sentence
_WIDEST_GAP = 25  # words between two phrases whose relation the parser still gets right


class Binding(Exclusion[Markable]):
    """Syntax keeps certain pairs of markables apart, and so their sets."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        super().__init__((a.index, b.index) for a, b in self.exclusive(analysis.markables))

    @abstractmethod
    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        """The pairs that cannot corefer."""

    def summarise(self, mention: Markable) -> set[int] | None:
        return self.pairs_of(mention.index)

    def _unbroken(self, last: int, first: int) -> bool:
        """No punctuation lies between these words. Across any, the parser often errs."""
        gap = self.analysis.parse.tokens[last + 1 : min(first, last + _WIDEST_GAP + 2)]
        return len(gap) <= _WIDEST_GAP and all(t.pos != "PUNCT" or t.form == "-" for t in gap)


class ClauseBound(Binding):
    """A verb's subject and objects differ, unless one is a reflexive: *He thanked him.*

    A pronoun also differs from the subject that its clause only implies, and after most
    prepositions: *He tried to argue with him.*
    """

    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        for pair in self._in_one_clause(markables):
            a, b = sorted(pair, key=lambda markable: markable.head.index)
            # *We both*, *each other* and *der Bär Balu* pass for two arguments.
            bare = a.right + 1 == b.left and b.determiner == "none" and not b.pronoun
            titled = bare and a.determiner != "none"
            slip = titled or "other" in (a.kind, b.kind) or (a.stem == b.stem and not a.pronoun)
            if not slip and self._unbroken(self._end(a, b), b.head.left):
                yield pair

    def _end(self, first: Markable, second: Markable) -> int:
        """The comma that closes a subject's apposition is no break: *Ida, his aunt, saw her.*"""
        head, tokens = first.head, self.analysis.parse.tokens
        closed = head.right < second.head.left and tokens[head.right + 1].form == ","
        described = first.role == "subj" and head.child("appos") is not None
        return head.right + (closed and described and second.kind == "personal")

    def _in_one_clause(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        language = self.analysis.language
        arguments: dict[Token, list[Markable]] = defaultdict(list)
        for markable in markables:
            yield from self._other_possessor(markable)
            verb = markable.head.head
            if verb is None or verb.pos not in VERBS or verb.lemma in language.copulas:
                continue
            if self._is_argument(markable) and len(arguments[verb]) < _MOST_ARGUMENTS:
                arguments[verb].append(markable)
            yield from self._object_pronoun(markable, verb)
        for clause in arguments.values():
            # Two phrases in one role are a parser's slip, often for an apposition.
            yield from ((a, b) for a, b in combinations(clause, 2) if a.role != b.role)

    def _is_argument(self, markable: Markable) -> bool:
        """*Me* and *us* can serve as reflexives, and an address passes for an object."""
        oblique = not markable.is_third_person and markable.role != "subj"
        exempt = markable.kind in ("reflexive", "possessive") or oblique
        return markable.head.rel in ARGUMENTS and not exempt and not markable.set_off

    def _other_possessor(self, markable: Markable) -> Iterator[tuple[Markable, Markable]]:
        """Some possessives are there to pick another possessor than the subject."""
        head, forms = markable.head, self.analysis.language.other_possessors
        if markable.kind == "demonstrative" and head.lower in forms:
            subject = self.analysis.by_head.get(subject_of(head.clause))
            if subject and subject.right < markable.left:
                yield subject, markable

    def _object_pronoun(
        self, markable: Markable, verb: Token
    ) -> Iterator[tuple[Markable, Markable]]:
        if markable.kind == "personal" and markable.person == 3 and self._is_object(markable.head):
            # The parser can take a second conjunct's own subject for an object.
            plain_object = markable.head.lower not in self.analysis.language.also_subjects
            shares = verb.rel == "xcomp" or (verb.rel == "conj" and plain_object)
            own = verb.child("subj") or (subject_of(verb) if shares else None)
            if subject := self.analysis.by_head.get(own):
                yield subject, markable

    def _is_object(self, pronoun: Token) -> bool:
        if pronoun.rel == "obl" and pronoun.child("case"):
            return self.analysis.language.needs_reflexive(pronoun)
        return pronoun.rel in ("obj", "iobj")


class NpBound(Binding):
    """A noun phrase differs from its possessor, attributes and conjuncts: *her manager*."""

    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        listed: dict[Markable, list[Markable]] = defaultdict(list)
        second_conjunct = {
            m: conjuncts(m.head)[0]
            for m in markables
            if m.kind == "coordination" and not _may_describe_one(m, self.analysis.language)
        }
        for markable in markables:
            parent = markable.parent
            if parent is None or markable.kind in ("reflexive", "relative"):
                continue
            if parent.kind != "coordination":
                if self._is_attribute(markable, parent):
                    yield markable, parent
                yield from ((markable, person) for person in _affiliates(markable))
            elif (second := second_conjunct.get(parent)) and self._is_conjunct(markable, second):
                yield markable, parent
                others = listed[parent][-_MOST_CONJUNCTS:]
                yield from ((other, markable) for other in others if other.text != markable.text)
                listed[parent].append(markable)

    def _is_attribute(self, markable: Markable, parent: Markable) -> bool:
        """*The city of Graz*, *all of them* and *the word goose* can name one thing twice."""
        head = markable.head
        if not self._unbroken(*sorted((head.index, parent.head.index))) or head.rel == "conj":
            return False
        if head.rel == "poss":
            return True
        marked = head.child("case", "det", "poss") is not None
        return marked and parent.kind == "noun" and (markable.kind != "name" or head.rel != "nmod")

    def _is_conjunct(self, markable: Markable, second: Token) -> bool:
        """Before a comma, the first may be what the others spell out: *the twins, Ida and Tom*."""
        return markable.head is not second.head or self._unbroken(markable.right, second.left)


def _affiliates(name: Markable) -> Iterator[Markable]:
    """The title and the person after the name of a firm or a place: *Ohio Senator Ida Hill*."""
    title, head = name.parent, name.head
    is_person = head.entity == "person" or name.traits["person"] > 0.3
    if name.kind != "name" or head.rel != "compound" or is_person:
        return
    if title and title.traits["person"] > 0.8 and title.head.entity != "person":
        yield title
        if title.head.rel == "compound" and title.parent and title.parent.head.entity == "person":
            yield title.parent


def _may_describe_one(coordination: Markable, language: Language) -> bool:
    """*She is a poet and a nurse*; *our founder and chairman*; *Schwester, meine Schwester!*"""
    head, others = coordination.head, conjuncts(coordination.head)
    joined = any(part.child("cc") for part in (head, *others))
    preposition = head.child("case")
    office = preposition is not None and preposition.lower in language.as_words
    one_determiner = coordination.traits["person"] > 0.5 and all(
        part.pos == "NOUN" and part.morph.get("Number") != "Plur" and not part.child("det", "poss")
        for part in others
    )
    return not joined or office or one_determiner or coordination.role == "pred"


class SameClause(Binding):
    """The paper's clause_bound: two markables of one clause differ.

    Reflexives, possessives and appositions are exempt, and so are predicatives.
    """

    def exclusive(self, markables: Sequence[Markable]) -> Iterator[tuple[Markable, Markable]]:
        clauses = defaultdict(list)
        for m in markables:
            if m.kind not in ("reflexive", "possessive") and m.role not in ("appos", "pred"):
                clauses[m.head.clause].append(m)
        for members in clauses.values():
            yield from combinations(members[:_LONGEST_CLAUSE], 2)
