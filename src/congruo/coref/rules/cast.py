"""The rules that settle a story's cast."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from congruo.coref.lang.people import Kin
from congruo.coref.lang.readings import FEMININE, HUMAN, MASCULINE, NEUTER, PLURAL
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.kinship import Relative, relatives
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Candidates, Constrains, Mask, Pairs, Rule
from congruo.coref.rules.casting import Casting, Figure, casting
from congruo.solve.constraints import Constraint

_ONLY_ONE = ("father", "mother", "husband", "wife", "parents")  # that a person has at a time
_SAME_PASSAGE = 100  # words
_SURE = 0.9  # the lexicon's share for a person, and for one sex


class Cast(Rule):
    """All names of a person are one entity, and two people's are two.

    Each use is linked to the first, so one that a constraint refuses cuts no chain in two.
    """

    name = "cast"
    confidence = 0.98
    precedes = True

    def supersedes(self, analysis: Analysis) -> Sequence[str]:
        """In a book, one misread name would make `Names` refuse all uses of another."""
        return ["Names"] if casting(analysis).is_long else []

    def links(self, analysis: Analysis) -> Pairs:
        given = analysis.given
        for figure in casting(analysis).figures:
            uses = [u for u in figure.uses if (not u.describes if given is None else u in given)]
            if figure.kind != "thing":
                yield from ((use, uses[0]) for use in uses[1:])

    def constraint(self, analysis: Analysis) -> Constraint[Markable, set[Figure]]:
        return Characters(casting(analysis))


class Characters(Constraint[Markable, set[Figure]]):
    """No entity holds two figures that the cast keeps apart."""

    def __init__(self, cast: Casting) -> None:
        self._cast = cast

    def summarise(self, mention: Markable) -> set[Figure] | None:
        figure = self._cast.of.get(mention)
        return None if figure is None else {figure}

    def allows(self, first: set[Figure], second: set[Figure]) -> bool:
        return not any(self._cast.apart(a, b) for a in first for b in second)

    def merge(self, larger: set[Figure], smaller: set[Figure]) -> set[Figure]:
        larger |= smaller
        return larger


class _Sexed(NamedTuple):
    possible: int = HUMAN  # the sexes that the names and nouns leave open
    shown: int = 0  # those that pronouns show
    personal: int = 0  # those that they show if they stand for a person
    named: bool = False


class Sexes(Constraint[Markable, _Sexed]):
    """A man is no woman: *der Schulze* and *die Schulze*, *the servant's son* and *the countess*.

    Nor is anyone with a name both *er* and *sie*, or the owner of both *sein* and *ihr*.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._cast, self._people = casting(analysis), analysis.language.people

    def summarise(self, mention: Markable) -> _Sexed | None:
        if mention.pronoun is None:
            sex, named = self._sex(mention), self._is_named(mention)
            return _Sexed(sex, named=named) if named or sex != HUMAN else None
        shown = mention.readings & HUMAN
        if mention.person != 3 or shown not in (MASCULINE, FEMININE):
            return None
        sure = not mention.readings & NEUTER
        return _Sexed(HUMAN, shown * sure, shown * (mention.kind != "relative"))

    def _is_named(self, mention: Markable) -> bool:
        """Not if the name is neuter: *Lieschen nahm seinen Korb, und sie ging*."""
        forms = figure.forms if (figure := self._cast.of.get(mention)) else ()
        words = [word for form in forms for word in form.words]
        return bool(words) and not any(w.endswith(self._people.neuter_endings) for w in words)

    def _sex(self, mention: Markable) -> int:
        if (figure := self._cast.of.get(mention)) and figure.forms:
            titled = any(form.sex != HUMAN and form.surname for form in figure.forms)
            return figure.sex if titled else HUMAN
        traits, head = mention.traits, mention.head
        if mention.kind == "coordination" or mention.likely == PLURAL or head.child("name"):
            return HUMAN
        if word := self._people.kin.get(head.lower) or self._people.honorific(head):
            confirmed = max(traits["male"], traits["female"]) >= _SURE and mention.kind == "name"
            return word.sex if traits["person"] > 0.5 or confirmed else HUMAN
        if mention.kind != "noun" or traits["person"] < _SURE:
            return HUMAN
        male, female = traits["male"] >= _SURE, traits["female"] >= _SURE
        return MASCULINE if male else FEMININE if female else HUMAN

    def allows(self, first: _Sexed, second: _Sexed) -> bool:
        possible, shown, personal, named = self.merge(first, second)
        return bool(possible) and not shown & ~possible and not (named and personal == HUMAN)

    def merge(self, larger: _Sexed, smaller: _Sexed) -> _Sexed:
        return _Sexed(
            larger.possible & smaller.possible,
            larger.shown | smaller.shown,
            larger.personal | smaller.personal,
            larger.named or smaller.named,
        )


