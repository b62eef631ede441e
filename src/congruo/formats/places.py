"""Where in a document an offset lies, as one would cite it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from congruo.document import Document


class Places:
    """Chapters, paragraphs and sentences count from 1 through the whole document.

    A list's items and a table's cells are paragraphs, and headings are not. An offset that lies in
    none has None, as has any in a document that lacks such parts.
    """

    def __init__(self, document: Document) -> None:
        words = document.words
        self.paragraphs = [b for b in document.blocks if b.kind in ("paragraph", "item", "cell")]
        self._chapters = [(chapter.start, chapter.end) for chapter in document.chapters]
        self._paragraphs = [(block.start, block.end) for block in self.paragraphs]
        self._sentences = [(words[s[0]].start, words[s[-1]].end) for s, _ in document.sentences]

    def chapter(self, offset: int) -> int | None:
        return _number(self._chapters, offset)

    def paragraph(self, offset: int) -> int | None:
        return _number(self._paragraphs, offset)

    def sentence(self, offset: int) -> int | None:
        return _number(self._sentences, offset)


def _number(extents: Sequence[tuple[int, int]], offset: int) -> int | None:
    number = bisect_right(extents, offset, key=lambda extent: extent[0])
    return number if number and offset < extents[number - 1][1] else None
