"""Read a graphical model in the UAI format, and find its likeliest labelling."""

from __future__ import annotations

import math
import re
from itertools import islice
from pathlib import Path

import numpy as np

from congruo.errors import InputError, require_choice
from congruo.solve.elimination import Costs, Factor, eliminate
from congruo.solve.highs import Outcome
from congruo.solve.label_ilp import LabelProgram
from congruo.solve.labelling import labelling_cost
from congruo.solve.ordering import MAX_CELLS, Plan, make_plan
from congruo.solve.packed import read_unpacked, unpacked_name

_MOST_LABELS = 10_000_000  # of all variables together


def solve_uai(path: Path, solver: str, deadline: float, evidence: Path | None = None) -> Outcome:
    """Minimise -ln of the product of the factors. The outcome's values are the labels."""
    require_choice("solver", solver, ("auto", "elimination", "highs"))
    sizes, factors = read_uai(path)
    if evidence is not None:
        factors = _observe(sizes, factors, read_evidence(evidence, sizes))
    if solver == "highs":
        return _by_highs(sizes, factors, deadline)
    try:
        plan = make_plan(sizes, [factor.scope for factor in factors], deadline)
        if plan.cells <= MAX_CELLS:
            return _by_elimination(sizes, factors, plan, deadline)
    except TimeoutError:
        return Outcome("time_limit")
    if solver == "elimination":
        raise InputError(path, None, "is too wide for elimination; use --solver highs")
    return _by_highs(sizes, factors, deadline)


def _observe(sizes: list[int], factors: list[Factor], observed: dict[int, int]) -> list[Factor]:
    """Take the observed variables out of the factors, which narrows the model, and pin each."""
    narrowed = [
        Factor(
            tuple(v for v in scope if v not in observed),
            costs[tuple(observed.get(v, slice(None)) for v in scope)],
        )
        for scope, costs in factors
    ]
    pins = [
        Factor((v,), np.where(np.arange(sizes[v]) == label, 0, np.inf)[:, None])
        for v, label in observed.items()
    ]
    return narrowed + pins


def _by_elimination(
    sizes: list[int], factors: list[Factor], plan: Plan, deadline: float
) -> Outcome:
    labels, costs = eliminate(sizes, factors, plan, 1, deadline=deadline)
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


def evidence_beside(model: Path) -> Path | None:
    """For model.uai, the file model.uai.evid or model.evid, if there is one."""
    plain = unpacked_name(model)
    names = (plain.with_name(f"{plain.name}.evid"), plain.with_suffix(".evid"))
    return next((name for name in names if name.is_file()), None)


def read_evidence(path: Path, sizes: list[int]) -> dict[int, int]:
    """The observed variables' labels: a count, and as many pairs of a variable and its label.

    The format's older version puts the number of samples first, which makes the fields even.
    """
    fields = _Fields(path)
    if not fields.items:
        return {}
    if fields.items[:1] == ["1"] and len(fields.items) % 2 == 0:
        fields.whole("the number of samples")
    count = fields.whole("the number of observed variables")
    if (left := len(fields.items) - fields.place) != 2 * count:
        cause = f"the count is {count}, so {2 * count} numbers must follow, not {left}"
        raise fields.fault(f"{cause}; give one sample: a count, then each variable and its label")
    observed: dict[int, int] = {}
    for _ in range(count):
        variable = fields.whole("an observed variable", 0, len(sizes) - 1)
        label = fields.whole(f"the label of variable {variable}", 0, sizes[variable] - 1)
        if observed.setdefault(variable, label) != label:
            raise fields.fault(f"variable {variable} is observed with two labels")
    return observed


class _Fields:
    def __init__(self, path: Path) -> None:
        self.path, self.place = path, 0
        self.text = re.sub(r"#.*", "", "\n".join(read_unpacked(path).splitlines()))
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
