"""JointClassifier beside MultiOutputClassifier and ClassifierChain, on held-out instances.

python benchmarks/joint_quality.py [TREEBANK.conllu]

Without a treebank, on synthetic tags. All systems use the same logistic regression.
"""

from __future__ import annotations

import sys
import time
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, log_loss
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier

from congruo import JointClassifier
from congruo.experiments.datasets import from_treebank
from congruo.experiments.joint import base_classifier

Split = tuple[Any, np.ndarray, Any, np.ndarray]
SEEDS, TESTED = 5, 4000


def tags(seed: int, size: int, count: int = 6, hidden: float = 0.5) -> Split:
    """Tags that are each 20% positive. They share a cause in X, and a hidden one."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(size + TESTED, 20))
    slopes = (random.normal(size=(20, 1)) + 0.7 * random.normal(size=(20, count))) / 20**0.5
    noise = hidden * random.normal(size=(len(X), 1)) + 0.4 * random.normal(size=(len(X), count))
    scores = X @ slopes + noise
    Y = (scores > np.quantile(scores, 0.8, axis=0)).astype(int)
    return X[:size], Y[:size], X[size:], Y[size:]


def treebank(path: Path) -> Split:
    """Every fifth sentence is held out."""
    data = from_treebank(path, [])
    X, held = DictVectorizer().fit_transform(data.features), data.groups % 5 == 0
    X = X[:, (X[~held] > 0).sum(axis=0).A1 > 1]
    Y = np.column_stack([np.unique(own, return_inverse=True)[1] for own in data.labels.T])
    return X[~held], Y[~held], X[held], Y[held]


def measure(model: Any, split: Split) -> list[float]:
    """Macro-F1, exact match, the mean log loss of a label, and the CPU seconds of fitting."""
    X, Y, test, right = split
    start = time.process_time()
    model.fit(X, Y)
    seconds = time.process_time() - start
    found, average = model.predict(test), "binary" if Y.max() == 1 else "macro"
    f1 = [f1_score(*pair, average=average) for pair in zip(right.T, found.T, strict=True)]
    losses = [np.nan]  # a chain's probabilities are conditional on its decisions
    if not isinstance(model, ClassifierChain):
        tables = zip(right.T, model.predict_proba(test), model.classes_, strict=True)
        losses = [log_loss(own, table, labels=classes) for own, table, classes in tables]
    return [100 * np.mean(f1), 100 * (found == right).all(axis=1).mean(), np.mean(losses), seconds]


def compare(title: str, base: Any, splits: Iterable[Split]) -> None:
    systems = {
        "MultiOutputClassifier": MultiOutputClassifier(base),
        "ClassifierChain": ClassifierChain(base),
        "JointClassifier": JointClassifier(base),
        'separation="frequency"': JointClassifier(base, separation="frequency"),
    }
    runs = np.array([[measure(model, split) for model in systems.values()] for split in splits])
    means = runs.mean(axis=0)
    print(title)
    for name, (f1, exact, loss, seconds) in zip(systems, means, strict=True):
        scores = f"macro-F1 {f1:.1f}, exact match {exact:.1f}, log loss {loss:.3f}"
        print(f"  {name:24}{scores}, {seconds / means[0, 3]:.1f} times the fitting time")
    f1, exact = (runs[:, 2, :2] - runs[:, 0, :2]).min(axis=0)
    print(f"  the default's least gain: macro-F1 {f1:+.1f}, exact match {exact:+.1f}", flush=True)


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    if paths := sys.argv[1:]:
        compare(paths[0], base_classifier(), [treebank(Path(paths[0]))])
        return
    plain, balanced = LogisticRegression(), LogisticRegression(class_weight="balanced")
    for title, base, options in [
        ("6 tags, 2,000 instances", plain, {"size": 2000}),
        ("6 tags, 200 instances", plain, {"size": 200}),
        ("6 tags, a strong hidden cause", plain, {"size": 2000, "hidden": 1.5}),
        ("the same, balanced classes", balanced, {"size": 2000, "hidden": 1.5}),
        ("12 tags", plain, {"size": 2000, "count": 12}),
    ]:
        compare(title, base, (tags(seed, **options) for seed in range(SEEDS)))


if __name__ == "__main__":
    main()
