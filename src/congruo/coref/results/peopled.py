"""The people of a result."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from congruo.coref.results.characters import find_characters
from congruo.coref.results.presented import Presented
from congruo.document import Character

if TYPE_CHECKING:
    import networkx as nx


class Peopled(Presented):
    """The part of a result that tells of its characters."""

    @cached_property
    def characters(self) -> list[Character]:
        """The people of the text, the most often mentioned first."""
        return find_characters(self, self._evidence.analysis, self._chains, self._namer)

    def network(
        self, by: str = "conversation", *, chapter: int | None = None, directed: bool = False
    ) -> nx.Graph:
        """A NetworkX graph whose nodes are the characters' names.

        A node has `entity`, `mentions` and `words_spoken`, and an edge has a `weight`.

        Args:
            by: "conversation" counts the quotations that one says to the other, and
                "co-occurrence" the paragraphs that mention both.
            chapter: Only this one, counted from 1, and the characters who are in it.
            directed: Let edges run from speaker to addressee.
        """
        from congruo.coref.results.network import network

        return network(self, self.characters, by, chapter, directed)
