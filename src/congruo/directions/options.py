"""Each unit's best wordings: decode the eight tasks jointly, within what its meaning allows."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from congruo.directions.clauses import default_place
from congruo.directions.grammar import CLAUSE_TREES, COORDINATING, DISCOURSE_TREES, TYPES, habit
from congruo.directions.meaning import ROLES, Wording
from congruo.directions.model import WordingModel
from congruo.directions.tasks import ABSENT, PRECEDENCES, Place, applies, direction_class, features
from congruo.errors import CongruoError

_PER_VERB = 2  # wordings for one connective and verb
_MOST_COST = 9.0  # bits above a connective's best wording
_MOST_PERMUTED = 5  # arguments
_PLACE_BEHIND = ("reverse", "alight", "park")
_FRONTABLE = {"place": ("action",), "side": ("event", "state")}


class Option(NamedTuple):
    """A wording, and its cost in bits."""

    cost: float
    wording: Wording


def signature(place: Place) -> tuple[object, ...]:
    """Units that agree in this have the same options."""
    unit = place.unit
    return (
        unit.frame,
        features(place),
        _resumes(place),
        unit.arguments.get("path") == "it",
        "after" in unit.arguments,
        "note" in unit.arguments,
        repr(unit.wording),
    )


def _resumes(place: Place) -> bool:
    """Is it a stretch that goes on from another, with no manoeuvre between them?"""
    unit, before = place.unit, place.before
    if unit.frame != "move" or direction_class(unit) == "compass":
        return False
    if before is None or any(u.frame in ("reach", "lie") for u in before.walk()):
        return False
    return "after" in unit.arguments or before.frame == "move" or "distance" in before.arguments


def find_options(
    model: WordingModel, places: Sequence[Place], mode: str | None
) -> list[list[Option]]:
    """The joint model decodes each unit once for each connective and verb that could fit."""
    usable = [_applicable(model, place) for place in places]
    rows = [
        (k, _allowed(usable[k], place, connective, verb, mode))
        for k, place in enumerate(places)
        if place.unit.wording is None
        for connective in _connectives(model, place)
        for verb in _verbs(model, place, mode)
        if _forms(place, connective, verb)
    ]
    found = [[Option(0, place.unit.wording)] if place.unit.wording else [] for place in places]
    owners = [k for k, _ in rows]
    tables = [table[owners] for table in model.probabilities(list(map(features, places)))]
    masks = [
        np.array([[label in allowed[task] for label in labels] for _, allowed in rows], bool)
        for task, labels in model.classes.items()
    ]
    best = model.joint.k_best(tables, _PER_VERB, masks) if rows else []
    for row, (k, labellings) in enumerate(zip(owners, best, strict=True)):
        shares = {
            task: dict(zip(labels, table[row], strict=True))
            for (task, labels), table in zip(model.classes.items(), tables, strict=True)
            if task in PRECEDENCES and usable[k][task] != [ABSENT]
        }
        for labels, cost in labellings:
            chosen = dict(zip(model.classes, labels, strict=True))
            found[k].append(Option(cost, _wording(places[k], chosen, shares)))
    return [_pruned(options, place) for options, place in zip(found, places, strict=True)]


def _pruned(options: list[Option], place: Place) -> list[Option]:
    if not options:
        raise CongruoError(f"The model has no wording for the frame {place.unit.frame} here.")
    options.sort(key=lambda option: option.cost)
    cheapest = {option.wording.connective: option.cost for option in reversed(options)}
    kept = {
        repr(wording): Option(cost - options[0].cost, wording)
        for cost, wording in reversed(options)
        if cost <= cheapest[wording.connective] + _MOST_COST
    }
    return sorted(kept.values(), key=lambda option: option.cost)


def _connectives(model: WordingModel, place: Place) -> list[str]:
    if not applies(place, "connective"):
        return [ABSENT]
    unit = place.unit
    main = place.parent is None or any(child.relation == "subsequent" for child in unit.children)
    fitting = [c for c, tree in DISCOURSE_TREES.items() if unit.relation in tree.relations]
    if place.parent and unit.relation != "subsequent":  # these would put it later in time
        fitting = [name for name in fitting if "then" not in name]
    return [c for c in (COORDINATING if main else fitting) if c in model.classes["connective"]]


def _verbs(model: WordingModel, place: Place, mode: str | None) -> list[str]:
    unit, verbs = place.unit, []
    # At speed, and in quick succession, turns are easiest to follow if they all sound alike.
    plain = mode in ("cycling", "driving") or "after" in unit.arguments
    if habit(unit.frame) == "turn" and (plain or unit.frame != "turn"):
        return ["turn.turn"]
    for name in (name for name in model.classes["verb"] if name.startswith(f"{unit.frame}.")):
        tree = CLAUSE_TREES[name]
        goes_on = tree.verb.startswith(("continue", "keep", "stay"))
        unfit = [
            tree.needs and not unit.arguments.keys() & tree.needs,
            goes_on and place.parent is None and place.before is None,
            unit.arguments.get("path") == "it" and tree.verb not in ("follow", "stay"),
            "np" in tree.slots["direction"] and direction_class(unit) != "lateral",
            tree.verb == "head" and not unit.arguments.keys() & {"direction", "towards"},
            _resumes(place) and not goes_on and tree.verb != "follow",
            # One cannot stay on a way that one has not been on.
            tree.verb == "stay" and (unit.arguments.get("path") != "it" or direction_class(unit)),
            # A walker can do without these, and a driver should.
            name in ("reach.hit", "lie.there be", "turn.head"),
        ]
        if not any(unfit):
            verbs.append(name)
    return verbs


def _forms(place: Place, connective: str, verb: str) -> list[str]:
    forms = DISCOURSE_TREES["." if connective == ABSENT else connective].forms.split()
    if connective in (ABSENT, *COORDINATING):
        usual = {"action": ["bare"], "event": ["future"], "state": ["present", "future"]}
        forms = ["bare"] if place.unit.frame in ("face", "stand") else usual[place.unit.kind]
    if " " in verb and "keep" in verb:  # keeping going
        forms = [form for form in forms if form != "gerund"]
    return [form for form in forms if form in CLAUSE_TREES[verb].forms]


def _applicable(model: WordingModel, place: Place) -> dict[str, list[str]]:
    arises = {task: applies(place, task) for task in model.classes}
    # A model that never met a task can only call it absent.
    return {
        task: [label for label in labels if (label != ABSENT) == arises[task]] or [ABSENT]
        for task, labels in model.classes.items()
    }


def _allowed(
    usable: dict[str, list[str]], place: Place, connective: str, verb: str, mode: str | None
) -> dict[str, list[str]]:
    """The labels open to each task. These keep the text true to the route and in travel order."""
    unit, allowed = place.unit, dict(usable)
    wanted: dict[str, Sequence[str]] = {"connective": [connective], "verb": [verb]}
    wanted["form"] = _forms(place, connective, verb)
    timeless = unit.relation == "initial" and unit.frame in ("face", "see", "lie")
    later = ["right"] * (
        unit.relation != "initial" or (timeless and connective not in COORDINATING)
    )
    wanted["position"] = ["left"] * (unit.relation == "initial") + later
    wanted["rank"] = ["after", "before"] if unit.kind == "state" and timeless else ["after"]
    wanted["path type"] = ["np", "on", "along", *["down"] * (mode == "walking")]
    if verb in ("move.go", "move.walk") and "direction" not in unit.arguments:
        wanted["path type"] = ["along", *["down"] * (mode == "walking")]
    if "direction" in unit.arguments or verb not in ("move.go", "move.walk"):
        wanted["distance type"] = ["for"]
    if habit(unit.frame) == "turn" or unit.arguments.get("path") == "it":
        wanted["path type"] = ["onto"] if unit.frame != "move" else ["np", "on"]
    if direction_class(unit) != "lateral" or unit.frame != "turn" or verb == "turn.turn":
        wanted["direction type"] = ["particle"]
    wanted["goal type"] = ["to"]
    wanted["landmark type"] = ["np", "past", "across", "to", "at"]
    for task, labels_wanted in wanted.items():
        allowed[task] = [label for label in allowed[task] if label in labels_wanted] or allowed[
            task
        ]
    if habit(unit.frame) != unit.frame and "landmark" in unit.arguments:
        allowed["landmark type"] = [ABSENT]  # the frame's own tree settles it
    return allowed


def _wording(
    place: Place, labels: Mapping[str, str], shares: Mapping[str, Mapping[str, float]]
) -> Wording:
    unit = place.unit
    verb = labels["verb"].partition(".")[2]
    types = {r: labels[f"{r} type"] for r in TYPES if labels.get(f"{r} type", ABSENT) != ABSENT}
    if habit(unit.frame) != unit.frame:
        verb = next(t.verb for name, t in CLAUSE_TREES.items() if name.startswith(f"{unit.frame}."))
        types = {}
    given = {t: labels[t] for t in ("connective", "position", "rank") if labels[t] != ABSENT}
    wording = Wording(verb, labels["form"], labels["subject"], types=types, **given)
    order = _order(place, wording, labels, shares)
    return Wording(verb, labels["form"], labels["subject"], types=types, order=order, **given)


def _order(
    place: Place,
    wording: Wording,
    labels: Mapping[str, str],
    shares: Mapping[str, Mapping[str, float]],
) -> tuple[str, ...]:
    """The grammatical order that overturns the least confident precedence decisions.

    Binary decisions can form a cycle; an order cannot.
    """
    unit = place.unit
    roles = [role for role in unit.arguments if role in ROLES]
    usual = sorted(roles, key=lambda role: default_place(unit, wording, role))
    lead, note = ([role] * (role in unit.arguments) for role in ("after", "note"))
    first = [role for role in usual if not default_place(unit, wording, role)[0]]
    first += [
        role for role in usual if role == "direction" and role not in first and unit.frame != "move"
    ]
    if habit(unit.frame) != unit.frame:
        first = [role for role in ("landmark", "direction", "side", "path") if role in usual]
    if wording.types.get("distance") == "np":
        first.append("distance")
    if habit(unit.frame) == "turn":  # what to do, where, and what it leads to
        where = ["place"] * bool(lead or unit.frame == "reverse")
        first = [role for role in first if role != "path"]
        first += [role for role in (*where, "path", "towards") if role in usual]
    elif unit.frame == "move":  # the way before its length
        first += [role for role in ("direction", "path") if role in usual and role not in first]
    free = [role for role in usual if role not in first]
    orders = [
        ("verb", *first, *rest)
        for rest in (permutations(free) if len(free) <= _MOST_PERMUTED else [free])
    ]
    if wording.connective in COORDINATING and not lead and unit.frame not in _PLACE_BEHIND:
        for role in (
            r
            for r in usual
            if unit.kind in _FRONTABLE.get(r, ()) and unit.frame not in ("start", "stop", "lie")
        ):
            orders += [
                (role, *(r for r in order if r != role)) for order in orders if order[0] == "verb"
            ]
    # Where a turn is made comes first in travel, and after a street or a sign it would mislead.
    if (
        "place" in usual
        and {"path", "towards", "landmark"} & set(usual)
        and habit(unit.frame) == "turn"
    ):
        orders = [order for order in orders if order[0] == "place"] or orders

    def overturned(order: Sequence[str]) -> float:
        total = 0.0
        for a, b in combinations(order, 2):
            task, label = (
                (f"{a} < {b}", "yes") if f"{a} < {b}" in PRECEDENCES else (f"{b} < {a}", "no")
            )
            if labels.get(task, ABSENT) not in (label, ABSENT):
                total += 1 - math.log2(max(shares[task].get(label, 0), 1e-6))
        return total

    return (*lead, *min(orders, key=overturned), *note)
