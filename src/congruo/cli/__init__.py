"""The command line. Commands import what they need when they run, so that help is quick."""

from __future__ import annotations

import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from congruo import __version__
from congruo.cli import (
    characters,
    convert,
    directions,
    experiment,
    explain,
    resolve,
    score,
    serve,
    solve,
    train,
)
from congruo.errors import CongruoError, warnings_to
from congruo.files import cause_of, writing
from congruo.formats.terminal import one_line, printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    resolve.resolve,
    explain.explain,
    serve.serve,
    characters.characters,
    convert.convert,
    score.score,
    train.train,
    solve.solve,
    directions.directions,
):
    app.command()(command)
app.add_typer(experiment.app, name="experiment")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"congruo {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Coreference for German and English, with hard linguistic constraints."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A fault that the user can mend ends in one message and status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        with warnings_to(_show_warning):
            _run(arguments)
    except CongruoError as error:
        _stop(str(error))
    except BrokenPipeError:
        _drop_unwritten()
        raise SystemExit(1) from None
    except OSError as error:
        _stop(f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error))


def _run(arguments: list[str] | None) -> None:
    try:
        app(arguments, prog_name="congruo")
    finally:
        with writing("standard output"):
            sys.stdout.flush()


def _show_warning(message: str) -> None:
    print(f"congruo: warning: {one_line(message)}", file=sys.stderr)


def _stop(message: str) -> NoReturn:
    print(f"congruo: {printable(message)}", file=sys.stderr)
    _drop_unwritten()
    raise SystemExit(2) from None


def _drop_unwritten() -> None:
    """Or Python would try to write it once more at exit, and print its own complaint."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
