"""Texts whose chains are known by their characters, as CorefUD."""

from __future__ import annotations

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

from congruo.coref.lang import LANGUAGES
from congruo.coref.parsing.parser import parse
from congruo.document import Document, Entity, Mention, word_range
from congruo.files import write_text
from congruo.formats.corefud import from_document, with_entities
from congruo.formats.tables import find_column, json_rows, read_rows

Extent = Sequence[int]  # a mention's first and last character, and optionally where its head starts
Texts = dict[str, str]


def read_texts(path: str) -> Texts:
    """By their ids, from JSON lines, which may be gzipped, or from a table."""
    if path.endswith(".gz"):
        rows = json_rows(gzip.decompress(Path(path).read_bytes()).decode(), path)
    else:
        rows = read_rows(Path(path))
    return dict(_id_and_text(row, path, line) for line, row in rows)


def _id_and_text(row: Mapping[str, str], path: str, line: int) -> tuple[str, str]:
    name, text = (row[find_column(column, row, path, line)] for column in ("id", "text"))
    return str(name), text


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def label_line(name: str, text: str, chains: Sequence[Sequence[Extent]]) -> str:
    """A text's line in a file of labels."""
    record = {"id": name, "sha256": digest(text), "chains": chains}
    return json.dumps(record, separators=(",", ":")) + "\n"


def with_chains(text: str, lang: str, name: str, chains: Iterable[Sequence[Extent]]) -> Document:
    """The text in words and sentences, with the chains of two mentions or more."""
    parsed = parse(Document(text), LANGUAGES[lang])
    document = Document(text, lang, name, [], parsed.words, parsed.sentences)
    for number, extents in enumerate(chain for chain in chains if len(chain) > 1):
        mentions = []
        for start, end, *heads in extents:
            head = word_range(parsed.words, heads[0], heads[0] + 1)[0] if heads else None
            words = word_range(parsed.words, start, end)
            mentions.append(Mention(start, end, text[start:end], words, head))
        document.entities.append(Entity(number, mentions))
    return document


def write_corpus(path: str, documents: Iterable[Document]) -> None:
    numbers = count(1)
    write_text(path, (_with_paragraphs(document, numbers) for document in documents))


def _with_paragraphs(document: Document, ids: Iterator[int]) -> str:
    source, end = from_document(document), 0
    for block, sentence in zip(source.blocks, document.sentences, strict=True):
        if "\n" in document.text[end : document.words[sentence.words[0]].start]:
            block.comments.insert(0, "# newpar")
        end = document.words[sentence.words[-1]].end
    return str(with_entities(source, document, ids))
