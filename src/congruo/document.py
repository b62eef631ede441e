"""Texts and their entities, as plain data."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from congruo.errors import CongruoError


class Word(NamedTuple):
    """A word and its place in the text. `form` can differ from the text there: zum is zu + dem."""

    start: int
    end: int
    form: str


class Sentence(NamedTuple):
    """A run of a document's words, and who says it if the source tells."""

    words: range
    speaker: str | None = None


class Block(NamedTuple):
    """A piece of a document's structure. Blocks are in text order and do not overlap.

    `kind` is "paragraph", "heading", "item" (of a list) or "cell" (of a table); or it is "code" or
    "other", which are no prose and have no words. `start` and `end` take in the block's own markup.
    `level` is a heading's: 1 is the highest.
    """

    kind: str
    start: int
    end: int
    words: range = range(0)
    level: int = 0


class Chapter(NamedTuple):
    """A chapter with its heading. Text such as a title page is in no chapter."""

    title: str
    start: int
    end: int
    words: range = range(0)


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
    kind: str | None = field(default=None, compare=False, repr=False)  # name, noun, personal, ...


@dataclass(frozen=True, slots=True)
class Entity:
    """The mentions of one thing, in text order.

    `name` is its best name, unless it has only pronouns. `category` is "person", "group",
    "place", "time" or "thing". `parts` are the ids of the entities that a plural stands for.
    """

    id: int
    mentions: list[Mention]
    name: str | None = None
    category: str | None = None
    parts: tuple[int, ...] = ()


class Link(NamedTuple):
    """Why two mentions are in one entity: "model", "correction", or the name of a rule."""

    earlier: Mention
    later: Mention
    reason: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Quotation:
    """Direct speech at `document.text[start:end]`. `speaker` and `addressees` are entities' ids.

    `confidence` is that of the speaker.
    """

    start: int
    end: int
    speaker: int | None = None
    addressees: tuple[int, ...] = ()
    confidence: float = 0.0


@dataclass(frozen=True, slots=True)
class Character:
    """A person in a text. No other character has its `name`, and `entity` is an entity's id.

    `aliases` are its names and fixed descriptions, and `pronouns` counts the third-person ones that
    stand for it; both have the commonest first. The other fields are counts.
    """

    name: str
    entity: int
    aliases: tuple[str, ...] = ()
    pronouns: dict[str, int] = field(default_factory=dict, hash=False)
    mentions: int = 0
    quotations: int = 0
    words_spoken: int = 0


@dataclass
class Document:
    """A text with its entities, in order of first mention.

    With `markup`, which is "markdown", "html" or "tei", only the prose in the text has words.
    All offsets index `text` as it is, markup included.
    """

    text: str
    lang: str | None = None
    id: str | None = None
    entities: list[Entity] = field(default_factory=list)
    words: list[Word] = field(default_factory=list, compare=False, repr=False)
    sentences: list[Sentence] = field(default_factory=list, compare=False, repr=False)
    links: list[Link] = field(default_factory=list, compare=False, repr=False)
    blocks: list[Block] = field(default_factory=list, compare=False, repr=False)
    chapters: list[Chapter] = field(default_factory=list, compare=False, repr=False)
    quotations: list[Quotation] = field(default_factory=list, compare=False, repr=False)
    markup: str | None = None

    @classmethod
    def from_sentences(
        cls,
        sentences: Iterable[Iterable[str]],
        speakers: Iterable[str | None] | None = None,
        id: str | None = None,
    ) -> Document:
        """Tokenised input, with a speaker for each sentence. Its text has the words, spaced."""
        listed = [
            sentence if isinstance(sentence, str) else list(sentence) for sentence in sentences
        ]
        names = [None] * len(listed) if speakers is None else list(speakers)
        if len(names) != len(listed):
            raise CongruoError(f"There are {len(listed)} sentences but {len(names)} speakers.")
        document, offset = cls("", id=id), 0
        for number, (forms, speaker) in enumerate(zip(listed, names, strict=True), 1):
            if isinstance(forms, str) or not all(isinstance(f, str) and f.strip() for f in forms):
                raise CongruoError(
                    f"Sentence {number} must be a list of words, none of them empty."
                )
            first = len(document.words)
            for form in forms:
                document.words.append(Word(offset, offset + len(form), form))
                offset += len(form) + 1
            if forms:
                document.sentences.append(Sentence(range(first, len(document.words)), speaker))
        document.text = " ".join(word.form for word in document.words)
        return document


def word_range(words: Sequence[Word], start: int, end: int) -> range:
    """The words that a stretch of the text touches."""
    first = bisect_right(words, start, key=attrgetter("end"))
    return range(first, max(first, bisect_left(words, end, key=attrgetter("start"))))


def text_order(mention: Mention) -> tuple[int, int]:
    """Sorts mentions by their start, outer ones first."""
    return mention.start, -mention.end


def number_chains(
    chains: Iterable[Iterable[Mention]], names: Mapping[Mention, str] | None = None
) -> list[Entity]:
    """Entities in order of first mention. Each takes the name of its first mention with one."""
    ordered = [chain for chain in (sorted(chain, key=text_order) for chain in chains) if chain]
    ordered.sort(key=lambda chain: text_order(chain[0]))
    given = names or {}
    return [
        Entity(number, chain, next((given[m] for m in chain if m in given), None))
        for number, chain in enumerate(ordered, 1)
    ]
