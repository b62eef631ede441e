"""congruo resolve"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from congruo.cli import options
from congruo.errors import CongruoError
from congruo.files import check_writable
from congruo.formats.sources import Reading
from congruo.formats.terminal import one_line
from congruo.integrations.jobs import Job
from congruo.integrations.outputs import OUTPUT_FORMATS, choose_format


def resolve(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(help="Files or folders. None, or -, reads standard input."),
    ] = None,
    lang: options.Lang = None,
    model: options.Model = None,
    scheme: options.Scheme = "general",
    decoder: options.Decoder = "first",
    format: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(OUTPUT_FORMATS)}. By default text, or by -o's suffix."),
    ] = None,
    output: options.Output = None,
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Also list what is mentioned only once.")
    ] = False,
    min_confidence: options.MinConfidence = 0.0,
    corrections: options.CorrectionsFile = None,
    given_mentions: Annotated[
        bool, typer.Option("--given-mentions", help="Link the input's own mentions, and no others.")
    ] = False,
    time_limit: Annotated[
        float | None, typer.Option(help="Seconds that an exact decoder gets for a document.")
    ] = None,
    input_format: options.From = None,
    encoding: options.Encoding = None,
    markup: options.Markup = None,
    text_column: Annotated[str, typer.Option(help="A table's column with the texts.")] = "text",
    id_column: Annotated[
        str | None, typer.Option(help="Its column with ids. By default id.")
    ] = None,
    key: options.Key = None,
    jobs: Annotated[int, typer.Option(min=1, max=512, help="Processes to work in.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
) -> None:
    """Find the entities of German or English texts."""
    from congruo.cli.progress import progress
    from congruo.integrations.corpus import Run

    if not inputs and sys.stdin.isatty():
        raise CongruoError("Name a file, or pipe a text in: congruo resolve article.txt")
    paths = inputs or [Path("-")]
    place = None if output is None else Path(output)
    has_folders = any(path.is_dir() for path in paths)
    if has_folders and place is None:
        raise CongruoError("A folder's results go to a folder; name one with -o.")
    to_folder = has_folders or options.names_folder(output)
    format = choose_format(format or ("json" if to_folder else None), place, "text")
    fills_folder = OUTPUT_FORMATS[format].fills_folder
    corpus = has_folders or (to_folder and not fills_folder)
    if place is not None and not corpus and not fills_folder:
        check_writable(place, [*paths, *filter(None, [corrections, key])])
    if (
        model is not None
        and Path(model).is_dir()
        and (scheduler or corpus)
        and model != Path(model).name
    ):
        model = str(Path(model).resolve())  # workers and later runs may start elsewhere
    known, rewrite = options.read_corrections(corrections), OUTPUT_FORMATS[format].rewritten
    job = Job(
        lang,
        model,
        scheme,
        decoder,
        singletons,
        min_confidence,
        time_limit,
        given_mentions,
        known,
        rewrite,
    )
    reading = Reading(input_format, text_column, id_column, encoding, markup)
    run = Run(job, reading, format, jobs, scheduler, _complain, options.read_key(key, format), key)
    skipped = 0
    if corpus and place is not None:
        with progress() as report:
            skipped = run.to_folder(paths, place, report)
        done = f"{run.done:,} documents resolved, {run.failed:,} failed"
        print(f"{done}, {skipped:,} files were done already.", file=sys.stderr)
    else:
        run.to_one(paths, place)
    if run.failed:
        raise typer.Exit(1 if run.done or skipped else 2)


def _complain(message: str) -> None:
    print(f"congruo: {one_line(message)}", file=sys.stderr)
