"""A document with markup as its reader sees it, for the formats that show its text."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from congruo.document import Document, Link, Mention, Word
from congruo.formats.markup import render
from congruo.formats.markup.prose import BOUNDARY, BREAK, OPAQUE, Piece, Prose

_TO_TIDY = re.compile(rf"\s{{2,}}|[^\S ]|\A |{OPAQUE}")


def readable(document: Document) -> Prose:
    """The prose with single spaces, blank lines between blocks, and opaque words spelled out."""
    prose = render(document.text, document.markup, document.id or "the text")

    def tidied(found: re.Match[str]) -> Piece:
        start, end = found.span()
        if found[0] == OPAQUE:
            return Piece(prose.opaque.get(int(prose.starts[start]), OPAQUE), start, end)
        space = "\n\n" if BOUNDARY in found[0] else "\n" if BREAK in found[0] else " "
        return Piece(space if start > 0 and end < len(prose.text) else "", start, end)

    return prose.edited(map(tidied, _TO_TIDY.finditer(prose.text)))


def prose_of(document: Document) -> str:
    """Its text without markup."""
    return document.text if document.markup is None else readable(document).text


def without_markup(document: Document) -> Document:
    """The document with its prose for its text, and its words, mentions and so on moved there."""
    if document.markup is None:
        return document
    prose = readable(document)

    def moved(start: int, end: int) -> tuple[int, int]:
        first = int(prose.ends.searchsorted(start, "right"))
        return first, max(first, int(prose.starts.searchsorted(end)))

    def mention(old: Mention) -> Mention:
        start, end = moved(old.start, old.end)
        return replace(old, start=start, end=end, text=prose.text[start:end])

    def placed(start: int, end: int) -> dict[str, Any]:
        return dict(zip(("start", "end"), moved(start, end), strict=True))

    return Document(
        prose.text,
        document.lang,
        document.id,
        [replace(e, mentions=list(map(mention, e.mentions))) for e in document.entities],
        [Word(*moved(start, end), form) for start, end, form in document.words],
        document.sentences,
        [Link(mention(a), mention(b), reason, sure) for a, b, reason, sure in document.links],
        [block._replace(**placed(block.start, block.end)) for block in document.blocks],
        [chapter._replace(**placed(chapter.start, chapter.end)) for chapter in document.chapters],
        [replace(said, **placed(said.start, said.end)) for said in document.quotations],
    )


def spelled_out(document: Document) -> Document:
    """Only the words and sentences, in a text that has each word as its clean form."""
    shown = without_markup(document)
    parts, words, length, position = [], [], 0, 0
    for start, end, form in shown.words:
        space = " " * any(map(str.isspace, shown.text[position:start]))
        parts += [space, form]
        length, position = length + len(space) + len(form), end
        words.append(Word(length - len(form), length, form))
    return Document("".join(parts), document.lang, document.id, [], words, document.sentences)
