"""congruo resolve"""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from congruo.document import Document
from congruo.errors import CongruoError, require_choice
from congruo.files import check_writable, write_text
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import from_document, with_entities
from congruo.formats.results import to_json
from congruo.formats.sources import read_sources
from congruo.formats.terminal import printable, to_terminal

if TYPE_CHECKING:
    from congruo.coref.resolver import Resolver

FORMATS = ("text", "json", "conllu")
_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".conllu": "conllu"}


def resolve(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(help="Text or CoNLL-U files. None, or -, reads standard input."),
    ] = None,
    lang: Annotated[str | None, typer.Option(help="de or en. Detected if not given.")] = None,
    model: Annotated[
        str | None, typer.Option(help="A model's name or folder. By default the language's.")
    ] = None,
    scheme: Annotated[
        str, typer.Option(help="general, gum, ontonotes, litbank, pcc or gerdracor.")
    ] = "general",
    decoder: Annotated[str, typer.Option(help="first, linear or closure.")] = "first",
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Also list what is mentioned only once.")
    ] = False,
    format: Annotated[
        str | None, typer.Option(help="text, json or conllu. By default text, or by -o's suffix.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")] = None,
) -> None:
    """Find the entities of German or English texts."""
    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    require_choice("format", format, FORMATS)
    if not inputs and sys.stdin.isatty():
        raise CongruoError("Name a file, or pipe a text in: congruo resolve article.txt")
    if output is not None:
        check_writable(output, inputs or [])
    sources = read_sources(inputs or [Path("-")])

    from congruo.coref.lang import LANGUAGES, detect_language
    from congruo.coref.resolver import check_length, load

    if lang is not None:
        require_choice("language", lang, LANGUAGES)
    for document, _ in sources:
        check_length(document)

    @functools.cache
    def resolver(name: str) -> Resolver:
        loaded = load(name, scheme=scheme, decoder=decoder, singletons=singletons)
        if lang not in (None, loaded.lang):
            raise CongruoError(f"The model {name} is for {loaded.lang}, but --lang is {lang}.")
        return loaded

    results = (
        (resolver(model or lang or detect_language(document.text))(document), original)
        for document, original in sources
    )
    if output is not None:
        write_text(output, _render(results, format, len(sources) > 1, colour=False))
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        sys.stdout.writelines(_render(results, format, len(sources) > 1, colour))


def _render(
    results: Iterable[tuple[Document, ConlluDocument | None]],
    format: str,
    several: bool,
    colour: bool,
) -> Iterator[str]:
    ids = count(1)
    for number, (document, original) in enumerate(results):
        if format == "json":
            yield to_json(document)
        elif format == "conllu":
            yield str(with_entities(original or from_document(document), document, ids))
        else:
            title = "\n" * bool(number) + f"== {printable(document.id or '')} ==\n"
            yield title * several + to_terminal(document, colour)
