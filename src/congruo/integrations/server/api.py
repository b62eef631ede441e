"""The routes for programs. Each takes one request or a list of them, and answers alike."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from congruo import __version__
from congruo.coref.decoding.corrections import combined, parts_of
from congruo.coref.lang import LANGUAGES
from congruo.coref.resolver import check_length
from congruo.coref.results.choices import DEFAULT_CHUNK, check_chunk_size
from congruo.coref.results.resolution import Resolution
from congruo.document import Document, Link, Mention
from congruo.errors import CongruoError, require_choice
from congruo.formats.results import json_line, to_record
from congruo.integrations.server.models import Outcome
from congruo.integrations.server.worker import Text, Worker

MAX_BATCH = 10_000
ONE, MANY = "one request", "a list of requests"
Json = dict[str, Any]
_EXAMPLE = "Ida Roth lost her key. She found it in the garden."
_REFUSALS: dict[int | str, Json] = {
    413: {"description": "The body is too large."},
    422: {"description": "A bad request. `detail` gives the cause."},
    503: {"description": "The queue is full. Try again."},
}


class Resolve(BaseModel):
    """A text, and how to read it."""

    model_config = ConfigDict(extra="forbid")

    text: str
    id: str | int | None = Field(None, description="Comes back in the answer.")
    lang: str | None = Field(None, description="de or en. By default the server's, or detected.")
    markup: Literal["markdown", "html", "tei"] | None = None
    corrections: Json | None = Field(None, description="As in a corrections file.")

    def answer(self, document: Resolution) -> Json:
        return to_record(document)

    def check(self) -> None:
        """Refuse what is wrong before it waits in the queue."""
        if self.lang is not None:
            require_choice("language", self.lang, LANGUAGES)

    def work(self, label: str) -> Text:
        """`label` opens the message of a fault."""

        def answer(outcome: Outcome) -> str:
            about = {"id": self.id, "lang": outcome.document.lang, "warnings": outcome.warnings}
            return json_line(self.answer(outcome.document) | about)

        document = Document(self.text, self.lang, markup=self.markup)
        try:
            self.check()
            check_length(document)
            parts = parts_of(self.corrections) if self.corrections else []
        except (CongruoError, TypeError) as error:
            raise CongruoError(f"{label}{error}") from None
        return Text(document, combined(part for part, _ in parts) if parts else None, answer, label)


class Rewrite(Resolve):
    """A text, and the options of `doc.rewrite`."""

    min_confidence: float | None = Field(None, ge=0, le=1)
    descriptions: bool = False
    possessives: bool = True
    first_only: bool = False
    annotate: bool = False

    def _choices(self) -> Json:
        return self.model_dump(exclude=set(Resolve.model_fields))

    def answer(self, document: Resolution) -> Json:
        return document.rewrite(**self._choices()).record()


class Chunk(Rewrite):
    """A text, and the options of `doc.chunks`."""

    max_characters: int = DEFAULT_CHUNK
    descriptions: bool = True
    first_only: bool = True

    def check(self) -> None:
        super().check()
        check_chunk_size(self.max_characters)

    def answer(self, document: Resolution) -> Json:
        return {"chunks": [chunk.record() for chunk in document.chunks(**self._choices())]}


class Explain(Resolve):
    """A text and two mentions: each its words, as "she" or "she#2", or its [start, end]."""

    first: str | tuple[int, int]
    second: str | tuple[int, int]

    def answer(self, document: Resolution) -> Json:
        why = document.explain(self.first, self.second)
        return {key: _plain(value) for key, value in vars(why).items()} | {"explanation": str(why)}


def _plain(value: Any) -> Any:
    match value:
        case Mention(start=start, end=end, text=text):
            return {"start": start, "end": end, "text": text}
        case Link():
            return {key: _plain(part) for key, part in value._asdict().items()}
        case list():
            return list(map(_plain, value))
    return value


def _one_or_many(kind: Any, **example: Any) -> Any:
    many = Annotated[list[kind], Field(max_length=MAX_BATCH), Tag(MANY)]
    which = Discriminator(lambda body: MANY if isinstance(body, list) else ONE)
    either = Annotated[Annotated[kind, Tag(ONE)] | many, which]
    return Annotated[either, Body(examples=[{"text": _EXAMPLE, **example}])]


def api(worker: Worker) -> APIRouter:
    """The routes, over a worker."""
    router = APIRouter()

    def route(kind: type[Resolve], summary: str, **example: Any) -> None:
        async def endpoint(body: Any) -> Response:
            return Response(await _answer(worker, body), media_type="application/json")

        endpoint.__annotations__["body"] = _one_or_many(kind, **example)
        name = kind.__name__.lower()
        about = {"name": name, "summary": summary, "operation_id": name, "responses": _REFUSALS}
        router.add_api_route(f"/{name}", endpoint, methods=["POST"], **about)  # type: ignore[arg-type]

    route(Resolve, "Find a text's entities, as `congruo resolve --format json` does")
    route(Rewrite, "Replace its pronouns by names")
    route(Chunk, "Cut it into rewritten pieces that can be read alone", max_characters=40)
    route(Explain, "Say why two mentions are one entity, or are not", first="Ida", second="she")

    @router.get("/health", summary="The models that are loaded, and the requests in the queue")
    async def health() -> Json:
        about = {"version": __version__, "models": worker.models.names, "queue": worker.requests}
        return {"status": "ok", **about}

    return router


async def _answer(worker: Worker, body: Resolve | Sequence[Resolve]) -> str:
    if isinstance(body, Resolve):
        return (await worker.resolve([body.work("")]))[0]
    texts = [request.work(f"[{number}]: ") for number, request in enumerate(body)]
    return f"[{','.join(await worker.resolve(texts))}]\n"
