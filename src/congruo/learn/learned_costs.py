"""Learn the separation costs from the classifiers' held-out mistakes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from congruo.solve.labelling import LabelModel

Costs = NDArray[np.float64]
Edge = tuple[Any, Any]
Separation = dict[Edge, Costs]
ModelMaker = Callable[[Separation], LabelModel]  # adds the user's rules
MOST_INSTANCES = 20_000
_RIVALS = 30
_SHRINKAGE = 2.0  # the precision of a Gaussian prior on each cost, in nats


class Sample(NamedTuple):
    """Instances: each task's held-out assignment costs, the right labels, and their weights."""

    unary: dict[Any, Costs]
    labels: NDArray[np.intp]
    weights: NDArray[np.float64]

    def take(self, rows: NDArray[np.intp] | slice) -> Sample:
        unary = {task: table[rows] for task, table in self.unary.items()}
        return Sample(unary, self.labels[rows], self.weights[rows])

    def drawn(self, most: int) -> Sample:
        """Up to so many of the instances that weigh anything, shuffled, the same each time."""
        rows = np.random.default_rng(0).permutation(np.flatnonzero(self.weights))
        return self.take(rows[:most])


class JointCosts(NamedTuple):
    """A factor on each task's assignment costs, and a table for each edge."""

    scales: Costs
    separation: Separation


def scaled(unary: dict[Any, Costs], scales: Costs) -> dict[Any, Costs]:
    return {task: scale * unary[task] for task, scale in zip(unary, scales, strict=True)}


def learn(
    sample: Sample, edges: Sequence[Edge], make_model: ModelMaker, *, skip_distant: bool = False
) -> JointCosts:
    """The costs that make the right labels likeliest beside those that the classifiers prefer.

    Right labels that are distant, not among the preferred ones, make other distant labellings
    cheap, because none of these ever stands as a rival. `skip_distant` leaves such instances out.
    """
    tasks, sizes = list(sample.unary), [table.shape[1] for table in sample.unary.values()]
    rivals, right = make_model({}).k_best(sample.unary, _RIVALS).labels, sample.labels[:, None]
    options = np.concatenate([right, rivals], axis=1)
    useless = (options < 0).any(axis=2) | (options == right).all(axis=2)
    useless[:, 0] = False
    weights = sample.weights
    if skip_distant:
        weights = weights * (rivals == right).all(axis=2).any(axis=1)
    instances = np.arange(len(options))[:, None]
    own = np.column_stack(
        [table[instances, options[..., t]].ravel() for t, table in enumerate(sample.unary.values())]
    )
    numbered = [(tasks.index(a), tasks.index(b)) for a, b in edges]
    pairs, starts = _pair_indicators(options.reshape(useless.size, -1), sizes, numbered)

    def loss(changes: Any) -> tuple[float, Costs]:
        costs = own @ (1 + changes[: len(tasks)]) + pairs @ changes[len(tasks) :]
        logs = log_softmax(np.where(useless, -np.inf, -np.log(2) * costs.reshape(useless.shape)), 1)
        pull = -np.exp(logs)
        pull[:, 0] += 1
        pull *= weights[:, None]
        slope = np.log(2) * np.concatenate([pull.ravel() @ own, pairs.T @ pull.ravel()])
        likelihood = (weights * logs[:, 0]).sum()
        return _SHRINKAGE / 2 * changes @ changes - likelihood, slope + _SHRINKAGE * changes

    start = np.zeros(len(tasks) + starts[-1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    tables = np.split(found[len(tasks) :], starts[1:-1])
    separation = {
        (tasks[a], tasks[b]): table.reshape(sizes[a], sizes[b])
        for (a, b), table in zip(numbered, tables, strict=False)
    }
    return JointCosts((1 + found[: len(tasks)]).clip(0.05), separation)


def _pair_indicators(
    labellings: NDArray[np.intp], sizes: Sequence[int], edges: Sequence[tuple[int, int]]
) -> tuple[Any, NDArray[np.intp]]:
    """A row for each labelling with a 1 for each of its label pairs; each edge's first column."""
    starts = np.cumsum([0, *(sizes[a] * sizes[b] for a, b in edges)])
    columns = np.empty((len(labellings), len(edges)), np.int32)
    for edge, (a, b) in enumerate(edges):
        columns[:, edge] = starts[edge] + labellings[:, a] * sizes[b] + labellings[:, b]
    rows = np.arange(len(labellings) + 1) * len(edges)
    entries = (np.ones(columns.size), columns.ravel().clip(0), rows)  # a missing rival has -1
    return csr_array(entries, (len(labellings), starts[-1])), starts
