"""The jointly cheapest labels for several tasks."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from congruo.errors import CongruoError, require_choice
from congruo.solve.elimination import Costs, Factor, eliminate
from congruo.solve.label_ilp import LabelProgram
from congruo.solve.marginals import Probabilities, marginals
from congruo.solve.ordering import MAX_CELLS, Plan, make_plan

Unary = Mapping[Any, ArrayLike] | Sequence[ArrayLike]
Label = tuple[Hashable, Any]  # a task and one of its labels
# HiGHS is usually faster beyond so many cells, in all and for each variable of its program.
_WIDE, _WIDE_PER_VARIABLE = 3_000_000, 100


class Labellings(NamedTuple):
    """Labels, instances x k x tasks, and costs. Where fewer exist, the rest are -1 and infinity."""

    labels: NDArray[np.intp]
    costs: Costs


class LabelModel:
    """Minimise the labels' assignment costs plus the separation costs of their pairs.

    Args:
        separation: For each pair of tasks (a, b), a matrix of a's labels by b's. A task is a
            position in the list of assignment costs, or a key if these are a mapping. Infinity
            forbids a pair.
        forbidden: Labels (task, index), and pairs of two such labels, that may not be chosen.
        required: Labels and pairs that must be chosen.
        implied: Pairs of labels in which the first one requires the second.
        backend: "elimination", "ilp", or "auto", which goes by the network's width.
    """

    def __init__(
        self,
        separation: Mapping[tuple[Any, Any], ArrayLike] | None = None,
        *,
        forbidden: Iterable[Label | tuple[Label, Label]] = (),
        required: Iterable[Label | tuple[Label, Label]] = (),
        implied: Iterable[tuple[Label, Label]] = (),
        backend: str = "auto",
    ) -> None:
        require_choice("backend", backend, ("auto", "elimination", "ilp"))
        self.backend, self.separation = backend, {}
        for pair, matrix in (separation or {}).items():
            if not isinstance(pair, tuple) or len(pair) != 2 or pair[0] == pair[1]:
                raise CongruoError(f"A key of the separation costs is two tasks, not {pair!r}.")
            self.separation[pair] = _costs(
                f"The separation costs of {pair!r}", matrix, "row"
            ).copy()
        given = {"forbidden": forbidden, "required": required, "implied": implied}
        self._rules = [(kind, rule_labels(kind, item)) for kind in given for item in given[kind]]
        self._plans: dict[Any, Plan] = {}

    def decode(self, unary: Unary) -> NDArray[np.intp]:
        """From each task's costs, instances x labels, to the best labels, instances x tasks."""
        return self.k_best(unary, 1).labels[:, 0]

    def k_best(self, unary: Unary, k: int) -> Labellings:
        """Each instance's k cheapest labellings, the best first."""
        if not isinstance(k, int | np.integer) or k < 1:
            raise CongruoError(f"k is a whole number from 1 up, not {k!r}.")
        tables, factors = self._state(unary)
        sizes, batch = [table.shape[1] for table in tables], len(tables[0])
        if self._suits_elimination(sizes, factors):
            plan = self._plan(sizes, factors)
            labels, costs = eliminate(sizes, _simple_factors(tables) + factors, plan, batch, k)
        else:
            labels, costs = _by_ilp(tables, factors, k)
        _require_legal(np.isfinite(costs[:, 0]))
        labels[np.isinf(costs)] = -1
        return Labellings(labels, costs)

    @overload
    def marginals(
        self, unary: Mapping[Any, ArrayLike], *, base: float = 2
    ) -> dict[Any, Probabilities]: ...

    @overload
    def marginals(self, unary: Sequence[ArrayLike], *, base: float = 2) -> list[Probabilities]: ...

    def marginals(
        self, unary: Unary, *, base: float = 2
    ) -> dict[Any, Probabilities] | list[Probabilities]:
        """Each label's exact probability, in tables that are shaped and keyed as `unary` is.

        A labelling's probability is proportional to `base ** -cost`: costs are in bits, or with
        `base=math.e` in nats. It always takes elimination, whatever the backend.
        """
        if not isinstance(base, Real) or not 1 < base < math.inf:
            raise CongruoError(f"base is a number above 1, not {base!r}.")
        tables, factors = self._state(unary)
        sizes, batch = [table.shape[1] for table in tables], len(tables[0])
        if (plan := self._plan(sizes, factors)).cells > MAX_CELLS:
            raise CongruoError(
                f"The network is too wide for exact probabilities, which take {MAX_CELLS:,} cells. "
                "Leave out its weakest edges."
            )
        nats = math.log(base)
        factors = [Factor(scope, nats * c) for scope, c in _simple_factors(tables) + factors]
        found, legal = marginals(sizes, factors, plan, batch)
        _require_legal(legal)
        return dict(zip(unary, found, strict=True)) if isinstance(unary, Mapping) else found

    def write_ilp(self, path: str | Path, unary: Unary, instance: int = 0) -> None:
        """Export one instance's program to a file that ends in .lp or .mps."""
        tables, factors = self._state(unary)
        if not 0 <= instance < len(tables[0]):
            raise CongruoError(f"There is no instance {instance} among {len(tables[0])}.")
        program = LabelProgram([table.shape[1] for table in tables], factors)
        program.assign(np.concatenate([table[instance] for table in tables]))
        program.write(path)

    def _plan(self, sizes: list[int], factors: list[Factor]) -> Plan:
        scopes = tuple(factor.scope for factor in factors)
        if (plan := self._plans.get(key := (tuple(sizes), scopes))) is None:
            plan = make_plan(sizes, scopes)
            self._plans = {key: plan}
        return plan

    def _suits_elimination(self, sizes: list[int], factors: list[Factor]) -> bool:
        if self.backend == "ilp":
            return False
        cells = self._plan(sizes, factors).cells
        if self.backend == "auto":
            variables = sum(factor.costs.size for factor in factors)
            return cells <= min(max(_WIDE, _WIDE_PER_VARIABLE * variables), MAX_CELLS)
        if cells > MAX_CELLS:
            raise CongruoError(
                f"The network is too wide for elimination, which takes {MAX_CELLS:,} cells. "
                'Use the backend "ilp".'
            )
        return True

    def _state(self, unary: Unary) -> tuple[list[Costs], list[Factor]]:
        """Check everything, number the tasks, and turn the rules into infinite costs."""
        named = dict(unary if isinstance(unary, Mapping) else enumerate(unary))
        if not named:
            raise CongruoError("There are no tasks: give each task's costs, instances x labels.")
        tasks = {task: number for number, task in enumerate(named)}
        tables = [_costs(f"The costs of task {t!r}", named[t], "instance") for t in tasks]
        for task, table in zip(tasks, tables, strict=True):
            if len(table) != len(tables[0]):
                first = f"task {next(iter(tasks))!r} has {len(tables[0])}"
                raise CongruoError(f"Task {task!r} has {len(table)} instances, but {first}.")
        pairs: dict[tuple[int, ...], Costs] = {}

        def number(task: Hashable) -> int:
            if task not in tasks:
                raise CongruoError(f"Task {task!r} has no costs. The tasks are {list(tasks)}.")
            return tasks[task]

        def between(a: int, b: int) -> Costs:
            scope = (min(a, b), max(a, b))
            table = pairs.setdefault(scope, np.zeros([tables[t].shape[1] for t in scope]))
            return table if a < b else table.T

        for pair, matrix in self.separation.items():
            table = between(*map(number, pair))
            if table.shape != matrix.shape:
                raise CongruoError(
                    f"The separation costs of {pair!r} have the shape {matrix.shape}, but the "
                    f"tasks have {table.shape[0]} and {table.shape[1]} labels."
                )
            table += matrix
        for kind, labels in self._rules:
            ends = [(number(task), _one_hot(task, n, tables[number(task)])) for task, n in labels]
            if kind == "required" or len(ends) == 1:
                for task, hit in ends:
                    tables[task] = np.where(hit == (kind == "required"), tables[task], np.inf)
            else:
                (a, ours), (b, theirs) = ends
                between(a, b)[np.ix_(ours, theirs if kind == "forbidden" else ~theirs)] = np.inf
        return tables, [Factor(scope, table[..., None]) for scope, table in pairs.items()]


