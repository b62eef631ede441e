"""What a model proposes for a document, before any constraint has had its say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.markables import Markable
from congruo.solve.constraints import Constraint


class Offer(NamedTuple):
    """A pair of markables, i before j. `reason` is "model" or a rule's name."""

    i: int
    j: int
    cost: float
    confidence: float
    reason: str


class Proposal(NamedTuple):
    """The offers, and the markables that need an antecedent or would like one."""

    offers: list[Offer]
    bound: list[int]
    anaphoric: list[int]


class Scorer(Protocol):
    """A model applied to one document."""

    def propose(self, admitted: NDArray[np.bool_], given: bool) -> Proposal:
        """Offers among the admitted markables. `given` says that each surely is a mention."""

    def constraints(self) -> list[Constraint[Markable, Any]]:
        """The hard rules that go with the model."""

    def spans(self, markables: Sequence[Markable]) -> list[tuple[int, int]]:
        """First and last words."""

    def is_mention(self, markable: Markable) -> bool:
        """Tell whether a markable without links is a mention all the same."""
