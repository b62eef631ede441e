"""Small router responses for the tests of directions."""

from congruo.directions import describe, word


def step(kind, modifier=None, name="", distance=100, mode="driving", exit=None, said="", **fields):
    manoeuvre = {"type": kind, "modifier": modifier, "exit": exit, "bearing_after": 90}
    manoeuvre["instruction"] = said
    return {"maneuver": manoeuvre, "name": name, "distance": distance, "mode": mode, **fields}


def osrm(*legs):
    return {"code": "Ok", "routes": [{"legs": [{"steps": list(steps)} for steps in legs]}]}


def say(route, **options):
    return word(describe(route, **options))[0]


def drive(*steps):
    """The text for some steps between a start on Elm Road and an arrival."""
    return say(osrm([step("depart", name="Elm Road"), *steps, step("arrive", distance=0)]))
