"""Section 4 of Marciniak & Strube: the eight tasks, on directions that people wrote."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer

from congruo.directions.corpus.derivation import Derived
from congruo.directions.grammar import ungrammatical_pairs
from congruo.directions.model import WordingModel
from congruo.directions.tasks import ABSENT, GROUPS, PRECEDENCES, TASKS, features, labels_of, places
from congruo.errors import CongruoError
from congruo.experiments import joint
from congruo.experiments.datasets import Dataset
from congruo.experiments.reports import Report, table
from congruo.learn.joint import JointClassifier
from congruo.learn.pictures import network_figure
from congruo.learn.targets import NamedColumns

_C = 0.5
# Tables of many verbs by few cases pass the usual test by chance.
_NETWORK: dict[str, Any] = {"significance": 1e-12, "min_strength": 0.4}
_FEWEST = 20  # units in which a precedence must arise to be learned


def dataset(routes: Sequence[Derived]) -> Dataset:
    """A row for each unit."""
    found = [
        (number, place)
        for number, route in enumerate(route for route in routes if route.meaning.units)
        for below in places(route.meaning)
        for place in below
    ]
    labels = [labels_of(place, place.unit.wording) for _, place in found if place.unit.wording]
    if not labels:
        raise CongruoError("No clause of these texts reads as a route direction.")
    arising = {task: sum(row[task] != ABSENT for row in labels) for task in TASKS}
    tasks = [task for task in TASKS if task not in PRECEDENCES or arising[task] >= _FEWEST]
    rows = [dict.fromkeys(features(place), 1) for _, place in found]
    table_of_labels = np.array([[row[task] for task in tasks] for row in labels])
    return Dataset(tasks, rows, table_of_labels, np.array([n for n, _ in found]), "routes", ABSENT)


def train(data: Dataset) -> WordingModel:
    """The model for `congruo directions`, from all the routes."""
    vectoriser = DictVectorizer()
    X, Y = vectoriser.fit_transform(data.features), NamedColumns(data.tasks, data.labels)
    rules = joint.known_rules(data.tasks, data.labels, list(ungrammatical_pairs()))
    model = JointClassifier(joint.base_classifier(), forbidden=rules, absent=ABSENT, cv=3)
    model.set_params(**joint.PMI_OPTIONS, **_NETWORK, estimator__C=_C, estimator__max_iter=300)
    return WordingModel.of(model.fit(X, Y, data.groups), vectoriser.feature_names_)


def run(
    routes: Sequence[Derived], folds: int, cascades: int, report: Callable[[str, int, int], None]
) -> tuple[Report, WordingModel]:
    """Cross-validate by route, and then train on everything."""
    data, forbidden = dataset(routes), list(ungrammatical_pairs())
    comparison = joint.compare(data, folds, cascades, report, forbidden, C=_C, **_NETWORK)
    result = joint.make_report("Route directions", comparison, GROUPS)
    shares = {
        label: _ungrammatical(data.tasks, comparison.predictions[name], forbidden)
        for label, name in result.results["shown"].items()
    }
    skipped = sum(route.skipped for route in routes)
    result.results |= {"ungrammatical": shares, "skipped_clauses": skipped}
    result.paragraphs += [
        f"The labels are model-labelled. Another {skipped:,} clauses were left out: conditionals, "
        "and those that the grammar has no trees for.",
        table(["", "ungrammatical units, %"], ([k, f"{100 * v:.2f}"] for k, v in shares.items())),
    ]
    model = train(data)
    result.pictures = {"network.png": _network(model.joint)}
    return result, model


def _ungrammatical(tasks: list[str], labels: NDArray[Any], forbidden: Sequence[Any]) -> float:
    broken = np.zeros(len(labels), bool)
    for (a, first), (b, second) in forbidden:
        broken |= (labels[:, tasks.index(a)] == first) & (labels[:, tasks.index(b)] == second)
    return float(broken.mean())


def _network(fitted: JointClassifier) -> Any:
    """The eight tasks. Between two, the strongest edge between their classifiers."""
    group_of: dict[Any, str] = {task: group for group, tasks in GROUPS.items() for task in tasks}
    strongest = {
        (group_of[edge.first], group_of[edge.second]): edge
        for edge in sorted(fitted.network_, key=lambda edge: edge.strength)
    }
    edges = [edge._replace(first=a, second=b) for (a, b), edge in strongest.items() if a != b]
    return network_figure(list(GROUPS), edges)
