"""A text with names put in, and where everything was."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self


class _Places(NamedTuple):
    start: int
    end: int
    original_start: int
    original_end: int


class Replacement(_Places):
    """A name's place in the new text, and that of the words that it replaces in the old.

    It unpacks as these four offsets. `entity` is the entity's id, and `confidence` the
    probability that this name is right in this place.
    """

    entity: int | None = None
    confidence: float = 1.0

    def __new__(
        cls,
        start: int,
        end: int,
        original_start: int,
        original_end: int,
        entity: int | None = None,
        confidence: float = 1.0,
    ) -> Self:
        self = super().__new__(cls, start, end, original_start, original_end)
        self.entity, self.confidence = entity, confidence
        return self

    def record(self) -> dict[str, Any]:
        """All six values, for JSON."""
        return self._asdict() | {"entity": self.entity, "confidence": self.confidence}

    def __repr__(self) -> str:
        return f"Replacement({', '.join(f'{k}={v}' for k, v in self.record().items())})"


class Edit(NamedTuple):
    """New text for a stretch of the source."""

    start: int
    end: int
    text: str
    entity: int | None
    confidence: float


@dataclass(frozen=True)
class Rewriting:
    """A text with names for its pronouns. Outside the `replacements` it is the original."""

    text: str
    replacements: list[Replacement]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Map offsets in the new text to the old. Any part of a name maps to all it replaced."""
        first = self._original(start)[0]
        return first, self._original(end - 1)[1] if end > start else first

    def record(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        return {"text": self.text, "replacements": [item.record() for item in self.replacements]}

    def _original(self, offset: int) -> tuple[int, int]:
        place = bisect_right(self.replacements, offset, key=lambda item: item.start)
        opening = (0, 0, 0, self._origin())
        _, end, old_start, old_end = self.replacements[place - 1] if place else opening
        if offset < end:
            return old_start, old_end
        return offset - end + old_end, offset - end + old_end + 1

    def _origin(self) -> int:
        """Where in the source the text begins."""
        return 0


def apply(source: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> Rewriting:
    """A stretch of the source with its edits made. They are in text order, and do not overlap."""
    parts: list[str] = []
    replacements, position, length = [], start, 0
    for edit in edits:
        parts += [source[position : edit.start], edit.text]
        length += edit.start - position + len(edit.text)
        places = (length - len(edit.text), length, edit.start, edit.end)
        replacements.append(Replacement(*places, edit.entity, edit.confidence))
        position = edit.end
    return Rewriting("".join([*parts, source[position:end]]), replacements)
