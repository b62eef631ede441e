"""Joint decoding, and the training's forward algorithm, against plain enumeration."""

import itertools
import math

import numpy as np
import pytest
from support import ROOT

from congruo.coref.decoding.speakers.classifier import TIES, Costs
from congruo.coref.decoding.speakers.conversations import pair_probabilities, possible_pairs
from congruo.coref.decoding.speakers.roster import NOBODY
from congruo.coref.decoding.speakers.scene import Scene


def conversation(seed, turns=3):
    chance = np.random.default_rng(seed)
    candidates = np.full((turns, 4), NOBODY)
    for row in candidates:
        present = chance.integers(4)
        row[:present] = chance.permutation(4)[:present]
    fixed = np.where(chance.random(turns) < 0.3, candidates[:, 0], NOBODY)
    scene = Scene(candidates, None, None, np.arange(turns) == 0, fixed)
    return scene, Costs(*chance.normal(size=(2, turns, 4)), chance.normal(size=(turns, len(TIES))))


def enumerated(scene, costs):
    """The weight of all labellings that give a turn a pair."""

    def labels(turn):
        people = scene.candidates[turn]
        places = [k for k in range(4) if people[k] != NOBODY or k == 3]
        for s, a in itertools.product(places, places):
            if (s != a or s == 3) and scene.fixed[turn] in (NOBODY, people[s]):
                yield s, a

    def same(x, y):
        return x == y != NOBODY

    weights = np.zeros((len(scene.fixed), 4, 4))
    for path in itertools.product(*map(labels, range(len(weights)))):
        cost = sum(costs.speaker[t, s] + costs.addressee[t, a] for t, (s, a) in enumerate(path))
        people = [scene.candidates[t, list(pair)] for t, pair in enumerate(path)]
        for turn, ((spoke, heard), (speaks, hears)) in enumerate(itertools.pairwise(people), 1):
            holding = {
                "same speaker": same(speaks, spoke),
                "was addressed": same(speaks, heard),
                "addresses the last speaker": same(hears, spoke),
                "same addressee": same(hears, heard),
                "both the same": same(speaks, spoke) and same(hears, heard),
                "both swapped": same(speaks, heard) and same(hears, spoke),
            }
            cost += sum(costs.ties[turn, k] for k, tie in enumerate(TIES) if holding[tie])
        for turn, pair in enumerate(path):
            weights[turn][pair] += math.exp(-cost)
    return weights


@pytest.mark.parametrize("seed", range(25))
def test_probabilities_are_those_of_all_labellings(seed):
    scene, costs = conversation(seed)
    weights = enumerated(scene, costs)
    assert pair_probabilities(scene, costs) == pytest.approx(weights / weights[0].sum())


def test_nothing_ties_two_conversations():
    scene, costs = conversation(3)
    apart = pair_probabilities(scene._replace(opens=np.ones(3, bool)), costs)
    assert apart == pytest.approx(pair_probabilities(scene, costs._replace(ties=0 * costs.ties)))


def test_training_sums_over_the_same_labellings(monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.syspath_prepend(ROOT / "tools" / "speakers")
    from fitting import log_totals

    for scene, costs in map(conversation, range(10)):
        own = costs.speaker[:, :, None] + costs.addressee[:, None, :]
        arrays = (own, costs.ties, scene.candidates, possible_pairs(scene)[None], np.ones(3))
        own, ties, candidates, allowed, real = (torch.tensor(array)[None] for array in arrays)
        with torch.no_grad():
            total = log_totals(own, ties, candidates, allowed, real).item()
        assert total == pytest.approx(math.log(enumerated(scene, costs)[0].sum()))
