"""Cast lists as people type them: a line for each known entity."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from congruo.coref.lang.people import GENERATION
from congruo.coref.mentions.lookup import plain
from congruo.errors import CongruoError, InputError, warn

_ALIKE = 0.75  # difflib's ratio, which two swapped letters in four just reach
_MOST_TYPOS = 5


def check_aliases(aliases: Iterable[object]) -> None:
    """Refuse one that has no word."""
    for alias in aliases:
        if not isinstance(alias, str) or not plain(alias):
            raise CongruoError(f"{alias!r} is no name or alias.")


def read_cast(text: str, path: str | Path) -> dict[str, list[str]]:
    """Each name with its aliases."""
    entities: dict[str, list[str]] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line.strip(",; \t") or line.startswith("#"):
            continue
        head, *rest = re.split("[:\t]", line, maxsplit=1)
        name, *aliases = [_natural_order(head), *_parts(rest[0])] if rest else _parts(line)
        if not rest and aliases and name in entities:  # a surname, or a name with more aliases?
            cause = f"{name!r} begins two lines. For two people, end each name with a colon, as in "
            raise InputError(path, number, f"{cause}'{line}:'; for one, use a single line")
        try:
            check_aliases([name, *aliases])
        except CongruoError as error:
            raise InputError(path, number, str(error)) from None
        entities.setdefault(name, []).extend(aliases)
    return entities


def _parts(listing: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split("[:,;\t]", listing) if part.strip()]


def _natural_order(name: str) -> str:
    """Turn "Roth, Ida" and "Goethe, Johann von" round, but not "Anne, Queen of Spain"."""
    surname, *others = _parts(name) or [""]
    if len(others) == 1 and not GENERATION.fullmatch(others[0]):
        capitals = [word[0].isupper() for word in others[0].split()]
        if capitals[0] and capitals == sorted(capitals, reverse=True):
            return f"{others[0]} {surname}"
    return " ".join(name.split())


def warn_of_typos(unmatched: Iterable[str], unclaimed: Iterable[str]) -> None:
    """Warn of aliases that match no mention, but nearly match one that no known entity has.

    Mere absence is normal, since one cast list serves all chapters of a book.
    """
    wordings = {plain(wording): " ".join(wording.split()) for wording in unclaimed}
    by_initial = defaultdict(list)
    for wording in wordings:
        by_initial[wording[:1]].append(wording)
    typos = (
        f"The alias {alias!r} matches no mention. Did you mean {wordings[near]!r}?"
        for alias in dict.fromkeys(unmatched)
        for near in get_close_matches(plain(alias), by_initial[plain(alias)[:1]], 1, _ALIKE)
    )
    for message in islice(typos, _MOST_TYPOS):
        warn(message)
