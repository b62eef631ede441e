"""Split antecedents: *Ida met Tom. They left.*"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.readings import COLLECTIVE, PLURAL
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markables import Markable
from congruo.coref.results.naming import category

_SENTENCES, _MARKABLES = 2, 30  # how far back the members may be
_MOST_MEMBERS = 3


class Group(NamedTuple):
    """A plural pronoun that opens its entity, and a markable for each of its members."""

    pronoun: int
    members: list[int]


def find_groups(
    analysis: Analysis, clusters: Sequence[Sequence[int]], admitted: NDArray[np.bool_]
) -> list[Group]:
    """A *they* that has no antecedent takes the two or three people just before it."""
    markables, groups = analysis.markables, []
    cluster_of = {member: cluster for cluster in clusters for member in cluster}
    for cluster in clusters:
        pronoun = markables[cluster[0]]
        if not admitted[pronoun.index] or not _all_plural_pronouns([markables[m] for m in cluster]):
            continue
        people: dict[int, Markable] = {}
        for m in reversed(markables[max(0, pronoun.index - _MARKABLES) : pronoun.index]):
            back = pronoun.head.sentence - m.head.sentence
            complete = len(people) > 1 and all(
                p.head.sentence > m.head.sentence for p in people.values()
            )
            if back > _SENTENCES or complete:
                break
            if not admitted[m.index] or m.voice != pronoun.voice or m.person in (1, 2):
                continue
            entity = cluster_of[m.index]
            kind = category([markables[k] for k in entity[:10]])
            if kind not in ("person", "group") or _same_verb(m, pronoun):
                continue
            if m.likely == PLURAL or m.kind == "coordination":
                people.clear()
                break
            if kind == "person":
                people.setdefault(entity[0], m)
        if 1 < len(people) <= _MOST_MEMBERS:
            groups.append(Group(pronoun.index, sorted(m.index for m in people.values())))
    return groups


def _all_plural_pronouns(members: Sequence[Markable]) -> bool:
    if not all(m.pronoun and m.person in (0, 3) for m in members):
        return False
    personal = members[0].kind in ("personal", "possessive")
    return personal and any(not m.readings & ~(PLURAL | COLLECTIVE) for m in members)


def _same_verb(member: Markable, pronoun: Markable) -> bool:
    """In *Ida saw them*, Ida is none of them."""
    return pronoun.kind == "personal" and member.head.head is pronoun.head.head
