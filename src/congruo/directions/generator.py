"""From a router's answer, or a meaning, to text."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from congruo.directions.composition import compose
from congruo.directions.discourse import realise
from congruo.directions.joining import join_steps
from congruo.directions.landmarks import find_landmarks
from congruo.directions.meaning import MODES, Meaning
from congruo.directions.model import load_model
from congruo.directions.planning import plan
from congruo.directions.routers import read_steps
from congruo.errors import CongruoError, InputError, require_choice

MAX_VARIANTS = 50


def describe(
    route: Mapping[str, Any],
    *,
    units: str | None = None,
    mode: str | None = None,
    osm: str | Path | None = None,
) -> Meaning:
    """The meaning of a response of OSRM, Valhalla or GraphHopper, or of a meaning's JSON form.

    Args:
        route: The parsed JSON.
        units: "metric" or "imperial". By default imperial only if the response is in miles.
        mode: "walking", "cycling" or "driving". By default that of the response.
        osm: An OpenStreetMap extract from which to pick landmarks.
    """
    if mode is not None:
        require_choice("mode", mode, MODES)
    if isinstance(route, Mapping) and isinstance(route.get("units"), list):
        if units or osm:
            raise CongruoError("A meaning has its distances and landmarks already.")
        meaning = Meaning.from_json(route)
        return replace(meaning, mode=mode or meaning.mode)
    steps, in_miles = read_steps(route)
    units = units or ("imperial" if in_miles else "metric")
    require_choice("system of units", units, ("metric", "imperial"))
    steps = join_steps(steps)
    landmarks = None if osm is None else find_landmarks(steps, Path(osm))
    return plan(steps, units, mode, landmarks)


def word(meaning: Meaning, variants: int = 1, model: str | Path | None = None) -> list[str]:
    """The best text and the next best, as far as that many exist."""
    if not 1 <= variants <= MAX_VARIANTS:
        raise CongruoError(f"The variants are from 1 to {MAX_VARIANTS}, not {variants}.")
    choices = compose(load_model(model), meaning, 2 * variants - 1)
    return list(dict.fromkeys(realise(meaning, wordings) for wordings in choices))[:variants]


def parse_route(text: str, source: object) -> Any:
    """The JSON in a file's text."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(source, error.lineno, f"is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(source, None, "has JSON that is too deep or too long") from None
