"""Marciniak & Strube's integer linear program, for factors of any arity."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from congruo.solve.elimination import Costs, Factor
from congruo.solve.highs import Outcome, Program


class LabelProgram:
    """A simple variable for each label, and a compound one for each legal entry of a factor.

    Each task takes one label, and a label's variable equals the sum of its compound variables in
    each factor. The factors are shared by all instances, and have two tasks or more.
    """

    def __init__(self, sizes: Sequence[int], factors: Sequence[Factor], **options: Any) -> None:
        # Presolve finds little here, and can take many times as long as the solution.
        fast = {"presolve": "off", "mip_heuristic_run_feasibility_jump": False}
        self.program = program = Program(**fast | options)
        self._sizes, self._starts = sizes, np.cumsum([0, *sizes])
        self._simple = program.add_variables(np.zeros(self._starts[-1]))
        self._entries = [(scope, np.argwhere(np.isfinite(c[..., 0]))) for scope, c in factors]
        rows = [np.repeat(np.arange(len(sizes)), sizes)]
        columns: list[NDArray[Any]] = [self._simple]
        signs, row, column = [np.ones(len(self._simple))], len(sizes), len(self._simple)
        for scope, entries in self._entries:
            compound = np.arange(column, column := column + len(entries))
            for axis, task in enumerate(scope):
                labels = np.arange(sizes[task])
                rows += [row + entries[:, axis], row + labels]
                columns += [compound, self._starts[task] + labels]
                signs += [np.ones(len(entries)), -np.ones(len(labels))]
                row += sizes[task]
        # Whole simple variables make the compound ones whole.
        costs = [costs[np.isfinite(costs)] for _, costs in factors]
        program.add_variables(np.concatenate([[], *costs]), integer=False)
        places = (np.concatenate(rows), np.concatenate(columns))
        sums = np.arange(row) < len(sizes)
        program.add_matrix(csr_array((np.concatenate(signs), places), (row, column)), sums, sums)

    def assign(self, unary: Costs) -> None:
        """Set one instance's assignment costs, all tasks' in a row."""
        highs, simple, legal = self.program.highs, self._simple, np.isfinite(unary)
        highs.changeColsCost(len(simple), simple, np.where(legal, unary, 0))
        highs.changeColsBounds(len(simple), simple, np.zeros(len(simple)), legal.astype(float))

    def solve(self, deadline: float = math.inf) -> Outcome:
        """The outcome's values are the labels. The relaxation goes first: often it is whole."""
        self.program.highs.setOptionValue("solve_relaxation", True)
        outcome = self.program.solve(deadline)
        self.program.highs.setOptionValue("solve_relaxation", False)
        if outcome.status == "time_limit":
            return Outcome("time_limit")
        if outcome.values is not None and np.abs(outcome.values - 0.5).min() < 0.5 - 1e-7:
            relaxed, outcome = outcome.objective, self.program.solve(deadline)
            if outcome.status == "time_limit" and relaxed is not None:
                outcome = outcome._replace(bound=max(relaxed, outcome.bound or relaxed))
        if outcome.values is None:
            return outcome if outcome.status == "time_limit" else Outcome("infeasible")
        chosen = np.flatnonzero(outcome.values[: len(self._simple)] > 0.5)
        return outcome._replace(values=chosen - self._starts[:-1])

    def best(self, k: int) -> list[NDArray[np.intp]]:
        """Up to k labellings. Each one found is ruled out by a row, which goes again at the end."""
        highs, found = self.program.highs, list[NDArray[np.intp]]()
        rows = highs.getNumRow()
        while len(found) < k and (labels := self.solve().values) is not None:
            found.append(labels)
            if len(found) < k:
                self.program.add_rows(self._starts[:-1] + labels, 1, high=len(labels) - 1)
        added = np.arange(rows, highs.getNumRow(), dtype=np.int32)
        highs.deleteRows(len(added), added)
        return found

    def write(self, path: str | Path) -> None:
        """Export it: x_2_5 is label 5 of task 2, and y_2_5_3_0 is that with label 0 of task 3."""
        self.program.write(path, enumerate(self._names()))

    def _names(self) -> Iterator[str]:
        for task, size in enumerate(self._sizes):
            yield from (f"x_{task}_{label}" for label in range(size))
        for scope, entries in self._entries:
            for labels in entries.tolist():
                yield "y" + "".join(f"_{t}_{n}" for t, n in zip(scope, labels, strict=True))
