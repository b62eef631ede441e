"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from congruo.document import Document, Entity
from congruo.errors import CongruoError, InputError
from congruo.formats.sources import read_file
from congruo.formats.wordlists import by_characters

if TYPE_CHECKING:
    from congruo.coref.decoding.corrections import Corrections

Lang = Annotated[str | None, typer.Option(help="de or en. Detected if not given.")]
Model = Annotated[
    str | None, typer.Option(help="A model's name or folder. By default the language's.")
]
Scheme = Annotated[str, typer.Option(help="general, gum, ontonotes, litbank, pcc or gerdracor.")]
Decoder = Annotated[str, typer.Option(help="first, linear, closure, optimal, ilp or ilp-full.")]
MinConfidence = Annotated[float, typer.Option(help="Make no link below this, from 0 to 1.")]
CorrectionsFile = Annotated[
    Path | None,
    typer.Option("--corrections", help="A cast list, or JSON with links to make or avoid."),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file or folder.")]
From = Annotated[
    str | None,
    typer.Option(
        "--from", help="text, conllu, conll2012, json, csv or parquet. By default recognised."
    ),
]
Key = Annotated[Path | None, typer.Option(help="For html: the right answer, to mark errors by.")]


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
    keys = {"".join(source.document.text.split()): source.document for source in read_file(path)}

    def entities(document: Document) -> Sequence[Entity]:
        if (key := keys.get("".join(document.text.split()))) is None:
            raise InputError(path, None, f"has no document with the text of {document.id}")
        return by_characters(key, document)

    return entities
