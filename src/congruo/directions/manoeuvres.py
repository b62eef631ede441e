"""The discourse unit for a step's manoeuvre."""

from __future__ import annotations

from congruo.directions.meaning import Unit
from congruo.directions.routers.steps import Step

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_CARDINALS = "one two three four five six seven eight nine ten".split()
_FRAMES = {"board": "take", "roundabout": "enter", "exit roundabout": "leave"}


def make_unit(frame: str, relation: str = "subsequent", *children: Unit, **arguments: str) -> Unit:
    """A unit with those of the arguments that are not empty."""
    return Unit(frame, {role: text for role, text in arguments.items() if text}, relation, children)


def side_of(step: Step) -> str:
    return next((side for side in ("left", "right") if step.direction.endswith(side)), "")


def ordinal(number: int) -> str:
    ending = (
        "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return _ORDINALS[number - 1] if 0 < number <= len(_ORDINALS) else f"{number}{ending}"


def cardinal(number: int) -> str:
    return _CARDINALS[number - 1] if 0 < number <= len(_CARDINALS) else str(number)


def manoeuvre(step: Step, path: str, towards: str, distance: str = "", note: str = "") -> Unit:
    """What one does where the step begins, with the given words for where it leads."""
    kind, side, frame = step.kind, side_of(step), _FRAMES.get(step.kind, step.kind)
    said = {"path": path, "towards": towards, "distance": distance, "note": note}
    said["place"] = step.place
    if "roundabout" in kind:
        ring = step.place or "the roundabout"
        if step.exit:
            frame = "take"
            said |= {"landmark": f"the {ordinal(int(step.exit))} exit", "place": ring}
        else:
            said |= {"landmark": ring, "place": ""}
    elif kind in ("ramp", "exit") or step.exit:
        frame = "take"
        said["landmark"] = f"exit {step.exit}" if step.exit else f"the {kind}"
        said |= {"side": side, "direction": "straight ahead" * (step.direction == "straight")}
    elif kind in ("turn", "bend"):
        said["direction"] = step.direction if kind == "turn" else side
    elif kind == "remain":
        line = f"{step.thing} towards {towards}" if towards else step.thing
        said |= {"towards": "", "note": f"as it continues as {line}"}
    else:
        said |= {"landmark": step.thing, "goal": step.goal}
        said["direction"] = side or "straight" * (kind == "keep")
    return make_unit(frame, "subsequent", **said)
