"""The default costs: learned ones, as far as a test shows that they beat isolated decisions."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.learn.correlation import Correlation
from congruo.learn.learned_costs import (
    MOST_INSTANCES,
    Edge,
    JointCosts,
    ModelMaker,
    Sample,
    learn,
    scaled,
)
from congruo.solve.ordering import make_plan

Numbers = NDArray[np.float64]
_RESAMPLES, _RISK = 200, 0.1
_SHARES = (1, 0.5, 0.25)  # of the way from the isolated classifiers' costs to the learned ones
_MOST_CELLS = 50_000  # that the loops of the network may add to one instance's decoding
_MOST_VALUES = 500_000  # instances times tasks and edges, which decides the memory of learning


class _Scores(NamedTuple):
    """One value for each bootstrap resample of the instances."""

    exact_match: Numbers
    f1: Numbers

    def risk_against(self, other: _Scores) -> float:
        """The share of resamples in which either score is lower."""
        return float(np.mean((self.exact_match < other.exact_match) | (self.f1 < other.f1)))


def narrowed(network: Sequence[Correlation], sizes: Mapping[Any, int]) -> list[Correlation]:
    """As many of the strongest edges as keep decoding quick and exact probabilities possible."""
    number = {task: place for place, task in enumerate(sizes)}
    ranked = sorted(range(len(network)), key=lambda place: -network[place].strength)

    def strongest(count: int) -> list[Correlation]:
        return [network[place] for place in sorted(ranked[:count])]

    def too_wide(count: int) -> bool:
        edges = strongest(count)
        own = sum(sizes.values()) + sum(sizes[e.first] * sizes[e.second] for e in edges)
        scopes = [(number[edge.first], number[edge.second]) for edge in edges]
        return make_plan(list(sizes.values()), scopes).cells > own + _MOST_CELLS

    if not too_wide(len(network)):
        return list(network)
    return strongest(bisect_left(range(len(network)), True, key=too_wide) - 1)


def learn_and_test(
    sample: Sample, edges: Sequence[Edge], make_model: ModelMaker
) -> tuple[JointCosts, float]:
    """Learned costs and their share: the one with the best exact match, of those that do no harm.

    Each half of the instances is decoded with the costs that the other half gave.
    """
    sample = sample.drawn(min(MOST_INSTANCES, _MOST_VALUES // (len(sample.unary) + len(edges))))
    middle = len(sample.labels) // 2
    halves = [sample.take(slice(middle)), sample.take(slice(middle, None))]
    learn_from = partial(learn, edges=edges, make_model=make_model, skip_distant=True)
    crossed = [learn_from(half) for half in reversed(halves)]
    repeats = np.random.default_rng(0).poisson(size=(_RESAMPLES, len(sample.labels)))
    resampled = repeats * sample.weights

    def scores(share: float) -> _Scores:
        decided = []
        for half, costs in zip(halves, crossed, strict=True):
            scales, separation = _part_way(costs, share)
            decided.append(make_model(separation).decode(scaled(half.unary, scales)))
        return _scores(np.concatenate(decided), sample.labels, resampled)

    found = {share: scores(share) for share in (*_SHARES, 0)}
    harmless = [share for share in found if found[share].risk_against(found[0]) <= _RISK]
    best = max(harmless, key=lambda share: found[share].exact_match.mean())
    return _part_way(learn_from(sample) if best else crossed[0], best), best


def _part_way(costs: JointCosts, share: float) -> JointCosts:
    separation = {edge: share * table for edge, table in costs.separation.items()}
    return JointCosts(1 + share * (costs.scales - 1), separation)


def _scores(decided: NDArray[np.intp], labels: NDArray[np.intp], weights: Numbers) -> _Scores:
    """F1 is the mean over the tasks, each on all labels but its commonest: macro-F1 for tags."""
    commonest = np.array([np.bincount(column).argmax() for column in labels.T])
    right, wanted, given = decided == labels, labels != commonest, decided != commonest
    hits, chances = weights @ (right & wanted), weights @ wanted + weights @ given
    f1 = 2 * hits / np.where(chances > 0, chances, 1)
    return _Scores(weights @ right.all(axis=1), f1.mean(axis=1))
