"""Join the steps that are one instruction to a traveller."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from congruo.directions.routers.names import key
from congruo.directions.routers.steps import Step

_NO_STRETCH = ("arrive", "take", "board", "change", "remain", "alight", "roundabout")


def join_steps(steps: Sequence[Step]) -> list[Step]:
    """A roundabout takes in its exit, and a stretch the steps that ask for nothing."""
    rings: list[Step] = []
    for step in steps:
        entry = rings[-1] if rings else step
        if step.kind == "exit roundabout" and entry.kind == "roundabout" and entry.exit:
            rings[-1] = _through_ring(entry, step)
        else:
            rings.append(step)
    joined: list[Step] = []
    for step in rings:
        if joined and _goes_on(joined[-1], step):
            _lengthen(joined[-1], step)
        else:
            joined.append(replace(step, shape=list(step.shape), later_ways=list(step.later_ways)))
    return joined


def lasting_number(*steps: Step) -> str:
    """A road number that holds all along the steps, if there is one."""
    first, *others = (way for step in steps for way in (step.way, *step.later_ways))
    return next((n for n in first.numbers if all(key(n) in way.keys for way in others)), "")


def _through_ring(entry: Step, exit_: Step) -> Step:
    ways = list(dict.fromkeys(filter(None, (entry.way, exit_.way, *exit_.later_ways))))
    whole = replace(entry, metres=exit_.metres, shape=exit_.shape, sign=entry.sign or exit_.sign)
    whole.way, whole.later_ways = ways[0] if ways else entry.way, ways[1:]
    whole.surface = exit_.surface
    return whole


def _goes_on(stretch: Step, step: Step) -> bool:
    """Does the step only carry on the stretch, on the same road or under a new name?"""
    if stretch.kind in _NO_STRETCH and not (stretch.kind == "roundabout" and stretch.exit):
        return False
    if step.kind != "straight" or step.sign or step.place or step.goal or stretch.goal:
        return False
    if (step.mode, step.pushing) != (stretch.mode, stretch.pushing) or step.note:
        return False
    if not step.way:
        return not stretch.last_way and step.surface in ("", stretch.surface)
    if step.way.keys <= stretch.last_way.keys or lasting_number(stretch, step):
        return True
    only_renamed = stretch.kind == "straight" and not stretch.direction and not step.direction
    return only_renamed and bool(stretch.way) and not (stretch.way.numbers or step.way.numbers)


def _lengthen(stretch: Step, step: Step) -> None:
    stretch.metres += step.metres
    stretch.shape += step.shape
    for way in (step.way, *step.later_ways):
        only_number_remains = bool(way and not way.words and stretch.last_way.words)
        if only_number_remains or not way.keys <= stretch.last_way.keys:
            stretch.later_ways.append(way)
