"""Project Gutenberg's plain text, without its header and licence."""

from __future__ import annotations

import re

from congruo.document import Document

_START = re.compile(
    r"^[ \t]*(?:\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,400}\*+"
    r"|\*END\*? ?THE SMALL PRINT!.*)",
    re.M | re.I,
)
_END = re.compile(
    r"^[ \t]*(?:\*{3} ?END OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|End(?: of|e dieses) (?:the |this )?Proje[ck]t Gutenberg)",
    re.M | re.I,
)
_CREDITS = re.compile(
    r"\s*+(?:Produced by|E-?text prepared by|Transcribed (?:from|by)|This e-?(?:text|book) was)"
    r"(?:.*\S.*(?:\n|\Z)){1,8}",
    re.I,
)
_BLANK_LINES = re.compile(r"(?:[ \t\r]*+\n)*+")


def read_gutenberg(text: str, id: str | None = None) -> Document:
    """The book alone. A text from elsewhere stays whole."""
    start, end = find_body(text)
    return Document(text[start:end], id=id)


def find_body(text: str) -> tuple[int, int]:
    """Where the book itself starts and ends. For any other text, the whole of it."""
    if "*" not in text:
        return 0, len(text)
    text = re.sub(r"\r(?!\n)", "\n", text).replace("\xa0", " ")
    opening = _START.search(text, 0, 50_000)
    if opening is None:
        return 0, len(text)
    start = opening.end()
    for preamble in (_CREDITS, _BLANK_LINES):
        if found := preamble.match(text, start):
            start = found.end()
    closing = _END.search(text, start)
    return start, closing.start() if closing else len(text)
