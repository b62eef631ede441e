"""congruo characters"""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from congruo.cli import options
from congruo.errors import CongruoError, InputError, warn
from congruo.files import check_writable
from congruo.formats.sources import Reading
from congruo.integrations.cast_outputs import FORMATS, View
from congruo.integrations.jobs import Job
from congruo.progress import progress_to

if TYPE_CHECKING:
    from congruo.coref.results.resolution import Resolution
    from congruo.document import Document

_WAIT = 20_000  # characters of text from which progress is shown


def characters(
    book: Annotated[Path, typer.Argument(help="Text, TEI, EPUB, or any file that resolve reads.")],
    format: Annotated[
        str | None, typer.Option(help=f"{', '.join(FORMATS)}. By default text, or by -o's suffix.")
    ] = None,
    output: options.Output = None,
    by: Annotated[
        str, typer.Option(help="What ties a network: conversation or co-occurrence.")
    ] = "conversation",
    directed: Annotated[
        bool, typer.Option("--directed", help="Let edges run from speaker to addressee.")
    ] = False,
    by_chapter: Annotated[
        bool,
        typer.Option(
            "--by-chapter",
            help="A network for each chapter, in a folder; or a CSV column for each.",
        ),
    ] = False,
    top: Annotated[
        int | None,
        typer.Option(min=1, help="Only so many characters. By default all; in text, 30."),
    ] = None,
    corrections: options.CorrectionsFile = None,
    document: options.DocumentId = None,
    lang: options.Lang = None,
    model: options.Model = None,
    input_format: options.From = None,
    encoding: options.Encoding = None,
    markup: options.Markup = None,
) -> None:
    """List the characters of a book, and who talks to whom."""
    place = None if output is None else Path(output)
    view = View.chosen(format, place, by, directed, by_chapter, top)
    if place is None and view.fills_folder:
        raise CongruoError("Each chapter's network goes to a file; name a folder with -o.")
    if place is not None:
        if options.names_folder(output) and not view.fills_folder:
            place /= book.stem + FORMATS[view.format].suffixes[0]
        probe = place / "chapter" if view.fills_folder else place
        check_writable(probe, [book, *filter(None, [corrections])])
    job = Job(lang, model, corrections=options.read_corrections(corrections))
    source = options.read_one(
        book, Reading(input_format, encoding=encoding, markup=markup), document
    )
    resolved = _resolve(job, source)
    if by_chapter and not resolved.chapters:
        raise InputError(book, None, "has no chapter headings, so --by-chapter cannot divide it")
    if not resolved.characters:
        warn(f"{book}: has no characters.")
    view.write(resolved, place)


def _resolve(job: Job, source: Document) -> Resolution:
    from congruo.cli.progress import progress

    with ExitStack() as stack:
        if len(source.text) >= _WAIT:
            stack.enter_context(progress_to(stack.enter_context(progress())))
        return job.resolve(source)
