"""congruo convert"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from congruo.cli import options
from congruo.errors import CongruoError, warn
from congruo.files import check_writable
from congruo.formats.inputs import Input
from congruo.formats.sources import Reading, read_file
from congruo.integrations.outputs import OUTPUT_FORMATS, Item, choose_format, write

_FORMATS = [name for name, format in OUTPUT_FORMATS.items() if not format.rewritten]


def convert(
    file: Annotated[
        Path, typer.Argument(help="CoNLL-U, CoNLL-2012, jsonlines, brat or congruo's JSON.")
    ],
    format: Annotated[
        str | None, typer.Option(help=f"{', '.join(_FORMATS)}. By default text, or by -o's suffix.")
    ] = None,
    output: options.Output = None,
    input_format: options.From = None,
    encoding: options.Encoding = None,
    key: options.Key = None,
) -> None:
    """Write annotated documents in another format, without resolving anything."""
    place, to_folder = None if output is None else Path(output), options.names_folder(output)
    format = choose_format(format or ("json" if to_folder else None), place, "text")
    chosen = OUTPUT_FORMATS[format]
    if chosen.rewritten:
        raise CongruoError("Rewriting needs a parse: use congruo resolve --format resolved.")
    if place is not None and not chosen.fills_folder:
        if to_folder:
            place /= Input(file).name + chosen.suffixes[0]
        check_writable(place, [file, *filter(None, [key])])
    entities = options.read_key(key, format)
    items = [
        Item(s.document, s.original, key=entities(s.document) if entities else None, unchanged=True)
        for s in read_file(file, Reading(input_format, encoding=encoding))
    ]
    if not any(
        item.document.entities or item.document.words or item.document.lang for item in items
    ):
        warn(f"{Input(file).label}: has no annotations. To find its entities, use congruo resolve.")
    write(items, format, place)
