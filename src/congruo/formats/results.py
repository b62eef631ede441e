"""Results as JSON, a line per document."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from congruo.document import Document, Entity, Mention
from congruo.errors import InputError
from congruo.files import read_text
from congruo.formats.tables import json_rows

FORMAT_VERSION = 1
# JSON allows these bare, but many readers would break the line at them.
_LINE_BREAKS = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def to_json(document: Document) -> str:
    """One line, with its line end."""
    entities = [
        {
            "id": entity.id,
            "mentions": [{"start": m.start, "end": m.end, "text": m.text} for m in entity.mentions],
        }
        for entity in document.entities
    ]
    record = {
        "version": FORMAT_VERSION,
        "id": document.id,
        "lang": document.lang,
        "text": document.text,
        "entities": entities,
    }
    return json.dumps(record, ensure_ascii=False).translate(_LINE_BREAKS) + "\n"


def read_json(path: str | Path) -> list[Document]:
    """Read the documents that `congruo resolve --format json` wrote."""
    return parse_results(read_text(path), path)


def parse_results(text: str, source: object) -> list[Document]:
    """The same, from a string."""
    documents = []
    for line, record in json_rows(text, source):
        try:
            documents.append(_document(record))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(source, line, f"is not a congruo result: {cause}") from None
    return documents


def _document(record: Any) -> Document:
    if record["version"] != FORMAT_VERSION:
        raise ValueError(f"version {record['version']!r} is unknown here; upgrade congruo")
    text, entities = record["text"], []
    for entity in record["entities"]:
        mentions = [Mention(m["start"], m["end"], m["text"]) for m in entity["mentions"]]
        for mention in mentions:
            if text[mention.start : mention.end] != mention.text:
                raise ValueError(f"{mention.text!r} is not at {mention.start}:{mention.end}")
        entities.append(Entity(entity["id"], mentions))
    return Document(text, record["lang"], record["id"], entities)
