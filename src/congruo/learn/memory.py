"""Memory-based learning: the IB1 algorithm, as TiMBL defines it."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from numbers import Integral
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from congruo.errors import CongruoError, require_choice
from congruo.learn import trie
from congruo.learn.trie import Codes, Floats
from congruo.learn.weights import WEIGHTINGS, feature_weight

_METRICS = {"overlap": trie.OVERLAP, "numeric": trie.NUMERIC, "mvdm": trie.MVDM}
_VOTINGS = ("equal", "inverse_distance", "inverse_linear", "exponential")
_BLOCK = 512  # queries in one thread's turn


class MemoryClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classify by the training instances at the k nearest distances.

    Args:
        k: How many distinct distances vote. Every instance at one of them has a vote.
        metric: "overlap", "numeric", "mvdm" or "auto", or a list with one for each column.
            "auto" takes a column of floats as numeric and any other as symbols, by overlap.
        weighting: The features' weights: "gain_ratio", "information_gain" or "none".
        voting: "equal", "inverse_distance", "inverse_linear" or "exponential".
        decay: An exponential vote weighs exp(-decay * distance).
        mvdm_threshold: A value seen less often than this is compared by overlap.
        n_jobs: Threads for prediction; -1 is one per core.

    Attributes:
        classes_: The classes, sorted.
        feature_weights_: The weight of each column.
    """

    classes_: NDArray[Any]
    _preference: NDArray[np.intp]

    def __init__(
        self,
        k: int = 1,
        *,
        metric: str | Sequence[str] = "auto",
        weighting: str = "gain_ratio",
        voting: str = "equal",
        decay: float = 1.0,
        mvdm_threshold: int = 1,
        n_jobs: int | None = -1,
    ) -> None:
        self.k = k
        self.metric = metric
        self.weighting = weighting
        self.voting = voting
        self.decay = decay
        self.mvdm_threshold = mvdm_threshold
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any) -> MemoryClassifier:
        """Store the instances. X may hold strings, numbers, or both."""
        if not isinstance(self.k, Integral) or self.k < 1:
            raise CongruoError(f"k is a whole number from 1 up, not {self.k!r}.")
        require_choice("weighting", self.weighting, WEIGHTINGS)
        require_choice("voting", self.voting, _VOTINGS)
        X, y = validate_data(self, _keeping_types(X), y, dtype=None)
        check_classification_targets(y)
        self.classes_, firsts, labels, counts = np.unique(
            y, return_index=True, return_inverse=True, return_counts=True
        )
        self._preference = np.lexsort((firsts, -counts))
        kinds = self._kinds(X)
        # Values are numbered across all columns, numeric ones in ascending order.
        self._values: list[dict[Any, int]] = []
        codes = np.empty(X.shape, np.int32, order="F")
        tables, numbers, total = [], [], 0
        for f, kind in enumerate(kinds):
            column = _column(X, f, kind)
            values = sorted(set(column)) if kind == trie.NUMERIC else list(dict.fromkeys(column))
            self._values.append({value: code for code, value in enumerate(values, total)})
            codes[:, f] = self._encode(f, column)
            cells = (codes[:, f] - total) * np.int64(len(counts)) + labels
            table = np.bincount(cells, minlength=len(values) * len(counts))
            tables.append(table.reshape(len(values), -1).astype(np.float64))
            numbers.append(np.array(values if kind == trie.NUMERIC else [0.0] * len(values)))
            total += len(values)
        self._index(codes, labels, kinds, tables, numbers)
        return self

    def _kinds(self, X: NDArray[Any]) -> Codes:
        names = [self.metric] * X.shape[1] if isinstance(self.metric, str) else list(self.metric)
        if len(names) != X.shape[1]:
            raise CongruoError(f"metric lists {len(names)} columns, but X has {X.shape[1]}.")
        for f, name in enumerate(names):
            require_choice("metric", name, [*_METRICS, "auto"])
            if name == "auto":
                types = set(map(type, X[:, f])) if X.dtype == object else {X.dtype.type}
                floats = {t for t in types if issubclass(t, float | np.floating)}
                names[f] = "numeric" if floats and types - floats <= {int} else "overlap"
        return np.array([_METRICS[name] for name in names], np.int32)

    def _encode(self, f: int, column: list[Any]) -> Codes:
        return np.fromiter(map(self._values[f].get, column, repeat(-1)), np.int32, len(column))

    def _index(
        self, codes: Codes, labels: Any, kinds: Codes, tables: list[Floats], numbers: list[Floats]
    ) -> None:
        numeric = kinds == trie.NUMERIC
        self.feature_weights_ = np.array(
            list(map(feature_weight, tables, repeat(self.weighting), numeric))
        )
        # Heavy features with few values go first: they prune the most for the least branching.
        sizes = np.array([len(table) for table in tables])
        self._order = order = np.argsort(-self.feature_weights_ / np.log1p(sizes), kind="stable")
        ranges = np.array([np.ptp(values) or 1 for values in numbers])
        counts = np.vstack(tables)
        totals = counts.sum(axis=1)
        self._metric = trie.Metric(
            kinds[order],
            (self.feature_weights_ / ranges)[order],
            np.concatenate(numbers),
            counts / totals[:, None],
            totals >= self.mvdm_threshold,
        )
        self._trie = trie.build_trie(codes[:, order], labels)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the most votes. A tie that stands goes to the commoner in training."""
        votes = self._vote(X, self.voting)[:, self._preference]
        return self.classes_[self._preference[_leading(votes).argmax(axis=1)]]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the votes."""
        votes = self._vote(X, self.voting)
        return votes / votes.sum(axis=1, keepdims=True)

    def neighbour_counts(self, X: Any) -> NDArray[np.int64]:
        """How many neighbours each class has. Klenner & Ailloud's cost is the negative share."""
        return self._vote(X, "equal").astype(np.int64)

    def _vote(self, X: Any, voting: str) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, _keeping_types(X), dtype=None, reset=False)
        codes, numbers = np.empty(X.shape, np.int32, order="F"), np.zeros(X.shape)
        for place, (f, kind) in enumerate(zip(self._order, self._metric.kinds, strict=True)):
            column = _column(X, f, kind)
            if kind == trie.NUMERIC:
                numbers[:, place] = column
                codes[:, place] = np.unique(column, return_inverse=True)[1]
            else:
                codes[:, place] = self._encode(f, column)
        queries, where = trie.distinct_rows(codes)
        distinct = np.empty(queries.shape)
        distinct[where] = numbers

        def answer(start: int) -> Floats:
            block = queries[start : start + _BLOCK], distinct[start : start + _BLOCK]
            votes = self._search(*block, self.k, voting)
            tied = np.flatnonzero(_leading(votes).sum(axis=1) > 1)
            wider = self._search(block[0][tied], block[1][tied], self.k + 1, voting)
            decided = _leading(wider).sum(axis=1) == 1
            votes[tied[decided]] = wider[decided]
            return votes

        with ThreadPoolExecutor(effective_n_jobs(self.n_jobs)) as pool:
            return np.vstack(list(pool.map(answer, range(0, len(queries), _BLOCK))))[where]

    def _search(self, queries: Codes, numbers: Floats, k: int, voting: str) -> Floats:
        k = min(k, len(self._trie.rows) + 1)
        distances = np.full((len(queries), k), np.inf)
        counts = np.zeros((len(queries), k, len(self.classes_)))
        trie.search(self._trie, self._metric, queries, numbers, distances, counts)
        nearest = distances[:, :1]
        slopes = np.isfinite(distances[:, -1:])  # with fewer than k distances, d_k is infinite
        distances = np.where(np.isfinite(distances), distances, nearest)  # no instance is there
        if voting == "inverse_distance":
            weights = 1 / (distances + np.finfo(np.float64).eps)
        elif voting == "inverse_linear":
            span = distances.max(axis=1, keepdims=True) - nearest
            weights = 1 - slopes * (distances - nearest) / np.where(span > 0, span, 1)
        else:
            weights = np.exp(-self.decay * (distances - nearest) * (voting == "exponential"))
        return np.einsum("qk,qkc->qc", weights, counts)


def _leading(votes: Floats) -> NDArray[np.bool_]:
    return votes >= votes.max(axis=1, keepdims=True, initial=0) * (1 - 1e-14)


def _keeping_types(X: Any) -> Any:
    """NumPy would make strings of the numbers beside strings, and floats of whole numbers."""
    if isinstance(X, list | tuple):
        return np.array(X, object)
    return X.astype(object) if hasattr(X, "columns") and hasattr(X, "astype") else X


def _column(X: NDArray[Any], f: int, kind: int) -> list[Any]:
    if kind != trie.NUMERIC:
        return X[:, f].tolist()
    try:
        numbers = X[:, f].astype(np.float64)
    except ValueError as error:
        raise CongruoError(f"Column {f} of X is numeric, but: {error}.") from None
    if not np.isfinite(numbers).all():
        raise CongruoError(f"Column {f} of X is numeric, but holds NaN or infinity.")
    return numbers.tolist()
