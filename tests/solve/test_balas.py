from itertools import product

import numpy as np
import pytest

from congruo.solve.balas import balas


@pytest.mark.parametrize("seed", range(150))
def test_the_optimum_is_that_of_brute_force(seed):
    random = np.random.default_rng(seed)
    n, m = random.integers(1, 9), random.integers(0, 5)
    costs = random.integers(-9, 10, n) / random.choice([1, 7])
    matrix = random.integers(-4, 5, (m, n)).astype(float)
    middle, kind = random.integers(-3, 4, m).astype(float), random.integers(0, 3, m)
    low, high = np.where(kind == 0, -np.inf, middle), np.where(kind == 1, np.inf, middle)
    points = np.array(list(product((0, 1), repeat=n)))
    legal = points[((points @ matrix.T >= low) & (points @ matrix.T <= high)).all(axis=1)]
    outcome = balas(costs, matrix, low, high)
    if len(legal):
        assert (outcome.status, outcome.objective) == ("optimal", pytest.approx(min(legal @ costs)))
        assert outcome.values.tolist() in legal.tolist()
    else:
        assert outcome.status == "infeasible"
