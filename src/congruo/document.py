"""Texts and their entities, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple


class Word(NamedTuple):
    """A word and its place in the text. `form` can differ from the text there: zum is zu + dem."""

    start: int
    end: int
    form: str


class Sentence(NamedTuple):
    """A run of a document's words, and who says it if the source tells."""

    words: range
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Mention:
    """A phrase that refers to an entity: `text` is `document.text[start:end]`.

    `words` and `head` index `document.words`, where the document has them.
    """

    start: int
    end: int
    text: str
    words: range = field(default=range(0), compare=False, repr=False)
    head: int | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Entity:
    """The mentions of one thing, in text order."""

    id: int
    mentions: list[Mention]


@dataclass
class Document:
    """A text with its entities, in order of first mention."""

    text: str
    lang: str | None = None
    id: str | None = None
    entities: list[Entity] = field(default_factory=list)
    words: list[Word] = field(default_factory=list, compare=False, repr=False)
    sentences: list[Sentence] = field(default_factory=list, compare=False, repr=False)
