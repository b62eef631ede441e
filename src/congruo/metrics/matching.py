"""Decide which response mention stands for which key mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from congruo.metrics.measures import best_matching

MATCHES = ("head", "partial", "exact")


class Extent(NamedTuple):
    """A mention as the scorer sees it: its words in ascending order, and its head."""

    words: tuple[int, ...]
    head: int


def align(key: Sequence[Extent], response: Sequence[Extent], match: str) -> dict[int, int]:
    """Map response mentions one-to-one to key mentions, both by index in sorted lists.

    Equal mentions go first. The rest are paired so as to cover the largest shares of the key
    mentions' words: under "head" those with the same head, under "partial" those where the
    response lies inside the key mention and contains its head.
    """
    waiting = defaultdict(list)
    for k, mention in reversed(list(enumerate(key))):
        waiting[mention if match == "head" else mention.words].append(k)
    aligned = {}
    for r, mention in enumerate(response):
        if equal := waiting.get(mention if match == "head" else mention.words):
            aligned[r] = equal.pop()
    if match == "exact":
        return aligned
    by_head = defaultdict(list)
    for k in sorted(k for ks in waiting.values() for k in ks):
        by_head[key[k].head].append(k)
    edges, shares = [], []
    for r, mention in enumerate(response):
        words = set(mention.words)
        for head in () if r in aligned else [mention.head] if match == "head" else mention.words:
            for k in by_head.get(head, ()):
                if match == "head" or words.issubset(key[k].words):
                    edges.append((r, k))
                    shares.append(len(words.intersection(key[k].words)) / len(key[k].words))
    table = np.array(edges, np.int64).reshape(-1, 2)
    # Among equal shares, the mentions that come earlier in the text win.
    weights = np.array(shares) - 1e-9 * table.sum(axis=1)
    return aligned | dict(table[best_matching(table[:, 0], table[:, 1], weights)].tolist())
