"""A document transformer for LangChain."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from congruo.coref.results.choices import DEFAULT_CHUNK
from congruo.errors import require_extra
from congruo.integrations.splitting import Splitter, entity_names

require_extra("langchain", "The adapter for LangChain", "langchain_core")

from langchain_core.documents import BaseDocumentTransformer, Document  # noqa: E402


class CongruoTransformer(BaseDocumentTransformer):
    """Cuts documents into chunks that can be read alone. `choices` are those of `chunks`.

    A chunk has its document's metadata, `start_index` and `end_index` in that document, and the
    names of its `entities` if there are any: some vector stores refuse an empty list.
    """

    def __init__(
        self,
        model: str = "auto",
        max_characters: int = DEFAULT_CHUNK,
        markup: str | None = None,
        **choices: Any,
    ) -> None:
        self._split = Splitter(model, max_characters, markup, choices)

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        pieces = []
        for number, document in enumerate(documents, 1):
            name = str(document.metadata.get("source") or document.id or f"document {number}")
            for chunk in self._split(document.page_content, name):
                own: dict[str, Any] = {"start_index": chunk.start, "end_index": chunk.end}
                own |= {"entities": names} if (names := entity_names(chunk)) else {}
                pieces.append(Document(chunk.text, metadata=deepcopy(document.metadata) | own))
        return pieces
