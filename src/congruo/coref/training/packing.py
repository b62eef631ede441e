"""Pack short texts together, so that each training step sees about as many words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.scorers.neural.features.boundaries import Boundaries
from congruo.coref.scorers.neural.features.inputs import Inputs
from congruo.coref.training.examples import Example

STEP_WORDS = 1000  # at the least, where the corpus has enough for _FEWEST_STEPS
_FEWEST_STEPS = 20


def packed(examples: Iterable[Example], total: int) -> Iterator[Example]:
    """Join neighbours, of a corpus with `total` words."""
    pack, words = [], 0
    for example in examples:
        pack.append(example)
        if (words := words + example.words) >= min(STEP_WORDS, total // _FEWEST_STEPS):
            yield _joined(pack)
            pack, words = [], 0
    if pack:
        yield _joined(pack)


def _joined(pack: Sequence[Example]) -> Example:
    if len(pack) == 1:
        return pack[0]
    words = np.cumsum([0, *(example.words for example in pack)]).tolist()
    markables = np.cumsum([0, *(len(example.entities) for example in pack)]).tolist()
    inputs = [example.inputs for example in pack]
    return Example(
        inputs=Inputs(
            word_symbols=np.concatenate([one.word_symbols for one in inputs]),
            word_rows=np.concatenate([one.word_rows for one in inputs]),
            symbols=np.concatenate([one.symbols for one in inputs]),
            traits=np.concatenate([one.traits for one in inputs]),
            anchors=_shifted([one.anchors for one in inputs], words),
            texts=words,
            context=None
            if inputs[0].context is None
            else np.concatenate([one.context for one in inputs]),
        ),
        lexicon=pack[0].lexicon,
        candidates=_shifted([example.candidates for example in pack], markables),
        features=np.concatenate([example.features for example in pack]),
        profiles=np.concatenate([example.profiles for example in pack]),
        entities=_shifted([example.entities for example in pack], markables),
        in_chain=np.concatenate([example.in_chain for example in pack]),
        spanned=_shifted([example.spanned for example in pack], markables),
        sides=[_joined_side([example.sides[side] for example in pack], words) for side in (0, 1)],
        edges=np.hstack([example.edges for example in pack]),
        windows=[
            window._replace(
                first=window.first + words[k], markables=window.markables + markables[k]
            )
            for k, example in enumerate(pack)
            for window in example.windows
        ],
        scale=pack[0].scale,
        targets=None
        if pack[0].targets is None
        else np.concatenate([example.targets for example in pack]),
    )


def _joined_side(sides: Sequence[Boundaries], words: list[int]) -> Boundaries:
    return Boundaries(
        _shifted([side.words for side in sides], words),
        _shifted([side.beyond for side in sides], words),
        np.concatenate([side.allowed for side in sides]),
        np.concatenate([side.features for side in sides]),
    )


def _shifted(indices: Sequence[NDArray[Any]], offsets: list[int]) -> NDArray[Any]:
    """-1 stays what it is."""
    parts = zip(indices, offsets, strict=False)
    return np.concatenate([np.where(part >= 0, part + offset, part) for part, offset in parts])
