"""Split antecedents: *Ida met Tom. They left.*"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from congruo.coref.lang.readings import COLLECTIVE, PLURAL
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.categories import category
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Candidates, Group, Mask, Rule

_SENTENCES, _MARKABLES = 2, 30  # how far back the members may be
_MOST_MEMBERS = 3


class SplitAntecedents(Rule):
    """A *they* that has no antecedent takes the two or three people just before it."""

    name = "group"

    def groups(
        self, analysis: Analysis, clusters: Sequence[Sequence[int]], admitted: Mask
    ) -> Iterable[Group]:
        markables = analysis.markables
        cluster_of = {member: cluster for cluster in clusters for member in cluster}
        for cluster in clusters:
            if not markables[cluster[0]].pronoun:
                continue
            if admitted[cluster[0]] and _all_plural_pronouns([markables[m] for m in cluster]):
                people = _people_before(markables[cluster[0]], markables, cluster_of, admitted)
                if 1 < len(people) <= _MOST_MEMBERS:
                    yield Group(cluster[0], people)


def _people_before(
    pronoun: Markable,
    markables: list[Markable],
    cluster_of: dict[int, Sequence[int]],
    admitted: Mask,
) -> list[int]:
    """A markable for each; none if a plural stands among them."""
    people: dict[int, Markable] = {}
    for m in reversed(markables[max(0, pronoun.index - _MARKABLES) : pronoun.index]):
        sentence = m.head.sentence
        complete = len(people) > 1 and all(p.head.sentence > sentence for p in people.values())
        if pronoun.head.sentence - sentence > _SENTENCES or complete:
            break
        if not admitted[m.index] or m.voice != pronoun.voice or not m.is_third_person:
            continue
        entity = cluster_of[m.index]
        kind = category([markables[k] for k in entity[:10]])
        if kind not in ("person", "group") or _same_verb(m, pronoun):
            continue
        if m.likely == PLURAL or m.kind == "coordination":
            return []
        if kind == "person":
            people.setdefault(entity[0], m)
    return sorted(m.index for m in people.values())


def _all_plural_pronouns(members: Sequence[Markable]) -> bool:
    if not all(m.pronoun and m.is_third_person for m in members):
        return False
    personal = members[0].kind in ("personal", "possessive")
    return personal and any(not m.readings & ~(PLURAL | COLLECTIVE) for m in members)


def _same_verb(member: Markable, pronoun: Markable) -> bool:
    """In *Ida saw them*, Ida is none of them."""
    return pronoun.kind == "personal" and member.head.head is pronoun.head.head


class OneOfSeveral(Rule):
    """*They* can be one named person, but not where it could as well be two: *Ida met Tom.*"""

    name = "one-of-several"

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        markables = analysis.markables
        named = np.array([bool(m.names) and m.traits["person"] > 0.5 for m in markables])
        named &= [m.likely != PLURAL for m in markables]
        individual = named | [m.family in ("he", "she") for m in markables]
        sentence = np.array([m.head.sentence for m in markables])
        callings = [m.names[-1] if m.names else f" {m.family}" for m in markables]
        who = np.unique(callings, return_inverse=True)[1][candidates]
        near = individual[candidates] & (sentence[:, None] - sentence[candidates] <= 2)
        near &= candidates >= 0
        first = np.take_along_axis(who, near.argmax(axis=1)[:, None], axis=1)
        several = (near & (who != first)).any(axis=1) & [m.family == "they" for m in markables]
        return several[:, None] & individual[candidates]
