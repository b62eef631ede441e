import random
from itertools import pairwise

import highspy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from solve.oracle import SharedReading, banded, best_by_brute_force, labels_of, problems, separates
from support import CASES, json_lines

import congruo

EXACT = ("optimal", "ilp", "ilp-full")
KNOWN = json_lines(CASES / "partition.jsonl")


@pytest.mark.parametrize("decoder", EXACT)
@pytest.mark.parametrize("case", KNOWN, ids=lambda case: case["name"])
def test_the_counterexamples_are_solved(case, decoder):
    arguments = (case["mentions"], case["pairs"], case["cannot_link"], case["bound"])
    result = congruo.cluster(*arguments, decoder=decoder)
    assert (result.clusters, result.status) == (case["optimal"], "optimal")
    assert result.cost == result.lower_bound == pytest.approx(case["optimal_cost"])


@settings(max_examples=300)
@given(
    problems(),
    st.sampled_from(["seed", "all"]),
    st.lists(st.sampled_from([3, 5, 6, 7, 7, 1]), min_size=7, max_size=7),
)
def test_exact_decoders_agree_with_brute_force(problem, objective, readings):
    rule = SharedReading(readings)
    unbound, cost = best_by_brute_force(problem, objective, rule.holds)
    for decoder in EXACT:
        result = congruo.cluster(
            **problem, decoder=decoder, objective=objective, constraints=[rule]
        )
        labels = labels_of(result.clusters)
        assert separates(labels, problem["cannot_link"]) and rule.holds(labels)
        assert (len(result.unbound), result.cost) == (unbound, pytest.approx(cost))
        assert result.status == ("unbound" if unbound else "optimal")


@pytest.mark.parametrize("objective", ["seed", "all"])
@pytest.mark.parametrize("seed", range(8))
def test_search_and_ilp_agree_beyond_brute_force(seed, objective):
    rule = SharedReading(random.Random(seed).choices([3, 5, 6, 7, 7, 7, 7, 7], k=24))
    ours, theirs = (
        congruo.cluster(**banded(24, seed), decoder=d, objective=objective, constraints=[rule])
        for d in ("optimal", "ilp")
    )
    assert (ours.status, ours.cost) == (theirs.status, pytest.approx(theirs.cost))


def test_solutions_improve_from_balas_first_to_the_optimum():
    problem = banded(40, 1) | {"bound": []}
    *steps, last = congruo.improving_clusterings(**problem)
    assert steps[0] == congruo.cluster(**problem)
    assert len(steps) > 1 and all(a.cost > b.cost for a, b in pairwise(steps))
    assert (last.clusters, last.status) == (steps[-1].clusters, "optimal")


@pytest.mark.parametrize("decoder", EXACT)
@pytest.mark.parametrize("time_limit", [0, 0.05])
def test_a_time_limit_gives_a_consistent_answer_and_a_bound(decoder, time_limit):
    problem = banded(60, 0, width=60) | {"bound": [], "objective": "all"}
    result = congruo.cluster(**problem, decoder=decoder, time_limit=time_limit)
    assert result.status == "time_limit"
    assert separates(labels_of(result.clusters), problem["cannot_link"])
    assert 0 < result.lower_bound < result.cost <= congruo.cluster(**problem).cost


def test_the_bound_at_a_time_limit_never_passes_the_optimum(monkeypatch):
    problem = banded(30, 2) | {"objective": "all"}
    best = congruo.cluster(**problem, decoder="optimal").cost
    for ticks in (1, 30, 100, 300, 1000):
        monkeypatch.setattr("time.monotonic", iter(range(10**9)).__next__)
        result = congruo.cluster(**problem, decoder="optimal", time_limit=ticks)
        assert result.lower_bound <= best + 1e-6 <= result.cost + 2e-6


@pytest.mark.parametrize("decoder", EXACT)
def test_trivial_problems_are_optimal(decoder):
    assert congruo.cluster(0, [], decoder=decoder).clusters == []
    assert congruo.cluster(2, [], decoder=decoder).status == "optimal"


def test_the_extensional_program_is_refused_past_its_size():
    with pytest.raises(congruo.CongruoError, match="498,501,000 transitivity rows"):
        congruo.cluster(1000, [], decoder="ilp-full")


@pytest.mark.parametrize("extensional", [True, False])
@pytest.mark.parametrize("name", ["program.lp", "program.mps"])
def test_an_exported_program_has_the_same_optimum(tmp_path, name, extensional):
    problem = banded(10, 3) | {"bound": [9]}
    congruo.write_ilp(tmp_path / name, **problem, extensional=extensional)
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(str(tmp_path / name))
    highs.run()
    expected = congruo.cluster(**problem, decoder="optimal").cost
    assert highs.getObjectiveValue() == pytest.approx(expected)
    assert (highs.getNumRow() == 3 * 120 + 1) == extensional
    assert [path.name for path in tmp_path.iterdir()] == [name]
