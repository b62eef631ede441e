"""Replace pronouns by names, and keep track of where everything was."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from congruo.document import Mention


class Replacement(NamedTuple):
    """A name's place in the new text, and that of its pronoun in the old."""

    start: int
    end: int
    original_start: int
    original_end: int


@dataclass(frozen=True)
class Rewriting:
    """A text with names for its pronouns. Outside the `replacements` it is the original."""

    text: str
    replacements: list[Replacement]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Map offsets in the new text to the old. Any part of a name maps to its whole pronoun."""
        first = self._original(start)[0]
        return first, self._original(end - 1)[1] if end > start else first

    def _original(self, offset: int) -> tuple[int, int]:
        place = bisect_right(self.replacements, offset, key=lambda item: item.start)
        _, end, old_start, old_end = self.replacements[place - 1] if place else (0, 0, 0, 0)
        if offset < end:
            return old_start, old_end
        return offset - end + old_end, offset - end + old_end + 1


def rewrite(text: str, names: Iterable[tuple[Mention, str]]) -> Rewriting:
    """Put each name in its pronoun's place, with the pronoun's capital."""
    parts: list[str] = []
    replacements, position, length = [], 0, 0
    for pronoun, name in sorted(names, key=lambda item: item[0].start):
        if pronoun.start < position or pronoun.text[0] in "'’":  # let's, geht's
            continue
        if pronoun.text[0].isupper() and name.split()[0].islower():  # iPhone stays
            name = name[0].upper() + name[1:]
        parts += [text[position : pronoun.start], name]
        length += pronoun.start - position + len(name)
        replacements.append(Replacement(length - len(name), length, pronoun.start, pronoun.end))
        position = pronoun.end
    return Rewriting("".join([*parts, text[position:]]), replacements)
