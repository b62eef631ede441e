"""Give each clause its frame and labels, and hang the clauses in a tree of temporal relations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from congruo.directions.corpus.arguments import Argument, find_arguments
from congruo.directions.corpus.chunks import Chunk, chunks, sentences
from congruo.directions.grammar import (
    CLAUSE_TREES,
    COORDINATING,
    DISCOURSE_TREES,
    TYPES,
    check_wording,
    has_subject,
)
from congruo.directions.meaning import FRAMES, RELATIONS, Meaning, Unit, Wording
from congruo.errors import CongruoError, InputError
from congruo.files import read_text
from congruo.formats.tables import json_rows

_OBJECTS = {"follow": "path"}
_NO_SUBJECTS = [[word] for word in "on at to just after which".split()]  # inverted or relative
_SHARED = ("walk", "go", "continue")  # verbs of several frames


class Derived(NamedTuple):
    """A route's meaning with each unit's wording, and how many clauses had to be left out."""

    meaning: Meaning
    skipped: int


@dataclass
class _Clause:
    unit: Unit
    wording: Wording
    place: int
    fronted: bool = False  # a subordinate clause before its parent
    children: list[_Clause] = field(default_factory=list)


def read_texts(paths: Iterable[Path]) -> list[list[str]]:
    """Each route's pieces of text, from RUN's or Touchdown's JSON Lines."""
    routes: dict[tuple[Path, str], list[str]] = {}
    for path in paths:
        for line, record in json_rows(read_text(path), path):
            text = record.get("instruction", record.get("navigation_text"))
            route = record.get("id", record.get("route_id"))
            if not isinstance(text, str) or route is None:
                cause = "needs an id and an instruction, or a route_id and a navigation_text"
                raise InputError(path, line, cause)
            routes.setdefault((path, str(route)), []).append(text)
    return list(routes.values())


def derive(pieces: Iterable[str]) -> Derived:
    """Analyse one route."""
    clauses, skipped = list[_Clause](), 0
    for words in (words for piece in pieces for words in sentences(piece)):
        found, has_main = chunks(words), False
        if "if" in words:  # a warning, not a step
            skipped += len(found)
            continue
        opening: list[str] | None = ["."]
        for chunk in found:
            clause = _clause(chunk, len(clauses), opening)
            skipped += clause is None
            if clause is None:
                opening = None if opening is None or has_main else opening
                continue
            clauses.append(clause)
            if clause.wording.connective in COORDINATING:
                has_main, opening = True, None
            elif not has_main:  # the sentence's first words join its main clause to the text
                clause.fronted = True
                opening = (opening or []) + [c for c in chunk.connectives if c in ("and", "then")]
    tops = _attach(clauses)
    units = [unit for top in tops for unit in _finished(top, True)]
    kept = sum(1 for unit in units for _ in unit.walk())
    return Derived(Meaning(units, "walking"), skipped + len(clauses) - kept)


def _clause(chunk: Chunk, place: int, opening: list[str] | None) -> _Clause | None:
    fronted, rest = find_arguments(chunk.fronted), find_arguments(chunk.rest)
    fronted = [argument for argument in fronted if argument.role in ("place", "side")]
    frame, verb = _frame(chunk, fronted + rest)
    arguments: dict[str, Argument] = {}
    if frame == "lie" and verb == "be":
        if chunk.subject[:1] in _NO_SUBJECTS or chunk.fronted:
            return None
        arguments["landmark"] = Argument("landmark", "np", " ".join(chunk.subject))
    for argument in (_in_frame(a, frame, verb) for a in fronted + rest):
        if argument.role != "object":
            arguments.setdefault(argument.role, argument)
    before = [role for role, argument in arguments.items() if argument in fronted]
    order = [*before, "verb", *(role for role in arguments if role not in before)]
    types = {role: argument.kind for role, argument in arguments.items() if role in TYPES}
    connective = _connective(chunk, opening)
    if f"{frame}.{verb}" not in CLAUSE_TREES or connective is None:
        return None
    wording = Wording(
        verb, chunk.form, has_subject(chunk.form), connective, types=types, order=order
    )
    try:
        return _Clause(Unit(frame, {role: a.text for role, a in arguments.items()}), wording, place)
    except CongruoError:
        return None


def _frame(chunk: Chunk, arguments: list[Argument]) -> tuple[str, str]:
    verb, roles = chunk.verb, {argument.role: argument for argument in reversed(arguments)}
    if verb == "be":
        if chunk.subject == ["you"]:
            return "stand", verb
        located = roles.keys() & {"side", "place", "path"} or chunk.subject == ["there"]
        return "lie" * bool(located), "there be" if chunk.subject == ["there"] else verb
    direction = roles.get("direction") or roles.get("side")
    if (
        direction
        and direction.text in ("left", "right")
        and verb in ("go", "head")
        and direction is arguments[0]
    ):
        return "turn", verb
    if verb in _SHARED and "landmark" in roles and not roles.keys() & {"path", "distance", "goal"}:
        return "pass" if roles["landmark"].kind in ("past", "by") else "cross", verb
    frames = [name.partition(".")[0] for name, tree in CLAUSE_TREES.items() if tree.verb == verb]
    return next((frame for frame in frames if not FRAMES[frame].like), ""), verb


