import tracemalloc
from itertools import combinations, product

import highspy
import numpy as np
import pytest

from congruo import CongruoError, LabelModel

BACKENDS = pytest.mark.parametrize("backend", ["elimination", "ilp"])


def random_model(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 5, random.integers(1, 6)).tolist()

    def costs(*shape):
        return np.where(random.random(shape) < 0.06, np.inf, random.normal(size=shape))

    pairs = [pair[:: random.choice([1, -1])] for pair in combinations(range(len(sizes)), 2)]
    tables = {(a, b): costs(sizes[a], sizes[b]) for a, b in pairs if random.random() < 0.7}
    return sizes, tables, [costs(3, size) for size in sizes]


def cost(labels, tables, unary, instance):
    own = sum(table[instance, label] for table, label in zip(unary, labels, strict=True))
    return own + sum(table[labels[a], labels[b]] for (a, b), table in tables.items())


@BACKENDS
@pytest.mark.parametrize("seed", range(40))
def test_the_k_best_are_those_of_brute_force(seed, backend):
    sizes, tables, unary = random_model(seed)
    every = list(product(*map(range, sizes)))
    ranked = [sorted(cost(labels, tables, unary, n) for labels in every) for n in range(3)]
    model = LabelModel(tables, backend=backend)
    if hopeless := [n for n in range(3) if ranked[n][0] == np.inf]:
        with pytest.raises(CongruoError, match=f"Instance {hopeless[0]} has no legal"):
            model.decode(unary)
        return
    labels, costs = model.k_best(unary, 4)
    for n in range(3):
        assert costs[n] == pytest.approx([*ranked[n], *[np.inf] * 4][:4])
        legal = [tuple(row) for row in labels[n] if row[0] >= 0]
        assert len(set(legal)) == np.isfinite(costs[n]).sum()
        assert [cost(row, tables, unary, n) for row in legal] == pytest.approx(
            costs[n, : len(legal)]
        )
        assert cost(model.decode(unary)[n], tables, unary, n) == pytest.approx(ranked[n][0])


@BACKENDS
@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, [0, 0]),
        ({"forbidden": [("verb", 0)]}, [1, 0]),
        ({"forbidden": [(("noun", 0), ("verb", 0))]}, [1, 0]),
        ({"required": [("noun", 2)]}, [0, 2]),
        ({"required": [(("verb", 1), ("noun", 1))]}, [1, 1]),
        ({"implied": [(("noun", 0), ("verb", 1))]}, [1, 0]),
    ],
)
def test_rules_hold_and_the_callers_arrays_stay(backend, rules, expected):
    unary = {"verb": np.array([[0.0, 1]]), "noun": np.array([[0.0, 2, 3]])}
    assert LabelModel(backend=backend, **rules).decode(unary).tolist() == [expected]
    assert unary["verb"].tolist() == [[0, 1]]


@pytest.mark.parametrize("seed", range(60))
def test_the_marginals_are_those_of_brute_force(seed):
    sizes, tables, unary = random_model(seed)
    every = np.array(list(product(*map(range, sizes))))
    weights = np.array([[2 ** -cost(row, tables, unary, n) for row in every] for n in range(3)])
    if not (totals := weights.sum(axis=1, keepdims=True)).all():
        with pytest.raises(CongruoError, match=f"Instance {totals.argmin()} has no legal"):
            LabelModel(tables).marginals(unary)
        return
    for task, found in enumerate(LabelModel(tables).marginals(unary)):
        expected = weights @ np.eye(sizes[task])[every[:, task]] / totals
        assert found == pytest.approx(expected)


