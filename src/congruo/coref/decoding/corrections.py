"""What a user knows better than the model."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from congruo.coref.mentions.lookup import Reference, offsets, plain
from congruo.errors import CongruoError, InputError
from congruo.files import read_text

FORMAT_VERSION = 1
_KEYS = ("version", "must_link", "cannot_link", "entities")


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
            for alias in (name, *aliases):
                if not isinstance(alias, str) or not plain(alias):
                    raise CongruoError(f"{alias!r} is no name or alias.")
                if (owner := owners.setdefault(plain(alias), name)) != name:
                    raise CongruoError(
                        f"The corrections contradict each other: {alias!r} is both "
                        f"{owner!r} and {name!r}."
                    )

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
            return cls._read_cast(text, path)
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

    @classmethod
    def _read_cast(cls, text: str, path: str | Path) -> Corrections:
        cast = cls()
        for number, line in enumerate(text.splitlines(), 1):
            if line.strip() and not line.lstrip().startswith("#"):
                name, *aliases = (" ".join(part.split()) for part in re.split("[:,;]", line))
                try:
                    cast += cls(entities={name: filter(None, aliases)})
                except CongruoError as error:
                    raise InputError(path, number, str(error)) from None
        return cast


def _pair(name: str, pair: Any) -> tuple[Reference, Reference]:
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise CongruoError(f"Each item of {name} is a pair of mentions, not {pair!r}.")
    a, b = (end if isinstance(end, str) else offsets(end) for end in pair)
    return a, b
