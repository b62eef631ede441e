"""The eight tasks as one vector of labels for each unit, and the features that predict them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from congruo.directions.grammar import TYPES, habit
from congruo.directions.meaning import ROLES, Meaning, Unit, Wording

ABSENT = "-"  # the label of a task that does not arise for a unit
PRECEDENCES = {f"{a} < {b}": (a, b) for a, b in combinations(("verb", *ROLES), 2)}
# The paper's tasks, and the classifiers into which each is split.
GROUPS = {
    "unit rank": ["rank"],
    "unit position": ["position"],
    "connective": ["connective"],
    "subject": ["subject"],
    "verb form": ["form"],
    "verb lexeme": ["verb"],
    "phrase type": [f"{role} type" for role in TYPES],
    "phrase rank": list(PRECEDENCES),
}
TASKS = [task for tasks in GROUPS.values() for task in tasks]


class Place(NamedTuple):
    """A unit with its surroundings in the meaning."""

    unit: Unit
    parent: Unit | None
    before: Unit | None  # its previous sibling, or the previous top unit
    after: Unit | None


def places(meaning: Meaning) -> Iterator[list[Place]]:
    """For each top unit: it and those below it, parents first."""

    def visit(siblings: list[Unit], number: int, parent: Unit | None) -> Iterator[Place]:
        unit, after = siblings[number], siblings[number + 1 : number + 2]
        yield Place(
            unit, parent, siblings[number - 1] if number else None, after[0] if after else None
        )
        for k in range(len(unit.children)):
            yield from visit(list(unit.children), k, unit)

    tops = list(meaning.units)
    return (list(visit(tops, number, None)) for number in range(len(tops)))


def direction_class(unit: Unit) -> str:
    """lateral, straight or compass; the empty string without a direction."""
    value = unit.arguments.get("direction", "")
    if value.endswith(("left", "right")):
        return "lateral"
    return "straight" if value in ("straight", "forward", "ahead") else "compass" * bool(value)


def features(place: Place) -> tuple[str, ...]:
    """From the meaning alone: no word of a unit or of its arguments is among them."""
    unit, frame = place.unit, habit(place.unit.frame)
    parent, before, after = (habit(other.frame) if other else "none" for other in place[1:])
    level = unit.relation if place.parent else "top"
    roles = [role for role in ROLES if role in unit.arguments]
    general = [
        f"level {level}",
        f"parent {level} {parent}",
        f"before {level == 'top'} {before}",
        f"after {level == 'top'} {after}",
        f"direction {direction_class(unit)}",
        f"arguments {min(len(roles), 3)}",
        *(f"has {role}" for role in roles),
        *sorted({f"child {child.relation}" for child in unit.children}),
    ]
    if place.before:
        general += sorted({f"before has {child.relation}" for child in place.before.children})
        general += [f"before is {level} {place.before.relation}"]
        general += [
            f"before has {role}" for role in ("path", "goal") if role in place.before.arguments
        ]
    own = [f"frame {frame}", f"kind {unit.kind} {level}", f"aspect {unit.aspect}"]
    return (*own, *general, *(f"{frame}: {feature}" for feature in general))


def applies(place: Place, task: str) -> bool:
    """Tell whether a task arises for a unit."""
    present = {"verb", *place.unit.arguments}
    if place.unit.frame == "lie":  # its landmark is the subject
        present.remove("landmark")
    if task in PRECEDENCES:
        return present.issuperset(PRECEDENCES[task])
    if task.endswith(" type"):
        return task.removesuffix(" type") in present
    if task == "connective":
        return bool(place.parent or place.before)
    return {"position": bool(place.parent), "rank": bool(place.parent and place.before)}.get(
        task, True
    )


def labels_of(place: Place, wording: Wording) -> Mapping[str, str]:
    """A complete wording as labels."""
    labels = {
        name: getattr(wording, name)
        for name in ("rank", "position", "connective", "subject", "form")
    }
    labels["verb"] = f"{place.unit.frame}.{wording.verb}"
    labels |= {f"{role} type": kind for role, kind in wording.types.items()}
    for task, (a, b) in PRECEDENCES.items():
        if applies(place, task):
            labels[task] = "yes" if wording.order.index(a) < wording.order.index(b) else "no"
    return {task: labels[task] if applies(place, task) else ABSENT for task in TASKS}
