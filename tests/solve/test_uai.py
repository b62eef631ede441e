import json
import math
from itertools import product

import numpy as np
import pytest
from support import CASES, DATA, needs_data

from congruo import CongruoError
from congruo.solve.uai import read_uai, solve_uai

SMALL = "MARKOV\n2\n2 2\n1\n2 1 0\n\n4\n0.1 0.2\n0.9 0\n"


@pytest.mark.parametrize("solver", ["elimination", "highs"])
@pytest.mark.parametrize("observed", [0, 2])
@pytest.mark.parametrize("seed", range(25))
def test_factors_of_any_arity_and_order_agree_with_brute_force(tmp_path, seed, observed, solver):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 4, 5)
    scopes = [random.permutation(5)[: random.integers(0, 5)] for _ in range(5)]
    tables = [3 * random.random(sizes[s]) * (random.random(sizes[s]) > 0.2) for s in scopes]
    fields = ["MARKOV", 5, *sizes, len(scopes), *(f for s in scopes for f in (len(s), *s))]
    fields += [field for table in tables for field in (np.size(table), *np.ravel(table))]
    (tmp_path / "m.uai").write_text(" ".join(map(str, fields)))

    def weight(labels):
        own = (
            np.asarray(t)[tuple(np.array(labels)[s])] for s, t in zip(scopes, tables, strict=True)
        )
        return math.prod(own)

    seen = {v: random.integers(sizes[v]) for v in random.permutation(5)[:observed]}
    samples = "1\n" * (seed % 2)  # the older form
    pairs = " ".join(f"{v} {label}" for v, label in seen.items())
    (tmp_path / "m.evid").write_text(f"{samples}{observed} {pairs}")
    choices = [[seen[v]] if v in seen else range(size) for v, size in enumerate(sizes)]
    best = max(map(weight, product(*choices)))
    outcome = solve_uai(tmp_path / "m.uai", solver, math.inf, tmp_path / "m.evid")
    assert outcome.status == ("optimal" if best else "infeasible")
    if best:
        assert outcome.objective == pytest.approx(-math.log(best))
        assert weight(outcome.values) == pytest.approx(best)
        assert all(outcome.values[v] == label for v, label in seen.items())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n2 0", "line 2: an observed variable must be a whole number from 0 to 1"),
        ("1 0 2", "line 1: the label of variable 0 must be a whole number from 0 to 1"),
        ("2 0 0 0 1", "variable 0 is observed with two labels"),
        ("2\n1 0 0\n1 0 1", "4 numbers must follow, not 6; give one sample"),
    ],
)
def test_a_fault_in_the_evidence_is_named(tmp_path, text, message):
    (tmp_path / "e").write_text(text)
    with pytest.raises(CongruoError, match=message):
        solve_uai(CASES / "solve" / "rain.uai", "auto", math.inf, tmp_path / "e")


@pytest.mark.parametrize("text", ["", "0\n", "1\n0\n"])
def test_an_evidence_file_may_observe_nothing(tmp_path, text):
    (tmp_path / "e").write_text(text)
    outcome = solve_uai(CASES / "solve" / "rain.uai", "auto", math.inf, tmp_path / "e")
    assert outcome.objective == pytest.approx(-math.log(0.8 * 0.9))


def test_a_star_has_the_optimum_of_trying_each_label_of_its_hub():
    path = CASES / "solve" / "star800.uai"
    prior, *rays = (factor.costs[..., 0] for factor in read_uai(path)[1])
    best = (prior + sum(ray.min(axis=1) for ray in rays)).min()
    outcome = solve_uai(path, "elimination", math.inf)
    assert (outcome.status, outcome.objective) == ("optimal", pytest.approx(best))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("MARKOV", "MRF", "line 1: a UAI model begins"),
        ("2 1 0", "2 1 2", "line 5: a variable of factor 0 must be a whole number from 0 to 1"),
        ("\n4\n", "\n5\n", "line 7: the size of factor 0 must be 4"),
        ("0.2", "-0.2", "line 8: an entry of factor 0 is '-0.2'"),
        ("0.9 0\n", "0.9", "line 9: the file ends"),
        ("0.9 0\n", "0.9 0\n7", "line 10: '7' follows"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, message):
    (tmp_path / "m.uai").write_text(SMALL.replace(old, new))
    with pytest.raises(CongruoError, match=message):
        solve_uai(tmp_path / "m.uai", "auto", math.inf)


@needs_data
@pytest.mark.parametrize(
    ("name", "energy"),
    [("water", 7.958763150), ("network", -361.999997333), ("GeomSurf-7-gm256", 1078.429930738)],
)
def test_known_optima_are_found(run, name, energy):
    answer = json.loads(run("solve", DATA / "solver" / "uai" / f"{name}.uai", "--json")[1])
    assert (answer["status"], answer["objective"]) == ("optimal", pytest.approx(energy, abs=1e-6))


@needs_data
def test_a_hard_model_gets_an_honest_status(run):
    path = DATA / "solver" / "uai" / "pedigree9.uai"
    answer = json.loads(run("solve", path, "--json", "--time-limit", 1)[1])
    assert answer["status"] == "time_limit"
    assert (answer["bound"] or 0) <= 282.9966 <= (answer["objective"] or 283) + 1e-4
