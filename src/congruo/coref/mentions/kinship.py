"""Phrases for someone's relative, and whose relative the syntax says that it is."""

from __future__ import annotations

from typing import NamedTuple

from congruo.coref.lang.people import Kin
from congruo.coref.lang.readings import HUMAN
from congruo.coref.lang.syntax import subject_of
from congruo.coref.mentions.analysis import Analysis, once_per_document
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import namings

_LOOK_BACK = 25  # markables


class Relative(NamedTuple):
    """*Her father*, *Tom's wife*. `owner` is the name that the possessor is or picks up."""

    phrase: Markable
    kin: Kin
    possessor: Markable
    owner: Markable | None


@once_per_document
def relatives(analysis: Analysis) -> list[Relative]:
    """All of a document's, in text order."""
    found, words = [], analysis.language.people.kin
    for markable in analysis.markables:
        kin = words.get(markable.head.lower)
        if kin is None or markable.kind == "coordination" or markable.role == "compound":
            continue
        if possessor := analysis.by_head.get(markable.head.child("poss")):
            found.append(Relative(markable, kin, possessor, _owner(possessor, analysis)))
    return found


def _owner(possessor: Markable, analysis: Analysis) -> Markable | None:
    names = namings(analysis)
    if possessor.pronoun is None:
        return possessor if names.of_person(possessor) else None
    if not possessor.is_third_person or not possessor.readings & HUMAN:
        return None
    subject = analysis.by_head.get(subject_of(possessor.head.clause))
    if subject is not None and subject.right < possessor.left and subject.pronoun is None:
        return subject if _may_own(subject, possessor, analysis) else None
    earlier = analysis.markables[max(possessor.index - _LOOK_BACK, 0) : possessor.index]
    people = [
        m
        for m in earlier
        if m.head.sentence >= possessor.head.sentence - 1
        and m.voice == possessor.voice
        and m.right < possessor.left
        and m.pronoun is None
        and m.likely & possessor.readings
        and (m.traits["person"] > 0.5 or names.of_person(m))
    ]
    return people[0] if len(people) == 1 and _may_own(people[0], possessor, analysis) else None


def _may_own(name: Markable, possessive: Markable, analysis: Analysis) -> bool:
    names = namings(analysis)
    naming = names.of_person(name)
    return naming is not None and bool(names.sex(naming) & possessive.readings)
