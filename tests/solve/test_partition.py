import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from solve import oracle
from support import CASES, json_lines

from congruo import CongruoError, Constraint, cluster

CONSTRAINED = st.sampled_from(["first", "linear"])


@pytest.mark.parametrize("case", json_lines(CASES / "partition.jsonl"), ids=lambda c: c["name"])
def test_balas_first_has_the_known_cost(case):
    result = cluster(case["mentions"], case["pairs"], case["cannot_link"], case["bound"])
    assert result.cost == pytest.approx(case["first_cost"])
    assert result.status == "feasible"


@given(oracle.problems(bound=False))
def test_first_and_linear_equal_a_check_of_all_cross_pairs(problem):
    orders = {"first": lambda p: (p[2], p[1] - p[0], p[0]), "linear": lambda p: p[:2]}
    for decoder, order in orders.items():
        pairs = sorted(problem["pairs"], key=order)
        expected = oracle.greedy(problem["n"], pairs, problem["cannot_link"])
        assert oracle.labels_of(cluster(**problem, decoder=decoder).clusters) == expected


@given(oracle.problems())
def test_closure_is_the_connected_components_and_admits_what_it_breaks(problem):
    n, seeds = problem["n"], [(i, j) for i, j, w in problem["pairs"] if w <= 0.5]
    graph = coo_array((np.ones(len(seeds)), np.array(seeds, int).reshape(-1, 2).T), (n, n))
    count, components = connected_components(graph, directed=False)
    result = cluster(**problem, decoder="closure")
    assert result.clusters == [np.flatnonzero(components == k).tolist() for k in range(count)]
    assert (result.status == "inconsistent") != oracle.separates(components, problem["cannot_link"])


@settings(max_examples=400)
@given(oracle.problems(largest=10), CONSTRAINED, st.sampled_from(["seed", "all"]))
def test_no_output_breaks_a_hard_constraint(problem, decoder, objective):
    result = cluster(**problem, decoder=decoder, objective=objective)
    labels = oracle.labels_of(result.clusters)
    assert sorted(m for members in result.clusters for m in members) == list(range(problem["n"]))
    assert oracle.separates(labels, problem["cannot_link"])
    assert result.unbound == sorted({m for m in problem["bound"] if labels[m] == m})
    assert result.status == ("unbound" if result.unbound else "feasible")
    assert result.cost == pytest.approx(oracle.cost(labels, problem["pairs"], objective))
    assert oracle.greedy(problem["n"], [(i, j, 0) for i, j, _ in result.links], []) == labels


@given(oracle.problems(largest=9), st.sampled_from(["first", "linear", "closure"]), st.randoms())
def test_input_order_does_not_matter(problem, decoder, random):
    def shuffled(rows):
        return [(*random.sample(r[:2], 2), *r[2:]) for r in random.sample(rows, len(rows))]

    pairs, cannot_link = shuffled(problem["pairs"] * 2), shuffled(problem["cannot_link"])
    other = cluster(problem["n"], pairs, cannot_link, problem["bound"][::-1], decoder)
    assert other == cluster(**problem, decoder=decoder)


@settings(max_examples=500)
@given(oracle.problems(largest=6), CONSTRAINED)
def test_backtracking_binds_everything_whenever_brute_force_can(problem, decoder):
    def binds(labels, mention):
        return any(j == mention and labels[i] == labels[j] for i, j, _ in problem["pairs"])

    if any(
        oracle.separates(labels, problem["cannot_link"])
        and all(binds(labels, mention) for mention in problem["bound"])
        for labels in oracle.partitions(problem["n"])
    ):
        assert cluster(**problem, decoder=decoder).status == "feasible"


def test_a_bound_mention_takes_its_cheapest_pair_above_the_seed_cost():
    result = cluster(4, [(0, 3, 0.9), (1, 3, 0.7), (2, 3, 0.6)], [(2, 3)], bound=[3])
    assert result.clusters == [[0], [1, 3], [2]]
    assert result.links == [(1, 3, 0.7)]


def test_a_hopeless_search_ends_and_reports_who_is_left():
    antecedents, pronouns = range(14), range(14, 29)
    pairs = [(i, j, 0.3) for i in antecedents for j in pronouns]
    apart = [(i, j) for side in (antecedents, pronouns) for i in side for j in side if i < j]
    result = cluster(29, pairs, apart, pronouns)
    assert (result.status, len(result.unbound)) == ("unbound", 1)


def test_a_time_limit_of_zero_skips_the_backtracking():
    problem = (3, [(0, 1, 0.1), (0, 2, 0.3)], [(1, 2)], [2])
    assert cluster(*problem, time_limit=0).unbound == [2]
    assert cluster(*problem).unbound == []


def test_a_users_constraint_sees_whole_sets_and_is_named():
    class AtMostTwo(Constraint):
        def summarise(self, mention):
            return 1

        def allows(self, first, second):
            return first + second <= 2

        def merge(self, larger, smaller):
            return larger + smaller

    result = cluster(4, [(0, 1, 0.1), (1, 2, 0.2), (2, 3, 0.3)], constraints=[AtMostTwo()])
    assert result.clusters == [[0, 1], [2, 3]]
    assert result.refusals == [(1, 2, "AtMostTwo")]


def test_arrays_generators_and_empty_input_work():
    pairs = np.array([[1, 0, 0.2]])
    assert cluster(np.int64(2), pairs, bound=np.array([1])).clusters == [[0, 1]]
    assert pairs.tolist() == [[1, 0, 0.2]]
    assert cluster(2, (row for row in pairs), {(0, 1)}).clusters == [[0], [1]]
    assert cluster(0, []).clusters == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pairs": [(0, 1, 0.1), (0, 3, 0.1)]}, r"pairs\[1\].*0 to n - 1 = 2"),
        ({"pairs": [(0, 1.5, 0.1)]}, "whole numbers"),
        ({"pairs": [(1, 1, 0.1)]}, "two different mentions"),
        ({"pairs": [(0, 1, float("nan"))]}, "between 0 and 1"),
        ({"pairs": [(0, 1)]}, "3 numbers"),
        ({"cannot_link": [(0, -1)]}, r"cannot_link\[0\]"),
        ({"bound": [7]}, r"bound\[0\]"),
        ({"n": -1}, "number of mentions"),
        ({"decoder": "best"}, "Choose from: first"),
        ({"objective": "some"}, "seed, all"),
        ({"time_limit": -1}, "time limit"),
        ({"constraints": [len]}, "congruo.Constraint"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(CongruoError, match=message):
        cluster(**{"n": 3, "pairs": [], **arguments})
