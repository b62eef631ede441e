"""The pairs in a window of three sentences, with the features of the paper's Table 1."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.lexicon import CLASSES
from congruo.coref.mentions.markable import Markable
from congruo.coref.scorers.neural.features.symbols import bucket

WINDOW = 3  # sentences, the anaphor's own included
_MOST_IN_WINDOW = 200  # markables; a text without sentence breaks stays linear
_PROMINENCE = {"subj": 3, "obj": 2, "iobj": 2}
Indices = NDArray[np.intp]


def window_pairs(markables: Sequence[Markable], admitted: NDArray[np.bool_]) -> tuple[Indices, ...]:
    """The earlier and the later markable of each pair."""
    which = np.flatnonzero(admitted)
    sentences = np.maximum.accumulate([markables[k].head.sentence for k in which.tolist()])
    places = np.arange(len(which))
    firsts = np.maximum(
        np.searchsorted(sentences, sentences - WINDOW + 1), places - _MOST_IN_WINDOW
    )
    later = np.repeat(places, places - firsts)
    earlier = later + np.arange(len(later)) - np.cumsum(places - firsts)[later]
    return which[earlier], which[later]


def pair_vectors(
    markables: Sequence[Markable],
    admitted: NDArray[np.bool_],
    pairs: tuple[Indices, ...],
    number: Callable[[str], int],
) -> NDArray[np.int32]:
    """A row per pair. `number` gives each symbol its code.

    The columns: part of speech, grammatical function, a pronoun's form, salience and semantic
    class of the earlier markable; the same of the later; distance in sentences and in markables;
    parallel functions; matching heads; and the side of the pronoun.
    """
    i, j = pairs
    own = np.array([[number(symbol) for symbol in row] for row in _own(markables)], np.int32)
    sentence = np.array([m.head.sentence for m in markables])
    head = np.unique([m.stem for m in markables], return_inverse=True)[1]
    pronoun = np.array([m.pronoun is not None for m in markables])
    place = np.cumsum(admitted)
    shared = [
        sentence[j] - sentence[i],
        np.minimum(place[j] - place[i], 30),
        own[i, 1] == own[j, 1],
        head[i] == head[j],
        2 * pronoun[i] + pronoun[j],
    ]
    return np.column_stack([own[i], own[j], *shared]).astype(np.int32)


def _own(markables: Sequence[Markable]) -> Iterator[tuple[str, ...]]:
    """The paper leaves salience undefined. Here it is a head's uses so far, weighted by role."""
    salience: Counter[str] = Counter()
    for m in markables:
        if m.pronoun:
            yield m.head.tag, m.role, m.head.lower, "-", "-"
            continue
        salience[m.stem] += _PROMINENCE.get(m.role, 1)
        likeliest = max(CLASSES, key=m.traits.__getitem__)
        tag = "coordination" if m.kind == "coordination" else m.head.tag
        yield tag, m.role, "-", str(bucket(salience[m.stem])), likeliest * (m.traits[likeliest] > 0)
