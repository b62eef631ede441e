"""Find a clause's arguments, each with its role and its phrase type."""

from __future__ import annotations

import re
from typing import NamedTuple

_COMPASS = r"(?:north|south) ?(?:east|west)?|east|west"
_STREET = (
    r"\d|(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|street|village)\b"
)
_AMOUNT = "|".join(
    r"""about around approximately another almost just an? one two three four five half of more few
    couple and \d+ the entire full whole quarter short long""".split()
)
_MEASURE = "(?<=half )way|blocks?|feet|yards|meters|steps|distance|ways|bit|little|while"
_DEGREE = "(?:sharp |slight |quick |immediate )?"
_NO_STREET = rf"(?! (?:{_STREET}|side|corner))"  # West 30th Street is no direction
# Each names a role, and has the phrase type or its preposition in the first group.
_PATTERNS = [
    ("side", r"(on|to) (?:your|the) (left|right)(?: side)?(?: of the (?:street|road))?"),
    ("side", r"(in) (front) of you"),
    ("direction", rf"(an?|another|your \w+|the \w+) {_DEGREE}(left|right)(?: turn)?"),
    ("direction", r"()(left|right)(?! (?:before|after|next|there|across|beside|past|in)\b)"),
    ("direction", rf"()(straight|forward|ahead|{_COMPASS})(?:ward|wards| ahead)?{_NO_STREET}"),
    ("distance", rf"(for |)((?:(?:{_AMOUNT}) )+(?:{_MEASURE}))"),
]
_PREPOSITIONS = {
    **dict.fromkeys(("down", "up", "along", "on", "onto"), "path"),
    **dict.fromkeys(("past", "pass", "passed", "by", "through", "across"), "landmark"),
    **dict.fromkeys(("at", "in front of", "near", "from", "in", "next to"), "place"),
    **{"to": "goal", "until": "goal", "towards": "towards", "into": "path"},
}
_PREPOSITION = re.compile(rf"({'|'.join(sorted(_PREPOSITIONS, key=len, reverse=True))})(?: |$)")
_COMPILED = [(role, re.compile(rf"{pattern}(?: |$)")) for role, pattern in _PATTERNS]


class Argument(NamedTuple):
    """`kind` is "np", "particle" or a preposition. A bare object's role is "object"."""

    role: str
    kind: str
    text: str


def find_arguments(words: list[str]) -> list[Argument]:
    """From left to right. A noun phrase runs up to the next phrase."""
    text, found, position = " ".join(words), list[Argument](), 0
    open_phrase = False
    while position < len(text):
        fixed = _fixed(text, position, open_phrase and not found[-1].text)
        preposition = _PREPOSITION.match(text, position)
        if fixed:
            found.append(fixed[0])
            position, open_phrase = fixed[1], False
        elif preposition:
            kind = {"pass": "past", "passed": "past", "into": "onto"}.get(
                preposition[1], preposition[1]
            )
            found.append(Argument(_PREPOSITIONS[preposition[1]], kind, ""))
            position, open_phrase = preposition.end(), True
        else:
            word = text[position:].partition(" ")[0]
            position += len(word) + 1
            if not found and word != ",":
                found, open_phrase = [Argument("object", "np", "")], True
            if open_phrase := open_phrase and word != ",":
                found[-1] = found[-1]._replace(text=f"{found[-1].text} {word}".strip())
    return [argument for argument in found if argument.text]


def _fixed(text: str, position: int, after_preposition: bool) -> tuple[Argument, int] | None:
    for role, pattern in _COMPILED:
        if match := pattern.match(text, position):
            lead, value = match[1].strip(), match[2]
            if role == "side":
                side = "ahead" if value == "front" else value
                return Argument(role, "to" if lead == "to" else "on", side), match.end()
            if role == "distance" and not (after_preposition and value.startswith("the ")):
                return Argument(role, lead or "np", value), match.end()
            if role == "direction" and not (
                text[:position].endswith(("the ", "of ", "and ")) or after_preposition
            ):
                return Argument(role, "np" if lead else "particle", value), match.end()
    return None
