"""What directions say, before any word is chosen. docs/directions.md describes the JSON form."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from congruo.errors import CongruoError, require_choice

FORMAT_VERSION = 2  # version 1 is the same, with fewer frames and arguments
ROLES = ("direction", "path", "distance", "landmark", "side", "towards", "goal", "place")
# The corpus has no phrases like these two, so the classifiers do not see them.
ARGUMENTS = (*ROLES, "after", "note")
RELATIONS = ("initial", "ongoing", "final", "subsequent")
MODES = ("walking", "cycling", "driving")
SIDES = ("left", "right", "ahead")
STRETCH_FRAMES = ("move", "push")
_DEEPEST = 20


class Frame(NamedTuple):
    """A kind of situation. `like` is the frame in the corpus whose habits it follows."""

    kind: str
    aspect: str
    needs: str = ""  # roles, of which it must have one
    like: str = ""


FRAMES = {
    "move": Frame("action", "activity"),
    "turn": Frame("action", "achievement", "direction path"),
    "cross": Frame("action", "accomplishment", "landmark"),
    "stop": Frame("action", "achievement"),
    "start": Frame("action", "achievement", "place path"),
    "pass": Frame("event", "accomplishment", "landmark"),
    "reach": Frame("event", "achievement", "landmark"),
    "see": Frame("event", "achievement", "landmark"),
    "lie": Frame("state", "state", "landmark"),
    "stand": Frame("state", "state", "place path"),
    "face": Frame("state", "state", "direction landmark"),
    "keep": Frame("action", "achievement", "direction", "turn"),
    "merge": Frame("action", "achievement", "", "turn"),
    "reverse": Frame("action", "achievement", "", "turn"),
    "take": Frame("action", "achievement", "landmark", "turn"),
    "enter": Frame("action", "achievement", "landmark", "turn"),
    "leave": Frame("action", "achievement", "landmark", "turn"),
    "bend": Frame("action", "achievement", "direction", "turn"),
    **dict.fromkeys(
        ("park", "change", "remain", "alight", "dismount", "push", "remount"),
        Frame("action", "achievement", "", "turn"),
    ),
}


@dataclass(frozen=True)
class Wording:
    """A unit's labels for the eight tasks.

    `rank` says whether it comes "before" or "after" its previous sibling. `types` has each
    argument's phrase type, and `order` the arguments and "verb" from left to right.
    """

    verb: str
    form: str = "bare"
    subject: str = "no"
    connective: str = "."
    position: str = "right"
    rank: str = "after"
    types: Mapping[str, str] = field(default_factory=dict)
    order: Sequence[str] = ()


@dataclass(frozen=True)
class Unit:
    """A discourse unit: one situation, and those that are related to it in time.

    `relation` is to the parent; a top unit is subsequent to the one before. The kind and the
    aspect follow from the frame unless they are given. With a `wording`, the model has no say.
    """

    frame: str
    arguments: Mapping[str, str] = field(default_factory=dict)
    relation: str = "subsequent"
    children: Sequence[Unit] = ()
    kind: str = ""
    aspect: str = ""
    wording: Wording | None = None

    def __post_init__(self) -> None:
        require_choice("frame", self.frame, FRAMES)
        require_choice("relation", self.relation, RELATIONS)
        frame = FRAMES[self.frame]
        for role, value in self.arguments.items():
            require_choice("argument", role, ARGUMENTS)
            if not isinstance(value, str) or not value.strip():
                raise CongruoError(f"The argument {role} must be some words, not {value!r}.")
        require_choice("side", self.arguments.get("side", "left"), SIDES)
        if frame.needs and not self.arguments.keys() & frame.needs.split():
            raise CongruoError(
                f"The frame {self.frame} needs a {frame.needs.replace(' ', ' or ')}."
            )
        bounded = self.frame == "move" and self.arguments.keys() & {"distance", "goal"}
        object.__setattr__(self, "kind", self.kind or frame.kind)
        object.__setattr__(
            self, "aspect", self.aspect or ("accomplishment" if bounded else frame.aspect)
        )
        require_choice("kind", self.kind, ("action", "state", "event"))
        require_choice(
            "aspect", self.aspect, ("activity", "accomplishment", "achievement", "state")
        )
        ordered = sorted(self.children, key=lambda child: RELATIONS.index(child.relation))
        object.__setattr__(self, "children", tuple(ordered))

    def walk(self) -> Iterator[Unit]:
        """It and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Meaning:
    """The top units in travel order, and the way of travelling if it is known."""

    units: Sequence[Unit]
    mode: str | None = None

    def __post_init__(self) -> None:
        if self.mode is not None:
            require_choice("mode", self.mode, MODES)

    def to_json(self) -> dict[str, Any]:
        """The JSON form, as Python values."""
        return {
            "version": FORMAT_VERSION,
            "mode": self.mode,
            "units": list(map(_plain, self.units)),
        }

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Meaning:
        """Read the JSON form. A fault is named by its path, such as units[2].children[0]."""
        if record.get("version", FORMAT_VERSION) not in (1, FORMAT_VERSION):
            raise CongruoError(f"Version {record['version']!r} is unknown here; upgrade congruo.")
        for key in record:
            require_choice("key", key, ("version", "mode", "units"))
        return cls(_units(record.get("units"), "units", 0), record.get("mode"))


def _plain(unit: Unit) -> dict[str, Any]:
    record: dict[str, Any] = {"frame": unit.frame, "kind": unit.kind, "aspect": unit.aspect}
    record |= {"relation": unit.relation, "arguments": dict(unit.arguments)}
    if unit.wording:
        record["wording"] = asdict(unit.wording)
    return record | ({"children": list(map(_plain, unit.children))} if unit.children else {})


def _units(records: Any, path: str, depth: int) -> list[Unit]:
    if not isinstance(records, list) or depth > _DEEPEST:
        raise CongruoError(f"{path} must be a list of units, nested at most {_DEEPEST} deep.")
    units = []
    for number, record in enumerate(records):
        here = f"{path}[{number}]"
        if not isinstance(record, dict) or not isinstance(record.get("arguments", {}), dict):
            raise CongruoError(f"{here} and its arguments must be objects.")
        children = _units(record.get("children", []), f"{here}.children", depth + 1)
        try:
            wording = Wording(**record["wording"]) if record.get("wording") else None
            fields: dict[str, Any] = record | {"children": children, "wording": wording}
            units.append(Unit(**fields))
        except (CongruoError, TypeError) as error:
            raise CongruoError(f"{here}: {str(error).rpartition('__init__() ')[2]}") from None
    return units
