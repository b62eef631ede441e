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


@settings(max_examples=400)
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
