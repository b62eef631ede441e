"""A route's steps, in terms that all routers share."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from congruo.directions.routers.names import Names
from congruo.errors import CongruoError

Point = tuple[float, float]  # latitude, longitude


@dataclass
class Step:
    """A manoeuvre, and the stretch that follows it.

    `kind` is one of these:
    - on a way: depart, arrive, straight, turn, bend, reverse, keep, merge, ramp, exit, roundabout,
      exit roundabout and park;
    - with a `thing`, such as a ferry or a building: take, enter and leave;
    - on public transport, where the `thing` is the line: board, change, remain and alight.
    """

    kind: str
    metres: float
    direction: str = ""  # such as "slight left"; for depart and arrive, the side of the place
    way: Names = field(default_factory=Names)
    later_ways: list[Names] = field(default_factory=list)  # what it is called further on
    surface: str = ""  # what a way without a name is, such as "the crosswalk"
    place: str = ""
    thing: str = ""
    exit: str = ""  # a roundabout's count, or a motorway exit's sign
    sign: Names = field(default_factory=Names)
    goal: str = ""
    stops: int = 0  # of a ride
    pushing: bool = False  # a bicycle
    note: str = ""  # words to close the stretch's clause
    bearing: float | None = None
    mode: str | None = None
    shape: list[Point] = field(default_factory=list, repr=False)

    @property
    def last_way(self) -> Names:
        return self.later_ways[-1] if self.later_ways else self.way


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn a missing or mistyped field into an error that says where it is."""
    try:
        yield
    except CongruoError as error:
        raise CongruoError(f"{what}: {error}") from None
    except KeyError as error:
        raise CongruoError(f"{what} lacks the field {error}") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise CongruoError(f"{what} has a field of the wrong type ({error})") from None


def length(value: Any) -> float:
    """A distance, which must be a number from 0 up."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1e9:
        raise CongruoError(f"{value!r} is no distance")
    return float(value)


def bearing(value: Any) -> float | None:
    """Degrees from north, if they are given."""
    return float(value) if value is not None and math.isfinite(value) else None


def decode_polyline(text: str, factor: float, dimensions: int = 2) -> list[Point]:
    """The encoded polyline format: differences in five-bit groups. Heights are dropped."""
    numbers, value, shift = [], 0, 0
    for character in text:
        bits = ord(character) - 63
        value, shift = value | (bits & 31) << shift, shift + 5
        if shift > 60:
            raise CongruoError("its geometry is no encoded polyline")
        if bits < 32:
            numbers.append(~(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    latitudes, longitudes = (accumulate(numbers[k::dimensions]) for k in (0, 1))
    return [(lat / factor, lon / factor) for lat, lon in zip(latitudes, longitudes, strict=False)]


def line_string(geometry: Any) -> list[Point]:
    """GeoJSON has the longitude first."""
    return [(float(point[1]), float(point[0])) for point in geometry["coordinates"]]
