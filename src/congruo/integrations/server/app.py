"""The web application: its routes, its guard, and the answer to each kind of fault."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline

from congruo import __version__
from congruo.errors import CongruoError
from congruo.formats.results import json_line
from congruo.integrations.server.api import MANY, ONE, api
from congruo.integrations.server.guard import Guard
from congruo.integrations.server.journal import Stale
from congruo.integrations.server.pages import error_page, pages
from congruo.integrations.server.review import Conflict
from congruo.integrations.server.shelf import Shelf, Unknown
from congruo.integrations.server.worker import Busy, Worker

_STATUSES = {Unknown: 404, Stale: 409, Conflict: 409, Busy: 503}
_MOST_FAULTS = 5
_ABOUT = (
    "Coreference for German and English. Each POST takes one request or a list of them, "
    "and answers with one result or a list. Offsets count Unicode code points."
)


def make_app(worker: Worker, shelf: Shelf, hosts: Iterable[str] = ()) -> FastAPI:
    """`hosts` are the names that the server goes by, beside those of loopback."""
    app = FastAPIOffline(redoc_url=None, title="congruo", version=__version__, description=_ABOUT)
    app.include_router(api(worker))
    app.include_router(pages(worker, shelf))
    app.add_middleware(Guard, hosts=list(hosts))
    app.exception_handler(CongruoError)(_refuse)
    app.exception_handler(RequestValidationError)(_refuse_malformed)
    return app


async def _refuse(request: Request, error: CongruoError) -> Response:
    status = _STATUSES.get(type(error), 422)
    if request.method == "GET":
        return error_page(str(error), status)
    answer: dict[str, Any] = {"detail": str(error)}
    if isinstance(error, Conflict):
        answer["conflicts"] = [{"place": k, "note": note} for k, note in error.steps.items()]
    headers = {"Retry-After": "1"} if isinstance(error, Busy) else None
    return Response(json_line(answer), status, headers, "application/json")


async def _refuse_malformed(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer would send the whole text back."""
    faults = map(_describe, error.errors()[:_MOST_FAULTS])
    return await _refuse(request, CongruoError("; ".join(faults)))


def _describe(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']}, at character {fault['loc'][1]}"
    path = (part for part in fault["loc"][1:] if part not in (ONE, MANY))
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in path)
    return f"{place.lstrip('.') or 'The body'}: {fault['msg']}"
