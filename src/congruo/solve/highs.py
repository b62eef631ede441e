"""Build, solve and export 0-1 programs with HiGHS."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import highspy
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from congruo.errors import CongruoError, InputError
from congruo.files import replacing

_STATUSES = {
    "kOptimal": "optimal",
    "kModelEmpty": "optimal",
    "kInfeasible": "infeasible",
    "kUnbounded": "unbounded",
    "kUnboundedOrInfeasible": "infeasible_or_unbounded",
    "kTimeLimit": "time_limit",
}


class Outcome(NamedTuple):
    """`values` and `objective` are None if no solution is known; no solution beats `bound`."""

    status: str
    values: NDArray[Any] | None = None
    objective: float | None = None
    bound: float | None = None


class Program:
    """A program that can grow between solves. Optimal means a gap of zero."""

    def __init__(self, **options: Any) -> None:
        self.highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        exact = {"output_flag": False, "mip_rel_gap": 0.0, "mip_abs_gap": 1e-8}
        for name, value in (exact | options).items():
            self.highs.setOptionValue(name, value)

    def add_variables(
        self, costs: ArrayLike, upper: ArrayLike = 1, integer: bool = True
    ) -> NDArray[np.int32]:
        """Add variables from 0 to `upper`, and return their columns."""
        costs = np.asarray(costs, np.float64).ravel()
        count, first = len(costs), self.highs.getNumCol()
        columns = np.arange(first, first + count, dtype=np.int32)
        self.highs.addVars(count, np.zeros(count), np.zeros(count) + np.ravel(upper))
        self.highs.changeColsCost(count, columns, costs)
        if integer:
            self.highs.changeColsIntegrality(count, columns, np.ones(count, np.uint8))
        return columns

    def add_rows(
        self, columns: ArrayLike, factors: ArrayLike, low: float = -math.inf, high: float = math.inf
    ) -> None:
        """Add a row for each row of `columns`, all with the same factors and limits."""
        table = np.atleast_2d(np.asarray(columns, np.int32))
        values = np.broadcast_to(np.asarray(factors, np.float64), table.shape).ravel()
        starts = np.arange(len(table) + 1) * table.shape[1]
        shape = (len(table), self.highs.getNumCol())
        if table.size:
            self.add_matrix(csr_array((values, table.ravel(), starts), shape), low, high)

    def add_matrix(self, matrix: Any, low: ArrayLike, high: ArrayLike) -> None:
        """Add the rows of a sparse CSR matrix."""
        count = matrix.shape[0]
        limits = (np.zeros(count) + low, np.zeros(count) + high)
        self.highs.addRows(count, *limits, matrix.nnz, matrix.indptr, matrix.indices, matrix.data)

    def solve(self, deadline: float = math.inf) -> Outcome:
        highs = self.highs
        highs.setOptionValue("time_limit", max(deadline - time.monotonic(), 0.0))
        highs.run()
        name, info = highs.getModelStatus().name, highs.getInfo()
        if name not in _STATUSES:
            raise CongruoError(f"HiGHS stopped with the status {name[1:]}.")
        status = _STATUSES[name]
        if status == "optimal":
            objective = info.objective_function_value
            return Outcome(status, np.array(highs.getSolution().col_value), objective, objective)
        if status != "time_limit":
            return Outcome(status)
        bound = info.mip_dual_bound if info.mip_node_count >= 0 else math.inf
        bound = bound if math.isfinite(bound) else None
        if info.primal_solution_status != highspy.kSolutionStatusFeasible:
            return Outcome(status, bound=bound)
        values = np.array(highs.getSolution().col_value)
        return Outcome(status, values, info.objective_function_value, bound)

    def write(self, path: str | Path, names: Iterable[tuple[int, str]]) -> None:
        """Export the program with these column names, as LP or MPS by the file's suffix."""
        if (suffix := Path(path).suffix.lower()) not in (".lp", ".mps"):
            raise InputError(path, None, "must end in .lp or .mps")
        for column, name in names:
            self.highs.passColName(int(column), name)
        with replacing(path, suffix) as scratch:
            scratch.touch()  # so that a fault comes with its cause
            if self.highs.writeModel(str(scratch)) == highspy.HighsStatus.kError:
                raise InputError(path, None, "cannot be written by HiGHS")
