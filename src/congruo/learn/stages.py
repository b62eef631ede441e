"""One task's classifier: fit it, hold data out from it, and show it earlier decisions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import get_config
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, indexable

from congruo.errors import CongruoError

Folds = Sequence[tuple[NDArray[np.intp], NDArray[np.intp]]]
Weights = NDArray[np.float64] | None


def fit_stage(estimator: Any, X: Any, y: NDArray[Any], weights: Weights = None) -> Any:
    """Many classifiers refuse a task with only one label. A Pipeline's last step is weighted."""
    seen = y if weights is None else y[weights > 0]
    fresh = clone(estimator) if (seen != seen[:1]).any() else DummyClassifier()
    if weights is None:
        return fresh.fit(X, y)
    return fresh.fit(X, y, **{_weight_parameter(fresh): weights})


def _weight_parameter(estimator: Any) -> str:
    routed = get_config()["enable_metadata_routing"]
    if isinstance(estimator, Pipeline) and not routed:
        name, last = estimator.steps[-1]
        return f"{name}__{_weight_parameter(last)}"
    parameters = signature(estimator.fit).parameters.values()
    if not any(p.name == "sample_weight" or p.kind is p.VAR_KEYWORD for p in parameters):
        raise CongruoError(f"The estimator {estimator} takes no sample_weight.")
    return "sample_weight"


def probabilities(fitted: Any, X: Any, classes: NDArray[Any]) -> NDArray[np.float64]:
    """A column for each class, also for those that this classifier never saw."""
    known = fitted.predict_proba(X)
    result = np.zeros((len(known), len(classes)))
    result[:, np.searchsorted(classes, fitted.classes_)] = known
    return result


def held_out(
    estimator: Any, X: Any, y: NDArray[Any], classes: NDArray[Any], folds: Folds, weights: Weights
) -> NDArray[np.float64]:
    """Each instance's probabilities from a classifier that did not see it."""
    result, covered = np.zeros((len(y), len(classes))), np.zeros(len(y), bool)
    (X,) = indexable(X)
    for train, test in folds:
        own = None if weights is None else weights[train]
        fitted = fit_stage(estimator, _safe_indexing(X, train), y[train], own)
        result[test], covered[test] = probabilities(fitted, _safe_indexing(X, test), classes), True
    if not covered.all():
        raise CongruoError("cv must hold out every instance once, as KFold does.")
    return result


def with_decisions(X: Any, task: int, decided: NDArray[np.intp], labels: int) -> Any:
    """The input with a 0-1 column for each label of an earlier task."""
    ones = decided[:, None] == np.arange(labels)
    names = [f"decision {task}={label}" for label in range(labels)]
    if sparse.issparse(X):
        return sparse.hstack([X, sparse.csr_matrix(ones, dtype=np.float64)], format="csr")
    if hasattr(X, "assign") and all(isinstance(column, str) for column in X.columns):
        return X.assign(**dict(zip(names, ones.T.astype(int), strict=True)))
    if isinstance(X, Sequence) and X and isinstance(X[0], Mapping):
        return [{**row, names[label]: 1} for row, label in zip(X, decided, strict=True)]
    if (table := np.asarray(X)).ndim != 2:
        raise CongruoError(
            "A cascade adds columns to X, so X must be a table. Put the vectoriser before the "
            "JointClassifier in a Pipeline."
        )
    return np.hstack([table, ones.astype(int)])
