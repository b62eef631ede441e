"""The prose in Markdown, HTML, TEI and plain text, and where each character of it came from."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from congruo.errors import require_choice

if TYPE_CHECKING:
    from congruo.formats.markup.prose import Prose

MARKUPS = ("markdown", "html", "tei")
_AS_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKDOWN_INLINE = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#$")
# What would open a heading or a list, were the name to open a line.
_MARKDOWN_OPENING = re.compile(r"\A(\d+(?=[.)](?:\s|$))|(?=#+(?:\s|$)|[-+=]+(?:\s|$)))")


def render(source: str, markup: str | None, name: object = "the text") -> Prose:
    """The prose of a source. `name` is for error messages."""
    from congruo.formats.markup import html, plain, tei

    source = re.sub(r"\r(?!\n)", "\n", source)
    if markup is None:
        return plain.render(source)
    require_choice("markup", markup, MARKUPS)
    if markup == "markdown":
        from congruo.formats.markup import markdown

        return markdown.render(source)
    return html.render(source) if markup == "html" else tei.render(source, name)


def escape(name: str, markup: str | None) -> str:
    """A name as it must be written into the prose of a source, to be read as itself."""
    if markup is None:
        return name
    require_choice("markup", markup, MARKUPS)
    if markup == "markdown":
        return _MARKDOWN_OPENING.sub(r"\1\\", _MARKDOWN_INLINE.sub(r"\\\g<0>", name))
    return name.translate(_AS_ENTITIES)
