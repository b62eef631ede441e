"""A row for each mention, as CSV or Parquet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from congruo.document import Document
from congruo.errors import require_extra
from congruo.files import replacing
from congruo.formats.places import Places

COLUMNS = {"document": "string", "entity": "int64", "name": "string", "category": "string"}
COLUMNS |= {"start": "int64", "end": "int64", "text": "string", "kind": "string"}
COLUMNS |= {"reason": "string", "confidence": "double"}
_PLACES = {"chapter": "int64", "paragraph": "int64", "sentence": "int64"}  # 0.1.0 lacked these
_ROWS_AT_ONCE = 50_000


def mention_rows(documents: Iterable[Document]) -> Iterator[tuple[Any, ...]]:
    """`reason` and `confidence` are those of the mention's link to an earlier one."""
    for document in documents:
        links = {link.later: (link.reason, round(link.confidence, 3)) for link in document.links}
        places = Places(document)
        for entity in document.entities:
            about = (document.id, entity.id, entity.name, entity.category)
            for m in entity.mentions:
                place = (
                    places.chapter(m.start),
                    places.paragraph(m.start),
                    places.sentence(m.start),
                )
                yield (*about, m.start, m.end, m.text, m.kind, *links.get(m, (None, None)), *place)


def to_csv(documents: Iterable[Document]) -> Iterator[str]:
    """Its lines."""
    yield csv_line(COLUMNS | _PLACES)
    yield from map(csv_line, mention_rows(documents))


def csv_line(row: Iterable[object]) -> str:
    """A text that a spreadsheet would take for a formula gets an apostrophe before it."""
    cells = (f"'{c}" if isinstance(c, str) and c[:1] in tuple("=+-@\t\r") else c for c in row)
    csv.writer(line := io.StringIO()).writerow(cells)
    return line.getvalue()


def write_parquet(path: Path, documents: Iterable[Document]) -> None:
    """Write the table atomically."""
    require_extra("parquet", "Parquet", "pyarrow")
    import pyarrow
    from pyarrow import parquet

    schema, rows = pyarrow.schema((COLUMNS | _PLACES).items()), mention_rows(documents)
    with replacing(path) as scratch, parquet.ParquetWriter(scratch, schema) as writer:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            writer.write_table(
                pyarrow.table(list(map(list, zip(*batch, strict=True))), schema=schema)
            )
