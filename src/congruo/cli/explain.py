"""congruo explain"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from congruo.cli import options
from congruo.errors import warn, warnings_to
from congruo.formats.sources import Reading
from congruo.formats.terminal import printable
from congruo.integrations.jobs import Job

_HELP = 'Its words, as "Ida"; their n-th occurrence, as "she#2"; or offsets, as 14:17.'


def explain(
    file: Annotated[Path, typer.Argument(help="A text, or any file that resolve reads.")],
    first: Annotated[str, typer.Argument(help=f"A mention. {_HELP}")],
    second: Annotated[str, typer.Argument(help="Another one.")],
    document: options.DocumentId = None,
    lang: options.Lang = None,
    model: options.Model = None,
    scheme: options.Scheme = "general",
    decoder: options.Decoder = "first",
    min_confidence: options.MinConfidence = 0.0,
    corrections: options.CorrectionsFile = None,
    encoding: options.Encoding = None,
    markup: options.Markup = None,
    disable: options.Disable = None,
) -> None:
    """Say why two mentions are one entity, or why they are not."""
    source = options.read_one(file, Reading(encoding=encoding, markup=markup), document)
    known = options.read_corrections(corrections)
    job = Job(lang, model, scheme, decoder, min_confidence=min_confidence, corrections=known)
    job = replace(job, disable=tuple(disable or ()))
    warnings: list[str] = []
    with warnings_to(warnings.append):
        resolved = job.resolve(source)
    for message in warnings:
        warn(f"{file}: {message}")
    print(printable(str(resolved.explain(_reference(first), _reference(second)))))


def _reference(given: str) -> str | tuple[int, int]:
    offsets = re.fullmatch(r"(\d+):(\d+)", given)
    return (int(offsets[1]), int(offsets[2])) if offsets else given
