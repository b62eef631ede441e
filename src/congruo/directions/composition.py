"""Choose among each unit's wordings, so that the text as a whole reads well.

The classifiers see one unit at a time, and would word equal units equally. A beam search adds
what only the whole shows: repeated verbs and connectives, and sentences that run on.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from congruo.directions.discourse import Placed, arrange, ends_leg
from congruo.directions.grammar import COORDINATING, check_wording
from congruo.directions.meaning import STRETCH_FRAMES, Meaning, Unit, Wording
from congruo.directions.model import WordingModel
from congruo.directions.options import Option, find_options, signature
from congruo.directions.tasks import Place, places
from congruo.errors import CongruoError

# Costs, in the classifiers' bits.
_REPEATED_VERB, _REPEATED_JOINT, _CHOPPY = 1.6, 2.5, 1.5
_SEQUENCE = 1.5  # "then" shows better than "and" that a turn ends a stretch
_TORN = 5.0  # a full stop between a manoeuvre and its own stretch
_UNTIMED = 6.0  # what follows a distance wants a full stop or "then" before it
_RUN_ON, _LONG_WORD, _LONG_SENTENCE = 5.0, 0.5, 26
_WITHIN_SEGMENT, _PER_CONNECTIVE = 200, 7


class Segment(NamedTuple):
    """One way to word a top unit with all below it."""

    cost: float
    wordings: tuple[Wording, ...]
    placed: list[Placed]


class _Text(NamedTuple):
    cost: float = 0.0
    words: int = 0  # in the open sentence, as are its main clauses and last coordination
    clauses: int = 0
    joint: str = ""
    verbs: tuple[str, ...] = ()  # the last few
    chosen: Any = None  # a linked list of segments, the last first


def compose(model: WordingModel, meaning: Meaning, count: int) -> list[list[tuple[Wording, ...]]]:
    """The best choices for the whole text, the best first."""
    tops = list(places(meaning))
    for place in (place for below in tops for place in below):
        if place.unit.wording is not None:
            check_wording(place.unit, place.unit.wording, place.parent is None)
    keys = [tuple(map(signature, below)) for below in tops]
    kinds = {
        key: p
        for own, below in zip(keys, tops, strict=True)
        for key, p in zip(own, below, strict=True)
    }
    options = dict(zip(kinds, find_options(model, list(kinds.values()), meaning.mode), strict=True))
    segments: dict[Any, list[Segment]] = {}
    beam, arrived = [_Text()], False
    for own, below in zip(keys, tops, strict=True):
        if own not in segments:
            segments[own] = _segments(below[0].unit, [options[key] for key in own])
        sizes = [2 + sum(1 + len(v.split()) for v in p.unit.arguments.values()) for p in below]
        fitting = [s for s in segments[own] if not arrived or s.placed[0].joint == "."]
        longer = (_extend(text, s, below, sizes) for text in beam for s in fitting or segments[own])
        beam = heapq.nsmallest(count + 2, longer, key=lambda text: text.cost)
        arrived = ends_leg(below[0].unit)
    return [_unwound(text.chosen) for text in beam]


def _segments(top: Unit, options: Sequence[Sequence[Option]]) -> list[Segment]:
    partial = [Segment(0, (), [])]
    for own in options:
        longer = [(s.cost + cost, (*s.wordings, wording)) for s in partial for cost, wording in own]
        partial, uses = [], defaultdict[str, int](int)
        for cost, wordings in sorted(longer, key=lambda item: item[0]):
            connective = wordings[0].connective
            if uses[connective] < _WITHIN_SEGMENT / len(COORDINATING):
                placed = arrange(top, wordings)
                uses[connective] += placed is not None
                partial += [Segment(cost, wordings, placed)] if placed else []
    if not partial:
        raise CongruoError("These wordings cut a subordinate clause off from its parent.")
    kept: dict[str, dict[Any, Segment]] = defaultdict(dict)
    for segment in partial:
        # Verbs vary a text more than prepositions do, so the cheapest of each choice comes first.
        choice = tuple((wording.verb, wording.connective) for wording in segment.wordings)
        kept[segment.wordings[0].connective].setdefault(choice, segment)
    varied = [s for group in kept.values() for s in list(group.values())[:_PER_CONNECTIVE]]
    return varied + [segment for segment in partial[:3] if segment not in varied]


def _extend(text: _Text, segment: Segment, below: Sequence[Place], sizes: Sequence[int]) -> _Text:
    cost, words, clauses, last, verbs, chosen = text
    cost += segment.cost
    for number, joint in segment.placed:
        size, verb = sizes[number], segment.wordings[number].verb
        cost += _joint_cost(below[number], joint)
        if joint[0] == "." or not words:
            cost += _CHOPPY * (0 < words < 10 and clauses == 1 and size < 10)
            words, clauses = 0, 1
        elif joint in COORDINATING:
            clauses += 1
            cost += _RUN_ON * (clauses > 2) * (2 if joint == last else clauses - 2.5)
            # One does not turn, "then" walk: the walking is part of it.
            cost += _REPEATED_JOINT * ("then" in joint and below[number].unit.frame == "move")
        if joint in COORDINATING and verbs and below[number].unit.frame != "move" and not number:
            cost += _SEQUENCE * (joint == "and") - _SEQUENCE * (joint in ("then", ". then"))
        if joint in COORDINATING and joint != ".":
            cost += _REPEATED_JOINT * ("then" in joint and "then" in last)
            last = joint
        cost += _LONG_WORD * min(size, max(0, words + size - _LONG_SENTENCE)) * bool(words)
        cost += _REPEATED_VERB * verbs.count(verb)
        words, verbs = words + size, (verb, *verbs[:4])
    return _Text(cost, words, clauses, last, verbs, (segment.wordings, chosen))


def _joint_cost(place: Place, joint: str) -> float:
    """Keep a manoeuvre with its stretch, and apart from the next manoeuvre."""
    unit, before = place.unit, place.before
    if place.parent or before is None:
        return 0
    if "after" in unit.arguments:
        ends_sentence = place.after is None or not _is_own_stretch(place.after, unit)
        return _UNTIMED * (joint != "." and not (joint == "then" and ends_sentence))
    if _is_own_stretch(unit, before):
        return _TORN * (joint != "and")
    if "distance" in before.arguments:
        return _UNTIMED * (joint == "and")
    return 0


def _is_own_stretch(unit: Unit, manoeuvre: Unit) -> bool:
    return (
        unit.frame in STRETCH_FRAMES
        and manoeuvre.frame not in STRETCH_FRAMES
        and not unit.arguments.keys() & {"direction", "after"}
        and "distance" not in manoeuvre.arguments
    )


def _unwound(chosen: Any) -> list[tuple[Wording, ...]]:
    segments = []
    while chosen is not None:
        wordings, chosen = chosen
        segments.append(wordings)
    return segments[::-1]