@pytest.mark.parametrize("reaches", [(1, 2), (1, 3, 7)])
def test_the_marginals_of_chains_and_loops_of_many_tasks_are_exact(reaches):
    random, sizes = np.random.default_rng(0), [2, 3, 1, 2] * 3
    pairs = [(t, t + reach) for reach in reaches for t in range(12 - reach)]
    tables = {(a, b): random.normal(size=(sizes[a], sizes[b])) for a, b in pairs}
    unary = [random.normal(size=(1, size)) for size in sizes]
    every = np.array(list(product(*map(range, sizes))))
    weights = np.exp(-cost(every.T, tables, unary, 0))
    for task, found in enumerate(LabelModel(tables).marginals(unary, base=np.e)):
        assert found[0] == pytest.approx(np.bincount(every[:, task], weights) / weights.sum())


def test_marginals_obey_rules_and_keep_the_tasks_names():
    model = LabelModel(implied=[(("verb", 0), ("noun", 1))], backend="ilp")
    found = model.marginals({"verb": [[0, 0]] * 3000, "noun": [[0, 0]] * 3000})
    assert np.allclose(found["verb"], [1 / 3, 2 / 3])
    assert np.allclose(found["noun"], [1 / 3, 2 / 3])


def test_a_long_chain_of_huge_costs_neither_underflows_nor_goes_to_the_ilp(monkeypatch):
    monkeypatch.delattr("congruo.solve.labelling.LabelProgram")
    agree, turns = 5000 * (1 - np.eye(20)), 500
    tables = {(t, t + reach): agree for reach in (1, 2) for t in range(turns - reach)}
    unary = np.full((turns, 1, 20), 3000.0)
    unary[0, 0, 7] -= np.log2(19)
    model = LabelModel(tables)
    assert np.allclose(np.array(model.marginals(unary))[:, 0, 7], 0.5)
    assert (model.decode(unary) == 7).all()


def test_a_wide_network_goes_to_the_ilp():
    agree = 1 - np.eye(8)
    tables, unary = dict.fromkeys(combinations(range(12), 2), agree), [agree[[5]]] * 12
    assert LabelModel(tables).decode(unary).tolist() == [[5] * 12]
    with pytest.raises(CongruoError, match="too wide"):
        LabelModel(tables, backend="elimination").decode(unary)
    with pytest.raises(CongruoError, match="too wide for exact probabilities"):
        LabelModel(tables).marginals(unary)


def test_a_long_chain_and_a_large_batch_need_little_memory():
    random = np.random.default_rng(0)
    tables = {(t, t + 1): 9 * (1 - np.eye(30)) for t in range(11)} | {(0, 11): np.zeros((30, 30))}
    unary = [random.random((4000, 30)) for _ in range(12)]
    tracemalloc.start()
    labels = LabelModel(tables).decode(unary)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (labels == sum(unary).argmin(axis=1)[:, None]).all()
    assert peak < 40e6  # one table for the whole batch would take 860 MB


@pytest.mark.parametrize(
    ("tables", "unary", "message"),
    [
        ({}, [[[0, np.nan]]], "task 0 have NaN at instance 0, label 1"),
        ({(0, 1): [[np.nan]]}, [], r"costs of \(0, 1\) have NaN"),
        ({(0, 1): np.zeros((2, 3))}, [[[0, 0]], [[0, 0]]], r"\(0, 1\) have the shape \(2, 3\)"),
        ({}, [[[0]], [[0], [0]]], "Task 1 has 2 instances"),
        ({}, [[0, 1]], "task 0 need a column for each label"),
        ({(0, "case"): [[0]]}, [[[0]]], "Task 'case' has no costs"),
        ({(0, 0): [[0]]}, [], "two tasks"),
    ],
)
def test_bad_costs_are_refused_by_name(tables, unary, message):
    with pytest.raises(CongruoError, match=message):
        LabelModel(tables).decode(unary)


@pytest.mark.parametrize("name", ["model.lp", "model.mps"])
def test_the_exported_program_has_the_same_optimum(tmp_path, name):
    random = np.random.default_rng(0)
    model = LabelModel({pair: random.random((3, 3)) for pair in combinations(range(4), 2)})
    unary = random.random((4, 2, 3))
    model.write_ilp(tmp_path / name, unary, instance=1)
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(str(tmp_path / name))
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(model.k_best(unary, 1).costs[1, 0])
