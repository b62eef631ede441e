"""Intensional constraints: rules checked on summaries of sets, never on enumerated triples."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

M = TypeVar("M")
S = TypeVar("S")


class Constraint(ABC, Generic[M, S]):
    """A rule on which sets may merge, stated on a summary of each set.

    `cluster` passes mentions as their numbers, a resolver as `Markable`s. What a constraint
    refuses for two sets, it must also refuse for any larger sets that contain them.
    """

    @property
    def name(self) -> str:
        """What a refusal is reported as."""
        return type(self).__name__

    @abstractmethod
    def summarise(self, mention: M) -> S | None:
        """Make a new summary of one mention, or return None if the rule does not concern it."""

    @abstractmethod
    def allows(self, first: S, second: S) -> bool:
        """Tell whether the two sets may become one."""

    @abstractmethod
    def merge(self, larger: S, smaller: S) -> S:
        """Summarise the union. It may change and return `larger`, which is not used again."""


class Exclusion(Constraint[M, set[int]]):
    """Given pairs of mentions stay apart.

    A summary is the set of pairs that have an end in the set. Two sets clash if they share one.
    """

    def __init__(self, pairs: Iterable[Iterable[int]]) -> None:
        self._pairs_of: dict[int, list[int]] = defaultdict(list)
        for number, pair in enumerate(pairs):
            for mention in pair:
                self._pairs_of[mention].append(number)

    def pairs_of(self, mention: int) -> set[int] | None:
        """The summary of the mention with this number."""
        return set(self._pairs_of[mention]) if mention in self._pairs_of else None

    def allows(self, first: set[int], second: set[int]) -> bool:
        return first.isdisjoint(second)

    def merge(self, larger: set[int], smaller: set[int]) -> set[int]:
        larger |= smaller
        return larger


class CannotLink(Exclusion[int]):
    """The `cannot_link` rows of `cluster`."""

    def summarise(self, mention: int) -> set[int] | None:
        return self.pairs_of(mention)
