"""The routes for a reader's browser: the list of texts, and each one's review."""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from congruo.coref.lang import LANGUAGES
from congruo.formats.results import json_line
from congruo.integrations.page import opening, section
from congruo.integrations.server.changes import Json
from congruo.integrations.server.downloads import FORMATS, download
from congruo.integrations.server.edits import Edit
from congruo.integrations.server.review import Review
from congruo.integrations.server.shelf import Shelf, Text
from congruo.integrations.server.worker import Worker
from congruo.integrations.view import safe

_OWN, _VIEW = files(__package__) / "static", files("congruo.integrations")
_HEAD = (
    '<link rel="icon" href="data:,">'
    '<link rel="stylesheet" href="/static/page.css">'
    '<link rel="stylesheet" href="/static/review.css">'
)
Static = Literal[
    "page.css", "page.js", "review.css", "review.js", "selection.js", "dialogs.js", "home.js"
]


class Pasted(BaseModel):
    text: str
    lang: str | None = None


class Action(BaseModel):
    """`revision` is that of the page. `withdraw` has the places of earlier steps."""

    revision: str
    withdraw: list[int] = []


class Editing(Action):
    edit: Annotated[Edit, Field(discriminator="kind")]


class Withdrawal(Action):
    place: int


def pages(worker: Worker, shelf: Shelf) -> APIRouter:
    """The routes. All work on a text is the worker's."""
    router = APIRouter(include_in_schema=False)

    async def change(key: str, action: Action, do: Callable[[Review], Json]) -> Response:
        answer = await worker.run(lambda: json_line(do(shelf.at(key, action.revision))))
        return Response(answer, media_type="application/json")

    @router.get("/")
    async def home() -> Response:
        return _html(_home(shelf))

    @router.get("/static/{name}")
    async def static(name: Static) -> Response:
        content = ((_VIEW if name.startswith("page.") else _OWN) / name).read_bytes()
        return Response(
            content, media_type="text/css" if name.endswith("css") else "text/javascript"
        )

    @router.post("/texts")
    async def paste(pasted: Pasted) -> Json:
        def add() -> str:
            shelf.open(key := shelf.paste(pasted.text, pasted.lang), worker.models)
            return key

        return {"url": f"/texts/{await worker.run(add, len(pasted.text))}"}

    @router.get("/texts/{key}")
    async def show(key: str) -> Response:
        return await worker.run(lambda: _html(_review(key, shelf.open(key, worker.models).review)))

    @router.get("/texts/{key}/download/{format}")
    async def save(key: str, format: str) -> Response:
        suffix, content = await worker.run(lambda: download(shelf.open(key, worker.models), format))
        name = quote(shelf.text(key).path.stem + suffix, safe="", errors="replace")
        disposition = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
        return Response(content, headers=disposition, media_type="application/octet-stream")

    @router.post("/texts/{key}/edit")
    async def edit(key: str, action: Editing) -> Response:
        return await change(key, action, lambda review: review.apply(action.edit, action.withdraw))

    @router.post("/texts/{key}/withdraw")
    async def withdraw(key: str, action: Withdrawal) -> Response:
        return await change(key, action, lambda review: review.withdraw(action.place))

    @router.post("/texts/{key}/undo")
    async def undo(key: str, action: Action) -> Response:
        return await change(key, action, Review.undo)

    @router.post("/texts/{key}/redo")
    async def redo(key: str, action: Action) -> Response:
        return await change(key, action, Review.redo)

    @router.post("/texts/{key}/doubts")
    async def doubts(key: str, action: Action) -> Response:
        return await change(key, action, Review.questions)

    return router


def error_page(message: str, status: int) -> Response:
    """For a browser that asked for a page."""
    body = f'<main><p role="alert">{safe(message)}</p><a href="/">All texts</a></main>'
    return _html(_page("congruo", body), status)


def _html(page: str, status: int = 200) -> Response:
    return Response(page.encode(errors="replace"), status, media_type="text/html")


def _page(title: str, body: str, *scripts: str) -> str:
    tags = "".join(f'<script src="/static/{name}.js"></script>' for name in scripts)
    return f"{opening(title, _HEAD)}{body}{tags}</body></html>\n"


def _template(name: str, **parts: str) -> str:
    return (_OWN / f"{name}.html").read_text("utf-8").format(**parts)


def _home(shelf: Shelf) -> str:
    def listing(heading: str, texts: dict[str, Text]) -> str:
        rows = "".join(
            f'<li><a href="/texts/{key}">{safe(text.title)}</a> '
            f"<small>{safe(str(text.path)) if text.path.exists() else 'not saved'}</small></li>"
            for key, text in texts.items()
        )
        return f"<h2>{heading}</h2><ul>{rows}</ul>" if rows else ""

    texts = listing("Files", shelf.given) + listing("Pasted texts", shelf.pasted)
    languages = "".join(f"<option>{lang}</option>" for lang in LANGUAGES)
    return _page("congruo", _template("home", texts=texts, languages=languages), "dialogs", "home")


def _review(key: str, review: Review) -> str:
    view = review.now.view
    links = "".join(f'<a href="/texts/{key}/download/{name}">{name}</a>' for name in FORMATS)
    panel = _template("panel", state=safe(json.dumps(review.state())))
    body = "".join(section(view, _template("tools", downloads=links), beside=panel))
    scripts = ("page", "dialogs", "selection", "review")
    return _page(view.document.id or "Text", body + _template("dialogs"), *scripts)
