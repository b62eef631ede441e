"""The trained classifiers and their network, stored as JSON."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from congruo.directions.grammar import ungrammatical_pairs
from congruo.directions.tasks import ABSENT
from congruo.errors import CongruoError, InputError
from congruo.files import read_text, write_text
from congruo.learn.correlation import Correlation
from congruo.learn.joint import JointClassifier

FORMAT_VERSION = 1
PACKAGED = Path(__file__).parent / "model"
FILE = "model.json"


class WordingModel:
    """Linear classifiers over named features, and the `JointClassifier` that decodes them."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.record, tasks = record, record["tasks"]
        self._columns = {name: k for k, name in enumerate(record["features"])}
        self._weights = [np.array(task["weights"], np.float64) for task in tasks.values()]
        self.classes: dict[str, list[str]] = {name: task["labels"] for name, task in tasks.items()}
        for weights, labels in zip(self._weights, self.classes.values(), strict=True):
            if weights.shape != (len(labels), len(self._columns) + 1):
                raise ValueError("the weights do not fit the features")
        network = [Correlation._make([*edge[:4], np.array(edge[4])]) for edge in record["network"]]
        known = {(task, label) for task, labels in self.classes.items() for label in labels}
        rules = [pair for pair in ungrammatical_pairs() if known.issuperset(pair)]
        joint = JointClassifier("precomputed", forbidden=rules, absent=ABSENT, **record["options"])
        self.joint = joint.restore(self.classes, network)

    @classmethod
    def of(cls, joint: JointClassifier, features: Sequence[str]) -> WordingModel:
        """Take over a fitted one whose classifiers are logistic regressions."""
        tasks = {}
        for task, labels, fitted in zip(
            joint.tasks_, joint.classes_, joint.estimators_, strict=True
        ):
            weights = np.zeros((len(labels), len(features) + 1))
            if len(labels) > 1:  # two classes have a row for the second alone
                weights[-len(fitted.coef_) :] = np.column_stack([fitted.coef_, fitted.intercept_])
            tasks[task] = {"labels": labels.tolist(), "weights": weights.round(2).tolist()}
        network = [[*edge[:4], edge.counts.tolist()] for edge in joint.network_]
        options = {name: getattr(joint, name) for name in ("separation", "smoothing")}
        options["weight"] = joint.weight_
        record = {"format_version": FORMAT_VERSION, "options": options, "network": network}
        return cls(record | {"features": list(features), "tasks": tasks})

    def probabilities(self, rows: Sequence[Sequence[str]]) -> list[NDArray[np.float64]]:
        """Each task's table for some units' features."""
        X = np.zeros((len(rows), len(self._columns) + 1))
        for row, names in zip(X, rows, strict=True):
            row[[-1, *(self._columns[name] for name in names if name in self._columns)]] = 1
        return [softmax(X @ weights.T, axis=1) for weights in self._weights]

    def save(self, folder: Path) -> None:
        write_text(folder / FILE, [json.dumps(self.record, separators=(",", ":")), "\n"])


@functools.cache
def _packaged() -> WordingModel:
    return load_model(PACKAGED)


def load_model(folder: str | Path | None = None) -> WordingModel:
    """Read a model's folder; by default the packaged one."""
    if folder is None:
        return _packaged()
    text = read_text(path := Path(folder) / FILE)
    try:
        record = json.loads(text)
        if record["format_version"] != FORMAT_VERSION:
            raise CongruoError("its format version is unknown here; upgrade congruo")
        return WordingModel(record)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        line = getattr(error, "lineno", None)
        raise InputError(path, line, f"is no directions model ({str(error)[:100]})") from None
