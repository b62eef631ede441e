"""Pick named places from an OpenStreetMap extract: along each stretch, and at its end."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from congruo.directions.places import noun_phrase, salience
from congruo.directions.routers.steps import Point, Step
from congruo.errors import CongruoError, InputError, require_extra

# Metres. A place nearer to the line than the first could be on either side.
_NEAREST, _FARTHEST, _AT_TURN, _SHORTEST_STRETCH, _LONG_STRETCH = 3, 28, 25, 70, 500
_SEEN_FROM_A_CAR = 4  # the least salience of a place that a driver passes
_METRES_PER_DEGREE = 111_320


class Landmark(NamedTuple):
    """A place beside a stretch, `along` metres from its start."""

    name: str
    side: str
    along: float


class Sights(NamedTuple):
    """What one passes on a step's stretch, and what stands at its end."""

    passed: Sequence[Landmark] = ()
    at_end: Landmark | None = None


class _Place(NamedTuple):
    name: str
    salience: float
    outline: NDArray[np.float64]


def find_landmarks(steps: Sequence[Step], extract: Path) -> list[Sights]:
    """Each step's sights. No name is used twice."""
    points = np.array([point for step in steps for point in step.shape])
    if not len(points):
        raise CongruoError("Landmarks need the route's geometry; ask the router for it.")
    places = list(_read(extract, points.min(axis=0) - 0.001, points.max(axis=0) + 0.001))
    if not places:
        return [Sights()] * len(steps)
    index = KDTree([place.outline.mean(axis=0) for place in places])
    used: set[str] = set()
    sights = []
    for step in steps:
        shape = np.array(step.shape).reshape(-1, 2)
        centres = (shape[1:] + shape[:-1]) / 2
        reach = np.linalg.norm(np.diff(shape, axis=0), axis=1) / 2 + 0.003
        near = (
            {k for found in index.query_ball_point(centres, reach) for k in found}
            if len(centres)
            else ()
        )
        sights.append(_choose(step, [places[k] for k in sorted(near)], used))
    return sights


def _choose(step: Step, places: Sequence[_Place], used: set[str]) -> Sights:
    if not places or step.kind == "take" or step.metres < _AT_TURN:
        return Sights()
    line = _metres(np.array(step.shape), step.shape[0])
    total = float(np.linalg.norm(np.diff(line, axis=0), axis=1).sum())
    seen, salient = [], {place.name: place.salience for place in places}
    for place in places:
        along, offset = _beside(line, _metres(place.outline, step.shape[0]))
        nearest = int(np.abs(offset).argmin())
        close = offset[np.abs(offset) <= 2 * _FARTHEST]
        one_side = (close > 0).all() or (close < 0).all()  # else the route runs through it
        if one_side and _NEAREST <= abs(offset[nearest]) <= _FARTHEST:
            landmark = Landmark(
                place.name, "left" if offset[nearest] > 0 else "right", along[nearest]
            )
            seen.append((place.salience - abs(offset[nearest]) / 10, landmark))

    def pick(low: float, high: float, least: float = 0) -> Landmark | None:
        fitting = [(s, m) for s, m in seen if low < m.along < high and m.name not in used]
        fitting = [(s, m) for s, m in fitting if salient[m.name] >= least]
        if not fitting:
            return None
        used.add((best := max(fitting)[1]).name)
        return best

    at_end = pick(total - _AT_TURN, total - 1)
    parts = 0 if total < _SHORTEST_STRETCH else 1 if total < _LONG_STRETCH else 2
    cuts = np.linspace(_AT_TURN, total - 1.5 * _AT_TURN, parts + 1)
    least = _SEEN_FROM_A_CAR if step.mode == "driving" else 0
    return Sights([m for k in range(parts) if (m := pick(cuts[k], cuts[k + 1], least))], at_end)


def _metres(points: NDArray[np.float64], origin: Point) -> NDArray[np.float64]:
    """East and north of the origin."""
    return (points - origin)[:, ::-1] * [math.cos(math.radians(origin[0])), 1] * _METRES_PER_DEGREE


def _beside(line: NDArray[np.float64], points: NDArray[np.float64]) -> tuple[Any, Any]:
    """For each point, how far along the line its nearest spot is, and how far to the left it is."""
    legs = np.diff(line, axis=0)
    lengths = np.linalg.norm(legs, axis=1).clip(1e-9)
    relative = points[:, None] - line[:-1]
    shares = ((relative * legs).sum(axis=2) / lengths**2).clip(0, 1)
    gaps = np.linalg.norm(relative - shares[..., None] * legs, axis=2)
    rows, leg = np.arange(len(points)), np.where(lengths > 0.01, gaps, np.inf).argmin(axis=1)
    cross = legs[leg, 0] * relative[rows, leg, 1] - legs[leg, 1] * relative[rows, leg, 0]
    along = np.cumsum(lengths)[leg] - (1 - shares[rows, leg]) * lengths[leg]
    return along, np.copysign(gaps[rows, leg], cross)


def _read(extract: Path, low: Any, high: Any) -> Iterator[_Place]:
    require_extra("osm", "Reading a map", "osmium")
    import osmium

    if not extract.is_file():
        raise InputError(extract, None, "cannot be read: there is no such file")
    try:
        reader = osmium.FileProcessor(str(extract.resolve()), osmium.osm.NODE | osmium.osm.WAY)
        item: Any
        for item in reader.with_locations().with_filter(osmium.filter.KeyFilter("name")):
            tags = dict(item.tags)
            indoors = (
                tags.get("level", "0") not in ("0", "0;1") or tags.get("location") == "underground"
            )
            if not salience(tags) or indoors or not tags["name"].strip() or "(" in tags["name"]:
                continue
            spots = [node.location for node in ([item] if item.is_node() else item.nodes)]
            outline = np.array([(s.lat, s.lon) for s in spots if s.valid()]).reshape(-1, 2)
            if ((outline >= low) & (outline <= high)).all(axis=1).any():
                outline = np.vstack([outline, (outline[1:] + outline[:-1]) / 2])
                yield _Place(noun_phrase(tags), salience(tags), outline)
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise InputError(extract, None, f"is no OpenStreetMap extract: {error}") from None
