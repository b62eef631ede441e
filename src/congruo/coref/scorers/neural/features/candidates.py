"""Choose each markable's candidate antecedents: the likeliest near ones, and far ones by index."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from congruo.coref.scorers.neural.features.table import Column, Table

CANDIDATES = 40
WINDOW = 320  # markables, or about a thousand words
_FAR_PRIORITY = 2.0


def far_candidates(table: Table) -> Column:
    """For each markable, earlier ones that share its head, text, names or voice, however far."""
    same_stem = _previous(table.stem)
    name = table.names.max(axis=0, initial=0)
    columns = [
        same_stem,
        np.where(same_stem >= 0, same_stem[same_stem], -1),
        _previous(table.stem, earliest=True),
        _previous(table.text),
        _previous(table.content),
        _previous(name),
        _previous(table.family.astype(np.int64) << 32 | table.speaker_name * table.is_pronoun),
        _previous_with_name(table.names),
    ]
    far = np.sort(np.stack(columns, axis=1), axis=1)
    far[:, 1:][far[:, 1:] == far[:, :-1]] = -1
    return far


def _previous(keys: NDArray[np.integer], earliest: bool = False) -> Column:
    """The latest (or earliest) index before each with the same non-zero key, or -1."""
    seen: dict[int, int] = {}
    found = []
    for index, key in enumerate(keys.tolist()):
        found.append(seen.get(key, -1))
        if key and not (earliest and key in seen):
            seen[key] = index
    return np.array(found, np.int32)


def _previous_with_name(names: Column) -> Column:
    seen: dict[int, int] = {}
    found = np.full(names.shape[1], -1, np.int32)
    for index in np.flatnonzero(names[0]).tolist():
        own = [name for name in names[:, index].tolist() if name]
        found[index] = max(seen.get(name, -1) for name in own)
        seen.update(dict.fromkeys(own, index))
    return found


def candidates(table: Table, far: Column, block: range) -> Column:
    """CANDIDATES indices for each markable of a block, nearest first, padded with -1."""
    t = table
    i = np.arange(block.start, block.stop, dtype=np.int32)[:, None]
    j = np.arange(max(0, block.start - WINDOW), block.stop, dtype=np.int32)
    nominal = 4 * (t.head_vectors(i[:, 0]) @ t.head_vectors(j).T)
    nominal += np.float32(2) * (t.ending[i] == t.ending[j]) - t.is_pronoun[j] * np.float32(0.7)
    nominal += np.float32(0.7) * ((t.traits[i, 0] > 0.5) & (t.traits[j, 0] > 0.5))
    speech_act = t.person[i] % 3 > 0
    human = np.where(t.is_pronoun[j], t.person[j] % 3 > 0, t.traits[j, 0] + t.traits[j, 1])
    pronominal = np.where(speech_act, np.float32(1.5), np.float32(0.5)) * human.astype(np.float32)
    pronominal += np.float32(1.2) * ((t.likely[i] & t.likely[j]) > 0) - t.minor[j] * np.float32(1)
    pronominal += np.float32(1) * (t.family[i] == t.family[j]) + t.is_subject[j] * np.float32(0.4)
    priority = np.where(t.is_pronoun[i], pronominal, nominal)
    priority -= np.log(np.maximum(i - j, 1).astype(np.float32))
    priority[(j >= i) | (i - j > WINDOW)] = -np.inf
    indexed = far[block.start : block.stop]
    rows, slots = np.nonzero(indexed >= j[0])
    priority[rows, indexed[rows, slots] - j[0]] = -np.inf  # listed once, among the far ones
    padding = np.full((len(block), CANDIDATES), -1, np.int32)
    options = np.hstack([np.broadcast_to(j, priority.shape), indexed, padding])
    rest = options[:, len(j) :]
    priority = np.hstack([priority, np.where(rest >= 0, np.float32(_FAR_PRIORITY), -np.inf)])
    best = np.argpartition(-priority, CANDIDATES, axis=1)[:, :CANDIDATES]
    chosen = np.take_along_axis(options, best, axis=1)
    chosen[np.take_along_axis(priority, best, axis=1) == -np.inf] = -1
    # A speaker named after the quotation must find its antecedent outside it.
    chosen[(t.sure_speaker[chosen] == i) & t.is_i[chosen]] = -1
    return -np.sort(-chosen, axis=1)
