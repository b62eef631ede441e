"""The prose of Markdown: CommonMark with tables, strikethrough and front matter."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator
from typing import cast

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from congruo.formats.markup import html
from congruo.formats.markup.builder import INLINE, WORD, Builder
from congruo.formats.markup.prose import BREAK, WRAP, Piece, Prose
from congruo.formats.markup.wrapping import find_wraps

Rule = Callable[[StateInline, bool], bool]

_FRONT_MATTER = re.compile(
    r"\ufeff?(?:(?:---[ \t]*\r?\n(?=[\w\"'#-].*[:\n]|[\w-]+:)(?:.*\n)*?(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\r?\n(?:.*\n)*?\+\+\+)[ \t]*(?=\r|\n|\Z))?"
)
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_ROLES = {"paragraph": "paragraph", "heading": "heading", "th": "cell", "td": "cell"}
_NO_PROSE = {"fence": "code", "code_block": "code", "hr": "other", "definition": "other"}


def _noting_place(rule: Rule) -> Rule:
    """An inline rule that tells its last token where it matched, as markdown-it does not."""

    def noting(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count:
            state.tokens[-1].meta["place"] = (start, state.pos)
        return matched

    return noting


@functools.cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 100})
    parser.enable(["table", "strikethrough"]).disable("text_join")
    parser.inline.ruler.at("backticks", _noting_place(rules_inline.backtick))
    for name in ("link", "image", "autolink"):
        parser.inline.ruler.at(name, _noting_place(getattr(rules_inline, name)))
    return parser


def render(source: str) -> Prose:
    """Read Markdown as it is shown."""
    return _Reader(source).read()


class _Reader:
    """markdown-it gives each block's lines and its content, which is looked up in those lines."""

    def __init__(self, source: str) -> None:
        self._source = source.replace("\0", "\ufffd")
        self._body = cast(re.Match[str], _FRONT_MATTER.match(source)).end()
        self._lines = [line.span(1) for line in _LINE.finditer(source, self._body)]
        self._builder = Builder()
        self._position = 0  # in a table's row
        self._wraps: set[int] = set()

    def read(self) -> Prose:
        builder, tokens = self._builder, _parser().parse(self._source[self._body :])
        if self._body > 1:
            builder.element("other", 0, self._body)
        paragraphs = (t.map for t in tokens if t.type == "paragraph_open" and t.map)
        spans = [self._lines[first:stop] for first, stop in paragraphs]
        self._wraps = {end for _, end in find_wraps(self._source, spans)}
        items = 0
        for number, token in enumerate(tokens):
            if token.type in ("list_item_open", "list_item_close"):
                items += token.nesting
            elif token.type in _NO_PROSE:
                builder.element(_NO_PROSE[token.type], *self._extent(token))
            elif token.type == "html_block":
                html.feed(builder, token.content, self._places(token))
                _, end = self._extent(token)
                builder.element("paragraph", end, end)  # it parts this block from the next
            elif token.type == "tr_open":
                self._position = self._extent(token)[0]
            elif token.type == "inline" and token.content:
                self._block(tokens[number - 1], token, in_list=items > 0)
        return builder.finish(len(self._source))

    def _extent(self, token: Token) -> tuple[int, int]:
        assert token.map is not None
        return self._lines[token.map[0]][0], self._lines[token.map[1] - 1][1]

    def _block(self, opening: Token, inline: Token, in_list: bool) -> None:
        role = _ROLES[opening.type.removesuffix("_open")]
        if role == "cell":
            places = self._places_in_row(inline.content)
            start, end = places[0], places[-1] + 1
        else:
            places, (start, end) = self._places(inline), self._extent(opening)
        if inline.content.startswith("$$") and inline.content.endswith("$$"):
            self._builder.element("code", start, end)
            return
        level = int(opening.tag[1]) if role == "heading" else 0
        role = "item" if in_list and role == "paragraph" else role
        self._builder.open("#block", role, start, level)
        self._inline(inline, places)
        self._builder.close("#block", end, end)

    def _places(self, token: Token) -> list[int]:
        """The offset in the source of each character of a block's content."""
        assert token.map is not None
        lines, places = iter(self._lines[token.map[0] : token.map[1]]), list[int]()
        for line in token.content.removesuffix("\n").split("\n"):
            text = line.lstrip()
            start, end = next(
                (found, end)
                for start, end in lines
                if (found := self._source.rfind(text, start, end)) >= 0
            )
            indent = [max(start - 1, 0)] * (len(line) - len(text))
            places += [*indent, *range(start, start + len(text)), min(end, len(self._source) - 1)]
        return places[: len(token.content)]

    def _places_in_row(self, content: str) -> list[int]:
        places: list[int] = []
        for part in re.split(r"(\|)", content):  # the source has a backslash before each
            start = self._source.index(part, self._position)
            self._position = start + len(part)
            places += range(start, self._position)
        return places

    def _inline(self, inline: Token, places: list[int]) -> None:
        builder, content = self._builder, inline.content
        for token, start, end in _placed(inline):
            first, last = places[start], places[end - 1] + 1
            if token.type in ("text", "text_special"):
                html.feed_text(builder, Piece(token.content, start, end), places)
            elif token.type in ("softbreak", "hardbreak"):
                wraps = token.type == "softbreak" and first in self._wraps
                builder.text(Piece(WRAP if wraps else BREAK, first, last))
            elif token.type == "html_inline":
                html.feed(builder, token.content, places[start:end])
            elif token.type == "code_inline":
                builder.element(WORD, first, last, token.content)
            elif token.type == "link_open":
                builder.open("#link", WORD if token.info == "auto" else INLINE, first)
            elif token.type == "link_close":
                builder.close("#link", first, last)
                if content[start:end] in ("]", "][]"):  # its text is the label of its target
                    builder.fixed.append((places[token.meta["place"][0]], last))


def _placed(inline: Token) -> Iterator[tuple[Token, int, int]]:
    """Each child with its stretch of the content."""
    content, end, autolink = inline.content, 0, False
    for token in inline.children or ():
        if "place" in token.meta:
            start, stop = token.meta["place"]
            start, end = min(max(start, end), stop - 1), stop
            autolink = False
        elif autolink:  # its text is decoded, and it has no parts
            start, end = end, end + 1
        else:
            written = _written(token)
            if not written or (start := content.find(written, end)) < 0:
                continue
            end, autolink = start + len(written), token.info == "auto"
        yield token, start, end


def _written(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "link_open":
        return "<" if token.info == "auto" else "["
    return token.content if token.type in ("text", "html_inline") else token.markup
