"""What a user knows better than the model."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from congruo.coref.decoding.cast_list import check_aliases, read_cast
from congruo.coref.mentions.lookup import Reference, offsets
from congruo.errors import CongruoError, InputError
from congruo.files import read_text

FORMAT_VERSION = 2
_FIRST_FIELDS = ("must_link", "cannot_link", "entities")  # those of version 1
_REMARKS = ("note", "context")  # what a step says of itself, for the review page

Pairs = Sequence[tuple[Reference, Reference]]


@dataclass(frozen=True, repr=False)
class Corrections:
    """What must hold in a text's result.

    A mention is given as a `Mention`, its (start, end), or a phrase, which stands for all its
    occurrences.

    Args:
        must_link: Pairs that corefer.
        cannot_link: Pairs that do not.
        entities: Known entities with their aliases. Each differs from the others, and takes its
            key as its name. An alias that several have goes to one of them, mention by mention.
        merges: Pairs whose whole entities are one, whatever the rules say of their mentions.
        unlinked: Mentions that belong to no entity.
        names: Pairs of a mention and the name of its entity. The last one for an entity holds.
        speakers: Pairs of an offset inside a quotation and a mention of its speaker, or None for
            nobody. The last one for a quotation holds.
        text_digest: The `digest_text` of the only text that these corrections fit.
    """

    must_link: Pairs = ()
    cannot_link: Pairs = ()
    entities: Mapping[str, Iterable[str]] = field(default_factory=dict)
    merges: Pairs = ()
    unlinked: Sequence[Reference] = ()
    names: Sequence[tuple[Reference, str]] = ()
    speakers: Sequence[tuple[int, Reference | None]] = ()
    text_digest: str | None = None

    def __post_init__(self) -> None:
        for key, check in _ITEMS.items():
            items = getattr(self, key)
            if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
                raise CongruoError(f"{key} is a list, not {items!r}.")
            object.__setattr__(self, key, [check(key, item) for item in items])
        if not isinstance(self.entities, Mapping) or not all(
            isinstance(aliases, Iterable) for aliases in self.entities.values()
        ):
            raise CongruoError("entities maps each name to a list of its aliases.")
        listed = {n: [a] if isinstance(a, str) else list(a) for n, a in self.entities.items()}
        object.__setattr__(self, "entities", listed)
        for name, aliases in listed.items():
            check_aliases([name, *aliases])
        if not isinstance(self.text_digest, str | None):
            raise CongruoError(f"text_digest is a string, not {self.text_digest!r}.")

    def __bool__(self) -> bool:
        return bool(self.entities) or any(getattr(self, key) for key in _ITEMS)

    def __add__(self, other: Corrections) -> Corrections:
        return combined([self, other])

    def __repr__(self) -> str:
        """Later fields show only where they are set: a corpus run knows its options by this."""
        shown = [*_FIRST_FIELDS, *(key for key in self.to_json() if key not in _FIRST_FIELDS)]
        return f"Corrections({', '.join(f'{key}={getattr(self, key)!r}' for key in shown)})"

    def to_json(self) -> dict[str, Any]:
        """The fields that are set, as `read` takes them."""
        return {key: value for key in _KEYS if (value := getattr(self, key))}

    def map_mentions(self, change: Callable[[Reference], Reference]) -> Corrections:
        """These corrections with each mention replaced."""

        def both(pairs: Pairs) -> Pairs:
            return [(change(a), change(b)) for a, b in pairs]

        return Corrections(
            both(self.must_link),
            both(self.cannot_link),
            self.entities,
            both(self.merges),
            [change(mention) for mention in self.unlinked],
            [(change(mention), name) for mention, name in self.names],
            [(at, None if who is None else change(who)) for at, who in self.speakers],
            self.text_digest,
        )

    def check_text(self, text: str) -> None:
        """Refuse a text other than the one that the offsets were taken from."""
        if self.text_digest not in (None, digest_text(text)):
            raise CongruoError(
                "The corrections were made for another text, or the text has changed since. "
                "`congruo serve` carries them over to a changed text."
            )

    @classmethod
    def read(cls, path: str | Path) -> Corrections:
        """Read JSON with the same keys, or a cast list with lines like

        Ida Roth: Ida, Roth
        """
        text = read_text(path)
        if Path(path).suffix.lower() != ".json" and not text.lstrip().startswith("{"):
            return cls(entities=read_cast(text, path))
        return combined(corrections for corrections, _ in read_parts(text, path))


_KEYS = tuple(part.name for part in fields(Corrections))


def digest_text(text: str) -> str:
    """The SHA-256 of a text in UTF-8."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def combined(parts: Iterable[Corrections]) -> Corrections:
    """All these corrections, in their order."""
    lists: dict[str, Any] = {key: [] for key in _ITEMS}
    entities: dict[str, list[str]] = {}
    digest = None
    for part in parts:
        for key, items in lists.items():
            items += getattr(part, key)
        for name, aliases in part.entities.items():
            entities.setdefault(name, []).extend(aliases)
        if digest and part.text_digest not in (None, digest):
            raise CongruoError("These corrections were made for different texts.")
        digest = digest or part.text_digest
    return Corrections(**lists, entities=entities, text_digest=digest)


