"""Numbers that describe a markable beside each of its candidates. None depends on the language."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.lexicon import CLASSES
from congruo.coref.lang.readings import PLURAL, SINGULAR
from congruo.coref.scorers.neural.encoder.context import Context
from congruo.coref.scorers.neural.features.table import Column, Table

Features = Iterator[NDArray[Any]]


def pair_features(
    table: Table, block: range, candidates: Column, context: Context | None, generation: int
) -> NDArray[np.float32]:
    """An array of markables x candidates x features. Stored models rely on their order."""
    i = np.arange(block.start, block.stop)[:, None]
    j = np.maximum(candidates, 0).astype(np.intp)
    groups = (
        _distance,
        _strings,
        _syntax,
        _agreement,
        _voices,
        _meaning,
        *[_setting] * (generation > 1),
    )
    columns = [column for group in groups for column in group(table, i, j)]
    features = np.moveaxis(np.array(columns, np.float32), 0, -1)
    if context is not None:
        features = np.concatenate([features, context.pair_features(table, block, candidates)], -1)
    return np.ascontiguousarray(features)


def _same(first: Column, second: Column) -> NDArray[np.bool_]:
    return (first == second) & (first > 0)


def _scaled(distance: NDArray[Any]) -> NDArray[np.float32]:
    """A logarithm that stops at distances longer than training documents have."""
    return np.log1p(np.minimum(np.abs(distance), 2000).astype(np.float32)) / 3


def _rank(matches: NDArray[np.bool_]) -> Features:
    """Whether a candidate is the nearest that matches, and how many nearer ones match."""
    nearer: NDArray[np.intp] = np.cumsum(matches, axis=1) - matches
    yield matches & (nearer == 0)
    yield _scaled(nearer)


def _distance(t: Table, i: Any, j: Any) -> Features:
    sentences = t.sentence[i] - t.sentence[j]
    yield _scaled(np.minimum(i - j, 600))
    yield _scaled(t.head[i] - t.head[j])
    yield _scaled(np.minimum(sentences, 100))
    yield from (sentences == distance for distance in range(3))
    yield (t.left[i] > t.right[j]) & (t.left[i] - t.right[j] <= 2)


def _overlap(ours: Column, theirs: Column) -> Features:
    """For two sets of words: whether they share one, and whether each has one to itself."""
    equal: Any = np.array([[_same(a, b) for b in theirs] for a in ours])
    yield equal.any(axis=(0, 1))
    only_ours = ((ours > 0) & ~equal.any(axis=1)).any(axis=0)
    only_theirs = ((theirs > 0) & ~equal.any(axis=0)).any(axis=0)
    yield from (only_ours, only_theirs, only_ours & only_theirs)


def _strings(t: Table, i: Any, j: Any) -> Features:
    for column in (t.stem, t.form, t.text, t.content, t.ending, t.long_ending, t.beginning):
        yield _same(column[i], column[j])
    yield from _rank(_same(t.stem[i], t.stem[j]))
    yield _same(t.capitals[i], t.initials[j]) | _same(t.initials[i], t.capitals[j])
    yield from _overlap(t.names[:, i], t.names[:, j])
    yield from _overlap(t.modifiers[:, i], t.modifiers[:, j])
    yield _same(t.stem[i], t.modifiers[:, j]).max(axis=0)
    yield _same(t.modifiers[:, i], t.stem[j]).max(axis=0)
    yield _same(t.stem[i], t.alias[j]) | _same(t.alias[i], t.stem[j])
    for column in (t.numeral, t.owner):
        yield _same(column[i], column[j])
        yield (column[i] != column[j]) & (column[i] > 0) & (column[j] > 0)
    yield _same(t.preposition[i], t.preposition[j])
    yield _same(t.verb[i], t.verb[j])


def _syntax(t: Table, i: Any, j: Any) -> Features:
    yield t.clause[i] == t.clause[j]
    yield (t.governor[i] == t.governor[j]) & t.argument[i] & t.argument[j]
    yield (t.left[j] <= t.head[i]) & (t.head[i] <= t.right[j])
    yield (t.clause_left[j] <= t.head[i]) & (t.head[i] <= t.clause_right[j])
    yield (t.clause_left[i] <= t.head[j]) & (t.head[j] <= t.clause_right[i])
    yield (t.parent[i] == t.parent[j]) & (t.parent[i] >= 0)
    yield t.role[i] == t.role[j]
    for link in (t.parent, t.subject, t.outer_subject, t.described, t.apposed, t.predicated):
        yield link[i] == j


def _agreement(t: Table, i: Any, j: Any) -> Features:
    ours, theirs = t.likely[i], t.likely[j]
    agrees = (ours & theirs) > 0
    one_number = ((ours & theirs & PLURAL) > 0) | ((ours & SINGULAR > 0) & (theirs & SINGULAR > 0))
    one_person = (t.person[i] == t.person[j]) | (t.person[i] == 0) | (t.person[j] == 0)
    # Gender binds a pronoun; two nouns for one thing may differ in it.
    pronoun = t.is_pronoun[i] | t.is_pronoun[j]
    yield from (agrees & pronoun, ~agrees & pronoun, one_number, one_person)
    yield (t.readings[i] & t.readings[j]) == 0
    yield _same(t.family[i], t.family[j])
    yield from _rank(agrees & one_person & ~t.minor[j])
    yield from _rank(agrees & one_person & t.is_subject[j])


def _voices(t: Table, i: Any, j: Any) -> Features:
    turns = np.where((t.voice[i] > 0) & (t.voice[j] > 0), t.voice[i] - t.voice[j], -1)
    yield t.voice[i] == t.voice[j]
    yield from (
        turns == 1,
        turns == 2,
        (turns > 0) & (turns % 2 == 0),
        (turns > 0) & (turns % 2 == 1),
    )
    yield from (t.speaker[i] == j, t.speaker[j] == i, t.addressee[i] == j)
    speaker, addressee, own = t.speaker_name, t.addressee_name, t.own_name
    yield (speaker[i] != speaker[j]) & (speaker[i] > 0) & (speaker[j] > 0)
    for ours, theirs in (
        (speaker, speaker),
        (speaker, addressee),
        (addressee, speaker),
        (addressee, addressee),
        (speaker, own),
        (addressee, own),
        (own, speaker),
    ):
        yield _same(ours[i], theirs[j])


def _setting(t: Table, i: Any, j: Any) -> Features:
    """Brackets, forms of address, people's names, and the standing of the candidate."""
    yield t.glossed[i] == j
    yield (t.called[i] == j) | (t.called[j] == i)
    for column in (*t.person_names, *t.grammar):
        yield _same(column[i], column[j])
        yield (column[i] != column[j]) & (column[i] > 0) & (column[j] > 0)
    yield t.parent[j] == i
    yield t.subject[j] == i
    yield _same(t.stem[t.parent[i]], t.stem[t.parent[j]]) & (t.parent[i] >= 0) & (t.parent[j] >= 0)


def _meaning(t: Table, i: Any, j: Any) -> Features:
    used, where = np.unique(np.hstack([i, j]), return_inverse=True)
    where = where.reshape(len(i), -1)
    classes = len(CLASSES)
    for vectors in (
        t.head_vectors(used),
        t.phrase_vectors(used),
        t.lexicon.vectors(t.rows[t.governor[used]]),
        t.traits[used, :classes],
        t.traits[used, classes : classes + 1] - t.traits[used, classes + 1 :],
    ):
        yield np.take_along_axis(vectors[where[:, 0]] @ vectors.T, where[:, 1:], axis=1)
