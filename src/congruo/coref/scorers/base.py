"""What a model makes of a document, before any rule has had its say."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis

IMPOSSIBLE = -1e4  # log odds


class Ranking(NamedTuple):
    """Antecedents that compete with each other. Each array has a row per markable."""

    candidates: NDArray[np.int32]  # earlier markables; -1 is none
    odds: NDArray[np.float32]  # log odds against having no antecedent
    drafts: NDArray[np.intp]  # equal for candidates that the model takes for one entity


class PairCosts(NamedTuple):
    """Antecedents that were each judged alone, from 0, surely coreferent, to 1, surely not."""

    candidates: NDArray[np.int32]
    costs: NDArray[np.float64]


@dataclass(frozen=True)
class Scores:
    """Plain data, with a row per markable."""

    antecedents: Ranking | PairCosts
    is_mention: NDArray[np.bool_]  # even without a link
    spans: NDArray[np.intp]  # first and last word

    @classmethod
    def empty(cls) -> Scores:
        """For a document without markables."""
        none = PairCosts(np.zeros((0, 1), np.int32), np.zeros((0, 1)))
        return cls(none, np.zeros(0, bool), np.zeros((0, 2), np.intp))


class Scorer(Protocol):
    """A model, ready to be applied under one scheme."""

    def score(
        self, analysis: Analysis, admitted: NDArray[np.bool_], withheld: NDArray[np.intp]
    ) -> Scores:
        """Score a document that has markables.

        Only the `admitted` ones will be linked. `withheld` has rows of a markable and an earlier
        one that must be none of its candidates.
        """


def withhold(candidates: NDArray[np.int32], first: int, withheld: NDArray[np.intp]) -> None:
    """Strike these pairs from the candidates of the markables from `first` on."""
    own = withheld[(withheld[:, 0] >= first) & (withheld[:, 0] < first + len(candidates))]
    pairs, slots = np.nonzero(candidates[own[:, 0] - first] == own[:, 1:])
    candidates[own[pairs, 0] - first, slots] = -1


def probabilities(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each candidate's probability. What a row lacks of 1 is that of having no antecedent."""
    top = np.maximum(scores.max(axis=1, keepdims=True), 0)
    odds = np.exp(np.maximum(scores - top, -60)) * (scores > IMPOSSIBLE / 2)
    return odds / (odds.sum(axis=1, keepdims=True) + np.exp(-np.minimum(top, 60)))
