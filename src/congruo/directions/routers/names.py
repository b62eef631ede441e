"""What ways and signs are called: names, and road numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

_NUMBER = re.compile(
    r"(?!\d+(?:st|nd|rd|th)\b)[^\W\d_]{0,3}[- ]?\d[\w-]*(?: (?:North|South|East|West))?"
)
_NUMBERS_BEHIND = re.compile(r"(.+?)(?: \((.+)\)|, (.+))")


@dataclass(frozen=True)
class Names:
    """A way's names and numbers, or the places and roads on a sign. False if there are none."""

    words: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.words or self.numbers)

    def __str__(self) -> str:
        """The first name, with the others and the road numbers in brackets."""
        first, *others = [*self.words, *self.numbers] or [""]
        return bracketed(first if self.words else road(first), ", ".join(others))

    @property
    def short(self) -> str:
        """Enough for a way that has been named in full."""
        return road(self.numbers[0]) if self.numbers else "".join(self.words[:1])

    @property
    def keys(self) -> set[str]:
        return {key(name) for name in (*self.words, *self.numbers)}


def key(name: str) -> str:
    """Equal for spellings of one name: "E 40" and "E40", or "A / B" and "B / A"."""
    return "/".join(sorted(re.sub(r"[\s.-]", "", name).casefold().split("/")))


def road(number: str) -> str:
    """A road's number as a noun phrase."""
    return f"route {number}" if number.isdigit() else number


def bracketed(text: str, remark: object) -> str:
    return f"{text} ({remark})" if remark else text


def listed(items: Sequence[str]) -> str:
    """A, B and C."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Each name in its first spelling."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(key(name), name)
    return tuple(first.values())


def way_names(names: Iterable[Any], numbers: Any = None) -> Names:
    """Routers put road numbers among the names, behind one, or in a field of their own."""
    refs = _parts(numbers, ";,")

    def all_numbers(parts: list[str]) -> bool:
        return bool(parts) and all(part in refs or _NUMBER.fullmatch(part) for part in parts)

    pieces = []
    for name in filter(None, names):
        behind = _NUMBERS_BEHIND.fullmatch(str(name))
        if behind and all_numbers(tail := _parts(behind[2] or behind[3], ";,")):
            pieces += [*_parts(behind[1], ";"), *tail]
        else:
            pieces += _parts(name, ";/" if all_numbers(_parts(name, ";/")) else ";")
    return _sorted(pieces, refs)


def sign_names(places: Any, numbers: Any = None, separators: str = ";,") -> Names:
    """A sign, from the lists in a router's fields."""
    return _sorted(_parts(places, separators), _parts(numbers, separators))


def _sorted(names: list[str], refs: list[str]) -> Names:
    numbers = [name for name in names if name in refs or _NUMBER.fullmatch(name)]
    return Names(distinct(n for n in names if n not in numbers), distinct(numbers + refs))


def _parts(text: Any, separators: str) -> list[str]:
    parts = (" ".join(part.split()) for part in re.split(f"[{separators}]", str(text or "")))
    return [part for part in parts if part]
