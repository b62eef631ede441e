"""Slow and obvious versions of the decoders, and random problems for them."""

import random
from itertools import combinations

from hypothesis import strategies as st

import congruo


class SharedReading(congruo.Constraint):
    """Three mentions can clash although each two of them agree."""

    def __init__(self, readings):
        self.readings = readings

    def summarise(self, mention):
        return self.readings[mention]

    def allows(self, first, second):
        return bool(first & second)

    def merge(self, larger, smaller):
        return larger & smaller

    def holds(self, labels):
        shared = dict.fromkeys(labels, 7)
        for label, readings in zip(labels, self.readings, strict=False):
            shared[label] &= readings
        return all(shared.values())


def banded(n, seed, width=5):
    draw = random.Random(seed)
    near = [(i, j) for i, j in combinations(range(n), 2) if j - i <= width]
    return {
        "n": n,
        "pairs": [(i, j, draw.random()) for i, j in near if draw.random() < 0.7],
        "cannot_link": draw.sample(near, n // 2),
        "bound": draw.sample(range(n), n // 8),
    }


@st.composite
def problems(draw, largest=7, bound=True):
    n = draw(st.integers(2, largest))
    possible = list(combinations(range(n), 2))
    costs = st.integers(0, 20).map(lambda k: k / 20)
    return {
        "n": n,
        "pairs": [(*pair, draw(costs)) for pair in possible if draw(st.integers(0, 3))],
        "cannot_link": draw(st.lists(st.sampled_from(possible), max_size=n)),
        "bound": draw(st.lists(st.integers(0, n - 1), max_size=3 * bound)),
    }


def planted(n, entities, reach, seed):
    """Costs that lie around 0.25 within an entity and 0.75 across, and a few true cannot-links."""
    draw = random.Random(seed)
    entity = draw.choices(range(entities), k=n)
    near = [(i, j) for j in range(n) for i in range(max(0, j - reach), j)]
    means = [0.25 if entity[i] == entity[j] else 0.75 for i, j in near]
    costs = [min(max(draw.gauss(mean, 0.2), 0), 1) for mean in means]
    return {
        "n": n,
        "pairs": [(*pair, cost) for pair, cost in zip(near, costs, strict=True)],
        "cannot_link": draw.sample([(i, j) for i, j in near if entity[i] != entity[j]], n // 3),
    }


def partitions(n):
    """Every partition, as the first member of each mention's set."""
    if n == 0:
        yield []
        return
    for labels in partitions(n - 1):
        for label in {*labels, n - 1}:
            yield [*labels, label]


def labels_of(clusters):
    return [first for _, first in sorted((m, members[0]) for members in clusters for m in members)]


def cost(labels, pairs, objective="seed"):
    counted = [pair for pair in pairs if objective == "all" or pair[2] <= 0.5]
    return sum(w if labels[i] == labels[j] else 1 - w for i, j, w in counted)


def separates(labels, cannot_link):
    return all(labels[i] != labels[j] for i, j in cannot_link)


def greedy(n, ordered_pairs, cannot_link):
    labels = list(range(n))
    for i, j, w in ordered_pairs:
        low, high = sorted((labels[i], labels[j]))
        merged = [low if label == high else label for label in labels]
        if w <= 0.5 and separates(merged, cannot_link):
            labels = merged
    return labels


def best_by_brute_force(problem, objective, holds):
    """The fewest unbound mentions, and with these the lowest cost."""
    return min(
        (
            sum(labels[m] == m for m in set(problem["bound"])),
            cost(labels, problem["pairs"], objective),
        )
        for labels in partitions(problem["n"])
        if separates(labels, problem["cannot_link"]) and holds(labels)
    )
