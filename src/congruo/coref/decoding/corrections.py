"""What a user knows better than the model."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

from congruo.coref.mentions.lookup import Reference, offsets, plain
from congruo.errors import CongruoError, InputError, warn
from congruo.files import read_text

FORMAT_VERSION = 1
_KEYS = ("version", "must_link", "cannot_link", "entities")
_GENERATION = re.compile(r"[JS]r\.?|[IVX]+\.?")
_ALIKE = 0.75  # difflib's ratio, which two swapped letters in four just reach
_MOST_TYPOS = 5


@dataclass(frozen=True)
class Corrections:
    """Pairs that must or cannot corefer, and known entities with their aliases.

    A pair's end is a mention, its (start, end), or a phrase, which stands for all its occurrences.
    Each known entity differs from the others, and takes its key as its name.
    """

    must_link: Sequence[tuple[Reference, Reference]] = ()
    cannot_link: Sequence[tuple[Reference, Reference]] = ()
    entities: Mapping[str, Iterable[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("must_link", "cannot_link"):
            object.__setattr__(self, name, [_pair(name, pair) for pair in getattr(self, name)])
        if not isinstance(self.entities, Mapping):
            raise CongruoError("entities maps each name to a list of its aliases.")
        listed = {n: [a] if isinstance(a, str) else list(a) for n, a in self.entities.items()}
        object.__setattr__(self, "entities", listed)
        owners: dict[str, str] = {}
        for name, aliases in listed.items():
            _claim(owners, name, aliases)

    def __bool__(self) -> bool:
        return bool(self.must_link or self.cannot_link or self.entities)

    def __add__(self, other: Corrections) -> Corrections:
        entities = {
            name: [*self.entities.get(name, ()), *other.entities.get(name, ())]
            for name in {**self.entities, **other.entities}
        }
        must, cannot = [*self.must_link, *other.must_link], [*self.cannot_link, *other.cannot_link]
        return Corrections(must, cannot, entities)

    @classmethod
    def read(cls, path: str | Path) -> Corrections:
        """Read JSON with the same three keys, or a cast list with lines like

        Ida Roth: Ida, Roth
        """
        text = read_text(path)
        if Path(path).suffix.lower() != ".json" and not text.lstrip().startswith("{"):
            return cls(entities=_read_cast(text, path))
        try:
            given = json.loads(text)
            if not isinstance(given, dict) or given.keys() - set(_KEYS):
                raise CongruoError(f"must be an object with no keys but {', '.join(_KEYS)}")
            if given.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
                raise CongruoError("has a version that is unknown here; upgrade congruo")
            return cls(**given)
        except json.JSONDecodeError as error:
            raise InputError(path, error.lineno, f"is not JSON: {error.msg}") from None
        except (CongruoError, TypeError, RecursionError) as error:
            raise InputError(path, None, str(error)) from None


def _claim(owners: dict[str, str], name: str, aliases: Iterable[str]) -> None:
    """Record whose these aliases are, and refuse one that is another's."""
    for alias in (name, *aliases):
        if not isinstance(alias, str) or not plain(alias):
            raise CongruoError(f"{alias!r} is no name or alias.")
        if (owner := owners.setdefault(plain(alias), name)) != name:
            raise CongruoError(
                f"The corrections contradict each other: {alias!r} is both {owner!r} and {name!r}."
            )


def _read_cast(text: str, path: str | Path) -> dict[str, list[str]]:
    entities: dict[str, list[str]] = {}
    owners: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line.strip(",; \t") or line.startswith("#"):
            continue
        head, *rest = re.split("[:\t]", line, maxsplit=1)
        name, *aliases = [_natural_order(head), *_parts(rest[0])] if rest else _parts(line)
        if not rest and aliases and name in entities:  # a surname, or a name with more aliases?
            cause = f"{name!r} begins two lines. For two people, end each name with a colon, as in "
            raise InputError(path, number, f"{cause}'{line}:'; for one, use a single line")
        try:
            _claim(owners, name, aliases)
        except CongruoError as error:
            raise InputError(path, number, str(error)) from None
        entities.setdefault(name, []).extend(aliases)
    return entities


def _parts(listing: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split("[:,;\t]", listing) if part.strip()]


def _natural_order(name: str) -> str:
    """Turn "Roth, Ida" and "Goethe, Johann von" round, but not "Anne, Queen of Spain"."""
    surname, *others = _parts(name) or [""]
    if len(others) == 1 and not _GENERATION.fullmatch(others[0]):
        capitals = [word[0].isupper() for word in others[0].split()]
        if capitals[0] and capitals == sorted(capitals, reverse=True):
            return f"{others[0]} {surname}"
    return " ".join(name.split())


def warn_of_typos(unmatched: Iterable[str], unclaimed: Iterable[str]) -> None:
    """Warn of aliases that match no mention, but nearly match one that no known entity has.

    Mere absence is normal, since one cast list serves all chapters of a book.
    """
    wordings = {plain(wording): wording for wording in unclaimed}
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


def _pair(name: str, pair: Any) -> tuple[Reference, Reference]:
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise CongruoError(f"Each item of {name} is a pair of mentions, not {pair!r}.")
    a, b = (end if isinstance(end, str) else offsets(end) for end in pair)
    return a, b
