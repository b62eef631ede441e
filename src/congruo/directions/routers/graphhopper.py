"""GraphHopper's route format."""

from __future__ import annotations

import re
from typing import Any

from congruo.directions.routers.steps import (
    Point,
    Step,
    bearing,
    decode_polyline,
    length,
    line_string,
    reading,
    way_name,
)
from congruo.errors import CongruoError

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
    101: ("take", "the service"),
    102: ("take", "the connecting service"),
    103: ("leave", "the service"),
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
    shape = _shape(path)
    for number, record in enumerate(records, 1):
        with reading(f"instruction {number}"):
            steps.append(step := _step(record, shape))
        step.mode = mode
        if step.kind == "straight" and (number == 1 or steps[-2].kind == "arrive"):
            step.kind, step.direction = "depart", ""
    return steps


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
    if isinstance(record["sign"], bool) or record["sign"] not in _SIGNS:
        raise CongruoError(f"the sign {record['sign']!r} is unknown")
    kind, detail = _SIGNS[record["sign"]]
    named = _ONTO.search(record.get("text") or "") if "street_name" not in record else None
    way = way_name([named[1] if named else record.get("street_name"), record.get("street_ref")])
    step = Step(kind, length(record["distance"]), way=way, bearing=bearing(record.get("heading")))
    signs = (record.get(key) for key in ("street_destination_ref", "street_destination"))
    step.towards = ", ".join(filter(None, signs))
    first, last = record.get("interval") or (0, -1)
    step.shape = shape[first : last + 1]
    if kind == "roundabout":
        step.place, step.exit = "the roundabout", str(int(record.get("exit_number") or 0) or "")
        step.exit *= record.get("exited", True) is not False
    elif kind in ("take", "leave"):
        step.thing, step.way = detail + f" ({way})" * bool(way), ""
    else:
        step.direction = detail
    return step
