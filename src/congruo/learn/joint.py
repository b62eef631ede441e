"""Joint decisions over several classifiers (Marciniak & Strube), and the baselines."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.model_selection import GroupKFold, KFold, check_cv
from sklearn.utils.validation import check_is_fitted, validate_data

from congruo.errors import CongruoError, require_choice, require_extra
from congruo.learn import learned_costs, stages, targets, tested_costs
from congruo.learn.correlation import Correlation, correlations, separation_costs
from congruo.learn.learned_costs import Sample, Separation, scaled
from congruo.solve.labelling import LabelModel, rule_labels

_LEAST_PROBABILITY = 1e-6  # a classifier's 0 is dear, but no hard constraint
_WEIGHTS = (0, 0.03, 0.06, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5)
Tables = list[NDArray[np.float64]]


class _Training(NamedTuple):
    X: Any
    labels: NDArray[np.intp]
    weights: stages.Weights
    groups: Any


class JointClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier for each column of Y, and one jointly cheapest decision for all of them.

    Args:
        estimator: A classifier with `predict_proba`; a list or mapping with one for each task; or
            "precomputed", which makes X itself the tasks' probabilities.
        method: "joint", or the baselines "isolated" and "cascade".
        order: The tasks in the cascade's order. A task is a column's name, or else its number.
        separation: A label pair costs -log2 of its "frequency", as in the paper, or of its "pmi".
            "learned" fits the costs to the classifiers' held-out mistakes. "auto" takes learned
            costs as far as they beat isolated decisions in a held-out test.
        weight: The factor on the separation costs, or "fit" to choose it on held-out folds.
        smoothing: Added to each pair's count. With 0, unseen pairs in the network are forbidden.
        significance: The highest p-value of an edge of the network.
        min_strength: The lowest contingency coefficient of an edge.
        forbidden, required, implied: As for `LabelModel`, with labels for their indices.
        absent: A label that means that a task does not arise. Pairs with it are not counted for
            the network, and cost nothing unless the costs are learned.
        cv: The folds for learned costs, a fitted weight and the cascade's training.

    Attributes:
        tasks_, classes_, estimators_: One entry for each column of Y.
        network_: The edges, each with its two tasks, `strength` and `p_value`.
        weight_, model_: The weight, and the `LabelModel` that decodes.
        scales_: The factor on each task's assignment costs, which only learned costs change.
        share_: How much of the learned costs "auto" took, from 0 to 1.
        held_out_: The classifiers' held-out probabilities, if the costs needed them.
        n_features_in_, feature_names_in_: As in scikit-learn, where X is a table of features.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        method: str = "joint",
        order: Sequence[Hashable] | None = None,
        separation: str = "auto",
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
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_label = tags.input_tags.sparse = True
        return tags

    def fit(
        self,
        X: Any,
        Y: Any = None,
        groups: Any = None,
        sample_weight: Any = None,
        *,
        y: Any = None,
    ) -> JointClassifier:
        """Learn the classifiers and the network. Folds keep each of the `groups` together.

        A `sample_weight` of 2 counts an instance twice. `y` is scikit-learn's name for Y.
        """
        self._check_parameters()
        self.tasks_, self.classes_, labels = targets.encode(y if Y is None else Y)
        weights = targets.instance_weights(sample_weight, len(labels))
        data, bases = _Training(X, labels, weights, groups), self._bases()
        self.network_ = self._network(data)
        if self.method == "cascade":
            self._fit_cascade(bases, data)
        else:
            self.estimators_ = [
                stages.fit_stage(base, X, self._column(data, t), weights)
                for t, base in enumerate(bases)
            ]
        if bases:
            validate_data(self, X, skip_check_array=True)
        self.scales_ = np.ones(len(self.tasks_))
        if self.method == "joint":
            self._fit_costs(bases, data)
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

    @property
    def _is_flat(self) -> bool:
        """Y was one vector. Then no result has an axis for the tasks, as in scikit-learn."""
        return isinstance(self.classes_, np.ndarray)

    @property
    def _classes(self) -> targets.Classes:
        return [np.asarray(self.classes_)] if self._is_flat else list(self.classes_)

    def _counted(self) -> list[NDArray[np.bool_]]:
        return [np.array([c != self.absent for c in own.tolist()]) for own in self._classes]

    def _check_parameters(self) -> None:
        require_choice("method", self.method, ("joint", "isolated", "cascade"))
        require_choice("separation", self.separation, ("auto", "frequency", "pmi", "learned"))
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

    def _network(self, data: _Training) -> list[Correlation]:
        network = [
            edge
            for edge in correlations(self.tasks_, data.labels, self._counted(), data.weights)
            if edge.p_value <= self.significance and edge.strength >= self.min_strength
        ]
        if self.separation != "auto" or self.method != "joint":
            return network
        sizes = dict(zip(self.tasks_, map(len, self._classes), strict=True))
        return tested_costs.narrowed(network, sizes)

    def _column(self, data: _Training, t: int) -> NDArray[Any]:
        return self._classes[t][data.labels[:, t]]

    def _folds(self, data: _Training) -> stages.Folds:
        splitter = self.cv
        if isinstance(splitter, Integral):
            plain = KFold(splitter, shuffle=True, random_state=0)
            splitter = plain if data.groups is None else GroupKFold(splitter)
        return list(check_cv(splitter).split(data.labels, data.labels[:, 0], data.groups))

    def _fit_cascade(self, bases: list[Any], data: _Training) -> None:
        """Each stage learns from the earlier ones' held-out decisions, mistakes included."""
        order = list(self.tasks_ if self.order is None else self.order)
        if len(order) != len(self.tasks_) or set(order) != set(self.tasks_):
            raise CongruoError(f"order must list each of the tasks {self.tasks_} once.")
        self.order_, self.estimators_ = list(map(self.tasks_.index, order)), list(bases)
        X, folds = data.X, self._folds(data)
        for t in self.order_:
            y = self._column(data, t)
            self.estimators_[t] = stages.fit_stage(bases[t], X, y, data.weights)
            if t != self.order_[-1]:
                table = stages.held_out(bases[t], X, y, self._classes[t], folds, data.weights)
                X = stages.with_decisions(X, t, table.argmax(axis=1), table.shape[1])

    def _fit_costs(self, bases: list[Any], data: _Training) -> None:
        separation, weight = self._counted_costs(), self.weight
        if self.separation == "auto":
            weight, self.share_ = 1 if weight == "fit" else weight, 0.0
            if (sample := self._held_out_if_useful(bases, data)) is not None:
                separation = self._tested_costs(sample, separation)
        elif self.separation == "learned" or weight == "fit":
            sample = self._held_out(bases, data)
            if self.separation == "learned":
                drawn = sample.drawn(learned_costs.MOST_INSTANCES)
                self.scales_, separation = learned_costs.learn(drawn, list(separation), self._model)
            if weight == "fit":
                weight = self._best_weight(separation, sample)
        self.weight_ = float(weight)
        self.model_ = self._model(separation, self.weight_)

    def _held_out(self, bases: list[Any], data: _Training) -> Sample:
        folds = self._folds(data) if bases else []
        self.held_out_ = [
            stages.held_out(b, data.X, self._column(data, t), self._classes[t], folds, data.weights)
            for t, b in enumerate(bases)
        ] or data.X
        unary, count = self._costs(self.held_out_), len(data.labels)
        if any(len(table) != count for table in unary.values()):
            raise CongruoError(f"The probabilities need a row for each of Y's {count} rows.")
        return Sample(unary, data.labels, np.ones(count) if data.weights is None else data.weights)

    def _held_out_if_useful(self, bases: list[Any], data: _Training) -> Sample | None:
        """The default also serves data that cannot be split, and labels without probabilities."""
        if not self.network_ or data.X is None:
            return None
        try:
            return self._held_out(bases, data)
        except ValueError as error:
            cause = "There are no held-out probabilities, so only unseen label pairs get a cost"
            warnings.warn(f"{cause}. {error}", stacklevel=4)
            return None

    def _counted_costs(self) -> Separation:
        kind = "unseen" if self.separation == "auto" else self.separation
        separation, counted = {}, dict(zip(self.tasks_, self._counted(), strict=True))
        for a, b, _, _, counts in self.network_:
            separation[a, b] = table = np.zeros((len(counted[a]), len(counted[b])))
            table[np.ix_(counted[a], counted[b])] = separation_costs(counts, kind, self.smoothing)
        return separation

    def _tested_costs(self, sample: Sample, counted: Separation) -> Separation:
        """Pairs that the counts forbid, for want of smoothing, stay forbidden."""
        costs, self.share_ = tested_costs.learn_and_test(sample, list(counted), self._model)
        self.scales_, learned = costs
        return {edge: np.where(np.isinf(counted[edge]), np.inf, learned[edge]) for edge in counted}

    def _best_weight(self, separation: Separation, sample: Sample) -> float:
        """By whole vectors right, then by labels right."""
        unary = scaled(sample.unary, self.scales_)

        def score(weight: float) -> tuple[float, float]:
            right = self._model(separation, weight).decode(unary) == sample.labels
            return sample.weights @ right.all(axis=1), sample.weights @ right.sum(axis=1)

        return float(max(_WEIGHTS, key=score))

    def _model(self, separation: Separation, weight: float = 1) -> LabelModel:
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
            for task, classes in zip(self.tasks_, self._classes, strict=True)
            for number, label in enumerate(classes.tolist())
        }
        rules = [rule_labels(kind, item) for item in items]
        for task, label in (label for rule in rules for label in rule if label not in index):
            raise CongruoError(f"{kind} names the label {label!r} of task {task!r}, which Y lacks.")
        return [tuple(map(index.get, rule)) if rule[1:] else index[rule[0]] for rule in rules]

    def _costs(self, probabilities: Any) -> dict[Any, NDArray[np.float64]]:
        tables = targets.probability_tables(probabilities, self.tasks_, self._classes)
        costs = (-np.log2(np.maximum(table, _LEAST_PROBABILITY)) for table in tables)
        return scaled(dict(zip(self.tasks_, costs, strict=True)), self.scales_)

    def local_probabilities(self, X: Any) -> Tables:
        """Each classifier's own probabilities, instances x `classes_[t]`."""
        check_is_fitted(self)
        if not self.estimators_:
            return targets.probability_tables(X, self.tasks_, self._classes)
        tables = {}
        for t in self.order_ if self.method == "cascade" else range(len(self.tasks_)):
            tables[t] = table = stages.probabilities(self.estimators_[t], X, self._classes[t])
            if self.method == "cascade":
                X = stages.with_decisions(X, t, table.argmax(axis=1), table.shape[1])
        return [tables[t] for t in sorted(tables)]

    def predict(self, X: Any) -> NDArray[Any]:
        """The labels, instances x tasks."""
        return self.decode(self.local_probabilities(X))

    def predict_proba(self, X: Any) -> Any:
        """Each task's exact marginals under the joint costs and rules, instances x `classes_[t]`.

        `predict` gives the likeliest whole labelling, which need not hold each likeliest label.
        The baselines give their classifiers' own probabilities.
        """
        tables = self.local_probabilities(X)
        if self.method == "joint":
            tables = list(self.model_.marginals(self._costs(tables)).values())
        return tables[0] if self._is_flat else tables

    def decode(self, probabilities: Any) -> NDArray[Any]:
        """Decide from probabilities that came from anywhere: a list or mapping of tables.

        A table's columns follow `classes_`, unless it is a DataFrame with the labels as columns.
        """
        check_is_fitted(self)
        costs = self._costs(probabilities)
        if self.method == "joint":
            chosen = self.model_.decode(costs)
        else:
            chosen = np.column_stack([table.argmin(axis=1) for table in costs.values()])
        labels = targets.decode(chosen, self._classes)
        return labels[:, 0] if self._is_flat else labels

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
        flat = targets.decode(labels.reshape(-1, labels.shape[2]), self._classes)
        vectors = flat.reshape(labels.shape).tolist()
        return [
            [(tuple(row), cost) for row, cost in zip(rows, own, strict=True) if cost < np.inf]
            for rows, own in zip(vectors, totals.tolist(), strict=True)
        ]

    def score(self, X: Any, Y: Any = None, sample_weight: Any = None, *, y: Any = None) -> float:
        """The share of instances whose labels are all right. `y` is scikit-learn's name for Y."""
        wanted = targets.label_table(y if Y is None else Y)
        found = targets.label_table(self.predict(X))
        if found.shape != wanted.shape:
            raise CongruoError(f"Y has the shape {wanted.shape}, but needs {found.shape}.")
        return float(np.average((found == wanted).all(axis=1), weights=sample_weight))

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
                self.tasks_[t]: dict(zip(self._classes[t], tables[t][instance], strict=True))
                for t in columns
            },
            {name: [labels[instance, t] for t in columns] for name, labels in paths.items()},
        )
