"""Read documents, whichever format they are in."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from congruo.document import Document
from congruo.errors import InputError, require_choice
from congruo.files import read_stream, read_text
from congruo.formats.conll2012 import looks_like_conll2012, parse_conll2012
from congruo.formats.conllu import ConlluDocument, looks_like_conllu, parse_conllu
from congruo.formats.corefud import from_document, key_entities, to_document, with_entities
from congruo.formats.jsonlines import from_jsonlines
from congruo.formats.results import from_result
from congruo.formats.tables import Row, csv_rows, find_column, json_rows, read_rows
from congruo.formats.wordlists import with_words

INPUT_FORMATS = ("text", "conllu", "conll2012", "json", "csv", "parquet")
_BY_SUFFIX = {".conllu": "conllu", ".csv": "csv", ".tsv": "csv", ".parquet": "parquet"}
_BY_SUFFIX |= dict.fromkeys((".json", ".jsonl", ".ndjson", ".jsonlines"), "json")
_ARTICLE_SUFFIXES = (".txt", ".md", ".text")


class Source(NamedTuple):
    """A document with any entities that its file has, and its CoNLL-U if it came as that."""

    document: Document
    original: ConlluDocument | None = None


class Reading(NamedTuple):
    """How to read: a format, if it is not to be recognised, and a table's columns."""

    format: str | None = None
    text_column: str = "text"
    id_column: str | None = None


def read_file(path: Path, reading: Reading | None = None) -> Iterator[Source]:
    """A file's documents. The path - is standard input. A plain text is named after its file."""
    reading, piped = reading or Reading(), str(path) == "-"
    label = "stdin" if piped else path
    name = Path(label).stem.encode(errors="replace").decode()
    kind = reading.format or _BY_SUFFIX.get(path.suffix.lower())
    require_choice("input format", kind or "text", INPUT_FORMATS)
    if kind == "parquet":
        yield from _records(read_rows(path, kind), label, name, reading)
        return
    text = read_stream(sys.stdin.buffer, label) if piped else read_text(path)
    kind = kind or _recognised(text, path)
    if kind == "conllu":
        for original in parse_conllu(text, label):
            document = to_document(original)
            document.entities = key_entities(original)
            yield Source(document, original)
    elif kind == "conll2012":
        yield from map(Source, parse_conll2012(text, label))
    elif kind == "text":
        yield Source(Document(text, id=name))
    else:
        rows = (
            json_rows(text, label) if kind == "json" else csv_rows(text, label, reading.text_column)
        )
        yield from _records(rows, label, name, reading)


def _recognised(text: str, path: Path) -> str:
    if looks_like_conll2012(text):
        return "conll2012"
    if looks_like_conllu(text):
        return "conllu"
    if path.suffix.lower().endswith("conll") and text.strip():
        return "conll2012"
    json = re.match(r'\s*\{\s*"', text) and path.suffix.lower() not in _ARTICLE_SUFFIXES
    return "json" if json else "text"


def _records(rows: Iterable[Row], source: object, name: str, reading: Reading) -> Iterator[Source]:
    for number, row in enumerate(rows, 1):
        cells, default_id = row.cells, f"{name}-{number}"
        if cells.keys() >= {"version", "entities", "text"}:
            yield Source(from_result(row, source))
        elif isinstance(cells.get("sentences"), list) and reading.text_column not in cells:
            yield Source(from_jsonlines(row, source, default_id))
        else:
            try:
                text = cells[find_column(reading.text_column, cells, source, row.line)]
            except InputError as error:
                raise InputError(
                    source, row.line, f"{error.args[2]}; name one with --text-column"
                ) from None
            if text is not None and not isinstance(text, str):
                raise InputError(source, row.line, f"has {str(text)[:30]} where a text should be")
            named = reading.id_column or next((key for key in cells if key.lower() == "id"), None)
            given = cells[find_column(named, cells, source, row.line)] if named else None
            yield Source(
                Document(text or "", id=default_id if given in (None, "") else str(given).strip())
            )


def as_conllu(source: Source, ids: Iterator[int] | None = None) -> ConlluDocument:
    """A source's own CoNLL-U, or else its words and entities laid out as that."""
    if source.original is not None:
        return source.original
    document = with_words(source.document)
    return with_entities(from_document(document), document, ids)


def read_annotated(path: Path) -> list[ConlluDocument]:
    """The documents of a key or a response."""
    text, ids = read_text(path), count(1)
    kind = _BY_SUFFIX.get(path.suffix.lower()) or _recognised(text, path)
    if kind not in ("conll2012", "json"):
        return parse_conllu(text, path)
    documents = [as_conllu(source, ids) for source in read_file(path, Reading(kind))]
    for document in documents:
        document.source = path
    return documents
