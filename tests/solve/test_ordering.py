from itertools import combinations, permutations

import numpy as np
import pytest

from congruo.solve.ordering import make_plan


def cells(order, sizes, pairs):
    groups, total = [set(pair) for pair in pairs], 0
    for task in order:
        joined = {task}.union(*(group for group in groups if task in group))
        groups = [group for group in groups if task not in group] + [joined - {task}]
        total += np.prod(sizes[list(joined)])
    return total


@pytest.mark.parametrize("seed", range(5))
def test_a_few_tasks_get_the_best_order(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 9, 5)
    pairs = [pair for pair in combinations(range(5), 2) if random.random() < 0.6]
    best = min(cells(order, sizes, pairs) for order in permutations(range(5)))
    plan = make_plan(sizes.tolist(), pairs)
    assert plan.cells == cells(plan.order, sizes, pairs) == best


@pytest.mark.parametrize("size", [1, 2])
def test_the_hubs_of_a_large_star_go_last(size):
    rays = [(hub, leaf) for hub in (0, 1) for leaf in range(2, 5000)]
    plan = make_plan([size] * 5000, rays)
    assert min(plan.order[:4900]) > 1
    assert plan.cells <= 5000 * size**3


def test_ordering_stops_at_the_deadline():
    with pytest.raises(TimeoutError):
        make_plan([2] * 50, [(0, leaf) for leaf in range(1, 50)], deadline=0)
