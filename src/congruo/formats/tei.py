"""TEI documents: read them, and write them back with `rs` and `said` elements."""

from __future__ import annotations

import heapq
import html
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count, pairwise
from operator import itemgetter
from typing import NamedTuple

from congruo.document import Document
from congruo.formats.markup import tei
from congruo.formats.markup.tags import Tag, declaring_utf8, scan
from congruo.formats.tei_layout import as_tei, legal

Span = tuple[int, int]

_TOKENS = ("w", "pc", "c", "m")
_TAG = re.compile(r"<!--.*?-->|<(?!!)[^>]*>", re.S)
_PROLOGUE = r"\ufeff?\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+"
_TEI_ROOT = re.compile(
    rf"{_PROLOGUE}<(?:!DOCTYPE\s+)?(?:\w+:)?(?:TEI|TEI\.2|teiCorpus)[\s>\[]", re.S
)
_OTHER_XML = re.compile(
    rf"(?=\ufeff?\s*<\?xml\s){_PROLOGUE}(?!<(?:!DOCTYPE\s+)?html\b)", re.S | re.I
)


def looks_like_tei(text: str) -> bool:
    """Whether the root element is TEI's."""
    return bool(_TEI_ROOT.match(text))


def looks_like_xml(text: str) -> bool:
    """Whether this is TEI, or declares itself to be XML and is not XHTML."""
    return looks_like_tei(text) or bool(_OTHER_XML.match(text))


def read_tei(text: str, source: object, id: str | None = None) -> Document:
    """A TEI file's text as a document with markup. Other XML is refused."""
    tei.check(text, source)
    return Document(declaring_utf8(text), id=id, markup="tei")


class _Element(NamedTuple):
    """An element to add."""

    start: int
    end: int
    name: str
    attributes: dict[str, str]


def to_tei(document: Document) -> str:
    """The source with mentions as `rs` and quotations as `said`. Other text is laid out as TEI.

    What crosses an element's edge is written in pieces, which `next` and `prev` chain.
    """
    if document.markup != "tei" and not looks_like_tei(document.text):
        document = as_tei(document)
    text = declaring_utf8(document.text)
    tags = list(scan(text, xml=True))
    elements = list(_placeable(_elements(document), tags))
    starts = [tag.start for tag in tags]
    pieces = _nested([_balanced(element, text, tags, starts) for element in elements])
    root = next(tag.name for tag in tags if tag.name)
    prefix = root.removesuffix(tei.local(root))
    sections = [tag for tag in tags if tag.kind == "cdata"]
    parts, position = [], 0
    for offset, markup in _insertions(pieces, elements, prefix, _free_ids(text)):
        section = bisect_right(sections, offset, key=lambda tag: tag.start) - 1
        in_cdata = section >= 0 and offset <= sections[section].end
        parts += [text[position:offset], f"]]>{markup}<![CDATA[" if in_cdata else markup]
        position = offset
    return "".join([*parts, text[position:]])


def _elements(document: Document) -> Iterator[_Element]:
    """Quotations come first, so that they are outside a mention of the same extent."""
    prefix = "e"
    while re.search(rf"""(?:xml:id\s*=\s*["']|["']#){prefix}\d+["']""", document.text):
        prefix += "e"
    for quotation in document.quotations:
        about = {}
        if quotation.speaker is not None:
            about = {"who": f"#{prefix}{quotation.speaker}", "cert": f"{quotation.confidence:.2f}"}
        if quotation.addressees:
            about["toWhom"] = " ".join(f"#{prefix}{entity}" for entity in quotation.addressees)
        yield _Element(quotation.start, quotation.end, "said", about)
    for entity in document.entities:
        about = {
            "ref": f"#{prefix}{entity.id}",
            "type": entity.category or "",
            "key": entity.name or "",
        }
        for mention in entity.mentions:
            yield _Element(mention.start, mention.end, "rs", about)


def _placeable(elements: Iterable[_Element], tags: list[Tag]) -> Iterator[_Element]:
    """TEI allows neither element inside a token, nor around one of several readings.

    Speech that the source gives to a speaker needs no second `said`.
    """
    tokens, choices = _outermost(tags, _TOKENS), _outermost(tags, tei.ALTERNATIVES)
    attributed = _outermost(tags, ("said",), having="who")
    for element in elements:
        start, end = element.start, element.end
        start, end = _around(start, tokens)[0], _around(end - 1, tokens)[1]
        first, last = _around(start, choices), _around(end - 1, choices)
        if first != last:
            start, end = first[0], last[1]
        middle = (start + end) // 2
        if element.name == "rs" or _around(middle, attributed) == (middle, middle + 1):
            yield element._replace(start=start, end=end)


