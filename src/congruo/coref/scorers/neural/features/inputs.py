"""A document's arrays, ready for the network."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.scorers.neural.backend import Array
from congruo.coref.scorers.neural.encoder.context import Context
from congruo.coref.scorers.neural.features.symbols import markable_symbols, word_symbols
from congruo.coref.scorers.neural.features.table import Column, Table


class Inputs(NamedTuple):
    """What the network reads. Symbol 0 is any that the model does not know."""

    word_symbols: Column
    word_rows: Column
    symbols: Column  # of the markables, as are the rest
    traits: NDArray[np.float32]
    anchors: Column  # head, first word, last word, governor
    texts: Sequence[int]  # where each text starts, and the last one ends: training packs several
    context: Array = None  # a pretrained encoder's vector for each word

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        table: Table,
        vocabulary: Mapping[str, int],
        context: Context | None,
        generation: int,
    ) -> Inputs:
        """Number a document's symbols."""
        return cls(
            _numbered(word_symbols(analysis, generation), vocabulary),
            table.rows,
            _numbered(markable_symbols(analysis, generation), vocabulary),
            table.traits,
            np.stack([table.head, table.left, table.right, table.governor], axis=1),
            [0, len(table.rows)],
            context.vectors if context else None,
        )


def _numbered(rows: Iterator[tuple[str, ...]], vocabulary: Mapping[str, int]) -> Column:
    """Row by row, since a book's symbols would take a tenth of a gigabyte as strings."""
    first = next(rows)
    numbers = map(vocabulary.get, chain(first, chain.from_iterable(rows)), repeat(0))
    return np.fromiter(numbers, np.int32).reshape(-1, len(first))
