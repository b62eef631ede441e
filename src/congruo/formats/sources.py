"""Read documents, whichever format they are in. A format is a row of `INPUT_FORMATS`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from congruo.document import Document
from congruo.errors import InputError, require_choice
from congruo.files import read_text
from congruo.formats.brat import parse_brat
from congruo.formats.conll2012 import looks_like_conll2012, parse_conll2012
from congruo.formats.conllu import ConlluDocument, looks_like_conllu, parse_conllu
from congruo.formats.corefud import from_document, key_entities, to_document, with_entities
from congruo.formats.epub import read_epub
from congruo.formats.gutenberg import read_gutenberg
from congruo.formats.inputs import Input
from congruo.formats.jsonlines import from_jsonlines
from congruo.formats.markup import MARKUPS
from congruo.formats.markup.tags import declaring_utf8
from congruo.formats.mention_table import COLUMNS
from congruo.formats.rendered import spelled_out
from congruo.formats.results import from_result
from congruo.formats.tables import Row, find_column, parquet_rows, scan_csv, scan_json, strictly
from congruo.formats.tei import looks_like_xml, read_tei
from congruo.formats.wordlists import with_words

_ARTICLE_SUFFIXES = (".txt", ".md", ".text")


class Source(NamedTuple):
    """A document with any entities that its file has, and its CoNLL-U if it came as that."""

    document: Document
    original: ConlluDocument | None = None
    live: bool = False  # it came through a pipe on which the next one may be long in coming
    fields: Mapping[str, Any] | None = None  # the other cells of its row


class Reading(NamedTuple):
    """How to read: a format and an encoding, unless they are recognised, and a table's columns.

    `markup` is that of texts whose format has none.
    """

    format: str | None = None
    text_column: str = "text"
    id_column: str | None = None
    encoding: str | None = None
    markup: str | None = None


Found = Iterator[Source | InputError]


class InputFormat(NamedTuple):
    """A reader, the suffixes that choose it, and a test for files whose suffix chooses none.

    A reader raises an error that spoils the rest of the file, and yields one that spoils a row.
    """

    read: Callable[[Input, Reading], Found]
    suffixes: tuple[str, ...] = ()
    recognises: Callable[[Input], bool] | None = None


def read_file(path: Path, reading: Reading | None = None) -> Iterator[Source]:
    """A file's documents. The path - is standard input. A plain text is named after its file."""
    return strictly(scan_file(path, reading))


def scan_file(path: Path, reading: Reading | None = None) -> Found:
    """As `read_file`, but a fault is yielded in its document's place."""
    reading = reading or Reading()
    file = Input(path, reading.encoding)
    if reading.markup is not None:
        require_choice("markup", reading.markup, MARKUPS)
    try:
        kind = reading.format or format_of(file)
        require_choice("input format", kind, INPUT_FORMATS)
        yield from INPUT_FORMATS[kind].read(file, reading)
    except InputError as error:
        yield error


def format_of(file: Input) -> str:
    """The format that has the file's suffix, else the first that recognises it, else text."""
    for name, format in INPUT_FORMATS.items():
        if file.suffix in format.suffixes:
            return name
    for name, format in INPUT_FORMATS.items():
        if format.recognises and format.recognises(file):
            return name
    return "text"


def companions(path: Path) -> list[Path]:
    """The other files that reading this one depends on."""
    return [path.with_suffix(".txt")] if path.suffix.lower() == ".ann" else []


def _text(file: Input, reading: Reading) -> Found:
    if reading.markup is None:
        yield Source(read_gutenberg(file.text, file.name))
    else:
        yield from INPUT_FORMATS[reading.markup].read(file, reading)


def _markdown(file: Input, reading: Reading) -> Found:
    yield Source(Document(file.text, id=file.name, markup="markdown"))


def _html(file: Input, reading: Reading) -> Found:
    yield Source(Document(declaring_utf8(file.text), id=file.name, markup="html"))


def _tei(file: Input, reading: Reading) -> Found:
    yield Source(read_tei(file.text, file.label, file.name))


def _epub(file: Input, reading: Reading) -> Found:
    yield Source(read_epub(Path(file.label), file.name, file.data if file.piped else None))


def _conllu(file: Input, reading: Reading) -> Found:
    for original in parse_conllu(file.text, file.label):
        document = to_document(original)
        document.entities = key_entities(original)
        yield Source(document, original)


def _conll2012(file: Input, reading: Reading) -> Found:
    return map(Source, parse_conll2012(file.text, file.label))


def _brat(file: Input, reading: Reading) -> Found:
    beside = file.path.with_suffix(".txt")
    if not beside.is_file():
        raise InputError(file.label, None, f"is brat's annotations, which need their text {beside}")
    document = Document(read_text(beside, reading.encoding), id=file.name)
    document.entities = parse_brat(file.text, document.text, file.label)
    yield Source(document)


def _json(file: Input, reading: Reading) -> Found:
    if not file.is_json_stream:
        yield from _documents(scan_json(file.text, file.label), file, reading)
        return
    live = file.is_waiting()
    for found in _documents(_streamed_rows(file), file, reading):
        yield found._replace(live=live) if isinstance(found, Source) else found


