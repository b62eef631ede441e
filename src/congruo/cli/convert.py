"""congruo convert"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from congruo.cli import options
from congruo.errors import CongruoError
from congruo.files import check_writable
from congruo.formats.sources import Reading, read_file
from congruo.integrations.outputs import REWRITTEN, SUFFIXES, Item, choose_format, write

_FORMATS = [name for name in SUFFIXES if name not in REWRITTEN]


def convert(
    file: Annotated[Path, typer.Argument(help="CoNLL-U, CoNLL-2012, jsonlines or congruo's JSON.")],
    format: Annotated[
        str | None, typer.Option(help=f"{', '.join(_FORMATS)}. By default text, or by -o's suffix.")
    ] = None,
    output: options.Output = None,
    input_format: options.From = None,
    key: options.Key = None,
) -> None:
    """Write annotated documents in another format, without resolving anything."""
    format = choose_format(format, output, "text")
    if format in REWRITTEN:
        raise CongruoError("Rewriting needs a parse: use congruo resolve --format resolved.")
    if output is not None and format != "brat":
        check_writable(output, [file, *filter(None, [key])])
    entities = options.read_key(key, format)
    items = [
        Item(document, original, key=entities(document) if entities else None, unchanged=True)
        for document, original in read_file(file, Reading(input_format))
    ]
    write(items, format, output)
