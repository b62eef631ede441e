"""EPUB 2 and 3, read as plain text with blocks and chapters. Nothing is unpacked or fetched."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from html import unescape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from congruo.document import Block, Chapter, Document
from congruo.errors import InputError
from congruo.files import read_stream
from congruo.formats.gutenberg import find_body
from congruo.formats.markup import html
from congruo.formats.markup.prose import BREAK, Prose
from congruo.formats.markup.tags import scan

LARGEST_PART = 10_000_000  # bytes, unpacked
LARGEST_BOOK = 50_000_000  # the same for all that is read, which pictures and fonts are not
_GAP = "\n\n"


class _Archive:
    """A zip file whose parts are read within a budget."""

    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive, self._left = archive, LARGEST_BOOK
        self.path, self.names = path, set(archive.namelist())

    def read(self, name: str) -> str:
        if name not in self.names:
            raise InputError(self.path, None, f"is no complete EPUB: it lacks {name}")
        part = self._archive.getinfo(name)
        if part.flag_bits & 1:
            raise InputError(self.path, None, "needs a password; save a copy without one")
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(self.path, None, f"packs {name} by a method that EPUB does not allow")
        self._left -= part.file_size
        if part.file_size > LARGEST_PART or self._left < 0:
            limits = f"{LARGEST_PART:,} bytes for a part or {LARGEST_BOOK:,} in all"
            raise InputError(self.path, None, f"unpacks to more than {limits}; split it")
        with self._archive.open(part) as stream:
            return read_stream(io.BytesIO(stream.read(part.file_size)), f"{self.path} ({name})")


class _Entry(NamedTuple):
    """A line of the table of contents."""

    title: str
    part: str
    anchor: str


class _Passage(NamedTuple):
    """A block's text. `block` has its offsets in its part, and `opens` a chapter's title."""

    text: str
    block: Block
    opens: str | None = None


def read_epub(path: Path, id: str | None = None, data: bytes | None = None) -> Document:
    """The book's text in reading order, with a blank line between blocks.

    With `data`, the path is only a name for it.
    """
    try:
        with zipfile.ZipFile(path if data is None else io.BytesIO(data)) as archive:
            passages = list(_passages(_Archive(archive, path)))
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise InputError(path, None, f"is no EPUB, or a damaged one: {error}") from None
    return _document(_without_licence(passages), id)


def _passages(archive: _Archive) -> Iterator[_Passage]:
    spine, contents = _read_package(archive)
    if "META-INF/encryption.xml" in archive.names:
        locked = _elements(archive.read("META-INF/encryption.xml"), "cipherreference")
        if any(unquote(reference.get("uri", "")) in spine for reference in locked):
            raise InputError(archive.path, None, "is locked by DRM; use a copy without it")
    for name in spine:
        source = archive.read(name)
        prose = html.render(source)
        passages = [_Passage(_text(source, prose, block), block) for block in prose.blocks]
        passages = [passage for passage in passages if passage.text]
        entries = [entry for entry in contents if entry.part == name]
        anchors = _anchors(source) if any(entry.anchor for entry in entries) else {}
        ends = [passage.block.end for passage in passages]
        for entry in entries:
            if (first := bisect_right(ends, anchors.get(entry.anchor, 0))) < len(passages):
                passages[first] = passages[first]._replace(opens=entry.title)
        if entries and not passages:  # a chapter can open with a picture in a part of its own
            yield _Passage("", Block("other", 0, 0), entries[-1].title)
        yield from passages


def _read_package(archive: _Archive) -> tuple[list[str], list[_Entry]]:
    """The parts in reading order, and the table of contents."""
    roots = _elements(archive.read("META-INF/container.xml"), "rootfile")
    name = roots[0].get("full-path", "") if roots else ""
    package = archive.read(name or "the name of its package file")
    items = {item.get("id"): item for item in _elements(package, "item")}
    spine = []
    for reference in _elements(package, "itemref"):
        if (item := items.get(reference.get("idref"))) is None:
            cause = f"its reading order has {reference.get('idref')}, which is not among its parts"
            raise InputError(archive.path, None, cause)
        is_text = "html" in item.get("media-type", "html") and not _is_navigation(item)
        if is_text and reference.get("linear") != "no":
            spine.append(_resolved(name, item.get("href", "")))
    if not spine:
        raise InputError(archive.path, None, "has no text in its reading order")
    tables = [item for item in items.values() if _is_navigation(item)]
    tables += [item for item in items.values() if "ncx" in item.get("media-type", "")]
    for table in (_resolved(name, item.get("href", "")) for item in tables):
        if table in archive.names:
            return spine, list(_entries(archive.read(table), table))
    return spine, []


def _is_navigation(item: Mapping[str, str]) -> bool:
    return "nav" in item.get("properties", "").split()


def _elements(source: str, name: str) -> list[Mapping[str, str]]:
    tags = (tag for tag in scan(source) if tag.kind != "close")
    return [tag.attributes for tag in tags if tag.name.rpartition(":")[2] == name]


def _resolved(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))


def _entries(source: str, name: str) -> Iterator[_Entry]:
    """Of a navigation page or an NCX file, leaving out lists of pages and landmarks."""
    title, link, listing = list[str](), "", False
    for tag in scan(source):
        element = tag.name.rpartition(":")[2]
        if element in ("nav", "navmap"):
            is_contents = element == "navmap" or "toc" in tag.attributes.get("epub:type", "toc")
            listing = tag.kind == "open" and is_contents
        elif tag.kind == "text":
            title.append(unescape(source[tag.start : tag.end]))
        elif tag.kind == "open" and element in ("a", "navlabel"):
            title, link = [], tag.attributes.get("href", "")
        elif listing and (element, tag.kind == "close") in (("a", True), ("content", False)):
            part, _, anchor = tag.attributes.get("src", link).partition("#")
            yield _Entry(" ".join("".join(title).split()), _resolved(name, part), unquote(anchor))


def _anchors(source: str) -> dict[str, int]:
    tags = ((tag.attributes, tag.start) for tag in scan(source) if tag.rest)
    return {found[key]: start for found, start in tags for key in ("id", "name") if found.get(key)}


def _text(source: str, prose: Prose, block: Block) -> str:
    """Code is put in backticks, by which plain text marks it."""
    if block.kind == "code":
        inner = source[block.start : block.end]
        code = "".join(unescape(inner[t.start : t.end]) for t in scan(inner) if t.kind == "text")
        return "```\n" + code.strip("\r\n") + "\n```" if code.strip() else ""
    lines = prose.stretch(block.start, block.end, "`{}`").split(BREAK)
    return "\n".join(filter(None, (re.sub(r"\s+", " ", line).strip() for line in lines)))


def _without_licence(passages: list[_Passage]) -> list[_Passage]:
    start, end = find_body(_GAP.join(passage.text for passage in passages))
    kept, position = [], 0
    for passage in passages:
        if position >= start and position + len(passage.text) <= end:
            kept.append(passage)
        position += len(passage.text) + len(_GAP)
    return kept


def _document(passages: list[_Passage], id: str | None) -> Document:
    blocks, titles, position = list[Block](), {}, 0
    for text, block, opens in passages:
        if opens is not None:
            titles[len(blocks)] = opens
        if text:
            blocks.append(block._replace(start=position, end=position + len(text)))
            position += len(text) + len(_GAP)
    chapters = [
        Chapter(titles[first], blocks[first].start, blocks[stop - 1].end)
        for first, stop in pairwise([*titles, len(blocks)])
        if any(block.kind != "heading" for block in blocks[first:stop])
    ]
    text = _GAP.join(passage.text for passage in passages if passage.text)
    # A table of contents with one entry says less than the headings do.
    return Document(text, id=id, blocks=blocks, chapters=chapters if chapters[1:] else [])
