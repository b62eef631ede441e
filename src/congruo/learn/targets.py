"""Between a user's tables of labels or probabilities and plain arrays."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from congruo.errors import CongruoError

Classes = Sequence[NDArray[Any]]


class NamedColumns:
    """Labels with their tasks' names, where there is no DataFrame to hand."""

    def __init__(self, columns: Sequence[Hashable], values: NDArray[Any]) -> None:
        self.columns, self.values = columns, values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.values.astype(dtype or self.values.dtype)


def label_table(Y: Any) -> NDArray[np.object_]:
    """Y as instances x tasks."""
    if Y is None:
        raise CongruoError("JointClassifier requires y to be passed, but the target y is None.")
    table = np.asarray(Y.toarray() if sparse.issparse(Y) else Y, object)
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or not table.size:
        raise CongruoError(f"Y needs a column for each task, but has the shape {table.shape}.")
    return table


def encode(Y: Any) -> tuple[list[Hashable], Classes | NDArray[Any], NDArray[np.intp]]:
    """The tasks, each one's sorted classes, and the labels as indices into these.

    The classes of a Y that is one vector come without a list around them.
    """
    table = label_table(Y)
    tasks = list(getattr(Y, "columns", range(table.shape[1])))
    if len(set(tasks)) < len(tasks):
        raise CongruoError(f"Two columns of Y have the same name: {tasks}.")
    classes, labels = [], []
    for task, column in zip(tasks, table.T.tolist(), strict=True):
        values = _sorted_labels(task, column)
        number = {value: k for k, value in enumerate(values)}
        classes.append(np.array(values))
        labels.append([number[value] for value in column])
    flat = len(tasks) == 1 and not sparse.issparse(Y) and np.asarray(Y, object).ndim == 1
    return tasks, classes[0] if flat else classes, np.array(labels, np.intp).T


def _sorted_labels(task: Hashable, column: list[Any]) -> list[Any]:
    if isinstance(column[0], complex):
        raise CongruoError(f"Complex data not supported: task {task!r} of Y has {column[0]}.")
    if isinstance(column[0], list | tuple | set | np.ndarray):
        raise CongruoError(f"Y needs one label for each task in each row, not {column[0]!r}.")
    try:
        values = sorted(set(column))
        if all(v == v and v not in (None, np.inf, -np.inf) for v in values):
            return values
    except TypeError:
        pass
    raise CongruoError(f"Task {task!r} of Y has missing or infinite labels, or mixed types.")


def instance_weights(given: Any, count: int) -> NDArray[np.float64] | None:
    """Check a `sample_weight`."""
    if given is None:
        return None
    weights = np.array(np.asarray(given), np.float64)
    if weights.shape != (count,):
        raise CongruoError(f"sample_weight has the shape {weights.shape}, but Y has {count} rows.")
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise CongruoError("sample_weight must be finite numbers from 0 up, and not all zero.")
    return weights


def decode(labels: NDArray[np.intp], classes: Classes) -> NDArray[Any]:
    """Labels for their indices. Numbers beside strings stay numbers."""
    columns = [values[column] for values, column in zip(classes, labels.T, strict=True)]
    mixed = len({column.dtype.kind for column in columns}) > 1
    return np.column_stack([column.astype(object) if mixed else column for column in columns])


def per_task(what: str, given: Any, tasks: Sequence[Hashable]) -> list[Any]:
    """A list or a mapping, in the order of the tasks."""
    if isinstance(given, Mapping) and given.keys() == set(tasks):
        return [given[task] for task in tasks]
    if not isinstance(given, Mapping) and hasattr(given, "__len__") and len(given) == len(tasks):
        return list(given)
    raise CongruoError(f"{what} needs one entry for each of the tasks {list(tasks)}.")


def probability_tables(
    given: Any, tasks: Sequence[Hashable], classes: Classes
) -> list[NDArray[np.float64]]:
    """Check each task's probabilities, and put their columns in the order of its classes."""
    tables = []
    for task, own, table in zip(
        tasks, classes, per_task("probabilities", given, tasks), strict=True
    ):
        if set(getattr(table, "columns", ())) >= set(own.tolist()):
            table = table[own.tolist()]
        table = np.asarray(table, np.float64)
        if table.shape[1:] != own.shape:
            raise CongruoError(
                f"The probabilities of task {task!r} have the shape {table.shape}, but need a "
                f"column for each of its {len(own)} classes."
            )
        if not (valid := (table >= 0) & (table <= 1 + 1e-6)).all():
            instance, column = np.argwhere(~valid)[0]
            raise CongruoError(
                f"The probabilities of task {task!r} have {table[instance, column]} at instance "
                f"{instance}. They must lie between 0 and 1; logits need a softmax."
            )
        tables.append(table)
    return tables
