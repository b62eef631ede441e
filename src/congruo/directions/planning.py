"""Turn a route's steps into discourse units. Every step gives at least one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from congruo.directions.distances import say_distance
from congruo.directions.landmarks import Sights
from congruo.directions.meaning import Meaning, Unit
from congruo.directions.routers.steps import Step

_COMPASS = "north northeast east southeast south southwest west northwest".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_STRETCHES = ("depart", "straight")  # steps that are nothing but their stretch
_WORTH_NAMING = 60  # metres, before which the next street needs no announcing


def plan(
    steps: Sequence[Step], units: str, mode: str | None, sights: Sequence[Sights] | None = None
) -> Meaning:
    """`mode` overrides that of the steps."""
    modes = Counter(step.mode for step in steps if step.mode)
    mixed = len(modes) > 1  # then no verb may tell how one travels
    mode = mode or (None if mixed else next(iter(modes), None))
    pairs = _without_ring_exits(list(zip(steps, sights or [Sights()] * len(steps), strict=True)))
    planner = _Planner(units, mode, sum(step.kind == "arrive" for step in steps))
    for number, (step, seen) in enumerate(pairs):
        planner.add(step, seen, pairs[number + 1][0] if number + 1 < len(pairs) else None)
    return Meaning(planner.units, mode)


def _without_ring_exits(pairs: list[tuple[Step, Sights]]) -> list[tuple[Step, Sights]]:
    """Entering a roundabout and leaving it are one instruction."""
    merged: list[tuple[Step, Sights]] = []
    for step, seen in pairs:
        entry = merged[-1][0] if merged else step
        if step.kind == "exit roundabout" and entry.kind == "roundabout" and entry.exit:
            ways = list(dict.fromkeys(filter(None, (entry.way, step.way, step.later_way))))
            first, later = ways[0] if ways else "", ", then ".join(ways[1:])
            towards = entry.towards or step.towards
            whole = replace(entry, metres=step.metres, way=first, later_way=later, towards=towards)
            merged[-1] = (whole, seen)
        else:
            merged.append((step, seen))
    return merged


def _unit(frame: str, relation: str = "subsequent", *children: Unit, **arguments: str) -> Unit:
    return Unit(frame, {role: text for role, text in arguments.items() if text}, relation, children)


def _side(step: Step) -> str:
    return next((side for side in ("left", "right") if step.direction.endswith(side)), "")


def _ordinal(number: int) -> str:
    ending = (
        "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return _ORDINALS[number - 1] if 0 < number <= len(_ORDINALS) else f"{number}{ending}"


class _Planner:
    def __init__(self, units: str, mode: str | None, arrivals: int) -> None:
        self.units: list[Unit] = []
        self._system, self._mode, self._arrivals = units, mode, arrivals
        self._stops = self._stretches = 0
        self._way = ""
        self._announced = False  # the last stretch named this step's street, or its arrival
        self._cue: list[Unit] = []  # what one sees where this step begins

    def add(self, step: Step, seen: Sights, following: Step | None) -> None:
        announced, cue, self._announced, self._cue = self._announced, self._cue, False, []
        if step.kind == "arrive":
            if not announced:
                self.units.append(self._arrival(step, "subsequent"))
            return
        if step.kind not in _STRETCHES:
            action = self._action(replace(step, way="") if announced else step)
            self.units.append(replace(action, children=cue))
        if (
            step.kind in _STRETCHES
            or step.later_way
            or announced
            or (step.metres >= 1 and step.kind != "take")
        ):
            named = step.kind not in _STRETCHES and not announced
            self.units.append(self._stretch(step, seen, following, named))
        self._way = step.later_way or step.way

    def _action(self, step: Step) -> Unit:
        """The manoeuvre itself."""
        signs = [name for name in step.towards.split(", ") if name not in step.way]
        onward = {"path": step.way, "towards": ", ".join(signs), "place": step.place}
        side, kind = _side(step), step.kind
        if step.way and step.way == self._way and kind in ("keep", "reverse", "turn"):
            onward["path"] = f"to stay on {step.way}"
        if kind == "roundabout" and step.exit:
            return _unit("take", landmark=f"the {_ordinal(int(step.exit))} exit", **onward)
        if "roundabout" in kind:
            ring = onward.pop("place") or "the roundabout"
            if kind == "exit roundabout" and step.exit:
                return _unit(
                    "take", landmark=f"the {_ordinal(int(step.exit))} exit", place=ring, **onward
                )
            return _unit("enter" if kind == "roundabout" else "leave", landmark=ring, **onward)
        if kind in ("ramp", "exit") or step.exit:
            what = f"exit {step.exit}" if step.exit else f"the {kind}"
            return _unit(
                "take", landmark=what, side=side or "ahead" * bool(step.direction), **onward
            )
        if kind == "take":
            distance = say_distance(step.metres, self._system, self._mode) * (step.metres >= 100)
            return _unit(kind, landmark=step.thing, distance=distance, goal=step.goal, **onward)
        if kind == "turn":
            return _unit(kind, direction=step.direction, **onward)
        direction = side or "straight" * (kind == "keep")
        return _unit(kind, landmark=step.thing, direction=direction, **onward)

    def _stretch(self, step: Step, seen: Sights, following: Step | None, named: bool) -> Unit:
        """The way to the next manoeuvre. Its shape varies, as it does when people write."""
        self._stretches += 1
        arguments = {
            "distance": say_distance(step.metres, self._system, self._mode) * (step.metres >= 1)
        }
        pronoun = "it" * bool(step.way and not step.towards and self._stretches % 3 == 0)
        arguments["path"] = step.later_way or (pronoun if named else step.way)
        children = [_unit("pass", "ongoing", landmark=m.name, side=m.side) for m in seen.passed]
        if step.kind in _STRETCHES:
            arguments |= {"towards": step.towards, "place": step.place, "direction": step.direction}
            if step.kind == "straight" and not step.way and step.metres >= 12:
                arguments["distance"] = re.sub(
                    r"^(?=\d)|^a (?=mile|kilo)", "another ", arguments["distance"]
                )
            if step.later_way:
                arguments["path"] = f"{step.way}, then {step.later_way},"
        if step.kind == "depart":
            bearing = step.bearing
            arguments["direction"] = "" if bearing is None else _COMPASS[round(bearing / 45) % 8]
            if side := _side(step):
                children.append(_unit("lie", "initial", landmark="your starting point", side=side))
        if following is not None:
            children += self._ending(step, seen, following)
        return _unit("move", "subsequent", *children, **arguments)

    def _ending(self, step: Step, seen: Sights, following: Step) -> list[Unit]:
        if following.kind == "arrive":
            self._way = step.later_way or step.way
            self._announced = not _side(following) or self._stretches % 2 == 0
            return [self._arrival(following, "final")] if self._announced else []
        if following.kind != "turn" or following.place:
            return []
        if seen.at_end is not None:
            self._cue = [_unit("see", "initial", landmark=seen.at_end.name, side=seen.at_end.side)]
        elif following.way not in ("", step.way, step.later_way) and self._stretches % 2:
            self._announced = step.metres >= _WORTH_NAMING and not following.towards
        return [_unit("reach", "final", landmark=following.way)] if self._announced else []

    def _arrival(self, step: Step, relation: str) -> Unit:
        self._stops += 1
        name = "destination" if self._stops == self._arrivals else f"{_ordinal(self._stops)} stop"
        side = _side(step) or "ahead" * (step.direction == "straight")
        frame = "lie" if side and relation == "subsequent" else "reach"
        path = step.way * (step.way not in self._way)
        return _unit(frame, relation, landmark=f"your {name}", side=side, path=path)
