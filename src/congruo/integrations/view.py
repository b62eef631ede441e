"""A document's text and entities as pieces of HTML, which a page can replace one by one."""

from __future__ import annotations

import html
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from congruo.document import Document, Entity, Mention, Quotation
from congruo.formats.terminal import printable

if TYPE_CHECKING:
    from congruo.formats.markup.prose import Prose

# A browser lays out only the blocks in sight. A block ends at the first line break after so many
# characters, or in a text with no line breaks, at a space.
_BLOCK, _LONGEST_BLOCK = 1200, 12_000
_LINE_START = re.compile(r"(?<=[\r\n])[^\r\n]")
_WORD_START = re.compile(r"(?<=\s)\S")

# The kinds of mark, from the outside in. Each is also its class in page.css.
QUOTATION, SPEAKER, MENTION, LOOSE = "q", "who", "m", "loose"
MISSED, WRONG = "error missed", "error wrong"
_DEPTHS = {QUOTATION: 0, MENTION: 1}


class Mark(NamedTuple):
    """A stretch of the text to put in an element. An empty one is a flag between two characters."""

    start: int
    end: int
    kind: str
    entity: int | None = None
    title: str = ""
    handle: int | None = None  # by which a script refers to it
    label: str = ""  # what a flag shows


class Entry(NamedTuple):
    """An entity in the list. `places` are the hundredths of the text in which it occurs."""

    number: int
    name: str
    size: int
    places: frozenset[int]

    def html(self) -> str:
        strokes = "".join(f"M{place}.5 0v1" for place in sorted(self.places))
        return (
            f'<button {_hue(self.number)} aria-pressed="false"><span>{safe(self.name)}</span>'
            f'<span class="count">{self.size:,}</span>'
            f'<svg viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">'
            f'<path d="{strokes}"/></svg></button>'
        )


