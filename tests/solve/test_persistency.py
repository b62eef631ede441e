import math
import random

import pytest
from solve import oracle

from congruo import cluster
from congruo.solve.conflicts import Conflicts
from congruo.solve.contraction import Graph
from congruo.solve.optimal import improvements
from congruo.solve.packing import Packing
from congruo.solve.persistency import fix_edges
from congruo.solve.problem import numbered_problem


def stated(n, edges, cannot_link):
    conflicts = Conflicts(numbered_problem(n, [], cannot_link, (), (), "all"), range(n))
    members = {k: 1 << k for k in range(n)}
    graph = Graph(members, dict(enumerate(conflicts.excluded)), {k: {} for k in range(n)}, {})
    for edge in edges:
        graph.connect(*edge)
    return graph, conflicts


def test_a_chain_between_exclusive_mentions_is_cut_at_its_lightest_edge():
    graph, conflicts = stated(5, [(0, 1, 1), (1, 2, 0.3), (2, 3, 0.8), (3, 4, 1)], [(0, 4)])
    fix_edges(graph, conflicts)
    assert sorted(graph.members.values()) == [0b00011, 0b11100]
    assert graph.paid == pytest.approx(0.3)


def test_a_repulsion_that_outweighs_all_attraction_becomes_a_ban():
    graph, conflicts = stated(4, [(0, 1, -1), (0, 2, 0.4), (0, 3, 0.4), (1, 2, 1), (1, 3, 1)], [])
    fix_edges(graph, conflicts)
    assert sorted(graph.members.values()) == [0b0001, 0b1110]
    assert graph.paid == pytest.approx(0.8)


def test_a_star_of_exclusive_mentions_loses_all_edges_but_one():
    leaves = range(1, 6)
    bans = [(i, j) for i in leaves for j in leaves if i < j]
    graph, _ = stated(6, [(0, leaf, 1) for leaf in leaves], bans)
    assert Packing(graph, [], math.inf, math.inf).loss == 4


@pytest.mark.parametrize("objective", ["seed", "all"])
def test_sparse_problems_keep_their_optimum_when_cores_turn_up_late(objective):
    for seed in range(40):
        draw, problem = random.Random(seed), oracle.banded(14, seed, width=3)
        rules = [oracle.SharedReading(draw.choices([3, 5, 6, 7], k=14))]
        expected = cluster(**problem, decoder="ilp", objective=objective, constraints=rules)
        whole = numbered_problem(**problem, constraints=rules, objective=objective)
        *_, found = improvements(whole, math.inf, local_search=False)
        assert (found.status, found.cost) == (expected.status, pytest.approx(expected.cost))
