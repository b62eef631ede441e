"""Choose each markable's candidate antecedents: the likeliest near ones, and far ones by index."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from congruo.coref.lang.lexicon import TRAITS
from congruo.coref.scorers.base import withhold
from congruo.coref.scorers.neural.features.table import Column, Table

CANDIDATES = 40
WINDOW = 320  # markables, or about a thousand words
_FAR_PRIORITY = 2.0
_PERSON, _GROUP = TRAITS.index("person"), TRAITS.index("group")
Priorities = NDArray[np.float32]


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


def candidates(table: Table, far: Column, block: range, withheld: NDArray[np.intp]) -> Column:
    """CANDIDATES indices for each markable of a block, nearest first, padded with -1."""
    i = np.arange(block.start, block.stop, dtype=np.int32)[:, None]
    j = np.arange(max(0, block.start - WINDOW), block.stop, dtype=np.int32)
    priority = np.where(table.is_pronoun[i], _for_pronouns(table, i, j), _for_nouns(table, i, j))
    priority -= np.log(np.maximum(i - j, 1).astype(np.float32))
    priority[(j >= i) | (i - j > WINDOW)] = -np.inf
    chosen = _best(*_with_far(j, priority, far[block.start : block.stop]))
    withhold(chosen, block.start, withheld)
    return -np.sort(-chosen, axis=1)


def _for_nouns(t: Table, i: Column, j: Column) -> Priorities:
    """A noun looks for a like meaning or ending, and a person for a person."""
    priority = 4 * (t.head_vectors(i[:, 0]) @ t.head_vectors(j).T)
    priority += np.float32(2) * (t.ending[i] == t.ending[j]) - t.is_pronoun[j] * np.float32(0.7)
    priority += np.float32(0.7) * ((t.traits[i, _PERSON] > 0.5) & (t.traits[j, _PERSON] > 0.5))
    return priority


def _for_pronouns(t: Table, i: Column, j: Column) -> Priorities:
    """A pronoun looks for people, subjects, what agrees with it, and its own kind."""
    speech_act = t.person % 3 > 0
    human = np.where(t.is_pronoun[j], speech_act[j], t.traits[j, _PERSON] + t.traits[j, _GROUP])
    priority = np.where(speech_act[i], np.float32(1.5), np.float32(0.5)) * human.astype(np.float32)
    priority += np.float32(1.2) * ((t.likely[i] & t.likely[j]) > 0) - t.minor[j] * np.float32(1)
    priority += np.float32(1) * (t.family[i] == t.family[j]) + t.is_subject[j] * np.float32(0.4)
    return priority


def _with_far(near: Column, priority: Priorities, far: Column) -> tuple[Column, Priorities]:
    """Add the far candidates, and enough padding. One that is also near is listed once."""
    rows, slots = np.nonzero(far >= near[0])
    priority[rows, far[rows, slots] - near[0]] = -np.inf
    rest = np.hstack([far, np.full((len(far), CANDIDATES), -1, np.int32)])
    options = np.hstack([np.broadcast_to(near, priority.shape), rest])
    return options, np.hstack([priority, np.where(rest >= 0, np.float32(_FAR_PRIORITY), -np.inf)])


def _best(options: Column, priority: Priorities) -> Column:
    best = np.argpartition(-priority, CANDIDATES, axis=1)[:, :CANDIDATES]
    chosen = np.take_along_axis(options, best, axis=1)
    chosen[np.take_along_axis(priority, best, axis=1) == -np.inf] = -1
    return chosen
