"""Turn a route's steps into discourse units.

A stretch's length is told in one of three places: in a clause of its own ("and follow it for a
mile"), in its manoeuvre ("keep left to stay on A 7 for a mile"), or in the next one ("after 200
metres, turn right").
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from congruo.directions import signs
from congruo.directions.distances import say_distance
from congruo.directions.joining import lasting_number
from congruo.directions.landmarks import Sights
from congruo.directions.manoeuvres import cardinal, make_unit, manoeuvre, ordinal, side_of
from congruo.directions.meaning import Meaning, Unit
from congruo.directions.routers.names import Names, bracketed, distinct, key, listed, road
from congruo.directions.routers.steps import Step

_COMPASS = "north northeast east southeast south southwest west northwest".split()
_STRETCHES = ("depart", "straight")  # steps that are nothing but their stretch
_RIDES = ("take", "board", "change", "remain", "alight")  # steps on which one is carried
_DOORS = ("enter", "leave", "park")  # steps that do not lead "onto" their way
# The manoeuvres by which one can stay on a road, and what to call several of them.
_STAYING = {"turn": "turns", "reverse": "turns", "bend": "bends", "keep": "forks"}
_STAYING |= {"roundabout": "roundabouts"}
_SHORTEST_RUN = 3  # manoeuvres that share one naming of their road
# Metres. The next manoeuvre comes at once, or soon enough for a driver to be told with it.
_AT_ONCE, _SOON = 60, 1500
_LONG_RIDE = 100


def plan(
    steps: Sequence[Step], units: str, mode: str | None, sights: Sequence[Sights] | None = None
) -> Meaning:
    """`mode` overrides that of the steps."""
    modes = {step.mode for step in steps if step.mode}
    if mode is None and len(modes) == 1:  # if they are mixed, no verb may tell how one travels
        (mode,) = modes
    planner = _Planner(steps, units, mode)
    for number, seen in enumerate(sights or [Sights()] * len(steps)):
        planner.add(number, seen)
    return Meaning(planner.units, mode)


def _stays(step: Step, before: Step) -> bool:
    """Does the manoeuvre keep to the road of the step before, under no new name?"""
    known = before.way.keys.union(*(way.keys for way in before.later_ways))
    same = step.way.keys <= known and bool(step.way.keys & before.last_way.keys)
    return same and step.kind in _STAYING and bool(step.exit) == (step.kind == "roundabout")


def _passing(seen: Sights) -> list[Unit]:
    """One clause for all that a stretch passes."""
    if not seen.passed:
        return []
    *earlier, last = seen.passed
    names = [m.name if m.side == last.side else f"{m.name} on your {m.side}" for m in earlier]
    landmark = " and then ".join([*names, last.name])
    return [make_unit("pass", "ongoing", landmark=landmark, side=last.side)]


def _via(step: Step, named: bool) -> str:
    """The names that a numbered road has along the step, but for its first if that is `named`."""
    names = distinct(name for way in (step.way, *step.later_ways) for name in way.words)
    untold = [name for name in names if not (named and key(name) in step.way.keys)]
    return f"via {listed(untold)}" if untold else ""


def _renamed(step: Step, path: str) -> dict[str, str]:
    """The path and the note for a stretch whose name changes. `path` is for its first name."""
    if number := lasting_number(step):
        if step.kind == "straight":
            return {"path": road(number), "note": _via(step, named=False)}
        if via := _via(step, named=True):
            return {"path": path, "note": via}
        # The first name ends on the way, so it is the number that one follows.
        if step.kind == "depart":
            return {"path": path, "note": f"(keep to {road(number)})"}
        return {"path": road(number)}
    ways = [str(way) for way in [step.way] * (step.kind in _STRETCHES) + step.later_ways]
    path = " and then ".join(ways) if len(ways) == 2 else listed(ways)
    return {"path": path, "note": "in all" * (len(ways) > 1 and step.metres >= 1)}


def _run_note(run: Sequence[Step]) -> str:
    kinds = list(dict.fromkeys(_STAYING[step.kind] for step in run))
    what = listed(kinds) if len(kinds) <= 2 else "manoeuvres"
    return f"through the next {cardinal(len(run))} {what}"


def _repeats_turn(unit: Unit, before: Unit) -> bool:
    bare = unit.frame == before.frame == "turn" and unit.arguments.keys() == {"direction"}
    return bare and unit.arguments["direction"] == before.arguments.get("direction")


def _path(step: Step, before: Step) -> str:
    """The way that a manoeuvre leads onto. One without a name is told if it is a new kind."""
    if step.kind in _DOORS:
        return ""
    if step.way:
        return f"to stay on {step.way.short}" if _stays(step, before) else str(step.way)
    return step.surface if step.surface != before.surface or "crosswalk" in step.surface else ""


def _heading(step: Step) -> str:
    return "" if step.bearing is None else _COMPASS[round(step.bearing / 45) % 8]


class _Planner:
    def __init__(self, steps: Sequence[Step], units: str, mode: str | None) -> None:
        self.units: list[Unit] = []
        self._steps, self._system, self._mode = steps, units, mode
        self._arrivals = sum(step.kind == "arrive" for step in steps)
        self._stops = 0
        self._pushing = False
        self._run_end = -1  # up to this step, the road has been named for all manoeuvres
        self._arrived = False  # the last stretch told this step's arrival
        # For the next unit: how far it is, and what one sees there.
        self._after = ""
        self._cue: list[Unit] = []

    def add(self, number: int, seen: Sights) -> None:
        step = self._steps[number]
        before = self._steps[number - 1] if number else Step("depart", 0)
        ahead = self._steps[number + 1 : number + 1 + signs.LOOKAHEAD]
        following, towards = next(iter(ahead), None), signs.towards(step, ahead)
        if step.kind == "arrive":
            if not self._arrived:
                self._say(self._arrival(step, before, "subsequent"))
            self._arrived = False
        elif step.kind in _RIDES:
            self._ride(step, before, towards)
        else:
            if self._pushing and not step.pushing:
                self._say(make_unit("remount"))
                self._pushing = False
            if step.kind in _STRETCHES:
                path = str(step.way) or step.surface
                self._stretch(step, seen, following, **self._course(step, before, path, towards))
            else:
                self._manoeuvre(number, before, seen, following, towards)

    def _say(self, unit: Unit) -> None:
        arguments = dict(unit.arguments)
        if self._after:
            if _repeats_turn(unit, self.units[-1]):
                arguments["note"] = "again"
            arguments["after"] = self._after
        self.units.append(replace(unit, arguments=arguments, children=[*self._cue, *unit.children]))
        self._after, self._cue = "", []

    def _distance(self, step: Step) -> str:
        return say_distance(step.metres, self._system, self._mode) if step.metres >= 1 else ""

    def _ride(self, step: Step, before: Step, towards: str) -> None:
        if before.kind == "alight" and step.place == before.place:
            step = replace(step, place="")
        ends_unsaid = not step.stops and not step.goal
        distance = self._distance(step) * (ends_unsaid and step.metres >= _LONG_RIDE)
        self._say(manoeuvre(step, "", towards, distance))
        if step.stops:
            self._after = f"{cardinal(step.stops)} stop{'s' * (step.stops > 1)}"

    def _manoeuvre(
        self, number: int, before: Step, seen: Sights, following: Step | None, towards: str
    ) -> None:
        """A manoeuvre, and the length of its stretch wherever that reads best."""
        step = self._steps[number]
        stays, in_run = _stays(step, before), number <= self._run_end
        path = "" if in_run else _path(step, before)
        # The way, as a clause after the manoeuvre calls it.
        again = step.way.short if towards or not path else "it" * bool(step.way)
        if step.kind in _DOORS:
            again = str(step.way)
        eventful = bool(seen.passed or seen.at_end or step.pushing or step.note)
        plain = not eventful and not step.later_ways and not (step.kind in _DOORS and step.way)
        one_road = not step.later_ways or bool(lasting_number(step))

        if plain and not in_run and (run := self._run_after(number)):
            self._say(manoeuvre(step, "" if stays else path, towards))
            followed = step.way.short if stays else again
            self._say(make_unit("move", path=followed, note=_run_note(run)))
            self._run_end, self._after = number + len(run), self._distance(step)
        elif plain and (number < self._run_end or self._leads_on(step, following, stays)):
            self._say(manoeuvre(step, path, towards))
            self._after = self._distance(step)
        elif stays and path and one_road and not eventful and not towards:
            self._say(manoeuvre(step, path, "", self._distance(step), _via(step, named=True)))
        else:
            self._say(manoeuvre(step, path, towards))
            if step.metres >= 1 or not plain:
                just_named = bool(path) and (stays or bool(towards) or self._mode == "walking")
                self._stretch(step, seen, following, path="" if just_named else again)

    def _run_after(self, number: int) -> Sequence[Step]:
        """The next manoeuvres, if several in a row only keep to this step's road."""
        first, end = self._steps[number], number + 1
        while end < len(self._steps) and _stays(self._steps[end], first):
            end += 1
            if self._steps[end - 1].later_ways:
                break
        return self._steps[number + 1 : end] if end - number > _SHORTEST_RUN else ()

    def _leads_on(self, step: Step, following: Step | None, stays: bool) -> bool:
        """Is the step's length best told with the next step? Long streets take turns at it."""
        if following is None:
            return False
        if step.metres < _AT_ONCE or (stays and following.kind == "arrive"):
            return True
        if self._mode == "walking" or step.metres >= _SOON or stays:
            return False
        return bool(step.sign) or step.kind in ("ramp", "exit", "keep") or not self._after

    def _course(self, step: Step, before: Step, path: str, towards: str) -> dict[str, str]:
        """The arguments of a step that is nothing but its stretch."""
        said = {"path": path, "towards": towards, "place": step.place, "goal": step.goal}
        if step.kind == "depart":
            return said | {"direction": _heading(step)}
        if not path and not step.goal and step.metres >= 12 and before.metres >= 1:
            said["distance"] = re.sub(r"^(?=\d)|^a (?=mile|kilo)", "another ", self._distance(step))
        return said | {"direction": step.direction}

    def _stretch(self, step: Step, seen: Sights, following: Step | None, **said: str) -> None:
        """The way to the next manoeuvre, as a clause of its own."""
        said = {"distance": self._distance(step)} | said
        if step.later_ways:
            said |= _renamed(step, said["path"])
        said["note"] = " ".join(filter(None, [said.get("note"), step.note]))
        children = _passing(seen)
        if step.kind == "depart" and side_of(step) and self._mode != "driving":
            start = make_unit("lie", "initial", landmark="your starting point", side=side_of(step))
            children.append(start)
        if following is not None and following.kind == "arrive":
            self._arrived = not side_of(following) and not said["note"] and not step.goal
            if self._arrived:
                children.append(self._arrival(following, step, "final"))
        if step.pushing and not self._pushing:
            self._say(make_unit("dismount"))
            self._pushing = True
        self._say(make_unit("push" if step.pushing else "move", "subsequent", *children, **said))
        if following is not None and following.kind == "turn" and seen.at_end is not None:
            landmark, side, _ = seen.at_end
            cue = make_unit("see", "initial", landmark=landmark, side=side)
            self._cue = [] if following.place else [cue]

    def _arrival(self, step: Step, before: Step, relation: str) -> Unit:
        self._stops += 1
        name = "destination" if self._stops == self._arrivals else f"{ordinal(self._stops)} stop"
        side = side_of(step) or "ahead" * (step.direction == "straight")
        frame = "lie" if side and relation == "subsequent" else "reach"
        way = Names() if step.way.keys <= before.last_way.keys else step.way
        landmark = bracketed(f"your {name}", step.goal)
        return make_unit(frame, relation, landmark=landmark, side=side, path=str(way))
