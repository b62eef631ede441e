"""Write results in any output format. A format is a row of `OUTPUT_FORMATS`."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from congruo.document import Document, Entity
from congruo.errors import CongruoError, require_choice, require_extra, warn
from congruo.files import write_text, writing
from congruo.formats import brat
from congruo.formats.conll2012 import to_conll2012
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import with_entities
from congruo.formats.jsonlines import to_jsonlines
from congruo.formats.markup import MARKUPS
from congruo.formats.mention_table import to_csv, write_parquet
from congruo.formats.records import with_fields
from congruo.formats.rendered import without_markup
from congruo.formats.results import FORMAT_VERSION, json_line, to_json
from congruo.formats.sources import INPUT_FORMATS, Source, as_conllu
from congruo.formats.tei import to_tei
from congruo.formats.terminal import one_line, printable, to_terminal

if TYPE_CHECKING:
    from congruo.coref.results.chunking import Chunk
    from congruo.coref.results.rewriting import Rewriting


class Item(NamedTuple):
    """A document to write. `original` is CoNLL-U whose other columns are to be kept."""

    document: Document
    original: ConlluDocument | None = None
    rewriting: Rewriting | None = None
    key: Sequence[Entity] | None = None
    unchanged: bool = False  # its entities are those of the original
    live: bool = False  # the next one may be long in coming
    chunks: Sequence[Chunk] = ()
    fields: Mapping[str, Any] | None = None  # the other ones of its record


Render = Callable[[Iterable[Item]], Iterable[str]]


class OutputFormat(NamedTuple):
    """A format either renders text, piece by piece, or saves files of its own."""

    suffixes: tuple[str, ...]  # the first is the one that a corpus run gives its outputs
    render: Render | None = None
    save: Callable[[Iterable[Item], Path], None] | None = None
    coloured: Render | None = None  # for a terminal; it must make the text printable itself
    rewritten: bool = False  # it needs each item's `rewriting` or `chunks`
    fills_folder: bool = False  # given a folder, `save` writes files for each document into it
    extra: tuple[str, ...] = ()  # the extra that it needs, and then that extra's modules
    keeps_markup: bool = False  # it writes a marked-up source as that again

    def suffix_for(self, source: Path) -> str:
        """That of a file's output in a corpus run."""
        marked_up = any(source.suffix.lower() in INPUT_FORMATS[name].suffixes for name in MARKUPS)
        return source.suffix if self.keeps_markup and marked_up else self.suffixes[0]


def format_by_suffix(
    given: str | None, output: Path | None, default: str, formats: Mapping[str, Sequence[str]]
) -> str:
    """The format that was asked for, or that the output's suffix names."""
    suffix = output.suffix.lower() if output else ""
    named = [name for name, suffixes in formats.items() if suffix in suffixes]
    chosen = given or (named[0] if named else default)
    if suffix and not given and not named:
        known = dict.fromkeys(s for suffixes in formats.values() for s in suffixes)
        warn(
            f"{output}: the suffix {suffix} names no format, so it gets the format {default}. "
            f"Use --format, or one of {', '.join(known)}."
        )
    require_choice("format", chosen, formats)
    return chosen


def choose_format(given: str | None, output: Path | None, default: str) -> str:
    """The same among `OUTPUT_FORMATS`, for a format that can be written there."""
    suffixes = {name: format.suffixes for name, format in OUTPUT_FORMATS.items()}
    chosen = format_by_suffix(given, output, default, suffixes)
    format = OUTPUT_FORMATS[chosen]
    if format.render is None and output is None:
        raise CongruoError(f"The format {chosen} goes to files; name a place with -o.")
    if format.extra:
        require_extra(format.extra[0], f"The format {chosen}", *format.extra[1:])
    return chosen


def write(items: Iterable[Item], format: str, output: Path | None) -> None:
    """To a file, whole or not at all, or to standard output."""
    row = OUTPUT_FORMATS[format]
    if row.render is None:
        assert row.save is not None and output is not None
        row.save(items, output)
    elif row.coloured and not output and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        _print(row.coloured(items))
    else:
        write_parts(row.render(items), output)


def write_parts(parts: Iterable[str], output: Path | None) -> None:
    """The same for a text."""
    if output is not None:
        write_text(output, parts)
    else:
        _print(map(printable, parts) if sys.stdout.isatty() else parts)


def _print(parts: Iterable[str]) -> None:
    for part in parts:
        with writing("standard output"):
            sys.stdout.write(part)
            sys.stdout.flush()