def _simple_factors(tables: list[Costs]) -> list[Factor]:
    return [Factor((task,), table.T) for task, table in enumerate(tables)]


def _require_legal(legal: NDArray[np.bool_]) -> None:
    if len(hopeless := np.flatnonzero(~legal)):
        more = f", nor have {len(hopeless) - 1} more" * (len(hopeless) > 1)
        raise CongruoError(f"Instance {hopeless[0]} has no legal labelling{more}.")


def rule_labels(kind: str, item: Any) -> list[Label]:
    """The one or two labels of a rule."""

    def is_pair(thing: Any) -> bool:
        return isinstance(thing, tuple | list) and len(thing) == 2

    if is_pair(item) and all(map(is_pair, item)) and item[0][0] != item[1][0]:
        return [tuple(label) for label in item]
    if is_pair(item) and not any(map(is_pair, item)) and kind != "implied":
        return [tuple(item)]
    single = "a label (task, label) or " * (kind != "implied")
    raise CongruoError(f"An item of {kind} is {single}two labels of different tasks, not {item!r}.")


def _one_hot(task: Hashable, label: Any, table: Costs) -> NDArray[np.bool_]:
    if not isinstance(label, int | np.integer) or not 0 <= label < table.shape[1]:
        raise CongruoError(
            f"Task {task!r} has the labels 0 to {table.shape[1] - 1}, not {label!r}."
        )
    return np.arange(table.shape[1]) == label


def _costs(name: str, given: ArrayLike, row: str) -> Costs:
    try:
        table = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        raise CongruoError(f"{name} are not a table of numbers.") from None
    if table.ndim != 2 or not table.shape[1]:
        raise CongruoError(
            f"{name} need a column for each label, but have the shape {table.shape}."
        )
    if not (table > -np.inf).all():
        place, label = np.argwhere(~(table > -np.inf))[0]
        value = "NaN" if np.isnan(table[place, label]) else "minus infinity"
        raise CongruoError(f"{name} have {value} at {row} {place}, label {label}.")
    return table


def _by_ilp(tables: list[Costs], factors: list[Factor], k: int) -> tuple[NDArray[np.intp], Costs]:
    program = LabelProgram([table.shape[1] for table in tables], factors)
    batch = len(tables[0])
    labels, costs = np.zeros((batch, k, len(tables)), np.intp), np.full((batch, k), np.inf)
    for instance in range(batch):
        program.assign(np.concatenate([table[instance] for table in tables]))
        for rank, found in enumerate(program.best(k)):
            labels[instance, rank] = found
            own = sum(table[instance, label] for table, label in zip(tables, found, strict=True))
            costs[instance, rank] = own + labelling_cost(factors, found)
    return labels, costs


def labelling_cost(factors: Iterable[Factor], labels: NDArray[np.intp]) -> float:
    """What one labelling costs in factors that all instances share."""
    return float(sum(costs[(*labels[list(scope)], 0)] for scope, costs in factors))
