"""Results for reading: the text with its mentions marked, then the entities."""

from __future__ import annotations

import re
from collections import Counter

from congruo.document import Document, Entity

_COLOURS = (36, 33, 35, 32, 34, 31, 96, 93, 95, 92, 94, 91)
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TURNING = re.compile("[\u202a-\u202e\u2066-\u2069]")  # these reverse the rest of a line
_MOST_FORMS = 8


def to_terminal(document: Document, colour: bool) -> str:
    """Brackets and numbers carry the result; colour only repeats it. Empty text gives nothing."""
    if not document.text.strip():
        return ""

    def paint(text: str, entity: Entity | None) -> str:
        if not (colour and entity and text):
            return text
        return f"\x1b[{_COLOURS[(entity.id - 1) % len(_COLOURS)]}m{text}\x1b[0m"

    # At one place, mentions close from the inside out and then open from the outside in.
    events = [
        event
        for entity in document.entities
        for m in entity.mentions
        for event in ((m.start, True, -m.end, entity), (m.end, False, -m.start, entity))
    ]
    parts, position = [], 0
    around: list[Entity | None] = [None]
    for place, opens, _, entity in sorted(events, key=lambda event: event[:3]):
        parts.append(paint(printable(document.text[position:place]), around[-1]))
        parts.append(paint("[" if opens else "]" + str(entity.id).translate(_SUBSCRIPT), entity))
        around = [*around, entity] if opens else around[:-1]
        position = place
    text = "".join([*parts, printable(document.text[position:])]).strip()
    lines = [paint(f"{e.id:>3}  {_forms(e)}", e) for e in document.entities] or ["No coreference."]
    return "\n".join([text, "", *lines, ""])


def printable(text: str) -> str:
    """Keep a text from steering the terminal."""
    return _CONTROL.sub("\ufffd", re.sub(r"\r\n?|[\x0b\x0c\x85]", "\n", text))


def one_line(text: str) -> str:
    """An id or a message as a single printable line."""
    return _TURNING.sub("\ufffd", " ".join(printable(text).splitlines()))


def _forms(entity: Entity) -> str:
    counts = Counter(one_line(" ".join(mention.text.split())) for mention in entity.mentions)
    forms = [form + f" ×{count}" * (count > 1) for form, count in counts.items()]
    more = [f"{len(forms) - _MOST_FORMS} more"] * (len(forms) > _MOST_FORMS)
    return " · ".join(forms[:_MOST_FORMS] + more)
