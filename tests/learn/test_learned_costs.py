from itertools import combinations

import numpy as np

from congruo import LabelModel
from congruo.learn.learned_costs import Sample, learn, scaled


def test_skipping_distant_instances_keeps_a_rare_labelling_rare():
    """All tags are on in a tenth of the instances, and the classifiers cannot tell in which."""
    random = np.random.default_rng(0)
    on = (random.random((600, 1)) < 0.1) | (random.random((600, 8)) < 0.1)
    chances = random.uniform(0.15, 0.25, (8, 600))
    unary = {t: -np.log2(np.column_stack([1 - p, p])) for t, p in enumerate(chances)}
    sample, edges = Sample(unary, on.astype(int), np.ones(600)), list(combinations(range(8), 2))
    scales, separation = learn(sample, edges, LabelModel, skip_distant=True)
    assert not LabelModel(separation).decode(scaled(unary, scales)).any()
    scales, separation = learn(sample, edges, LabelModel)
    assert LabelModel(separation).decode(scaled(unary, scales)).all()