def _streamed_rows(file: Input) -> Iterator[Row | InputError]:
    for number, line in enumerate(file.lines(), 1):
        yield from [line] if isinstance(line, InputError) else scan_json(line, file.label, number)


def _csv(file: Input, reading: Reading) -> Found:
    return _table(scan_csv(file.text, file.label, reading.text_column), file, reading)


def _parquet(file: Input, reading: Reading) -> Found:
    return _table(parquet_rows(file.path), file, reading)


def _is_json(file: Input) -> bool:
    if file.suffix in _ARTICLE_SUFFIXES:
        return False
    return file.is_json_stream or re.match(r'\s*\{\s*"', file.text) is not None


def _is_conllu(file: Input) -> bool:
    return looks_like_conllu(file.text) and not looks_like_conll2012(file.text)


def _is_conll2012(file: Input) -> bool:
    named = file.suffix.endswith("conll") and bool(file.text.strip())  # also .v4_gold_conll
    return named or looks_like_conll2012(file.text)


def _is_brat(file: Input) -> bool:
    return re.match(r"T\d+\t\S+ \d+ \d+[;\t]", file.text) is not None


def _is_html(file: Input) -> bool:
    return re.match(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+)?html\b", file.text, re.I) is not None


# JSON is tried first, because the other tests wait for the end of a pipe.
INPUT_FORMATS = {
    "text": InputFormat(_text),
    "json": InputFormat(_json, (".json", ".jsonl", ".ndjson", ".jsonlines"), _is_json),
    "conllu": InputFormat(_conllu, (".conllu",), _is_conllu),
    "conll2012": InputFormat(_conll2012, (), _is_conll2012),
    "brat": InputFormat(_brat, (".ann",), _is_brat),
    "csv": InputFormat(_csv, (".csv", ".tsv")),
    "parquet": InputFormat(_parquet, (".parquet",)),
    "markdown": InputFormat(_markdown, (".md", ".markdown")),
    "html": InputFormat(_html, (".html", ".htm", ".xhtml"), _is_html),
    "tei": InputFormat(_tei, (".xml", ".tei"), lambda file: looks_like_xml(file.text)),
    "epub": InputFormat(_epub, (".epub",)),
}


def _table(rows: Iterable[Row | InputError], file: Input, reading: Reading) -> Found:
    """All rows have the same columns, so a fault of those is raised once."""

    def checked(row: Row | InputError) -> Row | InputError:
        if isinstance(row, Row):
            if row.cells.keys() >= COLUMNS.keys():
                cause = "is congruo's table of mentions, which lacks their texts; give the JSON"
                raise InputError(file.label, None, f"{cause} result or the original instead")
            if not isinstance(row.cells.get("sentences"), list):
                _columns(row, file, reading)
        return row

    return _documents(map(checked, rows), file, reading)


def _documents(rows: Iterable[Row | InputError], file: Input, reading: Reading) -> Found:
    for number, row in enumerate(rows, 1):
        if isinstance(row, InputError):
            yield row
            continue
        try:
            yield _source(row, file, reading, f"{file.name}-{number}")
        except InputError as error:
            yield error


def _source(row: Row, file: Input, reading: Reading, default_id: str) -> Source:
    cells = row.cells
    if cells.keys() >= {"version", "entities", "text"}:
        return Source(from_result(row, file.label))
    if isinstance(cells.get("sentences"), list) and reading.text_column not in cells:
        return Source(from_jsonlines(row, file.label, default_id))
    text_column, id_column = _columns(row, file, reading)
    text, given = cells[text_column], cells[id_column] if id_column else None
    if text is not None and not isinstance(text, str):
        raise InputError(file.label, row.line, f"has {str(text)[:30]} where a text should be")
    name = default_id if given in (None, "") else str(given).strip()
    taken = (text_column, "id" if id_column == "id" else text_column)
    others = {column: cell for column, cell in cells.items() if column not in taken}
    return Source(Document(text or "", id=name, markup=reading.markup), fields=others)


def _columns(row: Row, file: Input, reading: Reading) -> tuple[str, str | None]:
    """The names of the row's columns with its text and its id."""
    try:
        text = find_column(reading.text_column, row.cells, file.label, row.line)
    except InputError as error:
        cause = f"{error.args[2]}; name one with --text-column"
        raise InputError(file.label, row.line, cause) from None
    named = reading.id_column or next((key for key in row.cells if key.lower() == "id"), None)
    return text, find_column(named, row.cells, file.label, row.line) if named else None


def as_conllu(source: Source, ids: Iterator[int] | None = None) -> ConlluDocument:
    """A source's own CoNLL-U, or else its words and entities laid out as that."""
    if source.original is not None:
        return source.original
    document = with_words(source.document)
    return with_entities(from_document(spelled_out(document)), document, ids)


def read_annotated(path: Path) -> list[ConlluDocument]:
    """The documents of a key or a response."""
    file, ids = Input(path), count(1)
    kind = format_of(file)
    if kind not in ("conll2012", "json", "brat"):
        return parse_conllu(file.text, path)
    documents = [as_conllu(source, ids) for source in read_file(path, Reading(kind))]
    for document in documents:
        document.source = path
    return documents
