"""Cut a document into the windows that an encoder reads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.syntax import Token
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.scorers.neural.encoder.pieces import Pieces
from congruo.coref.scorers.neural.features.table import Column

BAND = 40  # attention is kept between a markable and this many before it


class Window(NamedTuple):
    """Some pieces. Their first words repeat the end of the window before, and the rest are new."""

    pieces: list[int]
    first: int  # the first new word
    edges: Column  # where each new word's pieces begin, and the last one's end
    markables: NDArray[np.intp]  # those that lie inside
    bounds: Column  # rows: where the pieces of each one's name begin, of its head, and their end

    def pairs(self) -> tuple[NDArray[np.intp], ...]:
        """Each new markable with those in its band, by their places here, and the gaps between."""
        gaps = self.markables[:, None] - 1 - self.markables
        a, b = np.nonzero((gaps >= 0) & (gaps < BAND) & (self.bounds[1, :, None] >= self.edges[0]))
        return a, b, gaps[a, b]


def cut_windows(analysis: Analysis, cutter: Pieces, size: int, overlap: int) -> Iterator[Window]:
    """Windows of at most `size` pieces, of which about `overlap` are not new."""
    pieces, starts = cutter.split(analysis.parse.tokens)
    heads = np.array([m.head.index for m in analysis.markables])
    # A pronoun may attend to any word of a name.
    firsts = np.array([max(m.left, m.head.entity_start) for m in analysis.markables])
    firsts = np.where([m.head.entity_start >= 0 for m in analysis.markables], firsts, heads)
    for low, new, high in _stretches(analysis.parse.tokens, starts, size, overlap):
        inside = np.flatnonzero((firsts >= low) & (heads < high))
        bounds = starts[np.stack([firsts[inside], heads[inside], heads[inside] + 1])] - starts[low]
        edges = starts[new : high + 1] - starts[low]
        yield Window(pieces[starts[low] : starts[high]], new, edges, inside, bounds)


def _stretches(
    tokens: Sequence[Token], starts: Column, size: int, overlap: int
) -> Iterator[tuple[int, int, int]]:
    """A window's first word, its first new word and its end, at sentence breaks if it can."""
    opens = np.flatnonzero(np.diff([token.sentence for token in tokens], prepend=-1))
    low = new = 0
    while new < len(tokens):
        high = int(np.searchsorted(starts, starts[low] + size, side="right")) - 1
        if high < len(tokens):
            last = int(opens[np.searchsorted(opens, high, side="right") - 1])
            high = last if starts[last] - starts[low] > size * 0.7 else high
        yield low, new, high
        low, new = int(np.searchsorted(starts, starts[high] - overlap)), high
