"""Choose what to read out from a sign."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.directions.routers.names import key, listed, road
from congruo.directions.routers.steps import Step

_MOST_NAMES = 3
LOOKAHEAD = 4  # steps, which is enough for an interchange


def towards(step: Step, ahead: Sequence[Step]) -> str:
    """One road number at most, the first place, and the places that the next signs repeat.

    What the way itself is called is left out. The number is that of the road which the route
    goes on to; another is told only if the way has none, or nothing else is on the sign.
    """
    own = step.way.keys
    places = [name for name in step.sign.words if key(name) not in own]
    numbers = [name for name in step.sign.numbers if key(name) not in own]
    taken = [number for later in ahead for number in numbers if key(number) in later.way.keys]
    if not taken and places and step.way.numbers:
        numbers = []
    number = [road(name) for name in (taken or numbers)[:1]]

    def repeats(name: str) -> int:
        return sum(key(name) in later.sign.keys for later in ahead)

    room = len(places) if len(places) + len(number) <= _MOST_NAMES else 2
    kept = (places[:1] + sorted(places[1:], key=repeats, reverse=True))[:room]
    return listed(number + [name for name in places if name in kept])
