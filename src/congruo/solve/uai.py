"""Read a graphical model in the UAI format, and find its likeliest labelling."""

from __future__ import annotations

import math
import re
from itertools import islice
from pathlib import Path

import numpy as np

from congruo.errors import InputError, require_choice
from congruo.files import read_text
from congruo.solve.elimination import Costs, Factor, eliminate
from congruo.solve.highs import Outcome
from congruo.solve.label_ilp import LabelProgram
from congruo.solve.labelling import labelling_cost
from congruo.solve.ordering import MAX_CELLS, make_plan

_MOST_LABELS = 10_000_000  # of all variables together


def solve_uai(path: Path, solver: str, deadline: float) -> Outcome:
    """Minimise -ln of the product of the factors. The outcome's values are the labels."""
    require_choice("solver", solver, ("auto", "elimination", "highs"))
    sizes, factors = read_uai(path)
    plan = make_plan(sizes, [factor.scope for factor in factors])
    if solver == "elimination" and plan.cells > MAX_CELLS:
        raise InputError(path, None, "is too wide for elimination; use --solver highs")
    if solver == "highs" or plan.cells > MAX_CELLS:
        return _by_highs(sizes, factors, deadline)
    try:
        labels, costs = eliminate(sizes, factors, plan, 1, deadline=deadline)
    except TimeoutError:
        return Outcome("time_limit")
    cost = float(costs[0, 0])
    return (
        Outcome("optimal", labels[0, 0], cost, cost) if cost < math.inf else Outcome("infeasible")
    )


def _by_highs(sizes: list[int], factors: list[Factor], deadline: float) -> Outcome:
    unary = [np.zeros(size) for size in sizes]
    for scope, costs in (factor for factor in factors if len(factor.scope) < 2):
        unary[scope[0] if scope else 0] += costs[..., 0]
    program = LabelProgram(sizes, [factor for factor in factors if len(factor.scope) > 1])
    program.assign(np.concatenate(unary))
    outcome = program.solve(deadline)
    if outcome.values is None:
        return outcome
    cost = labelling_cost(factors, outcome.values)
    return outcome._replace(
        objective=cost, bound=cost if outcome.status == "optimal" else outcome.bound
    )


def read_uai(path: Path) -> tuple[list[int], list[Factor]]:
    """The variables' sizes, and the factors as costs. A zero entry costs infinity."""
    fields = _Fields(path)
    if fields.take(1, "MARKOV or BAYES")[0].upper() not in ("MARKOV", "BAYES"):
        raise fields.fault("a UAI model begins with MARKOV or BAYES")
    count = fields.whole("the number of variables", 1)
    sizes = [fields.whole(f"the size of variable {v}", 1) for v in range(count)]
    if sum(sizes) > _MOST_LABELS:
        raise fields.fault(f"the variables have over {_MOST_LABELS:,} labels")
    scopes = []
    for f in range(fields.whole("the number of factors")):
        arity = fields.whole(f"the arity of factor {f}", 0, min(count, 30))
        scopes.append(
            [fields.whole(f"a variable of factor {f}", 0, count - 1) for _ in range(arity)]
        )
        if len(set(scopes[-1])) < arity:
            raise fields.fault(f"factor {f} names a variable twice")
    factors = []
    for f, scope in enumerate(scopes):
        shape = [sizes[v] for v in scope]
        entries = fields.whole(f"the size of factor {f}", math.prod(shape), math.prod(shape))
        with np.errstate(divide="ignore"):
            costs = -np.log(fields.weights(entries, f)).reshape(shape)
        factors.append(Factor(tuple(sorted(scope)), costs.transpose(np.argsort(scope))[..., None]))
    if fields.place < len(fields.items):
        raise fields.fault(f"{fields.take(1, '')[0][:30]!r} follows the last factor")
    return sizes, factors


class _Fields:
    def __init__(self, path: Path) -> None:
        self.path, self.place = path, 0
        self.text = re.sub(r"#.*", "", "\n".join(read_text(path).splitlines()))
        self.items = self.text.split()

    def fault(self, cause: str) -> InputError:
        """An error at the field that was taken last."""
        last = next(islice(re.finditer(r"\S+", self.text), max(self.place - 1, 0), None), None)
        return InputError(self.path, last and self.text.count("\n", 0, last.start()) + 1, cause)

    def take(self, count: int, what: str) -> list[str]:
        taken = self.items[self.place : self.place + count]
        self.place += len(taken)
        if len(taken) < count:
            raise self.fault(f"the file ends before {what}")
        return taken

    def whole(self, what: str, low: int = 0, high: float = math.inf) -> int:
        field = self.take(1, what)[0]
        if not (field.isdecimal() and len(field) < 19 and low <= int(field) <= high):
            span = f"from {low} up" if high == math.inf else f"from {low} to {high}"
            wanted = low if low == high else f"a whole number {span}"
            raise self.fault(f"{what} must be {wanted}, not {field[:30]!r}")
        return int(field)

    def weights(self, count: int, factor: int) -> Costs:
        values = []
        for k, field in enumerate(self.take(count, f"the last entry of factor {factor}"), 1):
            try:
                values.append(float(field))
            except ValueError:
                values.append(math.nan)
            if not 0 <= values[-1] < math.inf:
                self.place -= count - k
                raise self.fault(
                    f"an entry of factor {factor} is {field[:30]!r}, no number from 0 up"
                )
        return np.array(values)