class Relatives(Rule):
    """*Her father* is whoever the same woman's father was before, and not anyone's father.

    It bans single links only: two sisters' fathers can still meet in the man's name.
    """

    name = "relatives"
    confidence = 0.85
    cost = 0.3

    def links(self, analysis: Analysis) -> Pairs:
        cast, latest = casting(analysis), dict[tuple[Figure, str], Markable]()
        for phrase, kin, _, owner in relatives(analysis):
            if owner in cast.of and kin.relation in _ONLY_ONE and not phrase.modifiers[1:]:
                key = (cast.of[owner], kin.relation)
                if key in latest:
                    yield phrase, latest[key]
                elif named := _named_relative(key[0], kin, cast):
                    yield phrase, named.uses[0]
                latest[key] = phrase

    def constraint(self, analysis: Analysis) -> Families | None:
        return Families(analysis) if casting(analysis).is_long else None

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        cast, banned = casting(analysis), np.zeros(candidates.shape, bool)
        found = {relative.phrase.index: relative for relative in relatives(analysis)}
        for index, ours in found.items():
            for slot, theirs in enumerate(map(found.get, candidates[index].tolist())):
                banned[index, slot] = theirs is not None and _unrelated(ours, theirs, cast)
        return banned


Surnames = frozenset[str]


class Families(Constraint[Markable, tuple[set[Surnames], set[Surnames]]]):
    """In a book, *Anne Elliot's father* is no Captain Benwick.

    A summary has the surnames of the people in a set, and of those whose kin it is.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._cast = cast = casting(analysis)
        self._owners: dict[Markable, Surnames] = {}
        for phrase, kin, _, owner in relatives(analysis):
            if owner in cast.of and (figure := cast.of[owner]).surnames:
                married = any("married" in form.kinds for form in figure.forms)
                if kin.relation in (("husband",) if married else ("father",)):
                    self._owners[phrase] = figure.surnames

    def summarise(self, mention: Markable) -> tuple[set[Surnames], set[Surnames]] | None:
        if mention in self._owners:
            return set(), {self._owners[mention]}
        figure = self._cast.of.get(mention)
        return ({figure.surnames}, set()) if figure and figure.surnames else None

    def allows(
        self,
        first: tuple[set[Surnames], set[Surnames]],
        second: tuple[set[Surnames], set[Surnames]],
    ) -> bool:
        pairs = chain(product(first[0], second[1]), product(first[1], second[0] | second[1]))
        return not any(a.isdisjoint(b) for a, b in pairs)

    def merge(
        self,
        larger: tuple[set[Surnames], set[Surnames]],
        smaller: tuple[set[Surnames], set[Surnames]],
    ) -> tuple[set[Surnames], set[Surnames]]:
        return larger[0] | smaller[0], larger[1] | smaller[1]


def _named_relative(owner: Figure, kin: Kin, cast: Casting) -> Figure | None:
    """The parent that the names show, or the Mrs of a Mr and the Mr of a Mrs."""
    if kin.relation in ("father", "mother"):
        return cast.parent(owner, kin.sex) if cast.is_long else None
    ours, theirs = ("plain", "married") if kin.relation == "wife" else ("married", "plain")
    surnames = _titled_surnames(owner, ours) if kin.relation != "parents" else set()
    spouses = (
        f for f in cast.figures if f.sex == kin.sex and surnames & _titled_surnames(f, theirs)
    )
    return next(spouses, None) if surnames else None


def _titled_surnames(figure: Figure, kind: str) -> set[str]:
    """An article can stand for the title: *die Schulze*."""
    sex = FEMININE if kind == "married" else MASCULINE
    narrated = (form for form in figure.forms if form.surname and form.narrated)
    return {f.words[0] for f in narrated if (kind in f.kinds if f.titles else f.sex == sex)}


def _unrelated(a: Relative, b: Relative, cast: Casting) -> bool:
    """The same word for two owners, or for owners who are unknown and far apart."""
    if a.kin.relation != b.kin.relation:
        return False
    owners = [cast.of.get(relative.owner) if relative.owner else None for relative in (a, b)]
    if None not in owners:
        return owners[0] is not owners[1]
    if cast.is_long and abs(a.phrase.left - b.phrase.left) > _SAME_PASSAGE:
        return True
    sexes = [
        owner.sex if owner else relative.possessor.readings & HUMAN or HUMAN
        for owner, relative in zip(owners, (a, b), strict=True)
    ]
    return not sexes[0] & sexes[1]


CAST: Sequence[Rule] = (Cast(), Constrains(Sexes), Relatives())
