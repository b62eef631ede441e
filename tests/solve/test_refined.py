import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from solve import oracle
from support import CASES, json_lines

from congruo import Constraint, cluster
from congruo.solve.partition import decode
from congruo.solve.problem import Problem

OBJECTIVES = ["seed", "all"]


class Mention:
    def __init__(self, number, readings, rivals):
        self.number, self.readings, self.rivals = number, readings, rivals


class Listed(Constraint):
    """Its summaries cannot be hashed, and merging changes the one and empties the other."""

    def __init__(self, largest):
        self.largest = largest

    def summarise(self, mention):
        return [mention]

    def allows(self, first, second):
        assert first and second
        return self.holds(first + second)

    def merge(self, larger, smaller):
        larger += smaller
        smaller.clear()
        return larger

    def holds(self, mentions):
        shared = any(all(m.readings & bit for m in mentions) for bit in (1, 2, 4))
        rivals = any(b.number in a.rivals for a in mentions for b in mentions)
        return shared and not rivals and len(mentions) <= self.largest


def resolvers_problem(seed, objective):
    draw, n = random.Random(seed), 16
    near = [(i, j) for i, j in combinations(range(n), 2) if j - i <= 5]
    rivals = draw.sample(near, 8)
    mentions = [
        Mention(m, draw.choice([3, 5, 6, 7, 7, 7]), {j for i, j in rivals if i == m})
        for m in range(n)
    ]
    pairs = [(i, j, draw.randint(0, 10) / 10) for i, j in near if draw.random() < 0.5]
    rules = [Listed(draw.choice([3, 5, n]))]
    needy = draw.sample(range(n), 4), draw.sample(range(n), 8)
    return Problem(mentions, pairs, rules, *needy, cataphora=True, objective=objective), pairs


@pytest.mark.parametrize("case", json_lines(CASES / "partition.jsonl"), ids=lambda c: c["name"])
def test_the_counterexamples_to_balas_first_are_solved(case):
    arguments = (case["mentions"], case["pairs"], case["cannot_link"], case["bound"])
    result = cluster(*arguments, decoder="refined")
    assert (result.clusters, result.status) == (case["optimal"], "feasible")


@settings(max_examples=200)
@given(
    oracle.problems(largest=10),
    st.sampled_from(OBJECTIVES),
    st.lists(st.sampled_from([3, 5, 6, 7, 7, 1]), min_size=10, max_size=10),
)
def test_the_result_is_consistent_and_no_worse_than_its_start(problem, objective, readings):
    rule = oracle.SharedReading(readings)
    first, result = (
        cluster(**problem, decoder=decoder, objective=objective, constraints=[rule])
        for decoder in ("first", "refined")
    )
    labels = oracle.labels_of(result.clusters)
    assert oracle.separates(labels, problem["cannot_link"]) and rule.holds(labels)
    assert result.cost == pytest.approx(oracle.cost(labels, problem["pairs"], objective))
    assert result.unbound == sorted({m for m in problem["bound"] if labels[m] == m})
    assert result.cost <= first.cost + 1e-9 and len(result.unbound) <= len(first.unbound)
    assert oracle.greedy(problem["n"], [(i, j, 0) for i, j, _ in result.links], []) == labels


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_resolvers_sets_obey_any_constraint_and_are_spanned_by_scored_pairs(objective):
    improved = 0
    for seed in range(100):
        problem, pairs = resolvers_problem(seed, objective)
        first, result = decode(problem), decode(problem, "refined")
        for members in result.clusters:
            assert problem.constraints[0].holds([problem.mentions[m] for m in members])
        spanned = oracle.greedy(problem.n, [(i, j, 0) for i, j, _ in result.links], [])
        assert spanned == oracle.labels_of(result.clusters)
        assert set(result.links) <= set(pairs)
        assert len(result.links) == problem.n - len(result.clusters)
        assert result.unbound == [m for m in sorted(problem.bound) if [m] in result.clusters]
        assert result.cost <= first.cost + 1e-9 and len(result.unbound) <= len(first.unbound)
        improved += result.cost < first.cost - 1e-9
    assert improved > 20


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_most_of_the_gap_to_the_optimum_is_closed_on_planted_partitions(objective):
    problems = [oracle.planted(40, 5, 20, seed) for seed in range(10)]
    first, refined, optimal = (
        sum(cluster(**problem, decoder=decoder, objective=objective).cost for problem in problems)
        for decoder in ("first", "refined", "optimal")
    )
    assert first - refined >= 0.9 * (first - optimal) > 0


def test_a_group_moves_that_no_member_would_leave():
    groups = [range(0, 8), range(8, 16), range(16, 24)]
    pairs = [(i, j, 0) for group in groups for i, j in combinations(group, 2)]
    pairs += [(7, 8, 0.1), (13, 16, 0.3), (14, 17, 0.3), (15, 18, 0.3)]
    assert cluster(24, pairs, [(0, 23)]).clusters[0] == list(range(16))
    assert cluster(24, pairs, [(0, 23)], decoder="refined").clusters[1] == list(range(8, 24))


def test_a_set_splits_where_the_evidence_against_it_outweighs_a_seed():
    pairs = [(0, 1, 0.1), (2, 3, 0.1), (1, 2, 0.3), (0, 2, 0.9), (1, 3, 0.9)]
    assert cluster(4, pairs, decoder="refined").clusters == [[0, 1, 2, 3]]
    assert cluster(4, pairs, decoder="refined", objective="all").clusters == [[0, 1], [2, 3]]


def test_a_bound_mention_that_loses_its_antecedent_takes_a_fallback():
    pairs = [(1, 2, 0.2), (1, 3, 0.3), (1, 4, 0.3), (0, 2, 0.8)]
    result = cluster(5, pairs, [(2, 3), (2, 4)], bound=[2], decoder="refined")
    assert result.clusters == [[0, 2], [1, 3, 4]]
    assert result.links == [(1, 3, 0.3), (1, 4, 0.3), (0, 2, 0.8)]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_input_order_does_not_matter(objective):
    problem = oracle.planted(150, 6, 10, 0) | {"bound": list(range(5, 150, 9))}
    backwards = {key: rows[::-1] for key, rows in problem.items() if key != "n"}
    options = {"decoder": "refined", "objective": objective}
    assert cluster(150, **backwards, **options) == cluster(**problem, **options)


def test_a_time_limit_of_zero_gives_balas_first():
    problem = oracle.planted(40, 5, 20, 0) | {"objective": "all"}
    assert cluster(**problem, decoder="refined", time_limit=0) == cluster(**problem)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_checks_of_a_constraint_grow_linearly_even_if_sets_grow_too(objective):
    class HalfOfAll(Constraint):
        def __init__(self, n):
            self.largest, self.checks = n // 2, 0

        def summarise(self, mention):
            return [1]

        def allows(self, first, second):
            self.checks += 1
            return first[0] + second[0] <= self.largest

        def merge(self, larger, smaller):
            return [larger[0] + smaller[0]]

    checks = []
    for n in (300, 1500):
        rule, problem = HalfOfAll(n), oracle.planted(n, 2, 6, 0) | {"cannot_link": []}
        result = cluster(**problem, decoder="refined", objective=objective, constraints=[rule])
        assert max(map(len, result.clusters)) <= n // 2
        checks.append(rule.checks)
    assert checks[1] < 8 * checks[0]