def _each(render: Callable[[Document], str]) -> Render:
    """A format that writes one document after another."""
    return lambda items: (render(item.document) for item in items)


def _titled(render: Callable[[Item], str]) -> Render:
    """A format for reading, in which each of several documents gets its id as a title."""

    def titled(items: Iterable[Item]) -> Iterator[str]:
        several, items = _several(items)
        for number, item in enumerate(items):
            body = render(item)
            if several:
                title = "\n" * bool(number) + f"== {one_line(item.document.id or '')} ==\n"
                body = title + body.removesuffix("\n") + "\n"
            yield body

    return titled


def _several(items: Iterable[Item]) -> tuple[bool, Iterator[Item]]:
    rest = iter(items)
    seen = list(islice(rest, 1))
    if seen and seen[0].live:
        return True, chain(seen, rest)
    seen += islice(rest, 1)
    return len(seen) > 1, chain(seen, rest)


def _conllu(items: Iterable[Item]) -> Iterator[str]:
    ids = count(1)
    for item in items:
        if item.original is None or item.unchanged:
            yield str(as_conllu(Source(item.document, item.original), ids))
        else:
            yield str(with_entities(item.original, item.document, ids))


def _page(items: Iterable[Item]) -> Iterable[str]:
    from congruo.integrations.page import to_page

    # A key's offsets are those of the source.
    return to_page(
        (item.document if item.key else without_markup(item.document), item.key) for item in items
    )


def _tei(items: Iterable[Item]) -> Iterator[str]:
    several, items = _several(items)
    if several:
        raise CongruoError(
            "A TEI file holds one document. For several files, name a folder with -o."
        )
    yield from (to_tei(item.document) for item in items)


def _csv(items: Iterable[Item]) -> Iterator[str]:
    return to_csv(item.document for item in items)


def _parquet(items: Iterable[Item], output: Path) -> None:
    write_parquet(output, (item.document for item in items))


def _rewritten_text(item: Item) -> str:
    assert item.rewriting is not None
    return item.rewriting.text


def _rewritten_json(items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        assert item.rewriting is not None
        yield _record(item, item.rewriting.record())


def _chunks(items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        for number, chunk in enumerate(item.chunks, 1):
            yield _record(item, {"chunk": number} | chunk.record())


def _record(item: Item, values: Mapping[str, Any]) -> str:
    own = {"version": FORMAT_VERSION, "id": item.document.id, **values}
    return json_line(with_fields(own, item.fields or {}))


def _brat(items: Iterable[Item], output: Path) -> None:
    """NAME.ann with NAME.txt beside it; or, for several documents or another name, a folder."""
    several, items = _several(items)
    named = output.suffix.lower() == ".ann"
    if named and not several:
        folder = output.parent
        for item in items:
            brat.write_pair(item.document, output.with_suffix(".ann"))
    else:
        folder = output.with_suffix("") if named else output
        taken: set[str] = set()
        for item in items:
            stem = re.sub(r"[^\w-]+", "_", item.document.id or "text")[:100]
            while stem.lower() in taken:
                stem += "_"
            taken.add(stem.lower())
            brat.write_pair(item.document, folder / f"{stem}.ann")
    if not (folder / "annotation.conf").exists():
        write_text(folder / "annotation.conf", [brat.CONFIGURATION])


# Where two formats share a suffix, it chooses the first.
OUTPUT_FORMATS = {
    "text": OutputFormat(
        (".txt",),
        _titled(lambda item: to_terminal(without_markup(item.document), colour=False)),
        coloured=_titled(lambda item: to_terminal(without_markup(item.document), colour=True)),
    ),
    "json": OutputFormat((".json", ".jsonl", ".ndjson"), _each(to_json)),
    "conllu": OutputFormat((".conllu",), _conllu),
    "conll2012": OutputFormat((".conll",), _each(to_conll2012)),
    "jsonlines": OutputFormat((".jsonlines",), _each(to_jsonlines)),
    "html": OutputFormat((".html", ".htm"), _page),
    "csv": OutputFormat((".csv",), _csv),
    "parquet": OutputFormat((".parquet",), save=_parquet, extra=("parquet", "pyarrow")),
    "brat": OutputFormat((".ann",), save=_brat, fills_folder=True),
    "tei": OutputFormat((".xml", ".tei"), _tei),
    "resolved": OutputFormat(
        (".txt",), _titled(_rewritten_text), rewritten=True, keeps_markup=True
    ),
    "resolved-json": OutputFormat((".json",), _rewritten_json, rewritten=True),
    "chunks": OutputFormat((".jsonl",), _chunks, rewritten=True),
}
