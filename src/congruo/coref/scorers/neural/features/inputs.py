"""A document's arrays, ready for the network."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.scorers.neural.encoder.context import Context
from congruo.coref.scorers.neural.features.symbols import markable_symbols, word_symbols
from congruo.coref.scorers.neural.features.table import Column, Table

SPECIFIC_COLUMNS = 3  # the last ones of both kinds of symbols


class Inputs(NamedTuple):
    """What the network reads. Symbol 0 is any that the model does not know."""

    word_symbols: Column
    word_rows: Column
    symbols: Column  # of the markables, as are the rest
    traits: NDArray[np.float32]
    anchors: Column  # head, first word, last word, governor
    context: NDArray[np.float16] | None = None  # a pretrained encoder's vector for each word

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        table: Table,
        vocabulary: Mapping[str, int],
        context: Context | None,
    ) -> Inputs:
        """Number a document's symbols."""
        return cls(
            _numbered(word_symbols(analysis), vocabulary),
            table.rows,
            _numbered(markable_symbols(analysis), vocabulary),
            table.traits,
            np.stack([table.head, table.left, table.right, table.governor], axis=1),
            context.vectors if context else None,
        )


def _numbered(rows: Iterable[tuple[str, ...]], vocabulary: Mapping[str, int]) -> Column:
    listed = list(rows)
    numbers = map(vocabulary.get, chain.from_iterable(listed), repeat(0))
    return np.fromiter(numbers, np.int32).reshape(len(listed), -1)
