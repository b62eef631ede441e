"""The decoder refined on noisy planted partitions: what it gains, and its time beside Balas-First.

python benchmarks/refined_decoder.py

The gap is what Balas-First costs beyond the optimum, summed over the problems where that is proved.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from timing import medians

import congruo

PROBLEMS, LIMIT = 30, 1
# Mentions, entities, the reach of a pair, the deviation of its cost, and cannot-links per mention.
FAMILIES = [
    (30, 5, 30, 0.25, 0.5),
    (40, 8, 40, 0.2, 1),
    (60, 6, 60, 0.2, 0.3),
    (200, 5, 10, 0.2, 0.3),
]


def planted(
    n: int, entities: int, reach: int, noise: float, bans: float, seed: int
) -> dict[str, Any]:
    """A cost is 0.25 within an entity and 0.75 across, plus normal noise. All bans are true."""
    random = np.random.default_rng(seed)
    entity, pairs = random.integers(entities, size=n), np.column_stack(np.triu_indices(n, 1))
    pairs = pairs[pairs[:, 1] - pairs[:, 0] <= reach]
    same = entity[pairs[:, 0]] == entity[pairs[:, 1]]
    costs = random.normal(np.where(same, 0.25, 0.75), noise).clip(0, 1)
    cannot_link = random.permutation(pairs[~same])[: round(bans * n)]
    return {"n": n, "pairs": np.column_stack([pairs, costs]), "cannot_link": cannot_link}


for objective in ("seed", "all"):
    for family in FAMILIES:
        gap, closed, proven, seconds = 0.0, 0.0, 0, np.zeros(2)
        for seed in range(100, 100 + PROBLEMS):
            solve = partial(congruo.cluster, **planted(*family, seed), objective=objective)
            seconds += medians(solve, partial(solve, decoder="refined"), rounds=3)
            optimum = solve(decoder="optimal", time_limit=LIMIT)
            if optimum.status == "optimal":
                first, proven = solve().cost, proven + 1
                gap += first - optimum.cost
                closed += first - solve(decoder="refined").cost
        print(
            f"{objective}, {family[0]} mentions: {closed / gap:.1%} of the gap in the {proven} "
            f"proved, in {seconds[1] / seconds[0]:.1f} times Balas-First's time"
        )
