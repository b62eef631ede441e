"""The prose of a TEI document."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from dataclasses import replace
from xml.parsers import expat

from congruo.document import Chapter
from congruo.errors import InputError
from congruo.formats.markup.builder import INLINE, LINE, MARKER, QUOTED, SILENT, WORD, Builder
from congruo.formats.markup.prose import WRAP, Piece, Prose
from congruo.formats.markup.tags import Tag, decoded, scan

ROOTS = ("TEI", "TEI.2", "teiCorpus")
ALTERNATIVES = ("choice", "app", "subst")  # they hold only readings of one passage
LONGEST_ENTITY = 200  # characters
MOST_EXPANSION = 1_000_000  # characters that a document's own entities may add to it

_DIVISIONS = frozenset({"div", *(f"div{depth}" for depth in range(8))})
_CONTAINERS = _DIVISIONS | {"text", "front", "body", "back", "group"}
_ROLES = dict.fromkeys(_CONTAINERS, "paragraph") | {
    name: role
    for role, names in {
        "paragraph": """p ab lg sp speaker opener closer salute signed dateline byline trailer
            epigraph argument postscript titlePage titlePart docAuthor docImprint list table row
            castList floatingText""",
        "heading": "head",
        "item": "item castItem",
        "cell": "cell",
        "code": "eg egXML",
        "other": "teiHeader standOff facsimile sourceDoc",
        SILENT: "fw del figure figDesc gap desc rdg index interp interpGrp certainty metamark",
        WORD: "code ident formula email gi att",
        LINE: "l addrLine",
        QUOTED: "q said",
    }.items()
    for name in names.split()
}
_REPLACED_IN_CHOICE = frozenset({"sic", "orig", "abbr", "am"})
_MILESTONES = frozenset({"lb", "pb", "cb"})
_CHAPTER_TYPES = frozenset({"chapter", "letter"})
_PREDEFINED = frozenset({"amp", "lt", "gt", "quot", "apos"})


def local(name: str) -> str:
    """An element's name without its prefix."""
    return name.rpartition(":")[2]


def is_block(name: str) -> bool:
    """Whether an element is a paragraph, a verse or the like, which no phrase can hold."""
    return _ROLES.get(local(name), INLINE) not in (INLINE, QUOTED, SILENT, WORD)


def check(source: str, name: object) -> dict[str, str]:
    """Refuse what is not well-formed TEI, and return the entities that it declares.

    Nothing is fetched, and an entity may hold only a short, plain text.
    """
    parser, entities = expat.ParserCreate("utf-8"), dict[str, str]()

    def refuse(cause: str) -> InputError:
        return InputError(name, parser.CurrentLineNumber, cause)

    def declare(entity: str, is_parameter: bool, value: str | None, *more: str | None) -> None:
        if is_parameter or more[-1] or entity in _PREDEFINED:  # never read, or no text
            return
        if value is None:
            raise refuse(f"the entity {entity} is another file, which is not read; put its text in")
        if len(value) > LONGEST_ENTITY or re.search(r"<|&(?!(?:amp|lt|gt|quot|apos);)", value):
            raise refuse(f"the entity {entity} is more than a short, plain text; put its text in")
        entities[entity] = html.unescape(value)

    def check_expansion() -> None:
        used = (entities.get(found[1], "") for found in re.finditer(r"&([^\s&;]+);", source))
        if entities and sum(map(len, used)) > MOST_EXPANSION:
            raise refuse(f"its entities add more than {MOST_EXPANSION:,} characters")

    def check_root(root: str, attributes: object) -> None:
        if local(root) not in ROOTS:
            raise refuse(f"is XML with the root <{root}>, but the only XML that is read is TEI")
        parser.StartElementHandler = None

    parser.EntityDeclHandler = declare
    parser.EndDoctypeDeclHandler = check_expansion
    parser.StartElementHandler = check_root
    try:
        parser.Parse(source.encode(errors="replace"), True)
    except expat.ExpatError as error:
        cause = f"is not well-formed XML: {expat.ErrorString(error.code)}"
        raise InputError(name, error.lineno, cause) from None
    return entities


def render(source: str, name: object) -> Prose:
    """Read the text as its edition does: corrected, expanded, and without what it deletes."""
    entities, builder = check(source, name), Builder()
    divisions: list[Tag] = []
    spans, joining, word_end = [], False, -1

    def decode(reference: str) -> str:
        return entities.get(reference[1:-1], html.unescape(reference))

    for tag in scan(source, xml=True):
        element = local(tag.name)
        if tag.kind == "cdata":
            builder.text(Piece(source[tag.start : tag.end], tag.start, tag.end))
            builder.fixed.append((tag.start, tag.end))
        elif tag.kind == "text" and not _is_layout(source, tag, builder):
            text = source[tag.start : tag.end]
            start = tag.end - len(text.lstrip()) if joining else tag.start
            joining = joining and text.isspace()
            for piece in decoded(source, start, tag.end, decode):
                builder.text(piece)
        elif element in _MILESTONES and tag.kind != "close":
            if tag.attributes.get("break") == "no":
                builder.join()
                joining = True
            elif element == "lb" and not joining:
                builder.text(Piece(WRAP, tag.start, tag.end))
        elif tag.kind in ("open", "empty"):
            if element == "w" and tag.start == word_end:  # two words need no space between them
                builder.text(Piece(" ", tag.start, tag.start))
            builder.open(element, _role(tag, builder), tag.start, max(len(divisions), 1))
            divisions += [tag] * (element in _DIVISIONS)
        if tag.kind in ("close", "empty"):
            builder.close(element, tag.start, tag.end)
            word_end = tag.end if element == "w" else word_end
            if element in _DIVISIONS and _is_chapter((opening := divisions.pop()).attributes):
                spans.append((opening.start, tag.end))
    prose = builder.finish(len(source))
    return replace(prose, chapters=_chapters(spans, prose))


def _is_layout(source: str, text: Tag, builder: Builder) -> bool:
    """Whether this is the white space between alternatives."""
    return builder.parent in ALTERNATIVES and source[text.start : text.end].isspace()


def _role(tag: Tag, builder: Builder) -> str:
    element, parent = local(tag.name), builder.parent
    if element == "note":  # inside a paragraph, it would cut a sentence in two
        return "paragraph" if parent in _CONTAINERS else SILENT
    if element in _REPLACED_IN_CHOICE and parent == "choice":
        return SILENT
    if element == "ref" or (element == "hi" and "sup" in tag.rest):
        return MARKER if builder.in_word or "note" in tag.rest.lower() else INLINE
    if element in _DIVISIONS and tag.attributes.get("type") in ("contents", "toc"):
        return "other"
    return _ROLES.get(element, INLINE)


def _is_chapter(attributes: Mapping[str, str]) -> bool:
    return attributes.get("type", "").lower() in _CHAPTER_TYPES


def _chapters(spans: list[tuple[int, int]], prose: Prose) -> list[Chapter]:
    """The outermost of the divisions, each titled by the headings that open it."""
    chapters: list[Chapter] = []
    blocks = iter(prose.blocks)
    block = next(blocks, None)
    for start, end in sorted(spans):
        if chapters and start < chapters[-1].end:
            continue
        while block and block.end <= start:
            block = next(blocks, None)
        title = []
        while block and block.kind == "heading" and block.end <= end:
            title.append(prose.between(block.start, block.end))
            block = next(blocks, None)
        chapters.append(Chapter(" ".join(title), start, end))
    return chapters