def read_parts(text: str, path: object) -> list[tuple[Corrections, dict[str, Any]]]:
    """A JSON file's own corrections and then each of its steps, each with its record."""
    try:
        return parts_of(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"is not JSON: {error.msg}") from None
    except (CongruoError, TypeError, RecursionError) as error:
        raise InputError(path, None, str(error)) from None


def parts_of(record: Any) -> list[tuple[Corrections, dict[str, Any]]]:
    """The same for JSON that has been read."""
    if isinstance(record, dict) and record.get("version", 1) not in range(1, FORMAT_VERSION + 1):
        raise CongruoError("has a version that is unknown here; upgrade congruo")
    parts = [(_from_json(record, ("version", "steps", "set_aside"), "must be"), record)]
    if not all(isinstance(record.get(key, []), list) for key in ("steps", "set_aside")):
        raise CongruoError("steps and set_aside are lists")
    steps = record.get("steps", [])
    return parts + [(_from_json(step, _REMARKS, "each step must be"), step) for step in steps]


def _from_json(record: Any, others: Sequence[str], demand: str) -> Corrections:
    if not isinstance(record, dict) or record.keys() - {*_KEYS, *others}:
        raise CongruoError(f"{demand} an object with no keys but {', '.join([*others, *_KEYS])}")
    return Corrections(**{key: record[key] for key in _KEYS if key in record})


def _mention(key: str, mention: Any) -> Reference:
    return mention if isinstance(mention, str) else offsets(mention)


def _two(key: str, item: Any, what: str) -> Sequence[Any]:
    if not isinstance(item, list | tuple) or len(item) != 2:
        raise CongruoError(f"Each item of {key} is {what}, not {item!r}.")
    return item


def _pair(key: str, item: Any) -> tuple[Reference, Reference]:
    a, b = _two(key, item, "a pair of mentions")
    return _mention(key, a), _mention(key, b)


def _name(key: str, item: Any) -> tuple[Reference, str]:
    mention, name = _two(key, item, "a mention and a name")
    check_aliases([name])
    return _mention(key, mention), name


def _speaker(key: str, item: Any) -> tuple[int, Reference | None]:
    offset, speaker = _two(key, item, "an offset and a mention")
    if type(offset) is not int or offset < 0:
        raise CongruoError(f"{offset!r} is no offset inside a quotation.")
    return offset, None if speaker is None else _mention(key, speaker)


# The fields that are lists, and what checks each item.
_ITEMS: dict[str, Callable[[str, Any], Any]] = {
    "must_link": _pair,
    "cannot_link": _pair,
    "merges": _pair,
    "unlinked": _mention,
    "names": _name,
    "speakers": _speaker,
}
