"""What one decoding of a document leaves for the next, so that a correction takes little time.

The decoder still walks over all pairs. But the rules are asked only about sets that no earlier
decoding has had, and those are the ones that the correction touches.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.offers import Proposal, propose
from congruo.coref.decoding.units import OverUnits
from congruo.coref.decoding.verdicts import Verdict
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Mask
from congruo.solve.constraints import Constraint

_SETS_PER_MARKABLE = 8  # beyond so many, a memory starts afresh
_PROPOSALS = 3
Unit = Sequence[Markable]


class Table(NamedTuple):
    """A proposal, with its offers also as columns."""

    proposal: Proposal
    earlier: NDArray[np.intp]
    later: NDArray[np.intp]
    costs: NDArray[np.float64]
    confidences: NDArray[np.float64]

    @classmethod
    def of(cls, evidence: Evidence, admitted: Mask) -> Table:
        proposal = propose(evidence, evidence.verdicts, admitted)
        offers = proposal.offers
        return cls(
            proposal,
            np.array([offer.i for offer in offers], np.intp),
            np.array([offer.j for offer in offers], np.intp),
            np.array([offer.cost for offer in offers], np.float64),
            np.array([offer.confidence for offer in offers], np.float64),
        )


class Memory:
    """The proposals that a document has had, its sets, and what its constraints said of them.

    A set goes by a number: a markable's index, or else one that stands for how the set was made.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.markables, self.constraints = evidence.analysis.markables, evidence.constraints
        self.allowed: dict[tuple[int, int], bool] = {}
        self.unions: dict[int, tuple[int, int]] = {}  # the larger part, and the smaller
        self.units: dict[int, Unit] = {}  # those of several markables
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._fresh = count(len(self.markables))
        self._tables: list[tuple[list[Verdict], Mask, Table]] = []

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

    def table(self, evidence: Evidence, admitted: Mask) -> Table:
        for verdicts, its_admitted, table in self._tables:
            if verdicts is evidence.verdicts and np.array_equal(its_admitted, admitted):
                return table
        table = Table.of(evidence, admitted)
        self._tables = [(evidence.verdicts, admitted, table), *self._tables][:_PROPOSALS]
        return table

    def number(self, parts: tuple[Any, ...], listed: dict[int, Any]) -> int:
        """The number of a union or a unit. A new one is `listed`."""
        if (number := self._numbers.get(parts)) is None:
            listed[number := next(self._fresh)] = parts
            self._numbers[parts] = number
        return number


def over_units(
    constraints: Sequence[Constraint[Markable, Any]], memory: Memory | None
) -> list[Constraint[Unit, Any]]:
    """The constraints as a decoder needs them. One stands for all those that a memory knows."""
    if memory is None or not set(memory.constraints) <= set(constraints):
        return list(map(OverUnits, constraints))
    return [*(OverUnits(c) for c in constraints if c not in memory.constraints), Recalled(memory)]


class Recalled(Constraint[Unit, int]):
    """A memory's constraints, for one decoding. A summary is a set's number."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._rules = memory, memory.constraints
        self._summaries: dict[int, list[Any]] = {}  # the constraints' own, where they were needed

    def summarise(self, mention: Unit) -> int:
        if len(mention) == 1:
            return mention[0].index
        return self._memory.number(tuple(mention), self._memory.units)

    def merge(self, larger: int, smaller: int) -> int:
        return self._memory.number((larger, smaller), self._memory.unions)

    def allows(self, first: int, second: int) -> bool:
        if (known := self._memory.allowed.get((first, second))) is None:
            rows = zip(self._rules, self._of(first), self._of(second), strict=True)
            known = all(a is None or b is None or rule.allows(a, b) for rule, a, b in rows)
            self._memory.allowed[first, second] = known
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
        return [rule.summarise(markable) for rule in self._rules]
