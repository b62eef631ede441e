"""The prose of an HTML page or fragment."""

from __future__ import annotations

from collections.abc import Sequence
from html import unescape

from congruo.formats.markup.builder import INLINE, LINE, MARKER, QUOTED, SILENT, WORD, Builder
from congruo.formats.markup.prose import Piece, Prose
from congruo.formats.markup.tags import Tag, decoded, scan

_ROLES = {
    name: role
    for role, names in {
        "paragraph": """p div section article main aside header footer blockquote address body html
            figure figcaption caption details summary form fieldset legend center hgroup dialog
            ul ol dl menu table thead tbody tfoot tr""",
        "heading": "h1 h2 h3 h4 h5 h6",
        "item": "li dt dd",
        "cell": "td th",
        "code": "pre xmp listing",
        "other": "title nav hr",
        SILENT: """script style template noscript svg iframe object canvas audio video select
            textarea button datalist rt rp del annotation""",
        WORD: "code kbd samp var tt math",
        MARKER: "sup",
        LINE: "br",
        QUOTED: "q",
    }.items()
    for name in names.split()
}
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_NO_SPEECH = frozenset(
    "noteref doc-noteref footnote-ref fnanchor pagebreak doc-pagebreak pagenum pageno".split()
    + "headerlink mw-editsection footnote-backref doc-backlink".split()
)
_NO_PROSE = frozenset("navigation pg-boilerplate".split())


def render(source: str) -> Prose:
    """Read HTML as a browser shows it."""
    builder = Builder()
    feed(builder, source, range(len(source)))
    return builder.finish(len(source))


def feed(builder: Builder, html: str, places: Sequence[int]) -> None:
    """Pass HTML to a builder. `places` has the offset in the source of each character."""
    for tag in scan(html):
        if tag.kind == "text":
            for piece in decoded(html, tag.start, tag.end, unescape):
                feed_text(builder, piece, places)
        elif tag.kind == "close":
            builder.close(tag.name, places[tag.start], places[tag.end - 1] + 1)
        elif tag.kind != "cdata":
            role, end = _role(tag, builder), places[tag.end - 1] + 1
            if builder.parent == tag.name and tag.name in ("p", "li", "dt", "dd", "td", "th"):
                builder.close(tag.name, places[tag.start], places[tag.start])
            level = int(tag.name[1]) if role == "heading" else 0
            builder.open(tag.name, role, places[tag.start], level)
            if tag.name in _VOID or tag.kind == "empty":
                builder.close(tag.name, end, end)


def feed_text(builder: Builder, piece: Piece, places: Sequence[int]) -> None:
    """Pass on text whose lines may lie apart in the source, as in a Markdown quotation."""
    text, start, end = piece
    if not text:
        return
    first, last = places[start], places[end - 1] + 1
    if len(text) != end - start or last - first == len(text):
        builder.text(Piece(text, first, last))
    else:
        for character, place in zip(text, places[start:end], strict=True):
            builder.text(Piece(character, place, place + 1))


def _role(tag: Tag, builder: Builder) -> str:
    role = _ROLES.get(tag.name, INLINE)
    if not tag.rest:
        return role
    attributes = tag.attributes
    labels = " ".join(attributes.get(key, "") for key in ("class", "role", "epub:type")).split()
    if "hidden" in attributes or not _NO_SPEECH.isdisjoint(labels):
        return SILENT
    if not _NO_PROSE.isdisjoint(labels):
        return "other"
    points_to_note = tag.name == "a" and "#" in attributes.get("href", "") and builder.in_word
    return MARKER if points_to_note else role
