"""Lay out the prose of any document as simple TEI, with its chapters, headings and paragraphs."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeVar

from congruo.document import Block, Document, Mention, Quotation
from congruo.formats.markup import escape, render
from congruo.formats.markup.prose import BREAK

Spanned = TypeVar("Spanned", Mention, Quotation)

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"{language}>
<teiHeader><fileDesc>
<titleStmt><title>{title}</title></titleStmt>
<publicationStmt><p/></publicationStmt>
<sourceDesc><p/></sourceDesc>
</fileDesc></teiHeader>
<text><body>
"""


def legal(text: str) -> str:
    """With a space for each character that XML cannot hold."""
    return _ILLEGAL.sub(" ", text)


def as_tei(document: Document) -> Document:
    """The document with TEI for its text, and its mentions and quotations moved there."""
    prose = render(document.text, document.markup)
    blocks = [b for b in document.blocks or prose.blocks if b.kind not in ("code", "other")]
    mentions = (m for entity in document.entities for m in entity.mentions)
    spans: list[Mention | Quotation] = [*document.quotations, *mentions]
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    language = f' xml:lang="{document.lang}"' if (document.lang or "").isalpha() else ""
    parts = [_OPENING.format(language=language, title=escape(legal(document.id or ""), "tei"))]
    places: dict[int, int] = {}  # for an offset in the source, how many parts come before it

    def chapter_of(block: Block) -> int | None:
        number = bisect_right(document.chapters, block.start, key=lambda c: c.start) - 1
        return number if number >= 0 and block.start < document.chapters[number].end else None

    for chapter, inside in groupby(blocks, chapter_of):
        parts.append("<div>\n" if chapter is None else '<div type="chapter">\n')
        is_top = True  # only there may a division have a head
        for block in inside:
            is_top = is_top and block.kind == "heading"
            name = "head" if is_top else "p"
            inner = edges[bisect_right(edges, block.start) : bisect_right(edges, block.end - 1)]
            parts.append(f"<{name}>")
            for start, end in pairwise([block.start, *inner, block.end]):
                places[start] = len(parts)
                text = escape(legal(prose.stretch(start, end)), "tei")
                parts.append(text.replace(BREAK, "<lb/>\n"))
            places[block.end] = len(parts)
            parts.append(f"</{name}>\n")
        parts.append("</div>\n")
    parts.append("<p/>" * (not blocks) + "</body></text>\n</TEI>\n")
    offsets = [0]
    for part in parts:
        offsets.append(offsets[-1] + len(part))

    def moved(spans: list[Spanned]) -> list[Spanned]:
        placed = (span for span in spans if span.start in places and span.end in places)
        return [
            replace(s, start=offsets[places[s.start]], end=offsets[places[s.end]]) for s in placed
        ]

    entities = [replace(entity, mentions=moved(entity.mentions)) for entity in document.entities]
    return Document(
        "".join(parts), entities=entities, quotations=moved(document.quotations), markup="tei"
    )
