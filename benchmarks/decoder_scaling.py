"""Balas-First and refined on 1,000,000 pairs, beside themselves on 100,000.

python benchmarks/decoder_scaling.py [ROUNDS]
"""

from __future__ import annotations

import sys
from collections.abc import Callable

import numpy as np
from timing import medians

import congruo

PAIRS_PER_MENTION = 10


def job(size: int, bound_share: float, decoder: str) -> Callable[[], object]:
    """Each mention has random costs with the ten before it, and one in three a near cannot-link."""
    random, n = np.random.default_rng(0), size // PAIRS_PER_MENTION + PAIRS_PER_MENTION
    right = np.repeat(np.arange(PAIRS_PER_MENTION, n), PAIRS_PER_MENTION)
    left = right - 1 - np.arange(size) % PAIRS_PER_MENTION
    pairs = random.permutation(np.column_stack([left, right, random.random(size)]))
    apart = np.arange(3, n, 3)
    cannot_link = np.column_stack([apart - random.integers(1, 4, len(apart)), apart])
    bound = np.flatnonzero(random.random(n) < bound_share)
    return lambda: congruo.cluster(n, pairs, cannot_link, bound, decoder)


for share in (0, 0.1):
    jobs = [job(size, share, name) for name in ("first", "refined") for size in (10**5, 10**6)]
    seconds = medians(*jobs, rounds=int(sys.argv[1]) if sys.argv[1:] else 5)
    for name, (small, large) in {"first": seconds[:2], "refined": seconds[2:]}.items():
        growth = f"{small:.3f} s and {large:.3f} s, {large / small:.1f} times"
        print(f"{share:.0%} bound, {name}: {growth}")
