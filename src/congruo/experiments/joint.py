"""Marciniak & Strube's comparison: isolated classifiers, cascades and joint decisions."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from congruo.experiments.datasets import Dataset
from congruo.experiments.reports import Report, check_folds, difference, table
from congruo.learn.joint import JointClassifier
from congruo.learn.targets import NamedColumns
from congruo.metrics.bootstrap import interval

PAPER, PMI, BEST = "joint, the paper's costs", "joint, weighted PMI", "joint, learned costs"
PMI_OPTIONS: dict[str, Any] = {"separation": "pmi", "weight": "fit", "smoothing": 0.1}
_INNER_FOLDS = 3


def base_classifier(C: float = 3) -> Any:
    """The one classifier that all systems use."""
    return LogisticRegression(C=C, tol=1e-3, max_iter=60)


@dataclass
class Comparison:
    """Each system's held-out labels, and pictures from the first fold."""

    data: Dataset
    predictions: dict[str, NDArray[Any]] = field(default_factory=dict)
    orders: dict[str, list[str]] = field(default_factory=dict)
    weights: list[float] = field(default_factory=list)
    pictures: dict[str, Any] = field(default_factory=dict)


def compare(
    data: Dataset,
    folds: int,
    cascades: int,
    report: Callable[[str, int, int], None],
    forbidden: Sequence[Any] = (),
    C: float = 3,
    **options: Any,
) -> Comparison:
    """Cross-validate by group. Only the joint systems can obey the `forbidden` label pairs.

    `C` goes to each task's classifier, and the `options` to each `JointClassifier`.
    """
    check_folds(folds, 2 * _INNER_FOLDS, int(data.groups.max()) + 1, data.unit)
    result, random = Comparison(data), np.random.default_rng(0)
    orders = [data.tasks, data.tasks[::-1]]
    orders += [random.permutation(data.tasks).tolist() for _ in range(10 * cascades)]
    for number, order in enumerate(list(dict.fromkeys(map(tuple, orders)))[:cascades], 1):
        result.orders[f"cascade {number}"] = list(order)
    fold_of = random.permutation(data.groups.max() + 1)[data.groups] % folds
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        for fold in range(folds):
            _run_fold(result, fold_of == fold, forbidden, base_classifier(C), options)
            report("Folds", fold + 1, folds)
    return result


def known_rules(tasks: Sequence[str], labels: NDArray[Any], pairs: Sequence[Any]) -> list[Any]:
    """The label pairs whose labels both occur."""
    known = {(task, label) for task, own in zip(tasks, labels.T, strict=True) for label in set(own)}
    return [pair for pair in pairs if known.issuperset(pair)]


def _commonest(labels: NDArray[Any], absent: str | None) -> Any:
    counts = Counter(labels.tolist())
    return max(counts, key=lambda label: (label != absent, counts[label]))


def _run_fold(
    result: Comparison,
    held: NDArray[np.bool_],
    forbidden: Sequence[Any],
    base: Any,
    shared: dict[str, Any],
) -> None:
    data = result.data
    seen, unseen = ([data.features[k] for k in np.flatnonzero(part)] for part in (~held, held))
    uses = Counter(name for features in seen for name in features)
    vectoriser = DictVectorizer().fit([{name: 1 for name in uses if uses[name] > 1} | {"": 1}])
    X, test = vectoriser.transform(seen), vectoriser.transform(unseen)
    Y, groups = NamedColumns(data.tasks, data.labels[~held]), data.groups[~held]
    rules = known_rules(data.tasks, Y.values, forbidden)

    def fitted(estimator: Any, X: Any, **options: Any) -> JointClassifier:
        model = JointClassifier(estimator, cv=_INNER_FOLDS, absent=data.absent, **shared, **options)
        return model.fit(X, Y, groups)

    best = fitted(base, X, forbidden=rules, separation="learned")
    pmi = fitted("precomputed", best.held_out_, forbidden=rules, **PMI_OPTIONS)
    probabilities = best.local_probabilities(test)
    found = {
        "majority": np.array([[_commonest(own, data.absent) for own in Y.values.T]] * len(unseen)),
        "isolated": fitted("precomputed", None, method="isolated").decode(probabilities),
        PAPER: fitted("precomputed", None, forbidden=rules, separation="frequency").decode(
            probabilities
        ),
        PMI: pmi.decode(probabilities),
        BEST: best.decode(probabilities),
    }
    for name, order in reversed(result.orders.items()):
        cascade = fitted(base, X, method="cascade", order=order)
        found[name] = cascade.predict(test)
    for name, labels in found.items():
        labels = np.where(data.labels[held] == data.absent, data.labels[held], labels)
        result.predictions.setdefault(name, np.empty_like(data.labels))[held] = labels
    result.weights.append(pmi.weight_)
    if not result.pictures:
        changed = (found["cascade 1"] != found[BEST]).sum(axis=1)
        right = (found[BEST] == data.labels[held]).all(axis=1)
        lattice = best.plot_lattice(test, cascade, int(np.argmax(np.minimum(changed, 3) * right)))
        result.pictures = {"network.png": best.plot_network(), "lattice.png": lattice}


