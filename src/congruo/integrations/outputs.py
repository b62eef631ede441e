"""Write results in any of the output formats."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from congruo.document import Document, Entity
from congruo.errors import CongruoError, require_choice, require_extra
from congruo.files import write_text
from congruo.formats import brat
from congruo.formats.conll2012 import to_conll2012
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import with_entities
from congruo.formats.jsonlines import to_jsonlines
from congruo.formats.mention_table import to_csv, write_parquet
from congruo.formats.results import FORMAT_VERSION, json_line, to_json
from congruo.formats.sources import Source, as_conllu
from congruo.formats.terminal import printable, to_terminal

if TYPE_CHECKING:
    from congruo.coref.results.rewriting import Rewriting

SUFFIXES = {"text": ".txt", "json": ".json", "conllu": ".conllu", "conll2012": ".conll"}
SUFFIXES |= {"jsonlines": ".jsonlines", "html": ".html", "csv": ".csv", "parquet": ".parquet"}
SUFFIXES |= {"brat": ".ann", "resolved": ".txt", "resolved-json": ".json"}
REWRITTEN = ("resolved", "resolved-json")
_LINES = {"json": to_json, "conll2012": to_conll2012, "jsonlines": to_jsonlines}


class Item(NamedTuple):
    """A document to write. `original` is CoNLL-U whose other columns are to be kept."""

    document: Document
    original: ConlluDocument | None = None
    rewriting: Rewriting | None = None
    key: Sequence[Entity] | None = None
    unchanged: bool = False  # its entities are those of the original


def choose_format(given: str | None, output: Path | None, default: str) -> str:
    """The format that was asked for, or that the output's suffix names."""
    by_suffix = {suffix: name for name, suffix in reversed(SUFFIXES.items())} | {".jsonl": "json"}
    chosen = given or by_suffix.get(output.suffix.lower() if output else "", default)
    require_choice("format", chosen, SUFFIXES)
    if chosen in ("parquet", "brat") and output is None:
        raise CongruoError(f"The format {chosen} goes to files; name a place with -o.")
    if chosen == "parquet":
        require_extra("parquet", "Parquet", "pyarrow")
    return chosen


def write(items: Iterable[Item], format: str, output: Path | None) -> None:
    """To a file, whole or not at all, or to standard output."""
    if output is None:
        terminal = sys.stdout.isatty()
        parts = _render(items, format, terminal and not os.environ.get("NO_COLOR"))
        sys.stdout.writelines(map(printable, parts) if terminal and format == "resolved" else parts)
    elif format == "parquet":
        write_parquet(output, (item.document for item in items))
    elif format == "brat":
        _write_brat(items, output)
    else:
        write_text(output, _render(items, format, colour=False))


def _render(items: Iterable[Item], format: str, colour: bool) -> Iterator[str]:
    if format == "csv":
        yield from to_csv(item.document for item in items)
    elif format == "html":
        from congruo.integrations.page import to_page

        yield from to_page((item.document, item.key) for item in items)
    elif format in _LINES:
        yield from (_LINES[format](item.document) for item in items)
    elif format == "conllu":
        ids = count(1)
        for document, original, _, _, unchanged in items:
            replaced = original and not unchanged and with_entities(original, document, ids)
            yield str(replaced or as_conllu(Source(document, original), ids))
    elif format == "resolved-json":
        yield from map(_rewriting_json, items)
    else:
        several, items = _several(items)
        for number, (document, _, rewriting, _, _) in enumerate(items):
            title = "\n" * bool(number) + f"== {printable(document.id or '')} ==\n"
            body = to_terminal(document, colour) if rewriting is None else rewriting.text
            yield title * several + body + "\n" * (several and not body.endswith("\n"))


def _several(items: Iterable[Item]) -> tuple[bool, Iterator[Item]]:
    rest = iter(items)
    first = list(islice(rest, 2))
    return len(first) > 1, chain(first, rest)


def _rewriting_json(item: Item) -> str:
    assert item.rewriting is not None
    record = {"version": FORMAT_VERSION, "id": item.document.id, "text": item.rewriting.text}
    return json_line(record | {"replacements": [r._asdict() for r in item.rewriting.replacements]})


def _write_brat(items: Iterable[Item], output: Path) -> None:
    """NAME.ann with NAME.txt beside it; or, for several documents or another name, a folder."""
    several, items = _several(items)
    named = output.suffix.lower() == ".ann"
    folder = (output.with_suffix("") if several else output.parent) if named else output
    taken: set[str] = set()
    for document, *_ in items:
        stem = (
            output.stem
            if named and not several
            else re.sub(r"[^\w-]+", "_", document.id or "text")[:100]
        )
        while stem.lower() in taken:
            stem += "_"
        taken.add(stem.lower())
        text = folder / f"{stem}.txt"
        if not text.exists():
            write_text(text, [document.text])
        elif text.read_bytes() != document.text.encode(errors="replace"):
            if not (folder / f"{stem}.ann").exists():
                raise CongruoError(f"{text} exists with other content, and brat needs its name.")
            write_text(text, [document.text])
        write_text(folder / f"{stem}.ann", [brat.to_brat(document)])
    if not (folder / "annotation.conf").exists():
        write_text(folder / "annotation.conf", [brat.CONFIGURATION])
