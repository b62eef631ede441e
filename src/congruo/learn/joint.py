"""Joint decisions over several classifiers (Marciniak & Strube), and the baselines."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.model_selection import GroupKFold, KFold, check_cv
from sklearn.utils.validation import check_is_fitted

from congruo.errors import CongruoError, require_choice, require_extra
from congruo.learn import learned_costs, stages, targets
from congruo.learn.correlation import Correlation, correlations, separation_costs
from congruo.solve.labelling import LabelModel, rule_labels

_LEAST_PROBABILITY = 1e-6  # a classifier's 0 is dear, but no hard constraint
_WEIGHTS = (0, 0.03, 0.06, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5)
Tables = list[NDArray[np.float64]]
Separation = dict[tuple[Any, Any], NDArray[np.float64]]


class JointClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier for each column of Y, and one jointly cheapest decision for all of them.

    Args:
        estimator: A classifier with `predict_proba`; a list or mapping with one for each task; or
            "precomputed", which makes X itself the tasks' probabilities.
        method: "joint", or the baselines "isolated" and "cascade".
        order: The tasks in the cascade's order. A task is a column's name, or else its number.
        separation: A label pair costs -log2 of its "frequency", as in the paper, or of its "pmi".
            "learned" fits the costs to the classifiers' held-out mistakes.
        weight: The factor on the separation costs, or "fit" to choose it on held-out folds.
        smoothing: Added to each pair's count. With 0, unseen pairs in the network are forbidden.
        significance: The highest p-value of an edge of the network.
        min_strength: The lowest contingency coefficient of an edge.
        forbidden, required, implied: As for `LabelModel`, with labels for their indices.
        absent: A label that means that a task does not arise. Pairs with it cost nothing, and are
            not counted for the network.
        cv: The folds for a fitted weight and for the cascade's training.

    Attributes:
        tasks_, classes_, estimators_: One entry for each column of Y.
        network_: The edges, each with its two tasks, `strength` and `p_value`.
        weight_, model_: The weight, and the `LabelModel` that decodes.
        scales_: The factor on each task's assignment costs, which only "learned" changes.
        held_out_: The classifiers' held-out probabilities, if the costs needed them.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        method: str = "joint",
        order: Sequence[Hashable] | None = None,
        separation: str = "frequency",
        weight: float | str = 1.0,
        smoothing: float = 0.5,
        significance: float = 0.01,
        min_strength: float = 0.3,
        forbidden: Sequence[Any] = (),
        required: Sequence[Any] = (),
        implied: Sequence[Any] = (),
        absent: Any = None,
        cv: Any = 5,
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.order = order
        self.separation = separation
        self.weight = weight
        self.smoothing = smoothing
        self.significance = significance
        self.min_strength = min_strength
        self.forbidden = forbidden
        self.required = required
        self.implied = implied
        self.absent = absent
        self.cv = cv

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output, tags.target_tags.single_output = True, False
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, Y: Any, groups: Any = None) -> JointClassifier:
        """Learn the classifiers and the network. Folds keep each of the `groups` together."""
        self._check_parameters()
        self.tasks_, self.classes_, labels = targets.encode(Y)
        bases = self._bases()
        self.network_ = [
            edge
            for edge in correlations(self.tasks_, labels, self._counted())
            if edge.p_value <= self.significance and edge.strength >= self.min_strength
        ]
        ys = [classes[column] for classes, column in zip(self.classes_, labels.T, strict=True)]
        if self.method == "cascade":
            self._fit_cascade(bases, X, ys, self._folds(labels, groups))
        else:
            self.estimators_ = [stages.fit_stage(b, X, y) for b, y in zip(bases, ys, strict=False)]
        self.scales_ = np.ones(len(self.tasks_))
        if self.method != "joint":
            return self
        if self.weight == "fit" or self.separation == "learned":
            folds = self._folds(labels, groups) if bases else []
            unseen = zip(bases, ys, self.classes_, strict=False)
            self.held_out_ = [stages.held_out(b, X, y, own, folds) for b, y, own in unseen] or X
        learned = self.separation == "learned"
        separation = self._learned_costs(labels) if learned else self._counted_costs()
        fit_weight = self.weight == "fit"
        self.weight_ = self._best_weight(separation, labels) if fit_weight else float(self.weight)
        self.model_ = self._model(separation, self.weight_)
        return self

    def restore(
        self, classes: Mapping[Any, Sequence[Any]], network: Iterable[Correlation]
    ) -> JointClassifier:
        """Instead of `fit`, take stored classes and edges, to decode precomputed probabilities."""
        self.tasks_, self.classes_ = list(classes), [np.array(own) for own in classes.values()]
        self.network_, self.estimators_, self.weight_ = list(network), [], float(self.weight)
        self.scales_ = np.ones(len(self.tasks_))
        self.model_ = self._model(self._counted_costs(), self.weight_)
        return self

    def _counted(self) -> list[NDArray[np.bool_]]:
        return [np.array([c != self.absent for c in own.tolist()]) for own in self.classes_]

    def _check_parameters(self) -> None:
        require_choice("method", self.method, ("joint", "isolated", "cascade"))
        require_choice("separation", self.separation, ("frequency", "pmi", "learned"))
        for name in ("weight", "smoothing", "significance", "min_strength"):
            value = getattr(self, name)
            if (name, value) != ("weight", "fit") and not (
                isinstance(value, Real) and float(value) >= 0
            ):
                raise CongruoError(f"{name} is a number from 0 up, not {value!r}.")
        if self.method != "joint" and (self.forbidden or self.required or self.implied):
            raise CongruoError(f'The method "{self.method}" cannot obey constraints; "joint" does.')

    def _bases(self) -> list[Any]:
        given = self.estimator
        if isinstance(given, str):
            require_choice("estimator", given, ["precomputed"] * (self.method != "cascade"))
            return []
        if not isinstance(given, Mapping | list | tuple):
            given = [given] * len(self.tasks_)
        bases = targets.per_task("estimator", given, self.tasks_)
        for task, base in zip(self.tasks_, bases, strict=True):
            if not hasattr(base, "predict_proba"):
                raise CongruoError(f"The estimator of task {task!r}, {base}, has no predict_proba.")
        return bases

    def _folds(self, labels: NDArray[np.intp], groups: Any) -> stages.Folds:
        splitter = self.cv
        if isinstance(splitter, Integral):
            plain = KFold(splitter, shuffle=True, random_state=0)
            splitter = plain if groups is None else GroupKFold(splitter)
        return list(check_cv(splitter).split(labels, labels[:, 0], groups))

    def _fit_cascade(self, bases: list[Any], X: Any, ys: list[Any], folds: stages.Folds) -> None:
        """Each stage learns from the earlier ones' held-out decisions, mistakes included."""
        order = list(self.tasks_ if self.order is None else self.order)
        if len(order) != len(self.tasks_) or set(order) != set(self.tasks_):
            raise CongruoError(f"order must list each of the tasks {self.tasks_} once.")
        self.order_, self.estimators_ = list(map(self.tasks_.index, order)), list(bases)
        for t in self.order_:
            self.estimators_[t] = stages.fit_stage(bases[t], X, ys[t])
            if t != self.order_[-1]:
                table = stages.held_out(bases[t], X, ys[t], self.classes_[t], folds)
                X = stages.with_decisions(X, t, table.argmax(axis=1), table.shape[1])

    def _counted_costs(self) -> Separation:
        separation, counted = {}, dict(zip(self.tasks_, self._counted(), strict=True))
        for a, b, _, _, counts in self.network_:
            separation[a, b] = table = np.zeros((len(counted[a]), len(counted[b])))
            costs = separation_costs(counts, self.separation, self.smoothing)
            table[np.ix_(counted[a], counted[b])] = costs
        return separation

    def _learned_costs(self, labels: NDArray[np.intp]) -> Separation:
        rows = np.random.default_rng(0).permutation(len(labels))[: learned_costs.MOST_INSTANCES]
        unary = {task: table[rows] for task, table in self._costs(self.held_out_).items()}
        rivals = self._model({}, 0).k_best(unary, learned_costs.RIVALS).labels
        edges = [(self.tasks_.index(e.first), self.tasks_.index(e.second)) for e in self.network_]
        self.scales_, tables = learned_costs.learn(
            list(unary.values()), labels[rows], edges, rivals
        )
        return {(self.tasks_[a], self.tasks_[b]): table for (a, b), table in tables.items()}

    def _best_weight(self, separation: Separation, labels: NDArray[np.intp]) -> float:
        """By whole vectors right, then by labels right."""
        costs = self._costs(self.held_out_)
        hits = {w: self._model(separation, w).decode(costs) == labels for w in _WEIGHTS}
        return float(max(hits, key=lambda w: (hits[w].all(axis=1).sum(), hits[w].sum())))

    def _model(self, separation: Separation, weight: float) -> LabelModel:
        separation = {  # a forbidden pair stays so at any weight
            pair: np.multiply(costs, weight, out=costs.copy(), where=np.isfinite(costs))
            for pair, costs in separation.items()
        }
        kinds = ("forbidden", "required", "implied")
        rules: dict[str, Any] = {kind: self._indexed(kind, getattr(self, kind)) for kind in kinds}
        return LabelModel(separation, **rules)

    def _indexed(self, kind: str, items: Iterable[Any]) -> list[Any]:
        index = {
            (task, label): (task, number)
            for task, classes in zip(self.tasks_, self.classes_, strict=True)
            for number, label in enumerate(classes.tolist())
        }
        rules = [rule_labels(kind, item) for item in items]
        for task, label in (label for rule in rules for label in rule if label not in index):
            raise CongruoError(f"{kind} names the label {label!r} of task {task!r}, which Y lacks.")
        return [tuple(map(index.get, rule)) if rule[1:] else index[rule[0]] for rule in rules]

    def _costs(self, probabilities: Any) -> dict[Any, NDArray[np.float64]]:
        tables = targets.probability_tables(probabilities, self.tasks_, self.classes_)
        costs = (-np.log2(np.maximum(table, _LEAST_PROBABILITY)) for table in tables)
        return dict(zip(self.tasks_, map(np.multiply, costs, self.scales_), strict=True))

    def local_probabilities(self, X: Any) -> Tables:
        """Each classifier's own probabilities, instances x `classes_[t]`."""
        check_is_fitted(self)
        if not self.estimators_:
            return targets.probability_tables(X, self.tasks_, self.classes_)
        tables = {}
        for t in self.order_ if self.method == "cascade" else range(len(self.tasks_)):
            tables[t] = table = stages.probabilities(self.estimators_[t], X, self.classes_[t])
            if self.method == "cascade":
                X = stages.with_decisions(X, t, table.argmax(axis=1), table.shape[1])
        return [tables[t] for t in sorted(tables)]

    def predict(self, X: Any) -> NDArray[Any]:
        """The labels, instances x tasks."""
        return self.decode(self.local_probabilities(X))

    def decode(self, probabilities: Any) -> NDArray[Any]:
        """Decide from probabilities that came from anywhere: a list or mapping of tables.

        A table's columns follow `classes_`, unless it is a DataFrame with the labels as columns.
        """
        check_is_fitted(self)
        costs = self._costs(probabilities)
        if self.method == "joint":
            return targets.decode(self.model_.decode(costs), self.classes_)
        chosen = np.column_stack([table.argmin(axis=1) for table in costs.values()])
        return targets.decode(chosen, self.classes_)

    def k_best(
        self, X: Any, k: int, allowed: Any = None
    ) -> list[list[tuple[tuple[Any, ...], float]]]:
        """For each instance, up to k label vectors with their costs in bits, the best first.

        `allowed` has a Boolean table for each task, which says what each instance may take.
        """
        costs = self._costs(self.local_probabilities(X))
        if allowed is not None:
            masks = zip(costs, targets.per_task("allowed", allowed, self.tasks_), strict=True)
            costs = {task: np.where(mask, costs[task], np.inf) for task, mask in masks}
        labels, totals = (self.model_ if self.method == "joint" else LabelModel()).k_best(costs, k)
        flat = targets.decode(labels.reshape(-1, labels.shape[2]), self.classes_)
        vectors = flat.reshape(labels.shape).tolist()
        return [
            [(tuple(row), cost) for row, cost in zip(rows, own, strict=True) if cost < np.inf]
            for rows, own in zip(vectors, totals.tolist(), strict=True)
        ]

    def score(self, X: Any, Y: Any, sample_weight: Any = None) -> float:
        """The share of instances whose labels are all right."""
        right = (self.predict(X).astype(object) == np.asarray(Y, object)).all(axis=1)
        return float(np.average(right, weights=sample_weight))

    def plot_network(self) -> Any:
        """A Matplotlib figure of the correlation network."""
        check_is_fitted(self)
        require_extra("plots", "A picture", "matplotlib")
        from congruo.learn.pictures import network_figure

        return network_figure(self.tasks_, self.network_)

    def plot_lattice(self, X: Any, cascade: JointClassifier, instance: int = 0) -> Any:
        """A Matplotlib figure of one instance's labels, with a cascade's path and this one's."""
        require_extra("plots", "A picture", "matplotlib")
        from congruo.learn.pictures import lattice_figure

        columns = getattr(cascade, "order_", range(len(self.tasks_)))
        tables = self.local_probabilities(X)
        paths = {cascade.method: cascade.predict(X), "optimum": self.decode(tables)}
        return lattice_figure(
            {
                self.tasks_[t]: dict(zip(self.classes_[t], tables[t][instance], strict=True))
                for t in columns
            },
            {name: [labels[instance, t] for t in columns] for name, labels in paths.items()},
        )
