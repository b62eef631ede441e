"""What one decoding of a document leaves for the next, so that a correction takes little time.

A stage whose input is as it was is not run again. Within one that is run, the constraints are asked
only about sets that no earlier decoding has had: the ones that the correction touches.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.units import OverUnits
from congruo.coref.mentions.markable import Markable
from congruo.solve.constraints import Constraint

_SETS_PER_MARKABLE = 8  # beyond so many, a memory starts afresh
_RESULTS = 4  # of each stage. A decoding runs some stages twice
T = TypeVar("T")
Unit = Sequence[Markable]
Tables = Sequence[NDArray[Any]]  # each with a row for each markable


class Memory:
    """The last results of a document's stages, its sets, and what its constraints said of them.

    A set goes by a number: a markable's index, or else one that stands for how the set was made.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.markables, self.constraints = evidence.analysis.markables, evidence.constraints
        self.unions: dict[int, tuple[int, int]] = {}  # the larger part, and the smaller
        self.units: dict[int, Unit] = {}  # those of several markables
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._fresh = count(len(self.markables))
        self.results: dict[str, list[tuple[object, Any]]] = {}  # with their inputs, newest first
        self._tables: dict[str, list[tuple[Tables, Tables]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """It is not worth storing, and comes back as None."""
        return type(None), ()

    @property
    def is_full(self) -> bool:
        return len(self._numbers) > _SETS_PER_MARKABLE * len(self.markables)

    @cached_property
    def around_pronouns(self) -> set[int]:
        """The phrases that have a pronoun in them."""
        places = sorted(m.head.index for m in self.markables if m.pronoun)
        return {
            m.index
            for m in self.markables
            if not m.pronoun
            and bisect_left(places, m.head.left) < bisect_right(places, m.head.right)
        }

    def number(self, parts: tuple[Any, ...], listed: dict[int, Any]) -> int:
        """The number of a union or a unit. A new one is `listed`."""
        if (number := self._numbers.get(parts)) is None:
            listed[number := next(self._fresh)] = parts
            self._numbers[parts] = number
        return number

    def by_rows(
        self, stage: str, inputs: Tables, work: Callable[[NDArray[np.intp] | slice], Tables]
    ) -> Tables:
        """For a stage that treats each row by itself: `work` gets only those with a new input.

        The first two results, those of the draft and of the final decoding, stay to compare with.
        """
        earlier = self._tables.setdefault(stage, [])
        if len(earlier) < 2:
            earlier.append((inputs, work(slice(None))))
        changed = ((_differing(inputs, old), result) for old, result in earlier)
        rows, result = min(changed, key=lambda item: len(item[0]))
        tables = [table.copy() for table in result]
        for table, fresh in zip(tables, work(rows), strict=True):
            table[rows] = fresh
        return tables


def _differing(these: Tables, those: Tables) -> NDArray[np.intp]:
    differs = [(a != b).any(axis=1) for a, b in zip(these, those, strict=True)]
    return np.flatnonzero(np.any(differs, axis=0))


def recall(memory: Memory | None, stage: str, inputs: object, work: Callable[[], T]) -> T:
    """What a stage gave for equal inputs, or else what `work` gives. Nobody may change it."""
    if memory is None:
        return work()
    earlier = memory.results.get(stage, [])
    found = next((item for item in earlier if item[0] == inputs), None) or (inputs, work())
    memory.results[stage] = [found, *(item for item in earlier if item is not found)][:_RESULTS]
    return found[1]


def over_units(
    constraints: Sequence[Constraint[Markable, Any]], memory: Memory | None
) -> list[Constraint[Unit, Any]]:
    """The constraints as a decoder needs them. One stands for all those that a memory knows."""
    if memory is None:
        return list(map(OverUnits, constraints))
    known = [c for c in constraints if c in memory.constraints]
    return [*(OverUnits(c) for c in constraints if c not in known), Recalled(memory, known)]


class Recalled(Constraint[Unit, int]):
    """A memory's constraints, for one decoding. A summary is a set's number."""

    def __init__(self, memory: Memory, rules: list[Constraint[Markable, Any]]) -> None:
        self._memory, self._rules = memory, rules
        self._allowed: dict[tuple[int, int], bool] = recall(memory, "allowed", rules, dict)
        self._summaries: dict[int, list[Any]] = {}  # the constraints' own, where they were needed
        # For each markable, the summaries that no merge can change, and the places of the others.
        self._lasting: dict[int, tuple[list[Any], list[int]]] = recall(memory, "own", rules, dict)

    def summarise(self, mention: Unit) -> int:
        if len(mention) == 1:
            return mention[0].index
        return self._memory.number(tuple(mention), self._memory.units)

    def merge(self, larger: int, smaller: int) -> int:
        return self._memory.number((larger, smaller), self._memory.unions)

    def allows(self, first: int, second: int) -> bool:
        if (known := self._allowed.get((first, second))) is None:
            rows = zip(self._rules, self._of(first), self._of(second), strict=True)
            known = all(a is None or b is None or rule.allows(a, b) for rule, a, b in rows)
            self._allowed[first, second] = known
        return known

    def _of(self, number: int) -> list[Any]:
        """A set's summaries, by the very merges that made it. They use up those of its parts."""
        at_hand, unions = self._summaries, self._memory.unions
        if number not in at_hand:
            order = [number]
            for whole in order:
                order += (part for part in unions.get(whole, ()) if part not in at_hand)
            for whole in reversed(order):
                parts = unions.get(whole)
                at_hand[whole] = self._union(*parts) if parts else self._unit(whole)
        return at_hand[number]

    def _union(self, larger: int, smaller: int) -> list[Any]:
        rows = zip(self._rules, *map(self._summaries.pop, (larger, smaller)), strict=True)
        return [b if a is None else a if b is None else rule.merge(a, b) for rule, a, b in rows]

    def _unit(self, number: int) -> list[Any]:
        if unit := self._memory.units.get(number):
            return [OverUnits(rule).summarise(unit) for rule in self._rules]
        markable = self._memory.markables[number]
        if number not in self._lasting:
            fresh = [rule.summarise(markable) for rule in self._rules]
            mutable = [k for k, s in enumerate(fresh) if not (s is None or isinstance(s, int))]
            self._lasting[number] = [s if isinstance(s, int) else None for s in fresh], mutable
            return fresh
        lasting, mutable = self._lasting[number]
        summaries = lasting.copy()
        for k in mutable:
            summaries[k] = self._rules[k].summarise(markable)
        return summaries
