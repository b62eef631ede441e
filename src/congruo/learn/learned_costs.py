"""Learn the separation costs from the classifiers' held-out mistakes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

Costs = NDArray[np.float64]
RIVALS, MOST_INSTANCES = 30, 20_000
_SHRINKAGE = 2.0  # the precision of a Gaussian prior on each cost, in nats


def learn(
    unary: Sequence[Costs],
    labels: NDArray[np.intp],
    edges: Sequence[tuple[int, int]],
    rivals: NDArray[np.intp],
) -> tuple[Costs, Mapping[tuple[int, int], Costs]]:
    """A factor on each task's assignment costs, and a table for each edge.

    They maximise the likelihood of the right labels beside `rivals`, instances x k x tasks: the
    labellings that a decoder would otherwise prefer. A rival with a label of -1 is none.
    """
    options = np.concatenate([labels[:, None], rivals], axis=1)
    useless = (options < 0).any(axis=2) | (options == labels[:, None]).all(axis=2)
    useless[:, 0] = False
    sizes, instances = [table.shape[1] for table in unary], np.arange(len(labels))[:, None]
    own = np.stack([table[instances, options[..., t]] for t, table in enumerate(unary)], axis=-1)
    starts = np.cumsum([0, *(sizes[a] * sizes[b] for a, b in edges)])
    cells = [
        s + options[..., a] * sizes[b] + options[..., b]
        for s, (a, b) in zip(starts, edges, strict=False)
    ]
    columns = np.array(cells, np.int32).reshape(len(edges), useless.size).T.clip(0)
    rows = np.arange(useless.size + 1) * len(edges)
    pairs = csr_array((np.ones(columns.size), columns.ravel(), rows), (useless.size, starts[-1]))
    own = own.reshape(useless.size, -1)

    def loss(weights: Any) -> tuple[float, Costs]:
        costs = own @ (1 + weights[: len(sizes)]) + pairs @ weights[len(sizes) :]
        logs = log_softmax(np.where(useless, -np.inf, -np.log(2) * costs.reshape(useless.shape)), 1)
        pull = -np.exp(logs)
        pull[:, 0] += 1
        slope = np.log(2) * np.concatenate([pull.ravel() @ own, pairs.T @ pull.ravel()])
        return _SHRINKAGE / 2 * weights @ weights - logs[:, 0].sum(), slope + _SHRINKAGE * weights

    start = np.zeros(len(sizes) + starts[-1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    tables = np.split(found[len(sizes) :], starts[1:-1])
    shaped = {
        (a, b): table.reshape(sizes[a], sizes[b])
        for (a, b), table in zip(edges, tables, strict=False)
    }
    return (1 + found[: len(sizes)]).clip(0.05), shaped
