import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from congruo import CongruoError, MemoryClassifier

needs_timbl = pytest.mark.skipif(not shutil.which("timbl"), reason="timbl is not installed")
MIXED = ["overlap"] * 4 + ["numeric"] * 2


def instances(size, seed, spread):
    """Four symbols and two numbers; with more `spread`, values that training never saw."""
    random = np.random.default_rng(seed)
    X = np.column_stack([random.integers(0, n + spread, size) for n in (2, 3, 5, 30, 8, 90)])
    y = (X[:, 0] + (X[:, 2] > 2) + (X[:, 5] > 60) + (random.random(size) < 0.3)) % 3
    return X, np.array(["red", "green", "blue"])[y]


def timbl(folder, train, test, options):
    for name, (X, y) in (("train", train), ("test", test)):
        np.savetxt(folder / name, np.column_stack([X.astype(str), y]), "%s")
    command = f"timbl -f train -t test -F Columns -a0 {options} +v db -o out".split()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    labels, shares = [], []
    for line in (folder / "out").read_text().splitlines():
        before, _, votes = line.partition("{")
        weights = {label: float(w) for label, w in re.findall(r"([a-z]+) ([\d.e+-]+)", votes)}
        labels.append(before.split()[-1])
        shares.append([weights.get(c, 0) / sum(weights.values()) for c in sorted(set(train[1]))])
    return labels, np.array(shares)


@needs_timbl
@pytest.mark.parametrize("k", [1, 2, 3, 5])
@pytest.mark.parametrize(
    ("options", "parameters"),
    [
        ("-mO -w1", {}),
        ("-mO -w0", {"weighting": "none"}),
        ("-mO -w2", {"weighting": "information_gain"}),
        ("-mO:N5,6", {"metric": MIXED}),
        ("-mO:N5,6 -w2", {"metric": MIXED, "weighting": "information_gain"}),
        ("-mM", {"metric": "mvdm"}),
        ("-mM -L 8", {"metric": "mvdm", "mvdm_threshold": 8}),
        ("-mM:N6 -dID", {"metric": ["mvdm"] * 5 + ["numeric"], "voting": "inverse_distance"}),
        ("-mO -dID", {"voting": "inverse_distance"}),
        ("-mO -dED:3", {"voting": "exponential", "decay": 3}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_labels_and_distributions_are_timbls(tmp_path, k, options, parameters):
    train, test = instances(600, 0, 0), instances(300, 1, 1)
    labels, shares = timbl(tmp_path, train, test, f"{options} -k{k}")
    classifier = MemoryClassifier(k, **parameters).fit(*train)
    assert classifier.predict_proba(test[0]) == pytest.approx(shares, abs=1e-4)
    assert classifier.predict(test[0]).tolist() == labels


@needs_timbl
@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_linear_votes_are_those_of_a_fresh_timbl(tmp_path, k):
    # After its first tie, TiMBL 6.5 weighs all later queries' votes equally. So each runs alone.
    train, (X, y) = instances(600, 0, 0), instances(300, 1, 1)
    classifier = MemoryClassifier(k, voting="inverse_linear").fit(*train)
    for row in (slice(n, n + 1) for n in range(30)):
        labels, shares = timbl(tmp_path, train, (X[row], y[row]), f"-mO -dIL -k{k}")
        assert classifier.predict_proba(X[row]) == pytest.approx(shares, abs=1e-4)
        assert classifier.predict(X[row]).tolist() == labels


@parametrize_with_checks([MemoryClassifier(), MemoryClassifier(3, voting="inverse_distance")])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_linear_votes_fall_from_one_at_the_nearest_distance_to_zero_at_the_last():
    classifier = MemoryClassifier(3, voting="inverse_linear").fit(
        [[0.0], [1.0], [4.0]], list("abc")
    )
    assert classifier.predict_proba([[0.0]])[0] == pytest.approx([1 / 1.75, 0.75 / 1.75, 0])


def test_neighbour_counts_include_duplicates_and_give_the_papers_cost():
    X, y = [["he", "subj"]] * 15 + [["it", "obj"]], [1] * 10 + [0] * 6
    counts = MemoryClassifier().fit(X, y).neighbour_counts([["he", "subj"]])
    assert counts.tolist() == [[5, 10]]


@pytest.mark.parametrize("make", [list, pd.DataFrame])
def test_floats_beside_strings_stay_numbers(make):
    X = make([["a", 1.0], ["a", 2.0], ["a", 3.0], ["a", 10.0]])
    classifier = MemoryClassifier().fit(X, ["low", "low", "low", "high"])
    assert classifier.predict(make([["unseen", 8.5]])).tolist() == ["high"]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"k": 0}, "k is a whole number"),
        ({"metric": "cosine"}, "Unknown metric"),
        ({"metric": ["overlap"]}, "lists 1 columns"),
        ({"metric": "numeric"}, "Column 0 of X is numeric"),
        ({"voting": "loud"}, "Unknown voting"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(CongruoError, match=message):
        MemoryClassifier(**parameters).fit([["a", "b"], ["c", "d"]], [0, 1])
