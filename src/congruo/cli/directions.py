"""congruo directions"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from congruo.errors import CongruoError, InputError
from congruo.files import check_writable, read_stream, read_text, write_text
from congruo.formats.terminal import printable


def directions(
    route: Annotated[
        Path,
        typer.Argument(
            help="A response of OSRM, Valhalla or GraphHopper, or a meaning. - is stdin."
        ),
    ],
    units: Annotated[str | None, typer.Option(help="metric or imperial.")] = None,
    mode: Annotated[
        str | None, typer.Option(help="walking, cycling or driving. By default the route's.")
    ] = None,
    osm: Annotated[Path | None, typer.Option(help="A map extract to take landmarks from.")] = None,
    variants: Annotated[int, typer.Option(min=1, max=50, help="Wordings, the best first.")] = 1,
    meaning: Annotated[
        bool, typer.Option("--meaning", help="Print the meaning as JSON, and no text.")
    ] = False,
    model: Annotated[Path | None, typer.Option(help="A model's folder.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")] = None,
) -> None:
    """Turn a route into English directions."""
    source = "stdin" if str(route) == "-" else route
    if output is not None:
        check_writable(output, [route, *filter(None, [osm])])
    given = read_stream(sys.stdin.buffer, source) if source == "stdin" else read_text(route)

    from congruo.directions.generator import describe, parse_route, word

    try:
        described = describe(parse_route(given, source), units=units, mode=mode, osm=osm)
        texts = [] if meaning else word(described, variants, model)
    except InputError:
        raise
    except CongruoError as error:
        raise InputError(source, None, str(error)) from None
    if meaning:
        result = json.dumps(described.to_json(), indent=1, ensure_ascii=False)
    elif variants == 1:
        result = printable(texts[0])
    else:
        result = "\n\n".join(f"== {k} ==\n{printable(text)}" for k, text in enumerate(texts, 1))
    if output is None:
        print(result)
    else:
        write_text(output, [result, "\n"])
