"""Rules that forbid a single link, although its ends may meet in one entity by way of others."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.readings import ANY, COLLECTIVE, NEUTER_PERSON, PLURAL
from congruo.coref.mentions.address import vocatives
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markables import Markable
from congruo.coref.rules.schemes import Scheme


def allowed_links(
    analysis: Analysis, scheme: Scheme, candidates: NDArray[np.int32]
) -> NDArray[np.bool_]:
    """Which of its candidates each markable may take as its antecedent."""
    markables, language = analysis.markables, analysis.language
    allowed = ~_speaker_and_hearer(analysis, candidates)
    allowed &= ~_siblings(markables, candidates)
    other = np.array([any(c.lower in language.others for c in m.head.children) for m in markables])
    allowed &= ~other[:, None] | other[candidates]  # "the other man" is not "the man"
    if not scheme.indefinites:
        new = [m.determiner == "indefinite" and m.head.rel != "appos" for m in markables]
        allowed[new] = False
    if language.grammatical_gender:
        allowed &= _genders_agree(markables, candidates)
    if scheme.groups:
        allowed &= ~_one_of_several(markables, candidates)
    return allowed


def _speaker_and_hearer(analysis: Analysis, candidates: NDArray[np.int32]) -> NDArray[np.bool_]:
    """The narrator's *I* is not a *you* close by, nor the one called on: *Tom, help me, will you?*

    Farther apart they can be one, in a conversation whose turns are not marked. Nor is *you*
    the one who probably goes on speaking: *"Sit," said Ida. "You are tired."*
    """
    markables, called = analysis.markables, {vocative for _, vocative in vocatives(analysis)}
    sides = [(m.family == "I") - (m.family == "you" or m in called) for m in markables]
    side = np.where([m.voice == 0 for m in markables], sides, 0)
    sentence = np.array([m.head.sentence for m in markables])
    close = sentence[:, None] - sentence[candidates] <= 1
    speakers = [analysis.voices[m.voice].speaker if m.family == "you" else None for m in markables]
    own = np.array([speaker.index if speaker else -1 for speaker in speakers])
    return ((side[:, None] * side[candidates] < 0) & close) | (own[:, None] == candidates)


def _siblings(markables: list[Markable], candidates: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Names of two words that differ in just one: *Lake Erie*, *Lake Huron*.

    People are left to `Names`, since they have nicknames.
    """
    numbers: dict[str, int] = {}
    words = np.full((len(markables), 2), -1)
    for m in markables:
        if m.kind == "name" and len(m.modifiers) == 1 and m.traits["person"] < 0.3:
            # By their beginnings, so that "Main St." stays "Main Street".
            parts = [part[:2] for part in (*m.modifiers, m.stem)]
            words[m.index] = [numbers.setdefault(part, len(numbers)) for part in parts]
    both = (words[:, :1] >= 0) & (words[candidates, 0] >= 0)
    return both & ((words[:, None] == words[candidates]).sum(axis=2) == 1)


def _genders_agree(markables: list[Markable], candidates: NDArray[np.int32]) -> NDArray[np.bool_]:
    """A pronoun takes the grammatical gender of the noun that it picks up.

    This binds single links, not sets: *der Ort ... er ... die Stadt ... sie* is one entity.
    A *Sie* that may be the polite one also takes any person.
    """
    pronouns = np.array([m.likely if m.pronoun and m.person in (0, 3) else ANY for m in markables])
    antecedents = np.array([grammatical_readings(m) for m in markables])
    polite = np.array([m.person == 0 and m.readings == ANY for m in markables])
    people = np.array([m.traits["person"] > 0.5 or m.family == "he" for m in markables])
    agree = (pronouns[:, None] & antecedents[candidates]) > 0
    return agree | (polite[:, None] & people[candidates])


def grammatical_readings(markable: Markable) -> int:
    """The readings open to a pronoun that picks this markable up, where its form shows them."""
    if markable.pronoun and markable.person == 3:
        return markable.readings & ~NEUTER_PERSON  # only a noun licenses es ... sie
    shown = markable.head.pos == "NOUN" and markable.determiner in ("definite", "indefinite")
    if not shown or markable.kind == "coordination" or markable.likely == PLURAL:
        return ANY
    return markable.likely | markable.readings & COLLECTIVE


def _one_of_several(markables: list[Markable], candidates: NDArray[np.int32]) -> NDArray[np.bool_]:
    """*They* can be one named person, but not where it could as well be two: *Ida met Tom.*"""
    named = np.array([bool(m.names) and m.traits["person"] > 0.5 for m in markables])
    named &= [m.likely != PLURAL for m in markables]
    individual = named | [m.family in ("he", "she") for m in markables]
    sentence = np.array([m.head.sentence for m in markables])
    who = np.array([hash(m.names[-1:] or m.family) for m in markables])[candidates]
    near = individual[candidates] & (sentence[:, None] - sentence[candidates] <= 2)
    near &= candidates >= 0
    first = np.take_along_axis(who, near.argmax(axis=1)[:, None], axis=1)
    several = (near & (who != first)).any(axis=1) & [m.family == "they" for m in markables]
    return several[:, None] & individual[candidates]
