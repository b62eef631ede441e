"""The jsonlines of neural resolvers: doc_key, sentences, speakers, and clusters over all words."""

from __future__ import annotations

from typing import Any

from congruo.document import Document
from congruo.errors import InputError
from congruo.formats.results import json_line
from congruo.formats.tables import Row
from congruo.formats.wordlists import sentence_forms, tokenised, with_words, word_chains

GOLD, PREDICTED = "clusters", "predicted_clusters"


def from_jsonlines(row: Row, source: object, default_id: str, field: str | None = None) -> Document:
    """One record, with the entities in `field`; by default a system's, or else the gold ones."""
    try:
        cells = row.cells
        chains = cells[field] if field else cells.get(PREDICTED, cells.get(GOLD))
        return _document(cells, chains or [], default_id)
    except (KeyError, TypeError, ValueError) as error:
        cause = f"lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(source, row.line, f"is no jsonlines document: {cause}") from None


def _document(record: dict[str, Any], chains: Any, default_id: str) -> Document:
    if "subtoken_map" in record:
        raise ValueError("its sentences are word pieces; give the file before segmentation")
    sentences = record["sentences"]
    count = sum(map(len, sentences))
    for span in (span for chain in chains for span in chain):
        whole = isinstance(span, list) and len(span) == 2 and all(e in range(count) for e in span)
        if not whole or span[0] > span[1]:
            raise ValueError(f"{span!r} is no first and last word among {count}")
    listed = record.get("speakers") or [None] * len(sentences)
    firsts = (own[0] if isinstance(own, list) and own else own for own in listed)
    speakers = [None if name in (None, "", "-", "_", []) else str(name) for name in firsts]
    spans = [[(int(first), int(last)) for first, last in chain] for chain in chains]
    return tokenised(sentences, speakers, spans, str(record.get("doc_key", default_id)))


def to_jsonlines(document: Document) -> str:
    """One line, with its line end."""
    document = with_words(document)
    record = {
        "doc_key": document.id,
        "sentences": sentence_forms(document),
        "speakers": [[speaker or "-"] * len(words) for words, speaker in document.sentences],
        GOLD: word_chains(document),
    }
    return json_line(record)
