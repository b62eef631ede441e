"""Cut HTML or XML into tags and text, with exact offsets and in linear time."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from congruo.formats.markup.prose import Piece

_TAG = r"""<(?P<slash>/?)(?P<name>[^\W\d][^\s/>]*+)
    (?P<rest>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)(?:>|\Z)"""
_COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))"
_CDATA = r"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)"
_DOCTYPE = r"""<!DOCTYPE(?:"[^"]*+"|'[^']*+'|[^\[>])*+
    (?:\[(?:<!--.*?-->|<\?.*?\?>|"[^"]*+"|'[^']*+'|[^\]])*+\]\s*+)?>"""
_HTML = re.compile(rf"{_TAG}|{_COMMENT}|{_CDATA}|<[!?/][^>]*+>?", re.S | re.X)
_XML = re.compile(rf"{_TAG}|<!--.*?-->|{_CDATA}|<\?.*?\?>|{_DOCTYPE}", re.S | re.X)
_RAW_TEXT = {
    name: re.compile(rf"</{name}[\s/>]|\Z", re.I)
    for name in ("script", "style", "textarea", "title", "xmp")
}
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
_REFERENCE = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[\w.:-]{1,64};|[a-zA-Z]{2,6})")
_XML_ENCODING = re.compile(
    r"""\A(\ufeff?<\?xml[^>]*?encoding\s*=\s*)(["'](?!utf-?8)[\w.:-]{5,}["'])""", re.I
)
_META_CHARSET = re.compile(
    r"""(<meta\s[^>]{0,200}?charset\s*=\s*["']?)((?!utf-?8)[\w.:-]{5,})""", re.I
)


class Tag(NamedTuple):
    """`kind` is "open", "close" or "empty"; or "text" or "cdata" for what lies between tags."""

    kind: str
    start: int
    end: int
    name: str = ""
    rest: str = ""

    @property
    def attributes(self) -> Mapping[str, str]:
        """By their names in lower case."""
        found = _ATTRIBUTE.findall(self.rest)
        return {name.lower(): html.unescape("".join(values)) for name, *values in found}


def scan(source: str, xml: bool = False) -> Iterator[Tag]:
    """Comments and declarations are left out. XML must be well-formed, HTML can be anything."""
    pattern, position = _XML if xml else _HTML, int(source.startswith("\ufeff"))
    while found := pattern.search(source, position):
        if found.start() > position:
            yield Tag("text", position, found.start())
        position = found.end()
        if found["cdata"] is not None:
            yield Tag("cdata", *found.span("cdata"))
        elif found["name"]:
            name, rest = found["name"] if xml else found["name"].lower(), found["rest"]
            kind = "close" if found["slash"] else "empty" if rest.endswith("/") else "open"
            yield Tag(kind, *found.span(), name, rest)
            raw = not xml and kind == "open" and name in _RAW_TEXT
            if raw and (closing := _RAW_TEXT[name].search(source, position)):
                yield Tag("cdata", position, position := closing.start())
    if position < len(source):
        yield Tag("text", position, len(source))


def decoded(source: str, start: int, end: int, decode: Callable[[str], str]) -> Iterator[Piece]:
    """The pieces of a text between tags, with references such as &amp; decoded."""
    for found in _REFERENCE.finditer(source, start, end):
        if (text := decode(found[0])) != found[0]:
            yield Piece(source[start : found.start()], start, found.start())
            yield Piece(text, *found.span())
            start = found.end()
    yield Piece(source[start:end], start, end)


def declaring_utf8(source: str) -> str:
    """All output is in UTF-8, so a declaration must say that. Spaces keep the offsets."""
    source = _XML_ENCODING.sub(lambda found: found[1] + '"UTF-8"'.ljust(len(found[2])), source)
    return _META_CHARSET.sub(lambda found: found[1] + "UTF-8".ljust(len(found[2])), source, 1)
