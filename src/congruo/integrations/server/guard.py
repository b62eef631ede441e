"""Refuse requests that come from other sites or are too large, before any route sees them."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 32_000_000  # the longest text fits, even with each character escaped
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERYWHERE = ("0.0.0.0", "::")
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")
_POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "script-src 'self'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """ASGI middleware. `hosts` are the names that the server goes by, beside those of loopback.

    The Host header stops a site that points its own name at this machine. The Origin and
    Sec-Fetch-Site headers stop one that makes a browser send requests here.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str] = ()) -> None:
        self._app = app
        self._hosts = {*_LOOPBACK, *(host.lower().strip("[]") for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Swagger UI starts from a script in its page, which has no text of a user's.
                policy = _POLICY + " 'unsafe-inline'" * (scope["path"] == "/docs")
                MutableHeaders(scope=message).update(_HEADERS | {"Content-Security-Policy": policy})
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        app = self._app
        if refusal := self._refusal(scope["method"], Headers(scope=scope)):
            app = JSONResponse({"detail": refusal.detail}, refusal.status_code)
        return await app(scope, _limited(receive), send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            advice = "If that is this server's name, start it with --allow-host."
            return HTTPException(403, f"The request is for the host {host!r}. {advice}")
        if _is_foreign(method, headers, host):
            return HTTPException(403, "The request comes from another site.")
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return _too_large()
        media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        if method == "POST" and media_type != "application/json":
            return HTTPException(415, "Send JSON, with the header Content-Type: application/json.")
        return None

    def _is_ours(self, host: str) -> bool:
        """Where the server listens everywhere, any address is: no site can make one its name."""
        if not (found := _HOST.fullmatch(host)):
            return False
        name = found["address"] or found["name"]
        return name in self._hosts or (
            not self._hosts.isdisjoint(_EVERYWHERE) and _is_address(name)
        )


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _is_foreign(method: str, headers: Headers, host: str) -> bool:
    """Another site may link to a page, and do nothing else."""
    if (origin := headers.get("origin")) is not None:
        return origin.lower() not in (f"http://{host}", f"https://{host}")
    follows_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_link


def _too_large() -> HTTPException:
    return HTTPException(413, f"The body is over the limit of {MAX_BODY_BYTES:,} bytes.")


def _limited(receive: Receive) -> Receive:
    """A body that comes in chunks does not say how long it is."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY_BYTES:
            raise _too_large()
        return message

    return counting
