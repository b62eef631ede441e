"""OSRM's route format, which Mapbox and Valhalla can answer in too."""

from __future__ import annotations

from typing import Any

from congruo.directions.routers import instructions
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
from congruo.errors import CongruoError, require_choice

# Any other type is a turn: the format may gain types, and tells its readers to take them so.
_KINDS = {
    **dict.fromkeys(("new name", "notification"), "bend"),
    **dict.fromkeys(("roundabout", "rotary"), "roundabout"),
    **dict.fromkeys(("exit roundabout", "exit rotary"), "exit roundabout"),
    **{"ramp": "ramp", "on ramp": "ramp", "off ramp": "exit", "fork": "keep"},
    **{kind: kind for kind in ("depart", "arrive", "merge")},
}
_MODIFIERS = ["uturn", "straight"]
_MODIFIERS += [degree + side for side in ("left", "right") for degree in ("", "slight ", "sharp ")]
_PLACES = {
    "end of road": "the end of the road",
    "roundabout turn": "the roundabout",
    "fork": "the fork",
}
_MODES = {mode: mode for mode in ("walking", "cycling", "driving")} | {"pushing bike": "cycling"}
_VEHICLES = ("ferry", "train")


def read(route: Any) -> list[Step]:
    """The steps of a route's legs."""
    steps, aboard = [], ""
    for leg_number, leg in enumerate(route["legs"], 1):
        for number, record in enumerate(leg.get("steps") or (), 1):
            with reading(f"step {number} of leg {leg_number}"):
                step = _step(record)
                vehicle = record.get("mode") if record.get("mode") in _VEHICLES else ""
            if aboard and vehicle != aboard and step.kind != "arrive":
                steps.append(Step("leave", 0, thing=f"the {aboard}"))
            if vehicle and vehicle != aboard and step.kind != "arrive":
                # The manoeuvre leads to the vehicle, and the way's name is the vehicle's.
                ride = Step("take", step.metres, thing=bracketed(f"the {vehicle}", step.way))
                step.metres, step.way, step.shape = 0, Names(), []
                steps += [step, ride] if step.kind != "straight" or step.sign else [ride]
            else:
                steps.append(step)
            aboard = vehicle
    return steps


def _step(record: Any) -> Step:
    manoeuvre = record["maneuver"]
    kind, modifier = manoeuvre["type"], manoeuvre.get("modifier") or ""
    if not isinstance(kind, str):
        raise CongruoError(f"{kind!r} is no type of manoeuvre")
    require_choice("modifier", modifier or "straight", _MODIFIERS)
    step = Step(_KINDS.get(kind, "turn"), length(record["distance"]), modifier)
    step.place, step.pushing = _PLACES.get(kind, ""), record.get("mode") == "pushing bike"
    step.way = way_names([record.get("name")], record.get("ref"))
    numbers, _, places = (record.get("destinations") or "").rpartition(": ")
    step.sign = sign_names(places, numbers)
    step.mode, step.shape = _MODES.get(record.get("mode")), _shape(record)
    step.bearing = bearing(manoeuvre.get("bearing_after"))
    step.exit = " or ".join(str(record.get("exits") or "").replace(";", " ").split())
    if "roundabout" in step.kind:
        # The modifier is only the bend into or out of the ring.
        step.direction, step.place = "", bracketed("the roundabout", record.get("rotary_name"))
        step.exit = str(int(manoeuvre.get("exit") or 0) or "")
    elif modifier == "uturn" and step.kind not in ("depart", "arrive"):
        step.kind, step.direction = "reverse", ""
    elif step.kind in ("turn", "bend") and modifier in ("", "straight"):
        step.kind, step.direction = "straight", "straight" * (step.kind == "turn")
    instructions.complete(step, manoeuvre.get("instruction") or "")
    return step


def _shape(record: Any) -> list[Point]:
    geometry = record.get("geometry")
    if not isinstance(geometry, str):
        return line_string(geometry) if geometry else []
    points = decode_polyline(geometry, 1e5)
    # The response does not say whether it has five decimals or six, but the manoeuvre's place does.
    longitude, latitude = record["maneuver"].get("location") or (0, 0)
    if points and abs(points[0][0]) + abs(points[0][1]) > max(
        3 * (abs(latitude) + abs(longitude)), 1e-3
    ):
        return [(lat / 10, lon / 10) for lat, lon in points]
    return points
