"""The rules that settle a story's cast."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from congruo.coref.lang.readings import HUMAN
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.kinship import Relative, relatives
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Candidates, Mask, Pairs, Rule
from congruo.coref.rules.casting import Casting, Figure, casting
from congruo.solve.constraints import Constraint

_ONLY_ONE = ("father", "mother", "husband", "wife", "parents")  # that a person has at a time
_SAME_PASSAGE = 100  # words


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
                latest[key] = phrase

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        cast, banned = casting(analysis), np.zeros(candidates.shape, bool)
        found = {relative.phrase.index: relative for relative in relatives(analysis)}
        for index, ours in found.items():
            for slot, theirs in enumerate(map(found.get, candidates[index].tolist())):
                banned[index, slot] = theirs is not None and _unrelated(ours, theirs, cast)
        return banned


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


CAST: Sequence[Rule] = (Cast(), Relatives())