def _in_frame(argument: Argument, frame: str, verb: str) -> Argument:
    """The role that a phrase has with this verb."""
    role, kind, text = argument
    if (role, kind) == ("path", "on") and text.startswith(("the corner", "the intersection")):
        return argument._replace(role="place")
    if role == "object" and (
        verb in _OBJECTS or frame in ("pass", "cross", "reach", "see", "lie", "face")
    ):
        return argument._replace(role=_OBJECTS.get(verb, "landmark"))
    if frame == "reach" and (verb, kind) in (("get", "to"), ("come", "to"), ("arrive", "at")):
        return argument._replace(role="landmark")
    if frame == "turn" and (role, kind) == ("side", "to"):
        return argument._replace(role="direction")
    if frame == "stop" and role == "goal":
        return argument._replace(role="object")
    if frame not in ("move", "turn", "start", "stand") and role == "path":
        return argument._replace(role="place")  # Starbucks on the corner
    return argument


def _connective(chunk: Chunk, opening: list[str] | None) -> str | None:
    words = chunk.connectives
    if subordinate := [word for word in words if word not in ("and", "then")]:
        return subordinate[-1] if subordinate[-1] in DISCOURSE_TREES else None
    if chunk.form == "gerund":
        return "none"
    if opening is not None:
        return ". then" if "then" in opening + words else "."
    return " ".join(word for word in ("and", "then") if word in words) or "."  # a comma splice


def _attach(clauses: list[_Clause]) -> list[_Clause]:
    """A subordinate clause hangs on its main clause. A main clause goes by its frame alone."""
    tops: list[_Clause] = []
    waiting: list[_Clause] = []  # for the next action
    for clause in clauses:
        frame, connective = clause.unit.frame, clause.wording.connective
        top = tops[-1] if tops else None
        moving = top is not None and top.unit.frame == "move" and not waiting
        bounded = top is not None and any(c.unit.relation == "final" for c in top.children)
        if clause.fronted or (connective in COORDINATING and frame in ("start", "face")):
            waiting.append(
                _related(clause, "ongoing" if connective in ("as", "while") else "initial")
            )
        elif connective not in COORDINATING:
            relation = DISCOURSE_TREES[connective].relations.split()[-1]
            relation = (
                "initial" if frame in ("face", "start") and connective == "none" else relation
            )
            (top.children if top and not waiting else waiting).append(_related(clause, relation))
        elif top and moving and not bounded and frame in ("pass", "see", "lie", "reach"):
            top.children.append(_related(clause, "final" if frame == "reach" else "ongoing"))
        else:
            tops += _adopt(clause, waiting)
            waiting = []
    return tops


def _related(clause: _Clause, relation: str) -> _Clause:
    clause.unit = replace(clause.unit, relation=relation)
    return clause


def _adopt(parent: _Clause, earlier: list[_Clause]) -> list[_Clause]:
    """Hang clauses to the left of a parent, and return the top units that result."""
    mains = [clause for clause in earlier if clause.wording.connective in COORDINATING]
    if mains and any(c not in mains and not c.fronted for c in earlier):
        # "Start here, facing north." is a sentence by itself, and no part of the next one.
        last = max(k for k, c in enumerate(earlier) if not c.fronted)
        mains[0].children += [c for c in earlier[: last + 1] if c is not mains[0]]
        return [_related(mains[0], "subsequent"), *_adopt(parent, earlier[last + 1 :])]
    # The connective of a main clause to the left is what stands after it.
    joints = [clause.wording.connective for clause in (*mains, parent)]
    for clause, joint in zip((*mains, parent), joints[1:] + joints[:1], strict=True):
        clause.wording = replace(clause.wording, connective=joint)
    parent.children += earlier
    return [parent]


def _finished(clause: _Clause, top: bool) -> Iterator[Unit]:
    """The unit with its wording, unless the grammar has no trees for it."""
    ordered = sorted(clause.children, key=lambda c: (RELATIONS.index(c.unit.relation), c.unit.kind))
    children: list[Unit] = []
    previous = -1
    for child in ordered:
        position = "left" if child.place < clause.place else "right"
        rank = "before" if child.place < previous else "after"
        child.wording = replace(child.wording, position=position, rank=rank)
        for unit in _finished(child, False):
            children.append(unit)
            previous = child.place
    try:
        check_wording(clause.unit, clause.wording, top)
    except CongruoError:
        return
    yield replace(clause.unit, children=children, wording=clause.wording)
