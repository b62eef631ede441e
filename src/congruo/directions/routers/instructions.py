"""Facts that Valhalla gives only in the words of its instruction, in either of its formats."""

from __future__ import annotations

import re

from congruo.directions.routers.names import sign_names
from congruo.directions.routers.steps import Step

_SURFACE = re.compile(
    r"\bon(?:to)? (the (?:walkway|cycleway|mountain bike trail|crosswalk|stairs|bridge|tunnel))\b"
)
_JUNCTION = re.compile(
    r"^(?:Continue|(?:Turn|Bear|Make a)(?: sharp)? (?:left|right)(?: U-turn)?) at "
    r"(.+?)(?: onto | to stay on | toward |\.?$)"
)
_U_TURN = re.compile(r"\b(left|right) U-turn")
_TOWARD = re.compile(r" toward (.+?)\.?$")
_LEVEL = re.compile(r"^(?:Take the \w+|Continue) to (.+?)\.?$")
_LEVEL_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_STATION = re.compile(r"^(?:Enter|Exit|Transfer at) (the .+?)\.?$")


def complete(step: Step, instruction: str) -> None:
    """Add what the step's fields left out."""
    if not step.way and (surface := _SURFACE.search(instruction)):
        step.surface = surface[1]
    if step.kind == "reverse" and (side := _U_TURN.search(instruction)):
        step.direction = side[1]
    if step.kind not in ("turn", "reverse", "straight"):
        return
    if not step.place and (junction := _JUNCTION.search(instruction)):
        step.place = junction[1]
    if not step.sign and (toward := _TOWARD.search(instruction)):
        step.sign = sign_names(toward[1], separators="/")


def level(instruction: str) -> str:
    """Where a lift or stairs lead. Of another language than English, only the number is read."""
    if named := _LEVEL.match(instruction):
        return f"level {named[1]}" if _LEVEL_NUMBER.fullmatch(named[1]) else named[1]
    number = _LEVEL_NUMBER.search(instruction)
    return f"level {number[0]}" if number else ""


def station(instruction: str) -> str:
    """The station that one enters, leaves or changes at."""
    named = _STATION.match(instruction)
    return named[1] if named else "the station"
