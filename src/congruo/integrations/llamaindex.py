"""A transformation for LlamaIndex."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import pairwise
from typing import Any

from congruo.coref.results.choices import DEFAULT_CHUNK
from congruo.errors import require_extra
from congruo.integrations.splitting import Splitter, entity_names

require_extra("llamaindex", "The adapter for LlamaIndex", "llama_index")

from llama_index.core.node_parser.node_utils import build_nodes_from_splits  # noqa: E402
from llama_index.core.schema import (  # noqa: E402
    BaseNode,
    NodeRelationship,
    TextNode,
    TransformComponent,
)


class CongruoTransformation(TransformComponent):
    """Cuts documents into nodes that can be read alone. Further options are those of `chunks`.

    A node has its document's metadata, and the names of its `entities` if there are any.
    `start_char_idx` and `end_char_idx` index the document.
    """

    # These are fields, so that a pipeline's cache notices a change.
    model: str = "auto"
    max_characters: int = DEFAULT_CHUNK
    markup: str | None = None
    choices: dict[str, Any]

    def __init__(
        self,
        model: str = "auto",
        max_characters: int = DEFAULT_CHUNK,
        markup: str | None = None,
        **choices: Any,
    ) -> None:
        choices |= choices.pop("choices", {})  # as `from_dict` gives them
        Splitter(model, max_characters, markup, choices)  # so that a fault shows at once
        fields: dict[str, Any] = {"model": model, "max_characters": max_characters}
        super().__init__(**fields | {"markup": markup, "choices": choices})

    @classmethod
    def class_name(cls) -> str:
        return "CongruoTransformation"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        split = Splitter(self.model, self.max_characters, self.markup, self.choices)
        return [piece for node in nodes for piece in _pieces(node, split)]


def _pieces(node: BaseNode, split: Splitter) -> list[TextNode]:
    chunks = split(node.get_content(), str(node.metadata.get("file_name") or node.node_id))
    pieces = build_nodes_from_splits([chunk.text for chunk in chunks], node)
    offset = getattr(node, "start_char_idx", None) or 0  # it is a piece itself
    for piece, chunk in zip(pieces, chunks, strict=True):
        piece.start_char_idx, piece.end_char_idx = offset + chunk.start, offset + chunk.end
        names = entity_names(chunk)
        piece.metadata = deepcopy(node.metadata) | ({"entities": names} if names else {})
        piece.embedding = None
        if node.source_node is not None:
            piece.relationships[NodeRelationship.SOURCE] = node.source_node
    for before, after in pairwise(pieces):
        before.relationships[NodeRelationship.NEXT] = after.as_related_node_info()
        after.relationships[NodeRelationship.PREVIOUS] = before.as_related_node_info()
    return pieces
