"""Options that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from congruo.document import Document, Entity
from congruo.errors import CongruoError, InputError
from congruo.files import check_encoding
from congruo.formats import annotated
from congruo.formats.corefud import key_entities, to_document
from congruo.formats.markup import MARKUPS
from congruo.formats.sources import INPUT_FORMATS, Reading, read_file
from congruo.formats.terminal import one_line
from congruo.formats.wordlists import by_characters

if TYPE_CHECKING:
    from congruo.coref.decoding.corrections import Corrections


def _known_encoding(name: str | None) -> str | None:
    if name is not None:
        check_encoding(name)
    return name


Lang = Annotated[str | None, typer.Option(help="de or en. Detected if not given.")]
Model = Annotated[
    str | None, typer.Option(help="A model's name or folder. By default the language's.")
]
Scheme = Annotated[str, typer.Option(help="general, gum, ontonotes, litbank, pcc or gerdracor.")]
Decoder = Annotated[
    str, typer.Option(help="first, linear, refined, closure, optimal, ilp or ilp-full.")
]
MinConfidence = Annotated[float, typer.Option(help="Make no link below this, from 0 to 1.")]
Disable = Annotated[
    list[str] | None, typer.Option(metavar="RULE", help="Switch a rule off. Can be repeated.")
]
CorrectionsFile = Annotated[
    Path | None,
    typer.Option("--corrections", help="A cast list, or JSON with links to make or avoid."),
]
# A string, because a path would drop the final slash.
Output = Annotated[
    str | None, typer.Option("--output", "-o", help="Write to a file, or to a folder/.")
]
From = Annotated[
    str | None, typer.Option("--from", help=f"{', '.join(INPUT_FORMATS)}. By default recognised.")
]
Encoding = Annotated[
    str | None,
    typer.Option(callback=_known_encoding, help="Of the input, as latin-1. By default recognised."),
]
Markup = Annotated[
    str | None,
    typer.Option(help=f"Of plain text or a table's texts: {', '.join(MARKUPS)}."),
]
DocumentId = Annotated[str | None, typer.Option(help="Its id, if the file has several.")]
Key = Annotated[Path | None, typer.Option(help="For html: the right answer, to mark errors by.")]


def names_folder(output: str | None) -> bool:
    """Whether -o names a folder: one that exists, or any with a final slash."""
    return output is not None and (output.endswith(("/", os.sep)) or Path(output).is_dir())


def read_one(path: Path, reading: Reading, id: str | None) -> Document:
    """A file's only document, or the one with this id."""
    listed = [source.document for source in read_file(path, reading)]
    found = [candidate for candidate in listed if id in (None, candidate.id)]
    if len(found) != 1:
        ids = ", ".join(one_line(str(candidate.id)) for candidate in listed[:10])
        cause = f"has the documents {ids}; choose one with --document"
        raise InputError(path, None, cause if listed else "has no document")
    return found[0]


def read_corrections(path: Path | None) -> Corrections | None:
    """The file's corrections, if one is named."""
    if path is None:
        return None
    from congruo.coref.decoding.corrections import Corrections

    return Corrections.read(path)


def read_key(path: Path | None, format: str) -> Callable[[Document], Sequence[Entity]] | None:
    """A function that gives a document the key's entities for the same text."""
    if path is None:
        return None
    if format != "html":
        raise CongruoError("--key marks errors on a page; add --format html, or use congruo score.")
    keys = {}
    for source in annotated.read_key(path):
        known = replace(to_document(source), entities=key_entities(source))
        keys["".join(known.text.split())] = known

    def entities(document: Document) -> Sequence[Entity]:
        if (key := keys.get("".join(document.text.split()))) is None:
            raise InputError(path, None, f"has no document with the text of {document.id}")
        return by_characters(key, document)

    return entities