def make_report(
    title: str, result: Comparison, pooled: Mapping[str, Sequence[str]] | None = None
) -> Report:
    """Accuracy by task, or by `pooled` groups of tasks, and exact match with intervals."""
    data, arises = result.data, result.data.labels != result.data.absent
    pooled = pooled or {task: [task] for task in data.tasks}
    columns = {name: np.isin(data.tasks, tasks) & arises for name, tasks in pooled.items()}
    hits = {name: labels == data.labels for name, labels in result.predictions.items()}
    exact = {name: np.bincount(data.groups, right.all(axis=1)) for name, right in hits.items()}
    ranked = sorted(result.orders, key=lambda name: exact[name].sum())
    shown = {"majority": "majority", "isolated": "isolated", "worst cascade": ranked[0]}
    shown |= {"best cascade": ranked[-1], PAPER: PAPER, PMI: PMI, BEST: BEST}
    sizes, systems, rows = np.bincount(data.groups), {}, []

    def ratio(units: NDArray[np.float64]) -> float:
        return units[:, 0].sum() / max(units[:, 1].sum(), 1)

    def share(counts: NDArray[Any], totals: NDArray[Any] = sizes) -> list[float]:
        units = np.column_stack([counts, totals])
        return [ratio(units), *interval(units, ratio)]

    for label, name in shown.items():
        own, gap = share(exact[name]), share(exact[name] - exact[ranked[-1]])
        tasks = {
            task: share(
                *(np.bincount(data.groups, c.sum(axis=1)) for c in (hits[name] & cells, cells))
            )
            for task, cells in columns.items()
        }
        systems[label] = {"tasks": tasks, "exact_match": own, "against_best_cascade": gap}
        whole = "{:.1f} ({:.1f}–{:.1f})".format(*(100 * value for value in own))
        accuracies = (f"{100 * accuracy:.1f}" for accuracy, _, _ in tasks.values())
        rows.append([label, *accuracies, whole, difference(*gap) if any(gap) else ""])
    orders = {kind: result.orders[shown[f"{kind} cascade"]] for kind in ("best", "worst")}
    paragraphs = [
        f"# {title}",
        f"{len(data.labels):,} instances in {len(sizes):,} {data.unit}, "
        f"{len(result.weights)} folds. "
        f"Accuracy in percent, with 95% bootstrap intervals over {data.unit}.",
        table(["", *columns, "exact match", "against the best cascade"], rows),
        f"The best and the worst of {len(ranked)} orders are chosen on the held-out results, which "
        "favours the best cascade.",
        table(["cascade", "order"], ([kind, " → ".join(order)] for kind, order in orders.items())),
        f"The PMI's fitted weights: {', '.join(f'{weight:g}' for weight in result.weights)}.",
    ]
    results = {"systems": systems, "orders": orders, "weights": result.weights}
    return Report(paragraphs, results | {"shown": shown}, result.pictures)
