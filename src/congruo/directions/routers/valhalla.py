"""Valhalla's own route format."""

from __future__ import annotations

import re
from typing import Any

from congruo.directions.routers import instructions
from congruo.directions.routers.names import Names, bracketed, sign_names, way_names
from congruo.directions.routers.steps import (
    Point,
    Step,
    bearing,
    decode_polyline,
    length,
    reading,
)
from congruo.errors import CongruoError

# By manoeuvre type: the kind, and its direction or thing.
_TYPES = {
    0: ("straight", ""),
    1: ("depart", ""),
    2: ("depart", "right"),
    3: ("depart", "left"),
    4: ("arrive", ""),
    5: ("arrive", "right"),
    6: ("arrive", "left"),
    7: ("straight", ""),
    8: ("straight", "straight"),
    9: ("turn", "slight right"),
    10: ("turn", "right"),
    11: ("turn", "sharp right"),
    12: ("reverse", "right"),
    13: ("reverse", "left"),
    14: ("turn", "sharp left"),
    15: ("turn", "left"),
    16: ("turn", "slight left"),
    17: ("ramp", "straight"),
    18: ("ramp", "right"),
    19: ("ramp", "left"),
    20: ("exit", "right"),
    21: ("exit", "left"),
    22: ("keep", "straight"),
    23: ("keep", "right"),
    24: ("keep", "left"),
    25: ("merge", ""),
    26: ("roundabout", ""),
    27: ("exit roundabout", ""),
    28: ("take", "the ferry"),
    29: ("leave", "the ferry"),
    30: ("board", ""),
    31: ("change", ""),
    32: ("remain", ""),
    33: ("enter", "the station"),
    34: ("enter", "the station"),
    35: ("leave", "the station"),
    36: ("depart", ""),
    37: ("merge", "right"),
    38: ("merge", "left"),
    39: ("take", "the elevator"),
    40: ("take", "the stairs"),
    41: ("take", "the escalator"),
    42: ("enter", "the building"),
    43: ("leave", "the building"),
    44: ("straight", ""),
    45: ("park", ""),
}
_TO_A_LEVEL, _LEVEL_CHANGE, _WITHIN_STATION = (39, 40, 41), 44, 34
_RIDES = ("board", "change", "remain")
_MODES = {"pedestrian": "walking", "bicycle": "cycling", "drive": "driving"}
_BICYCLES = {
    "RentBikeAtBikeShare": ("take", "a bicycle"),
    "ReturnBikeAtBikeShare": ("leave", "the bicycle"),
}
_BIKE_SHARE = "the bike-share station"


def read(trip: Any) -> tuple[list[Step], bool]:
    """The steps of a trip's legs, and whether it measures in miles."""
    if trip.get("status") not in (None, 0, "0"):
        raise CongruoError(f"the router answered with an error: {trip.get('status_message')}")
    miles, steps = trip.get("units") in ("miles", "mi"), []
    for leg_number, leg in enumerate(trip["legs"], 1):
        shape = decode_polyline(leg.get("shape") or "", 1e6)
        for number, record in enumerate(leg.get("maneuvers") or (), 1):
            with reading(f"manoeuvre {number} of leg {leg_number}"):
                if sharing := _BICYCLES.get(record.get("bss_maneuver_type")):
                    steps.append(Step(sharing[0], 0, thing=sharing[1], place=_BIKE_SHARE))
                step = _step(record, 1609.344 if miles else 1000, shape)
                if step.kind == "remain" and steps and steps[-1].kind == "alight":
                    steps.pop()
                steps += _ride(step, record) if step.kind in _RIDES else [step]
    _name_stops(steps, trip.get("locations") or ())
    _mark_pushing(steps)
    return steps, miles


def _step(record: Any, unit: float, shape: list[Point]) -> Step:
    code, instruction = record["type"], record.get("instruction") or ""
    if isinstance(code, bool) or code not in _TYPES:
        raise CongruoError(f"the type {code!r} is unknown; types run from 0 to {max(_TYPES)}")
    kind, detail = _TYPES[code]
    step = Step(kind, length(record["length"]) * unit, mode=_MODES.get(record.get("travel_mode")))
    names, first_names = (
        way_names(record.get(key) or ()) for key in ("street_names", "begin_street_names")
    )
    step.way = first_names or names
    step.later_ways = [names] if names and names != step.way else []
    step.bearing = bearing(record.get("bearing_after"))
    step.shape = shape[record.get("begin_shape_index", 0) : record.get("end_shape_index", -1) + 1]

    def sign(part: str) -> list[str]:
        return [
            item["text"] for item in (record.get("sign") or {}).get(f"exit_{part}_elements", ())
        ]

    step.exit = " or ".join(sign("number"))
    step.sign = sign_names(";".join(sign("branch") + sign("name") + sign("toward")), separators=";")
    if kind == "roundabout":
        step.place, step.way = bracketed("the roundabout", step.way), Names()
        step.exit = str(int(record.get("roundabout_exit_count") or 0) or "")
    elif kind == "take":
        step.thing, step.way, step.later_ways = bracketed(detail, step.way), Names(), []
    elif code == _WITHIN_STATION:
        step.kind, step.goal = "straight", f"your connection at {instructions.station(instruction)}"
    elif kind in ("enter", "leave"):
        step.thing = instructions.station(instruction) if detail == "the station" else detail
    else:
        step.direction = detail
    if code in _TO_A_LEVEL:
        step.goal = instructions.level(instruction)
    elif code == _LEVEL_CHANGE:
        step.goal = instructions.level(instruction) or "another level"
    instructions.complete(step, instruction)
    return step


def _ride(step: Step, record: Any) -> list[Step]:
    """Getting on a line, and off it."""
    line = record.get("transit_info") or {}
    stops = line.get("transit_stops") or [{}]
    name = str(line.get("short_name") or line.get("long_name") or step.way)
    vehicle = str(record.get("travel_type") or "line").replace("_", " ").replace("rail", "train")
    thing = " ".join(filter(None, ["the", name, vehicle]))
    time = re.search(r"T(\d\d:\d\d)", stops[0].get("departure_date_time") or "")
    if time and step.kind != "remain":
        thing = bracketed(thing, f"leaving at {time[1]}")
    on = Step(step.kind, step.metres, thing=thing, place=stops[0].get("name") or "")
    headsign = str(line.get("headsign") or "")
    on.sign, on.stops = Names((headsign,) if headsign else ()), len(stops) - 1
    return [on, Step("alight", 0, place=(stops[-1].get("name") or "") * (len(stops) > 1))]


def _name_stops(steps: list[Step], locations: Any) -> None:
    """A leg ends at each location of a type that breaks the route."""
    arrivals = [step for step in steps if step.kind == "arrive"]
    breaks = [place for place in locations if place.get("type", "break").startswith("break")]
    if len(breaks) == len(arrivals) + 1:
        for step, place in zip(arrivals, breaks[1:], strict=True):
            step.goal = str(place.get("name") or place.get("street") or "")


def _mark_pushing(steps: list[Step]) -> None:
    """A cyclist who is on foot pushes, unless the bicycle is a shared one or is parked."""
    left_behind = any(step.place == _BIKE_SHARE or step.kind == "park" for step in steps)
    if not left_behind and any(step.mode == "cycling" for step in steps):
        for step in steps:
            if step.mode == "walking":
                step.mode, step.pushing = "cycling", True
