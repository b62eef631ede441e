"""What a word means out of context: a vector, a semantic class and a natural gender.

German and English words lie in one vector space, which lets a model carry what it learns from
one language to the other. `tools/build_lexicon.py` makes the tables.
"""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

CLASSES = (
    "person",
    "group",
    "place",
    "artifact",
    "animal",
    "matter",
    "time",
    "event",
    "message",
    "quantity",
    "abstract",
)
GENDERS = ("male", "female")
TRAITS = CLASSES + GENDERS
LEXICON = "lexicon.npz"
_WIDTH = 160  # of a vector
_SHORTEST_STEM = 4


class _Table(NamedTuple):
    rows: dict[str, int]
    codes: NDArray[np.uint8]
    codebook: NDArray[np.float32]
    traits: NDArray[np.float32]


class Lexicon:
    """A word table, read on first use. Row 0 stands for every unknown word and holds zeros."""

    def __init__(self, path: Path | None) -> None:
        self.path = path

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_lexicon, (self.path,)

    @functools.cached_property
    def _table(self) -> _Table:
        if self.path is None:
            return _Table(
                {},
                np.zeros((1, 1), np.uint8),
                np.zeros((1, 1, _WIDTH), np.float32),
                np.zeros((1, len(TRAITS)), np.float32),
            )
        with np.load(self.path, allow_pickle=False) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            return _Table(
                {word: row for row, word in enumerate(words) if row},
                stored["codes"],
                stored["codebook"].astype(np.float32),
                stored["traits"].astype(np.float32) / 100,
            )

    @functools.cached_property
    def traits(self) -> NDArray[np.float32]:
        """A row for each word, and a column for each of TRAITS."""
        return self._table.traits

    def row(self, word: str, compounds: bool = False) -> int:
        """Find a word in any case, else its last part, which heads a compound."""
        rows = self._table.rows
        found = rows.get(word) or rows.get(word.lower()) or rows.get(word.capitalize())
        if found:
            return found
        if "-" in word.strip("-"):
            return self.row(word.strip("-").rpartition("-")[2], compounds)
        if compounds:
            for start in range(max(3, len(word) - 30), len(word) - _SHORTEST_STEM + 1):
                if found := rows.get(word[start:].capitalize()):
                    return found
        return 0

    def vectors(self, rows: NDArray[np.integer]) -> NDArray[np.float32]:
        """Decode the rows' product-quantised vectors, which have about unit length."""
        parts, _, width = self._table.codebook.shape
        vectors: NDArray[np.float32] = self._table.codebook[
            np.arange(parts), self._table.codes[rows]
        ]
        vectors = vectors.reshape(len(rows), parts * width)
        vectors[rows == 0] = 0
        return vectors


@functools.cache
def shared_lexicon(path: Path | None) -> Lexicon:
    """One for all models of a language."""
    return Lexicon(path)
