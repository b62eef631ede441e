"""Results as JSON, a line per document."""

from __future__ import annotations

import json
import operator
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from congruo.document import Chapter, Document, Entity, Link, Mention, Quotation
from congruo.errors import InputError
from congruo.files import read_text
from congruo.formats.markup import MARKUPS
from congruo.formats.tables import Row, json_rows

FORMAT_VERSION = 1
# JSON allows these bare, but readers break the line at them, or UTF-8 has no place for them.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def to_json(document: Document) -> str:
    """One line, with its line end."""
    return json_line(to_record(document))


def to_record(document: Document) -> dict[str, Any]:
    """The same as plain values."""
    entities = [
        {
            "id": entity.id,
            "name": entity.name,
            "category": entity.category,
            "parts": entity.parts,
            "mentions": [{"start": m.start, "end": m.end, "text": m.text} for m in entity.mentions],
        }
        for entity in document.entities
    ]
    links = [
        {
            "earlier": [a.start, a.end],
            "later": [b.start, b.end],
            "reason": why,
            "confidence": round(p, 3),
        }
        for a, b, why, p in document.links
    ]
    about = {"version": FORMAT_VERSION, "id": document.id, "lang": document.lang}
    about |= _layout(document)
    record = about | {"text": document.text, "entities": entities, "links": links}
    if document.quotations:
        record["quotations"] = [
            asdict(quotation) | {"confidence": round(quotation.confidence, 3)}
            for quotation in document.quotations
        ]
    return record


def _layout(document: Document) -> dict[str, Any]:
    """Its markup and chapters, if it has any."""
    chapters = [{"title": c.title, "start": c.start, "end": c.end} for c in document.chapters]
    layout = {"markup": document.markup, "chapters": chapters}
    return {key: value for key, value in layout.items() if value}


def json_line(record: Mapping[str, Any]) -> str:
    """JSON that any reader takes for one line of UTF-8."""
    line = json.dumps(record, ensure_ascii=False)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def read_json(path: str | Path) -> list[Document]:
    """Read the documents that `congruo resolve --format json` wrote."""
    return [from_result(row, path) for row in json_rows(read_text(path), path)]


def from_result(row: Row, source: object) -> Document:
    """One such document."""
    try:
        return _with_layout(_document(row.cells), row.cells)
    except (KeyError, TypeError, ValueError) as error:
        cause = f"lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(source, row.line, f"is not a congruo result: {cause}") from None


def _document(record: Any) -> Document:
    if record["version"] != FORMAT_VERSION:
        raise ValueError(f"version {record['version']!r} is unknown here; upgrade congruo")
    text, entities = _string(record["text"]) or "", []
    for entity in record["entities"]:
        mentions = [Mention(m["start"], m["end"], m["text"]) for m in entity["mentions"]]
        for m in mentions:
            if (
                m.start < 0
                or m.end > len(text)
                or text[m.start : m.end] != m.text
                or not m.text.strip()
            ):
                raise ValueError(f"{m.text!r} is not at {m.start}:{m.end}")
        if not mentions:
            raise ValueError(f"entity {entity['id']} has no mentions")
        name, category = (_string(entity.get(key)) for key in ("name", "category"))
        parts = tuple(map(int, entity.get("parts") or ()))
        entities.append(Entity(int(entity["id"]), mentions, name, category, parts))
    at = {(m.start, m.end): m for entity in entities for m in entity.mentions}
    links = [
        Link(
            at[tuple(k["earlier"])], at[tuple(k["later"])], str(k["reason"]), float(k["confidence"])
        )
        for k in record.get("links") or ()
    ]
    if not all(0 <= link.confidence <= 1 for link in links):
        raise ValueError("a confidence lies between 0 and 1")
    document = Document(text, _string(record["lang"]), _string(record["id"]), entities, links=links)
    ids = {entity.id for entity in entities}
    document.quotations = [_quotation(q, len(text), ids) for q in record.get("quotations") or ()]
    return document


def _quotation(record: Any, length: int, ids: set[int]) -> Quotation:
    start, end = operator.index(record["start"]), operator.index(record["end"])
    speaker = None if record["speaker"] is None else int(record["speaker"])
    addressees = tuple(map(int, record.get("addressees") or ()))
    confidence = float(record.get("confidence", 0))
    if not 0 <= start < end <= length:
        raise ValueError(f"the quotation at {start}:{end} is not in the text")
    people = {entity for entity in (speaker, *addressees) if entity is not None}
    if unknown := people - ids:
        raise ValueError(f"the quotation at {start}:{end} has the unknown entity {min(unknown)}")
    if not 0 <= confidence <= 1:
        raise ValueError("a confidence lies between 0 and 1")
    return Quotation(start, end, speaker, addressees, confidence)


def _with_layout(document: Document, record: Any) -> Document:
    document.markup = record.get("markup")
    if document.markup not in (None, *MARKUPS):
        raise ValueError(f"the markup {document.markup!r} is unknown here")
    position = 0
    for listed in record.get("chapters") or ():
        chapter = Chapter(_string(listed["title"]) or "", int(listed["start"]), int(listed["end"]))
        if not position <= chapter.start <= chapter.end <= len(document.text):
            raise ValueError(f"a chapter cannot be at {chapter.start}:{chapter.end}")
        document.chapters.append(chapter)
        position = chapter.end
    return document


def _string(value: Any) -> str | None:
    if value is not None and not isinstance(value, str):
        raise ValueError(f"{str(value)[:30]} should be a string")
    return value
