"""LabelModel on chains of 12 labels, in which each task is tied to the next two.

Each chain gets a new model, as each conversation of a novel would. The peer is a forward-backward
pass that is written for just this shape.

python benchmarks/label_chains.py
"""

from __future__ import annotations

import numpy as np
from scipy.special import logsumexp
from timing import medians

from congruo import LabelModel

LABELS, TASKS_IN_ALL = 12, 1000


def forward_backward(unary: np.ndarray, near: np.ndarray, far: np.ndarray) -> np.ndarray:
    """The marginals of all tasks but the first. A state is the labels of two neighbours."""
    steps = [-(far[:, None] + near + own) for own in unary[2:]]
    forward = [-(unary[0][:, None] + unary[1] + near)]
    for step in steps:
        forward.append(logsumexp(forward[-1][..., None] + step, axis=0))
    backward = [np.zeros_like(near)]
    for step in reversed(steps):
        backward.append(logsumexp(step + backward[-1], axis=2))
    logs = logsumexp(np.add(forward, backward[::-1]), axis=1)
    return np.exp(logs - logsumexp(logs, axis=1, keepdims=True))


def compare(length: int) -> None:
    random = np.random.default_rng(length)
    near, far = random.normal(size=(2, LABELS, LABELS))
    chains = random.normal(size=(TASKS_IN_ALL // length, length, 1, LABELS))
    tables = {(t, t + 1): near for t in range(length - 1)}
    tables |= {(t, t + 2): far for t in range(length - 2)}
    found = LabelModel(tables).marginals(chains[0], base=np.e)
    assert np.allclose(np.vstack(found)[1:], forward_backward(chains[0, :, 0], near, far))
    marginals, decoding, peer = medians(
        lambda: [LabelModel(tables).marginals(chain) for chain in chains],
        lambda: [LabelModel(tables).decode(chain) for chain in chains],
        lambda: [forward_backward(chain[:, 0], near, far) for chain in chains],
        rounds=3,
    )
    print(
        f"{length} tasks: marginals {1e6 * marginals / TASKS_IN_ALL:.0f} µs a task, "
        f"{marginals / decoding:.1f} times decoding, {marginals / peer:.1f} times the peer"
    )


for length in (5, 10, 100, 1000):
    compare(length)
