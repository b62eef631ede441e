"""The command line. Commands import what they need when they run, so that help is quick."""

from __future__ import annotations

import io
import sys
from typing import Annotated

import typer

from congruo import __version__
from congruo.cli import convert, directions, experiment, explain, resolve, score, solve, train
from congruo.errors import CongruoError
from congruo.formats.terminal import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    resolve.resolve,
    explain.explain,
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
        app(arguments, prog_name="congruo")
    except CongruoError as error:
        print(f"congruo: {printable(str(error))}", file=sys.stderr)
        raise SystemExit(2) from None
