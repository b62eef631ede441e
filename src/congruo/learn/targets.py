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


def encode(Y: Any) -> tuple[list[Hashable], list[NDArray[Any]], NDArray[np.intp]]:
    """The tasks, each one's sorted classes, and the labels as indices into these."""
    table = np.asarray(Y.toarray() if sparse.issparse(Y) else Y, object)
    if table.ndim != 2 or not table.size:
        raise CongruoError(f"Y needs a column for each task, but has the shape {table.shape}.")
    tasks = list(getattr(Y, "columns", range(table.shape[1])))
    if len(set(tasks)) < len(tasks):
        raise CongruoError(f"Two columns of Y have the same name: {tasks}.")
    classes, labels = [], []
    for task, column in zip(tasks, table.T.tolist(), strict=True):
        try:
            values = sorted(set(column))
            complete = all(value is not None and value == value for value in values)
        except TypeError:
            complete = False
        if not complete:
            raise CongruoError(f"Task {task!r} of Y has missing labels, or labels of mixed types.")
        number = {value: k for k, value in enumerate(values)}
        classes.append(np.array(values))
        labels.append([number[value] for value in column])
    return tasks, classes, np.array(labels, np.intp).T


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
