"""Mention heads from Universal Dependencies trees."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.formats.conllu import DEPREL, DEPS, HEAD, ID, UPOS, ConlluDocument


class Trees:
    """A document's dependency trees. They are `present` where DEPREL is filled."""

    def __init__(self, document: ConlluDocument) -> None:
        self._rows = document.nodes
        self.present = any(row[DEPREL] != "_" for row in self._rows)
        self._parents: list[int | None] = []
        for block in document.blocks if self.present else ():
            nodes = block.nodes
            index = {row[ID]: len(self._parents) + k for k, row in enumerate(nodes)}
            self._parents += [
                index.get(row[DEPS].partition(":")[0] if "." in row[ID] else row[HEAD])
                for row in nodes
            ]

    def head(self, nodes: Sequence[int]) -> int:
        """The mention's highest node. Words beat punctuation and empty nodes; ties go left."""
        inside = set(nodes)
        tops = [node for node in nodes if self._parents[node] not in inside] or nodes
        return min(tops, key=self._rank)

    def _rank(self, node: int) -> tuple[bool, bool, int, int]:
        row = self._rows[node]
        above, seen = self._parents[node], set()
        while above is not None and above not in seen:
            seen.add(above)
            above = self._parents[above]
        return row[UPOS] == "PUNCT" or row[DEPREL] == "punct", "." in row[ID], len(seen), node
