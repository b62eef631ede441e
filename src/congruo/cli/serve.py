"""congruo serve"""

from __future__ import annotations

import functools
import gc
import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from congruo.cli import options
from congruo.errors import CongruoError, require_extra, warn
from congruo.formats.sources import Reading
from congruo.formats.terminal import one_line

_AHEAD = 3  # texts that are resolved before the server starts; others are when they are opened


def serve(
    files: Annotated[list[Path] | None, typer.Argument(help="Texts to review.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A further name that the server goes by.")
    ] = None,
    lang: options.Lang = None,
    model: Annotated[
        list[str] | None, typer.Option(help="A model's name or folder; one for each language.")
    ] = None,
    scheme: options.Scheme = "general",
    decoder: options.Decoder = "first",
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Also list what is mentioned only once.")
    ] = False,
    min_confidence: options.MinConfidence = 0.0,
    corrections: Annotated[
        Path | None, typer.Option(help="A cast list or JSON that the files' reviews start from.")
    ] = None,
    pasted: Annotated[
        Path | None, typer.Option(help="The folder for pasted texts. By default in your data.")
    ] = None,
    input_format: options.From = None,
    encoding: options.Encoding = None,
    markup: options.Markup = None,
) -> None:
    """Resolve texts over HTTP, and correct them in a browser."""
    require_extra("serve", "The server", "fastapi", "fastapi_offline", "uvicorn")
    with _bound(host, port) as listener:
        import platformdirs
        import uvicorn

        from congruo.coref.decoding.settling import Options
        from congruo.coref.resolver import load
        from congruo.integrations.server.app import make_app
        from congruo.integrations.server.models import Models
        from congruo.integrations.server.shelf import Shelf
        from congruo.integrations.server.worker import Worker

        Options(decoder, singletons, min_confidence)  # so that a fault shows at once
        folder = pasted or platformdirs.user_data_path("congruo") / "pasted"
        reading = Reading(input_format, encoding=encoding, markup=markup)
        shelf = Shelf(files or [], folder, reading, corrections)
        loader = functools.partial(
            load,
            scheme=scheme,
            decoder=decoder,
            singletons=singletons,
            min_confidence=min_confidence,
        )
        models = Models(loader, model or [], lang)
        for key, text in list(shelf.given.items())[:_AHEAD]:
            _say(f"Resolving {text.title}. Its corrections go to {text.corrections}.")
            for notice in shelf.open(key, models).review.notices:
                warn(f"{text.path}: {notice}")
        gc.freeze()  # the models stay, so the collector need not scan them

        app = make_app(Worker(models), shelf, [host, *(allow_host or [])])
        listener.listen()
        page = f"texts/{next(iter(shelf.given))}" if len(shelf.given) == 1 else ""
        address = _address(host, listener)
        _say(f"Open {address}/{page} to review, or {address}/docs for the API. Ctrl+C stops.")
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    """Ahead of loading any model, so that a port that is taken shows at once."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        listener = socket.socket(family, kind, protocol)  # with it, asyncio sets TCP_NODELAY
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "no such address"
        advice = "Choose another with --port or --host."
        raise CongruoError(f"Cannot listen on {host}, port {port}: {cause}. {advice}") from None
    return listener


def _address(host: str, listener: socket.socket) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"


def _say(message: str) -> None:
    print(one_line(message), file=sys.stderr, flush=True)
