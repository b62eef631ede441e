"""Valhalla's own route format."""

from __future__ import annotations

from typing import Any

from congruo.directions.routers.steps import (
    Point,
    Step,
    bearing,
    decode_polyline,
    length,
    reading,
    way_name,
)
from congruo.errors import CongruoError

# By manoeuvre type: the kind, and its direction or thing.
_TYPES = dict(
    enumerate(
        entry.strip().partition(":")[::2]
        for entry in """straight, depart, depart:right, depart:left, arrive, arrive:right,
        arrive:left, straight, straight:straight, turn:slight right, turn:right, turn:sharp right,
        reverse:right, reverse:left, turn:sharp left, turn:left, turn:slight left, ramp:straight,
        ramp:right, ramp:left, exit:right, exit:left, keep:straight, keep:right, keep:left, merge,
        roundabout, exit roundabout, take:the ferry, leave:the ferry, take:, take:, take:,
        enter:the station, enter:the connecting station, leave:the station, depart, merge:right,
        merge:left, take:the elevator, take:the stairs, take:the escalator, enter:the building,
        leave:the building""".split(",")
    )
)
_MODES = {"pedestrian": "walking", "bicycle": "cycling", "drive": "driving"}
_BICYCLES = {"RentBikeAtBikeShare": "take", "ReturnBikeAtBikeShare": "leave"}


def read(trip: Any) -> tuple[list[Step], bool]:
    """The steps of a trip's legs, and whether it measures in miles."""
    if trip.get("status"):
        raise CongruoError(f"the router answered with an error: {trip.get('status_message')}")
    miles, steps = trip.get("units") in ("miles", "mi"), []
    for leg_number, leg in enumerate(trip["legs"], 1):
        shape = decode_polyline(leg.get("shape") or "", 1e6)
        for number, record in enumerate(leg.get("maneuvers") or (), 1):
            with reading(f"manoeuvre {number} of leg {leg_number}"):
                if sharing := _BICYCLES.get(record.get("bss_maneuver_type")):
                    steps.append(
                        Step(
                            sharing,
                            0,
                            thing="a bicycle" if sharing == "take" else "the bicycle",
                            place="the bike-share station",
                        )
                    )
                steps.append(_step(record, 1609.344 if miles else 1000, shape))
    return steps, miles


def _step(record: Any, unit: float, shape: list[Point]) -> Step:
    if isinstance(record["type"], bool) or record["type"] not in _TYPES:
        raise CongruoError(
            f"the type {record['type']!r} is unknown; types run from 0 to {max(_TYPES)}"
        )
    kind, detail = _TYPES[record["type"]]
    step = Step(kind, length(record["length"]) * unit, mode=_MODES.get(record.get("travel_mode")))
    names, first_names = (
        way_name(record.get(key) or ()) for key in ("street_names", "begin_street_names")
    )
    step.way, step.later_way = (first_names, names) if first_names else (names, "")
    step.bearing = bearing(record.get("bearing_after"))
    step.shape = shape[record.get("begin_shape_index", 0) : record.get("end_shape_index", -1) + 1]

    def sign(part: str) -> list[str]:
        return [
            item["text"] for item in (record.get("sign") or {}).get(f"exit_{part}_elements", ())
        ]

    step.exit = " or ".join(sign("number"))
    step.towards = ", ".join(dict.fromkeys(sign("branch") + sign("name") + sign("toward")))
    if kind == "roundabout":
        step.place = "the roundabout" + f" ({step.way})" * bool(step.way)
        step.way, step.exit = "", str(int(record.get("roundabout_exit_count") or 0) or "")
    elif kind == "take" and not detail:
        _transit(step, record)
    elif kind in ("take", "enter", "leave"):
        step.thing = detail
        if kind == "take" and step.way:
            step.thing, step.way = f"{detail} ({step.way})", ""
    else:
        step.direction = detail
    return step


def _transit(step: Step, record: Any) -> None:
    line = record.get("transit_info") or {}
    name = way_name([line.get("short_name"), line.get("long_name"), step.way])
    vehicle = str(record.get("travel_type") or "service").replace("_", " ").replace("rail", "train")
    step.thing, step.way = " ".join(filter(None, ["the", name, vehicle])), ""
    step.towards = line.get("headsign") or ""
    if stops := line.get("transit_stops"):
        step.place, step.goal = stops[0].get("name", ""), stops[-1].get("name", "")
