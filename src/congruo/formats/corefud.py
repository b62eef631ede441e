"""Between CoNLL-U documents and the plain `Document` that a resolver takes and returns."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from urllib.parse import unquote

from congruo.document import Document, Entity, Mention, Sentence, Word, number_chains
from congruo.formats.brackets import STANDARD_HEADER, Span, write_brackets
from congruo.formats.conll2012 import TitledId
from congruo.formats.conllu import (
    FORM,
    ID,
    MISC,
    Block,
    ConlluDocument,
    Row,
    misc_value,
    split_comment,
)
from congruo.formats.trees import Trees
from congruo.formats.wordlists import name_to_store

# These name entities by id, so they are void once the entities are replaced.
_ENTITY_ATTRIBUTES = {"Entity", "SplitAnte", "Split", "Bridge"}
_TITLE_COMMENT = "meta::conll2012"  # keeps "#begin document ..." for the way back
_NAME_ITEM = re.compile(r"(?:^|,)name:([^,]+)")  # in a mention's field `other`
_RESERVED = re.compile(r"[-_%()\[\],:|=\\]")


def to_document(source: ConlluDocument) -> Document:
    """Take the words, sentence breaks and speakers; no syntax and no mentions."""
    parts: list[str] = []
    words: list[Word] = []
    sentences, offset = [], 0
    for block in source.blocks:
        if parts:
            parts.append(" " if block.comment("newpar", "newpar id") is None else "\n\n")
            offset += len(parts[-1])
        first, space = len(words), ""
        for token, forms in _tokens(block):
            offset += len(space)
            parts += [space, token[FORM]]
            end = offset + len(token[FORM])
            exact = "".join(forms) == token[FORM]
            for form in forms:
                words.append(Word(offset, offset + len(form) if exact else end, form))
                offset += len(form) * exact
            offset, space = end, " " * (misc_value(token, "SpaceAfter") != "No")
        if len(words) > first:
            sentences.append(Sentence(range(first, len(words)), block.comment("speaker")))
    title_line = source.blocks[0].comment(_TITLE_COMMENT) if source.blocks else None
    id = TitledId.of(source.id, title_line) if title_line else source.id
    return Document("".join(parts), id=id, words=words, sentences=sentences)


def key_entities(source: ConlluDocument) -> list[Entity]:
    """The document's own entities, over the text of `to_document`.

    A mention runs from its first word to its last, gaps included; one without words is left out.
    """
    document, trees = to_document(source), Trees(source)
    chains: list[dict[range, Mention]] = []
    names: dict[Mention, str] = {}
    index: dict[int | None, int] = {node: word for word, node in enumerate(source.word_nodes)}
    for spans in source.entities():
        chains.append({})
        for span in spans:
            if inside := [index[node] for node in span.nodes if node in index]:
                start, end = document.words[inside[0]].start, document.words[inside[-1]].end
                head = index.get(trees.head(span.nodes) if trees.present else span.head)
                words = range(inside[0], inside[-1] + 1)
                chains[-1][words] = Mention(start, end, document.text[start:end], words, head)
                if named := _NAME_ITEM.search(span.fields.get("other", "")):
                    names[chains[-1][words]] = unquote(named[1].replace("_", " "))
    return number_chains((chain.values() for chain in chains), names)


def _tokens(block: Block) -> Iterator[tuple[Row, list[str]]]:
    """Each token of the text, with the forms of its words."""
    forms = [row[FORM] for row in block.rows if row[ID].isdecimal()]
    covered = 0
    for row in block.rows:
        first, _, last = row[ID].partition("-")
        if "." not in first and int(first) > covered:
            covered = int(last or first)
            yield row, forms[int(first) - 1 : covered]


def from_document(document: Document) -> ConlluDocument:
    """Lay out a document's words and sentences as CoNLL-U, without entities."""
    name = re.sub(r"[\s/]+", "_", document.id or "text")
    text, words, blocks = document.text, document.words, []
    for number, sentence in enumerate(document.sentences, 1):
        rows, written = [], ""
        for position, index in enumerate(sentence.words, 1):
            word = words[index]
            glued = index + 1 < len(words) and words[index + 1].start == word.end
            form = unicodedata.normalize("NFC", text[word.start : word.end])
            rows.append([str(position), form, *"_" * 7, "SpaceAfter=No" if glued else "_"])
            written += form + " " * (not glued)
        blocks.append(Block([f"# sent_id = {name}-{number}", f"# text = {written.strip()}"], rows))
    if blocks:
        if isinstance(document.id, TitledId):
            blocks[0].comments.insert(0, f"# {_TITLE_COMMENT} = {document.id.title_line.strip()}")
        blocks[0].comments.insert(0, f"# newdoc id = {name}")
    return ConlluDocument(name, blocks)


def with_entities(
    source: ConlluDocument, resolved: Document, ids: Iterator[int] | None = None
) -> ConlluDocument:
    """A copy of `source` with the entities of `resolved` in place of its own.

    Entity ids must be unique in a file, so its documents share one counter, `ids`.
    """
    trees, spans, splits = Trees(source), [], {}
    numbers = dict(zip((entity.id for entity in resolved.entities), ids or count(1), strict=False))
    for entity in resolved.entities:
        number = numbers[entity.id]
        if entity.parts:
            node = source.word_nodes[entity.mentions[0].words[0]]
            splits[node] = ",".join(f"e{numbers[part]}<e{number}" for part in entity.parts)
        for mention in entity.mentions:
            first, last = (source.word_nodes[mention.words[k]] for k in (0, -1))
            nodes = tuple(range(first, last + 1))
            declared = first if mention.head is None else source.word_nodes[mention.head]
            head = trees.head(nodes) if trees.present else declared
            fields = _name_field(entity) if mention is entity.mentions[0] else {}
            spans.append(Span(f"e{number}", nodes, head, fields))
    values = write_brackets(spans, STANDARD_HEADER)
    blocks, nodes_seen = [], count()
    for block in source.blocks:
        comments = [line for line in block.comments if split_comment(line)[0] != "global.Entity"]
        rows = [
            row
            if "-" in row[ID]
            else _with_entity(row, values.get(node := next(nodes_seen)), splits.get(node))
            for row in block.rows
        ]
        blocks.append(Block(comments, rows, block.lines))
    if blocks:
        comments = blocks[0].comments
        keys = [split_comment(line)[0] for line in comments]
        place = next((k for k, key in enumerate(keys) if key in ("newdoc", "newdoc id")), None)
        if place is None:
            place = int(keys[:1] == ["global.columns"])  # that one must be a file's first line
            comments.insert(place, f"# newdoc id = {'_'.join(source.id.split())}")
        comments.insert(place + 1, f"# global.Entity = {'-'.join(STANDARD_HEADER)}")
    return ConlluDocument(source.id, blocks, STANDARD_HEADER, spans, source.source)


def _name_field(entity: Entity) -> dict[str, str]:
    """As in a URL, with underscores for spaces, which the attribute cannot hold."""
    name = unicodedata.normalize("NFC", name_to_store(entity) or "")
    escaped = _RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", name).replace(" ", "_")
    return {"other": f"name:{escaped}"} if name else {}


def _with_entity(row: Row, value: str | None, split: str | None) -> Row:
    items = [] if row[MISC] == "_" else row[MISC].split("|")
    items = [item for item in items if item.partition("=")[0] not in _ENTITY_ATTRIBUTES]
    if value:
        items.insert(
            next((k for k, i in enumerate(items) if i > "Entity"), len(items)), f"Entity={value}"
        )
    return [*row[:MISC], "|".join(items + [f"SplitAnte={split}"] * bool(split)) or "_"]
