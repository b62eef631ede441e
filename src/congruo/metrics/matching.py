"""Decide which response mention stands for which key mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np

from congruo.metrics.measures import best_matching

MATCHES = ("head", "partial", "exact")
_RELATION_WEIGHT = 10  # the CorefUD scorer's, against 1 for the parent alone


class Extent(NamedTuple):
    """A mention as the scorer sees it: its words in ascending order, and its head."""

    words: tuple[int, ...]
    head: int


class Dependency(NamedTuple):
    """An entry in an empty node's DEPS. `sentence` is the number of words before its sentence."""

    sentence: int
    parent: str
    relation: str


Dependencies = frozenset[Dependency]


def align_zeros(
    key: Mapping[int, Dependencies], response: Mapping[int, Dependencies]
) -> dict[int, int]:
    """Map zero mentions one-to-one by their dependencies, as their places are mere convention.

    A pair weighs ten times the F1 of its parents with their relations, plus that of its parents.
    """
    by_parent = defaultdict(list)
    for k, dependencies in key.items():
        for parent in _parents(dependencies):
            by_parent[parent].append(k)
    weights = {}
    for r, given in response.items():
        for k in {k for parent in _parents(given) for k in by_parent[parent]}:
            labelled, unlabelled = _f1(key[k], given), _f1(_parents(key[k]), _parents(given))
            weights[r, k] = _RELATION_WEIGHT * labelled + unlabelled
    return _heaviest(weights)


def _parents(dependencies: Dependencies) -> set[tuple[int, str]]:
    return {(sentence, parent) for sentence, parent, _ in dependencies}


def _f1(wanted: Set[object], given: Set[object]) -> float:
    return 2 * len(wanted & given) / (len(wanted) + len(given))


def align(
    key: Sequence[Extent],
    response: Sequence[Extent],
    match: str,
    settled: Mapping[int, int] | None = None,
) -> dict[int, int]:
    """Map response mentions one-to-one to key mentions, both by index in sorted lists.

    The `settled` pairs stand, and equal mentions go next. The rest are paired so as to cover the
    largest shares of the key mentions' words: under "head" those with the same head, under
    "partial" those where the response lies inside the key mention and contains its head.
    """
    aligned = dict(settled or {})
    taken = set(aligned.values())
    waiting = defaultdict(list)
    for k, mention in reversed(list(enumerate(key))):
        if k not in taken:
            waiting[mention if match == "head" else mention.words].append(k)
    for r, mention in enumerate(response):
        equal = waiting.get(mention if match == "head" else mention.words)
        if equal and r not in aligned:
            aligned[r] = equal.pop()
    if match == "exact":
        return aligned
    by_head = defaultdict(list)
    for k in sorted(k for ks in waiting.values() for k in ks):
        by_head[key[k].head].append(k)
    shares = {}
    for r, mention in enumerate(response):
        words = set(mention.words)
        for head in () if r in aligned else [mention.head] if match == "head" else mention.words:
            for k in by_head.get(head, ()):
                if match == "head" or words.issubset(key[k].words):
                    shares[r, k] = len(words.intersection(key[k].words)) / len(key[k].words)
    return aligned | _heaviest(shares)


def _heaviest(weights: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """The one-to-one pairs of the greatest weight. Among equals, earlier mentions win."""
    pairs = np.array(list(weights), np.int64).reshape(-1, 2)
    adjusted = np.array(list(weights.values())) - 1e-9 * pairs.sum(axis=1)
    return dict(pairs[best_matching(pairs[:, 0], pairs[:, 1], adjusted)].tolist())
