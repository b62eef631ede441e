"""Read rows from CSV, TSV, JSON Lines and Parquet files."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from congruo.errors import InputError, require_extra
from congruo.files import MAX_BYTES, read_text

_TITLE_LINES = 30
_NOT_SPACE = re.compile(r"\S")


class Row(NamedTuple):
    """A record, and the line where it begins; in a Parquet file, its number."""

    line: int
    cells: dict[str, Any]


def read_rows(path: Path, kind: str | None = None, column: str = "") -> Iterator[Row]:
    """The rows of a table, by its kind or suffix. Any other file is taken for CSV."""
    kind = kind or path.suffix.lower()
    if "parquet" in kind:
        return _parquet(path)
    text = read_text(path)
    return json_rows(text, path) if "json" in kind else csv_rows(text, path, column)


def find_column(wanted: str, columns: Iterable[str], source: object, line: int | None) -> str:
    """The column of this name; failing that, the one that differs only in case."""
    names = list(columns)
    alike = [name for name in names if name.casefold() == wanted.strip().casefold()]
    if wanted not in names and len(alike) != 1:
        raise InputError(source, line, f"has no column {wanted!r}, only {', '.join(names)[:300]}")
    return wanted if wanted in names else alike[0]


def json_rows(text: str, source: object) -> Iterator[Row]:
    """JSON objects one after another, on a line each or pretty-printed, or in one array."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while found := _NOT_SPACE.search(text, position):
        line += text.count("\n", position, found.start())
        try:
            value, position = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise InputError(source, error.lineno, f"is not JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise InputError(source, line, "has JSON that is too deep or too long") from None
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise InputError(source, line, "has a JSON value that is no object")
            yield Row(line, record)
        line += text.count("\n", found.start(), position)


def csv_rows(text: str, path: object, column: str = "") -> Iterator[Row]:
    """The header is the first line that names `column`, so that titles above it do no harm.

    Cells are parted by whichever of comma, semicolon, tab and bar the header has most of.
    """
    csv.field_size_limit(MAX_BYTES)
    top = list(islice(io.StringIO(text, newline=""), _TITLE_LINES))
    names = [
        [name.strip(' \r\n"').casefold() for name in re.split("[,;\t|]", line)] for line in top
    ]
    filled = [k for k, own in enumerate(names) if any(own)]
    skipped = next((k for k in filled if column.strip().casefold() in names[k] and column), 0)
    bare = re.sub(r'"[^"]*"', "", next((top[k] for k in filled if k >= skipped), ""))
    delimiter = max("\t,;|" if str(path).lower().endswith(".tsv") else ",;\t|", key=bare.count)
    text = text[sum(map(len, top[:skipped])) :]
    # Tab-separated files mostly quote nothing, and a text in them may well open with a mark.
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        stream = io.StringIO(text, newline="")
        reader = csv.reader(
            stream, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
        )
        records, line = [], skipped + 1
        try:
            for record in reader:
                records.append((line, record))
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            if delimiter != "\t" or quoting == csv.QUOTE_NONE:
                raise InputError(
                    path, line, f"has a stray or missing quotation mark ({error})"
                ) from None
        else:
            break
    return _named([record for record in records if any(map(str.strip, record[1]))], path)


def _named(records: list[tuple[int, list[str]]], path: object) -> Iterator[Row]:
    if not records:
        raise InputError(path, None, "is empty; a table needs a line with its columns' names")
    (first, header), *body = records
    names = [" ".join(name.split()) for name in header]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(path, first, f"has two columns named {twice[0]!r}")
    width = max(k for k, name in enumerate(names, 1) if name)
    for line, record in body:
        if len(record) < width or any(map(str.strip, record[len(names) :])):
            raise InputError(path, line, f"has {len(record)} cells, but the header has {width}")
        yield Row(line, {name: cell for name, cell in zip(names, record, strict=False) if name})


def _parquet(path: Path) -> Iterator[Row]:
    require_extra("parquet", "Parquet", "pyarrow")
    import pyarrow
    from pyarrow import parquet

    try:
        with path.open("rb") as stream:
            batches = parquet.ParquetFile(stream).iter_batches(256)
            records = (record for batch in batches for record in batch.to_pylist())
            yield from (Row(number, record) for number, record in enumerate(records, 1))
    except (OSError, pyarrow.ArrowException) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(path, None, f"cannot be read as Parquet: {cause}") from None
