"""Spell out intensional constraints, for the few mentions on which an exact search works."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from congruo.solve.constraints import Constraint, Exclusion
from congruo.solve.problem import Problem


def bits(mask: int) -> Iterator[int]:
    """The positions of a number's ones."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Conflicts:
    """What may not share a set. Sets are bit masks over the positions in `region`.

    `excluded[k]` are the mentions that k refuses outright. `cores` are larger groups that are
    refused as a whole although each pair is allowed; they are found as sets get checked.
    `assumed` are the mentions that a search took to be in no core, and `refuted` tells whether
    one of them has turned up in a core since.
    """

    def __init__(self, problem: Problem, region: Sequence[int]) -> None:
        self._mentions = [problem.mentions[m] for m in region]
        self._wider = [rule for rule in problem.constraints if not is_pairwise(rule)]
        self._sound: set[int] = set()
        self.cores: list[int] = []
        self.assumed, self.refuted = 0, False
        self.excluded = [0] * len(region)
        for rule in problem.constraints:
            summaries = [(k, rule.summarise(m)) for k, m in enumerate(self._mentions)]
            spell = self._listed if is_pairwise(rule) else self._compared
            spell(rule, [(k, summary) for k, summary in summaries if summary is not None])

    def _listed(self, _: Constraint[Any, Any], summaries: list[tuple[int, Any]]) -> None:
        ends: dict[int, int] = defaultdict(int)
        for k, pairs in summaries:
            for pair in pairs:
                ends[pair] |= 1 << k
        for k, pairs in summaries:
            for pair in pairs:
                self.excluded[k] |= ends[pair] ^ 1 << k

    def _compared(self, rule: Constraint[Any, Any], summaries: list[tuple[int, Any]]) -> None:
        """Mentions with equal summaries fare alike, so each kind is compared once."""
        kinds: dict[Hashable, list[Any]] = {}
        for k, summary in summaries:
            kinds.setdefault(summary_key(summary, k), [summary, 0])[1] |= 1 << k
        for summary, members in kinds.values():
            refused = sum(mask for other, mask in kinds.values() if not rule.allows(summary, other))
            for k in bits(members if refused else 0):
                self.excluded[k] |= refused & ~(1 << k)

    def admit(self, members: int) -> bool:
        """Check a set without excluded pairs. If it is refused, note a smallest reason why."""
        if members.bit_count() < 3 or members in self._sound:
            return True
        for rule in self._wider:
            if not self._holds(rule, members):
                for k in bits(members):
                    if not self._holds(rule, members ^ 1 << k):
                        members ^= 1 << k
                self.cores.append(members)
                self.refuted |= bool(members & self.assumed)
                return False
        self._sound.add(members)
        return True

    def _holds(self, rule: Constraint[Any, Any], members: int) -> bool:
        whole = None
        for k in bits(members):
            if (summary := rule.summarise(self._mentions[k])) is not None:
                if whole is not None and not rule.allows(whole, summary):
                    return False
                whole = summary if whole is None else rule.merge(whole, summary)
        return True


def is_pairwise(rule: Constraint[Any, Any]) -> bool:
    """Tell whether the rule only keeps listed pairs apart."""
    return type(rule).allows is Exclusion.allows


def summary_key(summary: Any, position: int) -> Any:
    """A key that equal summaries share. One that cannot be hashed goes by its position."""
    try:
        value = frozenset(summary.items()) if type(summary) is dict else summary
        hash(value)
    except TypeError:
        return position
    return type(summary), value
