"""Recognise a router's response, and read its first route."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from congruo.directions.routers import graphhopper, osrm, valhalla
from congruo.directions.routers.steps import Step, reading
from congruo.errors import CongruoError


def read_steps(response: Any) -> tuple[list[Step], bool]:
    """The steps of all legs, and whether the response measures in miles."""
    if not isinstance(response, Mapping):
        raise CongruoError("a router's response is a JSON object")
    routes = next((key for key in ("routes", "matchings", "trips") if response.get(key)), None)
    if response.get("code", "Ok") == "Ok" and routes:
        with reading("the OSRM response"):
            steps, miles = osrm.read(response[routes][0]), False
    elif response.get("trip"):
        with reading("the Valhalla response"):
            steps, miles = valhalla.read(response["trip"])
    elif response.get("paths"):
        with reading("the GraphHopper response"):
            steps, miles = graphhopper.read(response["paths"][0]), False
    else:
        raise CongruoError(_refusal(response))
    if not steps:
        raise CongruoError("the route has no steps; ask the router for steps or instructions")
    return steps, miles


def _refusal(response: Mapping[str, Any]) -> str:
    said = [
        str(response[key]) for key in ("code", "error_code", "error", "message") if key in response
    ]
    if said and said != ["Ok"]:
        return f"the router answered with an error: {': '.join(said)[:300]}"
    if response.keys() & {"routes", "paths", "trip"}:
        return "the router found no route"
    return "this is no response of OSRM, Valhalla or GraphHopper, and no meaning with units"
