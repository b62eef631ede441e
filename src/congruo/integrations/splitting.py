"""What the adapters for LangChain and LlamaIndex share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from congruo.coref.results.choices import Choices, check_chunk_size
from congruo.document import Document
from congruo.errors import CongruoError, require_choice, warn
from congruo.formats.markup import MARKUPS
from congruo.integrations.jobs import Job

if TYPE_CHECKING:
    from congruo.coref.results.chunking import Chunk


class Splitter:
    """Cuts texts into chunks. It pickles without its model, which each process loads once."""

    def __init__(
        self, model: str, max_characters: int, markup: str | None, choices: Mapping[str, Any]
    ) -> None:
        check_chunk_size(max_characters)
        for name in choices:
            require_choice("option", name, vars(Choices()))
        Choices(**choices)
        if markup is not None:
            require_choice("markup", markup, MARKUPS)
        self._markup = markup
        self._job = Job(
            model=model, rewrite=True, choices=tuple(choices.items()), max_characters=max_characters
        )

    def __call__(self, text: str, name: str) -> Sequence[Chunk]:
        """`name` is for messages."""
        result = self._job(Document(text, id=name, markup=self._markup))
        for message in result.warnings:
            warn(f"{name}: {message}")
        if result.fault:
            raise CongruoError(f"{name}: {result.fault.removeprefix(f'{name}: ')}")
        return result.chunks


def entity_names(chunk: Chunk) -> list[str]:
    """Plain strings, which vector stores can filter by."""
    return list(dict.fromkeys(entity.name for entity in chunk.entities if entity.name))
