"""What a word means out of context: a vector, a semantic class and a natural gender.

German and English words lie in one vector space, which lets a model carry what it learns from
one language to the other. `tools/build_lexicon.py` makes the tables.
"""

from __future__ import annotations

from pathlib import Path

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
_SHORTEST_STEM = 4


class Lexicon:
    """A word table. Row 0 stands for every unknown word and holds zeros."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with np.load(path, allow_pickle=False) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            self._codes = stored["codes"]
            self._codebook = stored["codebook"].astype(np.float32)
            self.traits: NDArray[np.float32] = stored["traits"].astype(np.float32) / 100
        self._rows = {word: row for row, word in enumerate(words) if row}

    def row(self, word: str, compounds: bool = False) -> int:
        """Find a word in any case, else its last part, which heads a compound."""
        rows = self._rows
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
        parts, _, width = self._codebook.shape
        vectors: NDArray[np.float32] = self._codebook[np.arange(parts), self._codes[rows]]
        vectors = vectors.reshape(len(rows), parts * width)
        vectors[rows == 0] = 0
        return vectors
