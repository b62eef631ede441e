"""LabelModel beside toulbar2 and HiGHS: 8 tasks of 2 to 40 labels, with 12 tables.

pip install pytoulbar2; python benchmarks/label_decoding.py
"""

from __future__ import annotations

import statistics
from itertools import combinations

import numpy as np
import pytoulbar2
from timing import medians

from congruo import LabelModel

SIZES = (2, 3, 4, 6, 9, 14, 24, 40)
BATCH, RIVAL_BATCH = 5000, 20


def compare(seed: int) -> tuple[float, float, float]:
    random = np.random.default_rng(seed)

    def costs(*shape: int) -> np.ndarray:
        return (-np.log2(random.dirichlet(np.ones(shape[1]), shape[0]))).round(4)

    pairs = random.permutation(list(combinations(range(len(SIZES)), 2)))[:12].tolist()
    tables = {(a, b): costs(SIZES[a], SIZES[b]) for a, b in pairs}
    unary = [costs(BATCH, size) for size in SIZES]
    few, optima = [table[:RIVAL_BATCH] for table in unary], []

    def toulbar2() -> None:
        optima.clear()
        for instance in range(RIVAL_BATCH):
            network = pytoulbar2.CFN(resolution=4)
            for task, table in enumerate(few):
                network.AddVariable(f"t{task}", range(SIZES[task]))
                network.AddFunction([task], table[instance].tolist())
            for pair, table in tables.items():
                network.AddFunction(list(pair), table.ravel().tolist())
            optima.append(network.Solve()[1])

    ours, theirs, highs = medians(
        lambda: LabelModel(tables).decode(unary),
        toulbar2,
        lambda: LabelModel(tables, backend="ilp").decode(few),
        rounds=3,
    )
    assert np.allclose(LabelModel(tables).k_best(few, 1).costs[:, 0], optima, atol=3e-3)
    return ours / BATCH, theirs / RIVAL_BATCH, highs / RIVAL_BATCH


runs = [compare(seed) for seed in range(9)]
print(
    f"{len(runs)} networks, equal optima; {1e6 * statistics.median(r[0] for r in runs):.0f} µs each"
)
for column, name in ((1, "toulbar2"), (2, "HiGHS without presolve")):
    ratios = sorted(run[column] / run[0] for run in runs)
    spread = f"{statistics.median(ratios):.0f} ({ratios[0]:.0f} to {ratios[-1]:.0f})"
    print(f"{spread} times as fast as {name}")
