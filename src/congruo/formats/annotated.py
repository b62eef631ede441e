"""Keys and responses for scoring. One jsonlines file can hold both."""

from __future__ import annotations

from itertools import count
from pathlib import Path

from congruo.errors import InputError
from congruo.files import read_text
from congruo.formats.conllu import ConlluDocument
from congruo.formats.jsonlines import GOLD, PREDICTED, from_jsonlines
from congruo.formats.sources import Source, as_conllu, read_annotated
from congruo.formats.tables import Row, json_rows


def read_key(path: Path) -> list[ConlluDocument]:
    """The right answer. Of jsonlines, that is `clusters`, never a system's predictions."""
    return _read(path, GOLD, "a key takes its entities from there")


def read_response(path: Path) -> list[ConlluDocument]:
    """A system's answer. Of jsonlines, that is `predicted_clusters` if any record has them."""
    return _read(path, PREDICTED, f"other lines have, so its {GOLD!r} would be the key's")


def _read(path: Path, field: str, reason: str) -> list[ConlluDocument]:
    rows = _rows_with_predictions(path)
    if not rows:
        return read_annotated(path)
    documents, ids = [], count(1)
    for number, row in enumerate(rows, 1):
        if field not in row.cells:
            raise InputError(path, row.line, f"has no {field!r}; {reason}")
        document = from_jsonlines(row, path, f"{path.stem}-{number}", field)
        documents.append(as_conllu(Source(document), ids))
        documents[-1].source = path
    return documents


def _rows_with_predictions(path: Path) -> list[Row]:
    """All records of a JSON file of which any has predictions; else none."""
    text = read_text(path) if path.is_file() else ""  # a pipe can be read only once
    rows = list(json_rows(text, path)) if text.lstrip().startswith(("{", "[")) else []
    return rows if any(PREDICTED in row.cells for row in rows) else []
