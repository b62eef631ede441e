"""A rule, and what it says of one document."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.solve.constraints import Constraint

Pairs = Iterable[tuple[Markable, Markable]]  # a mention, and the one that gives its referent
Candidates = NDArray[np.int32]  # a row of earlier markables for each markable; -1 is none
Mask = NDArray[np.bool_]


class Group(NamedTuple):
    """A plural pronoun that opens its entity, and a markable for each of its members."""

    pronoun: int
    members: list[int]


class Rule:
    """Something known about language that adds or removes links. Override what it needs.

    Its name is the reason of its links, the cause in an explanation, and what switches it off.
    """

    confidence = 0.9  # of its links: about the share of them that gold chains confirm
    # Links of cost 0 come before all of the model's, and a pronoun that has one takes no other.
    # A surer link of the model can overrule one of a higher cost, which is at most 0.5.
    cost = 0.0
    precedes = False  # its links of cost 0 come before those of the other rules
    last_resort = False  # its links serve only mentions for which the model wants no antecedent
    spares_favourite = False  # its bans pass over the model's first choice

    @property
    def name(self) -> str:
        return type(self).__name__

    def supersedes(self, analysis: Analysis) -> Iterable[str]:
        """The names of the rules whose work it takes over in this document."""
        return ()

    def excludes(self, markable: Markable) -> bool:
        """Tell whether a markable is no mention, and so takes part in no link."""
        return False

    def links(self, analysis: Analysis) -> Pairs:
        """Propose links."""
        return ()

    def forbids(self, mention: Markable, antecedent: Markable) -> bool:
        """Ban one of the model's links. Its ends may still meet in one entity by way of others."""
        return False

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask | None:
        """What `forbids` says of all candidates. Override this instead, for speed."""
        if type(self).forbids is Rule.forbids:
            return None
        markables = analysis.markables
        rows = zip(markables, candidates.tolist(), strict=True)
        banned = [[k >= 0 and self.forbids(m, markables[k]) for k in row] for m, row in rows]
        return np.array(banned, bool).reshape(candidates.shape)

    def withholds(self, analysis: Analysis) -> Pairs:
        """Ban links before the model sees them, so that they sway none of its other guesses."""
        return ()

    def constraint(self, analysis: Analysis) -> Constraint[Markable, Any] | None:
        """Constrain whole entities."""
        return None

    def binds(self, markable: Markable) -> bool:
        """Tell whether a markable needs an antecedent, if only an unlikely one."""
        return False

    def urges(self, analysis: Analysis) -> Iterable[Markable]:
        """The markables that take their best antecedent on less evidence than others."""
        return ()

    def groups(
        self, analysis: Analysis, clusters: Sequence[Sequence[int]], admitted: Mask
    ) -> Iterable[Group]:
        """After decoding: the pronouns that stand for several entities."""
        return ()


class Constrains(Rule):
    """A rule that is just a constraint: one for all documents, or a class that takes each one."""

    def __init__(self, source: Constraint[Markable, Any] | Callable[[Analysis], Any]) -> None:
        self._source = source

    @property
    def name(self) -> str:
        source = self._source
        return source.name if isinstance(source, Constraint) else source.__name__

    def constraint(self, analysis: Analysis) -> Constraint[Markable, Any]:
        return self._source if isinstance(self._source, Constraint) else self._source(analysis)


class Values(Constraint[Markable, dict[Any, Any]]):
    """A set has at most one value for each key."""

    def allows(self, first: dict[Any, Any], second: dict[Any, Any]) -> bool:
        few, many = sorted((first, second), key=len)
        return all(many.get(key, value) == value for key, value in few.items())

    def merge(self, larger: dict[Any, Any], smaller: dict[Any, Any]) -> dict[Any, Any]:
        larger |= smaller
        return larger
