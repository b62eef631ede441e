"""congruo resolve"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from congruo.cli import options
from congruo.coref.results.choices import (
    DEFAULT_CHUNK,
    DEFAULT_CONFIDENCE,
    Choices,
    check_chunk_size,
)
from congruo.errors import CongruoError
from congruo.files import check_writable
from congruo.formats.sources import Reading
from congruo.formats.terminal import one_line
from congruo.integrations.jobs import Job
from congruo.integrations.outputs import OUTPUT_FORMATS, choose_format


def _choice(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Rewriting", show_default=False)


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
    min_confidence: Annotated[
        float | None,
        typer.Option(
            help="Make no link below this, from 0 to 1. When rewriting: no replacement, by "
            f"default below {DEFAULT_CONFIDENCE}."
        ),
    ] = None,
    disable: options.Disable = None,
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
    descriptions: Annotated[
        bool | None, _choice("Also replace 'the company' by its name. On for chunks.")
    ] = None,
    possessives: Annotated[bool | None, _choice("Also replace 'her' and 'its'. On.")] = None,
    first_only: Annotated[
        bool | None,
        _choice("Only an entity's first mention in each paragraph or chunk. On for chunks."),
    ] = None,
    annotate: Annotated[bool | None, _choice("Keep the word, and add the name after it.")] = None,
    max_characters: Annotated[
        int | None, _choice(f"Of a chunk. By default {DEFAULT_CHUNK}.")
    ] = None,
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
        min_confidence or 0.0,
        time_limit,
        given_mentions,
        known,
        rewrite,
        disable=tuple(sorted(set(disable or ()))),
        choices=_choices(
            format,
            min_confidence,
            descriptions=descriptions,
            possessives=possessives,
            first_only=first_only,
            annotate=annotate,
        ),
        max_characters=_chunk_size(format, max_characters),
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


def _choices(
    format: str, min_confidence: float | None, **flags: bool | None
) -> tuple[tuple[str, Any], ...]:
    """Those that were given."""
    given: dict[str, Any] = {name: flag for name, flag in flags.items() if flag is not None}
    if OUTPUT_FORMATS[format].rewritten:
        Choices(min_confidence)
        given |= {"min_confidence": 0.0} if min_confidence == 0 else {}
    elif given:
        name, flag = given.popitem()
        option = f"--{'' if flag else 'no-'}{name.replace('_', '-')}"
        raise CongruoError(
            f"{option} is for rewriting; add --format resolved, resolved-json or chunks."
        )
    return tuple(given.items())


def _chunk_size(format: str, given: int | None) -> int | None:
    if format == "chunks":
        check_chunk_size(size := DEFAULT_CHUNK if given is None else given)
        return size
    if given is not None:
        raise CongruoError("--max-characters is the size of a chunk; add --format chunks.")
    return None


def _complain(message: str) -> None:
    print(f"congruo: {one_line(message)}", file=sys.stderr)
