"""GraphHopper's route format."""

from __future__ import annotations

import re
from typing import Any

from congruo.directions.routers.names import Names, bracketed, sign_names, way_names
from congruo.directions.routers.steps import (
    Point,
    Step,
    bearing,
    decode_polyline,
    length,
    line_string,
    reading,
)
from congruo.errors import CongruoError

# Any other sign, such as its own -99 for "unknown", only leads on.
_SIGNS = {
    -98: ("reverse", ""),
    -8: ("reverse", "left"),
    -7: ("keep", "left"),
    -6: ("exit roundabout", ""),
    -3: ("turn", "sharp left"),
    -2: ("turn", "left"),
    -1: ("turn", "slight left"),
    0: ("straight", "straight"),
    1: ("turn", "slight right"),
    2: ("turn", "right"),
    3: ("turn", "sharp right"),
    4: ("arrive", ""),
    5: ("arrive", ""),
    6: ("roundabout", ""),
    7: ("keep", "right"),
    8: ("reverse", "right"),
    9: ("take", "the ferry"),
    101: ("board", "public transport"),
    102: ("change", "the connection"),
    103: ("alight", ""),
}
# Without the field street_name, the name is what follows such a word in the instruction.
_ONTO = re.compile(
    r"\b(?:onto|on|auf|sur|por|su|op|naar) (?!(?:the |dem |der )?(?:left|right|link|recht))(.+)"
)
_WALKING, _DRIVING = 2.2, 8.5  # metres a second; between them the mode stays open


def read(path: Any) -> list[Step]:
    """The steps of a path. It names no mode, so its speed has to tell."""
    records, steps = path.get("instructions") or [], list[Step]()
    speed = 1000 * length(path.get("distance", 0)) / (path.get("time") or float("nan"))
    mode = "walking" if speed < _WALKING else "driving" if speed > _DRIVING else None
    shape, pushed = _shape(path), _pushed(path)
    for number, record in enumerate(records, 1):
        with reading(f"instruction {number}"):
            steps.append(step := _step(record, shape))
            first, last = record.get("interval") or (0, 0)
            on_foot = sum(max(0, min(end, last) - max(start, first)) for start, end in pushed)
        step.pushing = 0 < on_foot == last - first
        if on_foot and not step.pushing:
            step.note = "(dismount and push for part of the way)"
        if step.kind == "straight" and (number == 1 or steps[-2].kind in ("arrive", "alight")):
            step.kind, step.direction = "depart", ""
    rides = [step for step in steps if step.kind in ("board", "change")]
    _add_stops(rides, path.get("legs") or ())
    for step in steps:
        step.mode = "cycling" if pushed else "walking" if rides else mode
    return steps


def _pushed(path: Any) -> list[tuple[int, int]]:
    """From which point to which a bicycle is pushed, if that detail was asked for."""
    detail = (path.get("details") or {}).get("get_off_bike") or ()
    return [(start, end) for start, end, pushed in detail if pushed]


def _add_stops(rides: list[Step], legs: Any) -> None:
    """Where each ride begins, and its number of stops, are in the path's legs alone."""
    vehicles: list[list[Any]] = []
    for leg in (leg for leg in legs if leg.get("type") == "pt"):
        same = leg.get("is_in_same_vehicle_as_previous") or leg.get("isInSameVehicleAsPrevious")
        if same and vehicles:
            vehicles[-1] += leg["stops"][1:]
        else:
            vehicles.append(list(leg["stops"]))
    if len(vehicles) == len(rides):
        for ride, stops in zip(rides, vehicles, strict=True):
            ride.place, ride.stops = stops[0].get("stop_name") or "", len(stops) - 1


def _shape(path: Any) -> list[Point]:
    points = path.get("points")
    if not isinstance(points, str):
        return line_string(points) if points else []
    factor = path.get("points_encoded_multiplier", 1e5)
    flat = decode_polyline(points, factor)
    last = max((i.get("interval", [0])[-1] for i in path.get("instructions") or ()), default=0)
    # With heights, there are three numbers for each of the points that the instructions count.
    return decode_polyline(points, factor, 3) if len(flat) == 3 * (last + 1) // 2 else flat


def _step(record: Any, shape: list[Point]) -> Step:
    if type(record["sign"]) not in (int, float):
        raise CongruoError(f"{record['sign']!r} is no sign")
    kind, detail = _SIGNS.get(record["sign"], ("straight", ""))
    named = _ONTO.search(record.get("text") or "") if "street_name" not in record else None
    name, metres = named[1] if named else str(record.get("street_name") or ""), record["distance"]
    # On public transport, the street's name is the vehicle's headsign, or the stop.
    if kind in ("board", "change"):
        return Step(kind, length(metres), thing=detail, sign=Names((name,) if name else ()))
    if kind == "alight":
        return Step(kind, 0, place=name)
    step = Step(kind, length(metres), bearing=bearing(record.get("heading")))
    step.way = way_names([name], record.get("street_ref"))
    step.sign = sign_names(record.get("street_destination"), record.get("street_destination_ref"))
    first, last = record.get("interval") or (0, -1)
    step.shape = shape[first : last + 1]
    if kind == "roundabout":
        step.place, step.exit = "the roundabout", str(int(record.get("exit_number") or 0) or "")
        step.exit *= record.get("exited", True) is not False
    elif kind == "take":
        step.thing, step.way = bracketed(detail, step.way), Names()
    else:
        step.direction = detail
    return step