class View:
    """What a page shows of a document.

    Args:
        document: With its entities, links and quotations.
        more: Further marks.
        numbers: The number to show for each entity's id, if not the id.
        handles: A handle for each mention, by its start and end.
        prose: What to show in the place of a text with markup.
    """

    def __init__(
        self,
        document: Document,
        more: Iterable[Mark] = (),
        numbers: Mapping[int, int] | None = None,
        handles: Mapping[tuple[int, int], int] | None = None,
        prose: Prose | None = None,
    ) -> None:
        self.document, self._text = document, document.text if prose is None else prose.text
        self._numbers = numbers or {entity.id: int(entity.id) for entity in document.entities}
        self._names = {entity.id: name_of(entity) for entity in document.entities}
        by_size = sorted(document.entities, key=lambda entity: -len(entity.mentions))
        self.entries = {entry.number: entry for entry in map(self._entry, by_size)}
        self._cuts = list(_cuts(self._text))
        marks = [*self._mentions(handles or {}), *self._quotations(), *more]
        self.blocks = self._by_block(marks if prose is None else _moved(marks, prose))

    def summary(self) -> str:
        counts = {
            ("entity", "entities"): len(self.entries),
            ("mention", "mentions"): sum(entry.size for entry in self.entries.values()),
        }
        if self.document.quotations:
            counts["quotation", "quotations"] = len(self.document.quotations)
        return ", ".join(f"{count:,} {words[count != 1]}" for words, count in counts.items())

    def _entry(self, entity: Entity) -> Entry:
        length = len(self.document.text)
        places = frozenset(100 * mention.start // length for mention in entity.mentions)
        return Entry(self._numbers[entity.id], self._names[entity.id], len(entity.mentions), places)

    def _mentions(self, handles: Mapping[tuple[int, int], int]) -> Iterator[Mark]:
        reasons = self._reasons()
        for entity in self.document.entities:
            number, otherwise = self._numbers[entity.id], f"A mention of {self._names[entity.id]}"
            for span in map(_span, entity.mentions):
                yield Mark(*span, MENTION, number, reasons.get(span, otherwise), handles.get(span))

    def _reasons(self) -> dict[tuple[int, int], str]:
        reasons: dict[tuple[int, int], str] = {}
        for earlier, later, reason, confidence in self.document.links:
            why = f"by {reason}, confidence {confidence:.2f}"
            if (span := (earlier.start, earlier.end)) not in reasons:
                reasons[span] = f"Linked to the later “{short(later.text)}” {why}"
            reasons[later.start, later.end] = f"Linked to “{short(earlier.text)}” {why}"
        for entity in self.document.entities:
            if entity.parts:
                reasons[_span(entity.mentions[0])] = f"Stands for {self._listed(entity.parts)}"
        return reasons

    def _listed(self, ids: Iterable[int]) -> str:
        return " and ".join(f"“{self._names.get(id, '')}”" for id in ids)

    def _quotations(self) -> Iterator[Mark]:
        for quotation in self.document.quotations:
            start, speaker, title = quotation.start, quotation.speaker, self._said(quotation)
            number = None if speaker is None else self._numbers.get(speaker)
            name = "?" if speaker is None else self._names.get(speaker, "?")
            yield Mark(start, start, SPEAKER, number, title, start, name)
            yield Mark(start, quotation.end, QUOTATION, number, title, start)

    def _said(self, quotation: Quotation) -> str:
        if quotation.speaker is None:
            return "No speaker is known"
        to = f" to {self._listed(quotation.addressees)}" if quotation.addressees else ""
        speaker = self._listed([quotation.speaker])
        return f"Said by {speaker}{to}, confidence {quotation.confidence:.2f}"

    def _by_block(self, marks: Iterable[Mark]) -> list[list[Mark]]:
        """A mark that runs over a block's end is in both blocks."""
        cuts = self._cuts
        blocks: list[list[Mark]] = [[] for _ in pairwise(cuts)]
        for mark in marks:
            block = bisect_right(cuts, mark.start, hi=len(blocks)) - 1
            blocks[block].append(mark)
            while mark.end > cuts[block + 1] and (block := block + 1) < len(blocks):
                blocks[block].append(mark)
        for marks_there in blocks:
            marks_there.sort(key=_place)
        return blocks

    def block_html(self, block: int) -> str:
        """A block's text with an element for each mark. One that crosses another is cut in two."""
        start, end = self._cuts[block : block + 2]
        text, marks = self._text, self.blocks[block]
        opening, flags = defaultdict(list), defaultdict[int, str](str)
        for mark in marks:
            if mark.start == mark.end:
                flags[mark.start] += _opening_tag(mark) + "</span>"
            else:
                opening[max(mark.start, start)].append(mark)
        parts, position = [], start
        stack: list[Mark] = []
        for place in sorted({*opening, *(min(mark.end, end) for mark in marks), end}):
            parts.append(safe(text[position:place]))
            position, closed = place, []
            while any(min(mark.end, end) == place for mark in stack):
                closed.append(stack.pop())
            parts.append("</span>" * len(closed) + flags[place])
            going_on = [mark for mark in closed if min(mark.end, end) > place]
            for mark in sorted(going_on + opening[place], key=_outer_first):
                stack.append(mark)
                parts.append(_opening_tag(mark))
        return "".join(parts)


def safe(text: str) -> str:
    """A user's text as HTML."""
    return html.escape(
        text if text.isprintable() else printable(text.encode(errors="replace").decode())
    )


def short(text: str) -> str:
    """A phrase on one short line."""
    words = text if text.isalpha() else " ".join(text.split())
    return words if len(words) <= 60 else words[:59] + "…"


def name_of(entity: Entity) -> str:
    """What to call an entity on a page, even one that has only pronouns."""
    return short(entity.name or entity.mentions[0].text)


def _span(mention: Mention) -> tuple[int, int]:
    return mention.start, mention.end


def _place(mark: Mark) -> tuple[int, int, str]:
    return mark.start, mark.end, mark.kind


def _outer_first(mark: Mark) -> tuple[int, int]:
    return -mark.end, _DEPTHS.get(mark.kind, len(_DEPTHS))


def _hue(number: int) -> str:
    return f'data-e="{number}" style="--h:{number * 137 % 360}"'


def _opening_tag(mark: Mark) -> str:
    parts = [f'<span class="{mark.kind}"']
    if mark.entity is not None:
        parts.append(_hue(mark.entity))
    if mark.handle is not None:
        parts.append(f'data-at="{mark.handle}"')
    if mark.label:
        parts.append(f'data-label="{safe(mark.label)}"')
    if mark.title:
        parts.append(f'title="{safe(mark.title)}"')
    return " ".join(parts) + ">"


def _moved(marks: Sequence[Mark], prose: Prose) -> Iterator[Mark]:
    starts = prose.ends.searchsorted([mark.start for mark in marks], "right").tolist()
    ends = prose.starts.searchsorted([mark.end for mark in marks]).tolist()
    for mark, start, end in zip(marks, starts, ends, strict=True):
        yield Mark(start, start if mark.start == mark.end else max(start, end), *mark[2:])


def _cuts(text: str) -> Iterator[int]:
    """Where the blocks start, and where the last one ends."""
    yield (start := 0)
    while found := (
        _LINE_START.search(text, start + _BLOCK, start + _LONGEST_BLOCK)
        or _WORD_START.search(text, start + _LONGEST_BLOCK)
    ):
        yield (start := found.start())
    yield len(text)
