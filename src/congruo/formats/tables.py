"""Read rows from CSV, TSV, JSON Lines and Parquet files.

The `scan_` functions yield a bad row's error in its place and go on. The others stop at it.
"""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from congruo.errors import InputError, require_extra
from congruo.files import MAX_BYTES, read_text

T = TypeVar("T")
_TITLE_LINES = 30
_NEXT_RECORD = re.compile(r"[\r\n](?=[^\s\]}])|\Z")  # an indented line continues a record
_NOT_SPACE = re.compile(r"\S")


class Row(NamedTuple):
    """A record, and the line where it begins; in a Parquet file, its number."""

    line: int
    cells: dict[str, Any]


class _Record(NamedTuple):
    """The cells on the lines `first` to `last`, counted from 0; None if their quoting is broken."""

    first: int
    last: int
    cells: list[str] | None


def strictly(items: Iterable[T | InputError]) -> Iterator[T]:
    """The items up to the first error, which is raised."""
    for item in items:
        if isinstance(item, InputError):
            raise item
        yield item


def read_rows(path: Path, kind: str | None = None, column: str = "") -> Iterator[Row]:
    """The rows of a table, by its kind or suffix. Any other file is taken for CSV."""
    kind = kind or path.suffix.lower()
    if "parquet" in kind:
        return parquet_rows(path)
    text = read_text(path)
    return json_rows(text, path) if "json" in kind else strictly(scan_csv(text, path, column))


def find_column(wanted: str, columns: Iterable[str], source: object, line: int | None) -> str:
    """The column of this name; failing that, the one that differs only in case."""
    names = list(columns)
    alike = [name for name in names if name.casefold() == wanted.strip().casefold()]
    if wanted not in names and len(alike) != 1:
        raise InputError(source, line, f"has no column {wanted!r}, only {', '.join(names)[:300]}")
    return wanted if wanted in names else alike[0]


def json_rows(text: str, source: object) -> Iterator[Row]:
    """JSON objects one after another, on a line each or pretty-printed, or in one array."""
    return strictly(scan_json(text, source))


def scan_json(text: str, source: object, line: int = 1) -> Iterator[Row | InputError]:
    """As `json_rows`, for a text that begins on `line`. A broken array ends the reading."""
    decoder, position = json.JSONDecoder(), 0
    while found := _NOT_SPACE.search(text, position):
        start = found.start()
        line += text.count("\n", position, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except (RecursionError, ValueError) as error:
            following = _NEXT_RECORD.search(text, start)
            whole_file = position == 0 and found[0] == "["
            end = following.start() if following and not whole_file else len(text)
            yield _json_fault(error, text[start:end].rstrip(), start, source, line)
        else:
            for record in value if isinstance(value, list) else [value]:
                if isinstance(record, dict):
                    yield Row(line, record)
                else:
                    yield InputError(source, line, "has a JSON value that is no object")
        line += text.count("\n", start, end)
        position = end


def _json_fault(
    error: Exception, skipped: str, start: int, source: object, line: int
) -> InputError:
    if not isinstance(error, json.JSONDecodeError):
        return InputError(source, line, "has JSON that is too deep or too long")
    last = line + skipped.count("\n")
    extent = f"; lines {line} to {last} cannot be used" if last > line else ""
    at = line + skipped.count("\n", 0, error.pos - start)
    return InputError(source, at, f"is not JSON: {error.msg.removesuffix(' at')}{extent}")


def scan_csv(text: str, path: object, column: str = "") -> Iterator[Row | InputError]:
    """The header is the first line that names `column`, so that titles above it do no harm.

    Cells are parted by whichever of comma, semicolon, tab and bar the header has most of.
    """
    csv.field_size_limit(MAX_BYTES)
    lines = list(io.StringIO(text, newline=""))
    header = _header_line(lines[:_TITLE_LINES], column)
    bare = re.sub(r'"[^"]*"', "", lines[header] if lines else "")
    delimiter = max("\t,;|" if str(path).lower().endswith(".tsv") else ",;\t|", key=bare.count)
    records = list(_records(lines, header, delimiter, quoted=True))
    # Tab-separated files mostly quote nothing, and a text in them may well open with a mark.
    if delimiter == "\t" and any(_is_misquoted(r, lines, bare.count("\t")) for r in records):
        records = list(_records(lines, header, delimiter, quoted=False))
    return _named([r for r in records if r.cells is None or any(map(str.strip, r.cells))], path)


def _header_line(top: list[str], column: str) -> int:
    names = [
        [name.strip(' \r\n"').casefold() for name in re.split("[,;\t|]", line)] for line in top
    ]
    filled = [k for k, own in enumerate(names) if any(own)]
    naming = [k for k in filled if column and column.strip().casefold() in names[k]]
    return (naming or filled or [0])[0]


def _records(lines: list[str], first: int, delimiter: str, quoted: bool) -> Iterator[_Record]:
    """After a broken record, reading starts afresh on its second line."""
    while (start := first) < len(lines):
        reader = csv.reader(
            (lines[k] for k in range(start, len(lines))),
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        try:
            for cells in reader:
                yield _Record(first, start + reader.line_num - 1, cells)
                first = start + reader.line_num
        except csv.Error:
            yield _Record(first, first, None)
            first += 1


def _is_misquoted(record: _Record, lines: list[str], tabs: int) -> bool:
    """Whether the quoting is broken, or joins lines that are each a whole row."""
    ends_are_rows = lines[record.first].count("\t") == lines[record.last].count("\t") == tabs > 0
    return record.cells is None or (record.last > record.first and ends_are_rows)


def _named(records: list[_Record], path: object) -> Iterator[Row | InputError]:
    misquoted = "has a stray or missing quotation mark"
    if not records:
        raise InputError(path, None, "is empty; a table needs a line with its columns' names")
    header, *body = records
    if header.cells is None:
        raise InputError(path, header.first + 1, misquoted)
    names = [" ".join(name.split()) for name in header.cells]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(path, header.first + 1, f"has two columns named {twice[0]!r}")
    width = max(k for k, name in enumerate(names, 1) if name)
    for first, _, cells in body:
        if cells is None:
            yield InputError(path, first + 1, misquoted)
        elif len(cells) < width or any(map(str.strip, cells[len(names) :])):
            yield InputError(path, first + 1, f"has {len(cells)} cells, but the header has {width}")
        else:
            yield Row(first + 1, {name: c for name, c in zip(names, cells, strict=False) if name})


def parquet_rows(path: Path) -> Iterator[Row]:
    """The rows of a Parquet file, read a few at a time."""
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
