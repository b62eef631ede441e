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


Marks = tuple[set[int], set[int]]


class Exclusion(Constraint[M, Marks]):
    """Sets carry marks and ban marks; no set may carry a mark that it bans."""

    def allows(self, first: Marks, second: Marks) -> bool:
        return first[0].isdisjoint(second[1]) and second[0].isdisjoint(first[1])

    def merge(self, larger: Marks, smaller: Marks) -> Marks:
        larger[0].update(smaller[0])
        larger[1].update(smaller[1])
        return larger


class CannotLink(Exclusion[int]):
    """The two mentions of each given pair stay apart."""

    def __init__(self, pairs: Iterable[Iterable[int]]) -> None:
        self.banned: dict[int, list[int]] = defaultdict(list)
        for i, j in pairs:
            self.banned[i].append(j)
            self.banned[j].append(i)

    def summarise(self, mention: int) -> Marks | None:
        return ({mention}, set(self.banned[mention])) if mention in self.banned else None