def _outermost(tags: list[Tag], names: Collection[str], having: str = "") -> list[Span]:
    """Where the elements with these names are, if they are `having` an attribute."""
    spans, opened = [], []
    for tag in (tag for tag in tags if tag.name and tei.local(tag.name) in names):
        if tag.kind == "open":
            opened.append(tag)
        elif tag.kind == "close":
            opening = opened.pop()
            if not opened and (not having or having in opening.attributes):
                spans.append((opening.start, tag.end))
    return spans


def _around(offset: int, spans: list[Span]) -> Span:
    """The span that holds a character, or else the character."""
    number = bisect_right(spans, offset, key=itemgetter(0)) - 1
    return spans[number] if number >= 0 and offset < spans[number][1] else (offset, offset + 1)


def _balanced(
    element: _Element, text: str, tags: list[Tag], starts: list[int]
) -> list[tuple[int, int]]:
    """The longest stretches of an element that hold only whole elements, and no blocks."""
    first, stop = bisect_right(starts, element.start) - 1, bisect_left(starts, element.end)
    start, end = element.start, element.end
    opened, cuts = [], []
    for tag in tags[first:stop]:
        if tag.name and tei.is_block(tag.name):
            cuts.append(tag)
        elif tag.kind == "open":
            opened.append(tag)
        elif tag.kind == "close" and opened and not (cuts and cuts[-1].start > opened[-1].start):
            opened.pop()
        elif tag.kind == "close":
            before = tags[bisect_left(starts, start) - 1]
            if not cuts and before.kind == "open" and before.end == start:
                start = before.start  # <hi>Nora</hi> Quinn
            else:
                cuts.append(tag)
    for tag in tags[stop : stop + len(opened)]:
        if tag.kind != "close" or tag.start != end or (cuts and cuts[-1].start > opened[-1].start):
            break
        opened.pop()
        end = tag.end
    inner = (edge for tag in cuts + opened for edge in (tag.start, tag.end))
    edges = [start, *sorted(inner), end]
    stretches = (_trimmed(text, a, b) for a, b in zip(edges[::2], edges[1::2], strict=True))
    return [(a, b) for a, b in stretches if _TAG.sub("", text[a:b]).strip()]


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    inside = text[start:end]
    return end - len(inside.lstrip()), start + len(inside.rstrip())


def _nested(stretches: list[list[tuple[int, int]]]) -> list[tuple[int, int, int]]:
    """Start, end and element of each piece, outer ones first, cut so that no two cross."""
    waiting = sorted((a, -b, number) for number, own in enumerate(stretches) for a, b in own)
    pieces, open_ends = [], list[int]()
    while waiting:
        start, negated_end, number = heapq.heappop(waiting)
        end = -negated_end
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and open_ends[-1] < end:
            heapq.heappush(waiting, (open_ends[-1], -end, number))
            end = open_ends[-1]
        pieces.append((start, end, number))
        open_ends.append(end)
    return pieces


def _free_ids(text: str) -> Iterator[str]:
    taken = set(re.findall(r"piece\d+", text))
    return (name for number in count(1) if (name := f"piece{number}") not in taken)


def _insertions(
    pieces: list[tuple[int, int, int]], elements: list[_Element], prefix: str, ids: Iterator[str]
) -> Iterator[tuple[int, str]]:
    """Each tag to add, with its place, in text order."""
    attributes = [dict(elements[number].attributes) for _, _, number in pieces]
    chains = defaultdict(list)
    for own, (_, _, number) in zip(attributes, pieces, strict=True):
        chains[number].append(own)
    for earlier, later in (pair for chain in chains.values() for pair in pairwise(chain)):
        earlier["xml:id"] = earlier.get("xml:id") or next(ids)
        later["xml:id"] = next(ids)
        earlier["next"], later["prev"] = "#" + later["xml:id"], "#" + earlier["xml:id"]
    closing: list[tuple[int, str]] = []
    for own, (start, end, number) in zip(attributes, pieces, strict=True):
        while closing and closing[-1][0] <= start:
            yield closing.pop()
        name = prefix + elements[number].name
        listed = "".join(
            f' {key}="{html.escape(legal(value))}"' for key, value in own.items() if value
        )
        yield start, f"<{name}{listed}>"
        closing.append((end, f"</{name}>"))
    yield from reversed(closing)
