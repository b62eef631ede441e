"""Cut a document into pieces at its structure."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from congruo.coref.results.rewriting import Rewriting
from congruo.document import Document, Entity

Stretch = tuple[int, int]
Fits = Callable[[int, int], bool]
_TAG_OR_SPACE = re.compile(r"<[^<>]*>|(\s+)")
_LINE, _SPACE = re.compile(r"\n+"), re.compile(r"\s+")


@dataclass(frozen=True)
class Chunk(Rewriting):
    """`document.text[start:end]`, rewritten so that it can be read alone.

    `entities` are the named ones that it surely mentions, each with only those mentions. All
    offsets index the document, but for the `start` and `end` of the `replacements`.
    """

    start: int
    end: int
    entities: list[Entity]

    def _origin(self) -> int:
        return self.start

    def record(self) -> dict[str, Any]:
        entities = [{"id": e.id, "name": e.name, "category": e.category} for e in self.entities]
        return super().record() | {"start": self.start, "end": self.end, "entities": entities}


class Cutter:
    """Cuts between sections, and else between blocks, sentences, lines, words or letters.

    `fits` tells whether a stretch is small enough.
    """

    def __init__(self, document: Document, fits: Fits) -> None:
        self._document, self._text, self._fits = document, document.text, fits
        self._blocks = [block.start for block in document.blocks]
        self._headings = [(b.start, b.end) for b in document.blocks if b.kind == "heading"]
        self._sentences = [self._before(s.words.start) for s in document.sentences[1:]]
        self._content = [(word.start, word.end) for word in document.words]
        self._content += [(b.start, b.end) for b in document.blocks if b.kind == "code"]
        self._content.sort()

    def stretches(self) -> list[Stretch]:
        """In text order, without the space around them. Each has some prose or code."""
        cuts = [0, *self._section_starts(), len(self._text)]
        pieces = (piece for start, end in pairwise(cuts) for piece in self._cut(start, end, 0))
        return [piece for piece in map(self._trimmed, pieces) if self._has_content(*piece)]

    def _section_starts(self) -> Iterator[int]:
        """A heading or a chapter opens a section, unless only headings have come since the last."""
        chapters = {chapter.start for chapter in self._document.chapters}
        has_body = False
        for block in self._document.blocks:
            if has_body and (block.kind == "heading" or block.start in chapters):
                yield block.start
                has_body = False
            has_body |= block.kind not in ("heading", "other")

    def _cut(self, start: int, end: int, level: int) -> list[Stretch]:
        """Cut at one level's places, go deeper for what is still too long, and join what fits."""
        if self._fits(*self._trimmed((start, end))) or end - start == 1:
            return [(start, end)]
        pieces: list[Stretch] = []
        for part in pairwise([start, *self._places(start, end, level), end]):
            if pieces and self._fits(*self._trimmed((pieces[-1][0], part[1]))):
                pieces[-1] = (pieces[-1][0], part[1])
            else:
                pieces += self._cut(*part, level + 1)
        return pieces

    def _places(self, start: int, end: int, level: int) -> Sequence[int]:
        """Where a stretch may be cut. A heading stays with what follows it, if that can be."""
        if level == 0:
            return [p for p in _inside(self._blocks, start, end) if not self._follows_heading(p)]
        if level == 1:
            places = {*_inside(self._sentences, start, end), *_inside(self._blocks, start, end)}
            return sorted(places)
        if level == 2:
            ends = [found.end() for found in _LINE.finditer(self._text, start, end)]
        elif level == 3:
            ends = [m.end() for m in _TAG_OR_SPACE.finditer(self._text, start, end) if m[1]]
        elif level == 4:
            ends = [found.end() for found in _SPACE.finditer(self._text, start, end)]
        else:
            return range(start + 1, end)
        return _inside(ends, start, end)

    def _follows_heading(self, place: int) -> bool:
        block = bisect_left(self._blocks, place)
        return block > 0 and self._document.blocks[block - 1].kind == "heading"

    def _before(self, word: int) -> int:
        """The place to cut before a word: at its block's start, or at a space outside any tag."""
        words = self._document.words
        gap = (words[word - 1].end, words[word].start)
        if blocks := _inside(self._blocks, gap[0] - 1, gap[1] + 1):
            return blocks[-1]
        spaces = (m.start() for m in _TAG_OR_SPACE.finditer(self._text, *gap) if m[1])
        return next(spaces, gap[1])

    def _trimmed(self, stretch: Stretch) -> Stretch:
        start, end = stretch
        while start < end and self._text[start].isspace():
            start += 1
        while start < end and self._text[end - 1].isspace():
            end -= 1
        return start, end

    def _has_content(self, start: int, end: int) -> bool:
        place = bisect_right(self._content, start, key=lambda content: content[1])
        return start < end and place < len(self._content) and self._content[place][0] < end


def _inside(places: Sequence[int], start: int, end: int) -> Sequence[int]:
    return places[bisect_right(places, start) : bisect_left(places, end)]
