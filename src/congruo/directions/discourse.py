"""Assemble discourse trees: order the clauses, join them and punctuate."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from congruo.directions.clauses import clause
from congruo.directions.grammar import COORDINATING
from congruo.directions.meaning import STRETCH_FRAMES, Meaning, Unit, Wording

_SENTENCES_IN_PARAGRAPH = 5
_END_OF_LEG = re.compile(r"your (.* )?(stop|destination)( \(.*\))?")


class Placed(NamedTuple):
    """A unit in text order. `number` counts the units of its top unit, parents first.

    `joint` is a coordinating connective, or "left" or "right" for a subordinate clause, or "main"
    for a clause that follows its own subordinate one.
    """

    number: int
    joint: str


def arrange(top: Unit, wordings: Sequence[Wording]) -> list[Placed] | None:
    """The text order of the first units, as far as they have wordings.

    None if a subordinate clause would be cut off from its parent by a main clause.
    """
    numbers = iter(range(len(wordings)))

    def visit(unit: Unit, joint: str, subordinate: bool) -> list[Placed] | None:
        own = next(numbers)
        sides: dict[str, list[tuple[str, list[Placed]]]] = {"left": [], "right": []}
        last, previous = own, ("", list[Placed]())
        for child in unit.children:
            if (first := last + 1) >= len(wordings):
                break
            last += sum(1 for _ in child.walk())
            wording = wordings[first]
            main = wording.connective in COORDINATING
            below = visit(child, wording.connective if main else wording.position, not main)
            if below is None or (main and subordinate):
                return None
            side = sides[wording.position]
            early = wording.rank == "before" and previous in side
            place = side.index(previous) if early else len(side)
            side.insert(place, previous := (wording.connective, below))
        for outwards in (sides["left"][::-1], sides["right"]):
            mains = [connective in COORDINATING for connective, _ in outwards]
            if mains != sorted(mains):
                return None
        placed = []
        for connective, below in sides["left"]:  # its connective stands between it and its parent
            placed += [below[0]._replace(joint=joint), *below[1:]]
            joint = connective if connective in COORDINATING else "main"
        return [*placed, Placed(own, joint), *(p for _, below in sides["right"] for p in below)]

    return visit(top, wordings[0].connective, False)


def realise(meaning: Meaning, wordings: Sequence[Sequence[Wording]]) -> str:
    """The text, given the wordings of each top unit and of the units below it."""
    paragraphs: list[list[str]] = [[]]
    cut_for_length = False  # the last paragraph was, and not for the end of a leg
    for sentence, may_open, arrived in _sentences(meaning, wordings):
        if len(paragraphs[-1]) >= _SENTENCES_IN_PARAGRAPH * (1 if may_open else 3):
            paragraphs.append([])
            cut_for_length = True
        elif not paragraphs[-1]:
            cut_for_length = False
        paragraphs[-1].append(sentence[0].upper() + sentence[1:] + "." * (sentence[-1] != "."))
        if arrived:
            paragraphs.append([])
    filled = [sentences for sentences in paragraphs if sentences]
    if cut_for_length and len(filled[-1]) == 1:
        filled[-2:] = [filled[-2] + filled[-1]]
    return "\n\n".join(map(" ".join, filled))


def ends_leg(unit: Unit) -> bool:
    """Does it or a unit below it arrive at a stop or the destination?"""
    places = (u.arguments.get("landmark", "") for u in unit.walk())
    return any(map(_END_OF_LEG.fullmatch, places))


def _sentences(
    meaning: Meaning, wordings: Sequence[Sequence[Wording]]
) -> Iterator[tuple[str, bool, bool]]:
    """Each sentence, whether a paragraph may begin with it, and whether it ends a leg."""
    may_open = False
    sentence, arrived, complex_ = "", False, False
    for top, chosen in zip(meaning.units, wordings, strict=True):
        units, after_comma = list(top.walk()), False
        for number, joint in arrange(top, chosen) or ():
            wording = chosen[number]
            text = clause(units[number], wording, meaning.mode, joint == "." or not sentence)
            fronted = bool(wording.order) and wording.order[0] != "verb"
            subordinate = wording.connective not in COORDINATING
            if subordinate and wording.connective != "none":
                text = f"{wording.connective} {text}"
            if joint[0] == "." or not sentence:
                if sentence:
                    yield sentence, may_open, arrived
                leans_back = top.frame in STRETCH_FRAMES or "after" in top.arguments
                may_open = joint == "." and not leans_back and number == 0
                sentence = "then " * (joint == ". then" and bool(sentence)) + text
                arrived = complex_ = False
            elif joint in COORDINATING:
                plain = joint != "then" and not complex_ and wording.subject == "no" and not fronted
                plain = plain and " and " not in sentence
                sentence += f"{',' * (not plain)} {joint} {text}"
                complex_ = True
            else:
                bare = (
                    joint == "right"
                    and wording.connective not in ("none", "with")
                    and not after_comma
                )
                sentence += f"{',' * (not bare)} {text}"
            after_comma = wording.connective in ("none", "with")
            complex_ = complex_ or subordinate
        arrived = ends_leg(top)
    if sentence:
        yield sentence, may_open, arrived
