"""A partition problem, checked and put in a canonical order, and its solution."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.errors import CongruoError, require_choice
from congruo.solve.constraints import CannotLink, Constraint

SEED = 0.5  # a pair of at most this cost is one that the classifier calls coreferent
_NEAREST = 30
OBJECTIVES = ("seed", "all")
Rows = Iterable[Sequence[float]] | NDArray[Any]


class Link(NamedTuple):
    """A scored pair that joined two sets."""

    i: int
    j: int
    cost: float


class Refusal(NamedTuple):
    """The cheapest seed pair between two sets, and the constraint that keeps them apart."""

    i: int
    j: int
    constraint: str


@dataclass(frozen=True)
class Clustering:
    """A partition of the mentions, singletons too, each set and the sets in ascending order.

    `status` is "feasible" if every constraint holds, and "optimal" if no cheaper partition exists
    either; "unbound" if all constraints but boundness hold (`unbound` lists the mentions);
    "time_limit" if an exact search was stopped; and "inconsistent" if the closure baseline broke
    a constraint. An exact decoder also proves that no solution costs less than `lower_bound`.
    """

    clusters: list[list[int]]
    cost: float
    status: str
    unbound: list[int] = field(default_factory=list)
    links: list[Link] = field(default_factory=list, repr=False)
    refusals: list[Refusal] = field(default_factory=list, repr=False)
    lower_bound: float | None = None


def labels_of(clusters: Sequence[Sequence[int]]) -> NDArray[np.intp]:
    """For each mention, the first member of its set."""
    labels = [0] * sum(map(len, clusters))
    for members in clusters:
        for member in members:
            labels[member] = members[0]
    return np.array(labels, np.intp)


class Problem:
    """Mentions, scored pairs and constraints.

    Pair p joins `left[p] < right[p]` at `costs[p]`. Pairs are in Balas order: by cost, then
    nearness, then position, so the seeds are the first `seeds` of them.

    `anaphoric` mentions take a pair above the seed cost if no seed gives them an antecedent.
    `bound` ones also make the search backtrack, and with `cataphora` may look forward at last.
    With `unscored`, any earlier mention can bind them, and not only one that they have a pair with.
    """

    def __init__(
        self,
        mentions: Sequence[Any],
        pairs: Rows,
        constraints: Iterable[Constraint[Any, Any]] = (),
        bound: Iterable[int] = (),
        anaphoric: Iterable[int] = (),
        cataphora: bool = False,
        objective: str = "seed",
        unscored: bool = False,
    ) -> None:
        require_choice("objective", objective, OBJECTIVES)
        self.mentions = mentions
        self.n = len(mentions)
        self.objective = objective
        self.constraints = check_constraints(constraints)
        self.bound = frozenset(_indices("bound", [[m] for m in bound], 1, self.n).ravel().tolist())
        self.anaphoric = frozenset(anaphoric)
        self.cataphora, self.unscored = cataphora, unscored
        table = _table("pairs", pairs, 3)
        ends = _indices("pairs", table[:, :2], 2, self.n)
        costs = table[:, 2]
        _refuse("pairs", table, ~((costs >= 0) & (costs <= 1)), "a cost lies between 0 and 1")
        left, right = np.minimum(*ends.T), np.maximum(*ends.T)
        place = (right - left) * self.n + left
        order = np.argsort(place)
        starts = np.flatnonzero(np.diff(place[order], prepend=-1))
        costs = np.minimum.reduceat(costs[order], starts)  # a repeated pair keeps its lowest cost
        by_cost = np.argsort(costs, kind="stable")
        order = order[starts][by_cost]
        self.left, self.right, self.costs = left[order], right[order], costs[by_cost]
        self.seeds = int(np.searchsorted(self.costs, SEED, side="right"))
        self.counted = self.seeds if objective == "seed" else len(self.costs)

    @cached_property
    def _by_right(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        order = np.argsort(self.right, kind="stable")
        return order, np.searchsorted(self.right[order], np.arange(self.n + 1))

    def antecedent_pairs(self, mention: int) -> list[int]:
        """The mention's pairs with earlier ones, the cheapest first."""
        order, starts = self._by_right
        return order[starts[mention] : starts[mention + 1]].tolist()

    def antecedents(self, mention: int) -> Iterator[int]:
        """The mentions that can bind this one, the best first."""
        scored = self.left[self.antecedent_pairs(mention)].tolist()
        yield from scored
        if self.unscored:
            yield from (i for i in reversed(range(mention)) if i not in scored)

    def can_bind(self, mention: int) -> bool:
        """Tell whether there is any such mention."""
        return next(self.antecedents(mention), None) is not None

    def widened(self, mentions: Iterable[int]) -> Problem:
        """A copy in which these have uncounted pairs of cost 1 with their nearest others too."""
        added = [
            (i, j)
            for j in mentions
            for i in sorted(
                set(range(max(0, j - _NEAREST), j))
                - set(self.left[self.antecedent_pairs(j)].tolist()),
                reverse=True,
            )
        ]
        wider, (left, right) = copy.copy(self), np.array(added, np.int64).reshape(-1, 2).T
        wider.__dict__.pop("_by_right", None)
        wider.left, wider.right = np.append(self.left, left), np.append(self.right, right)
        wider.costs = np.append(self.costs, np.ones(len(added)))
        return wider

    def least_cost(self) -> float:
        """The cost if every pair could take its cheaper value."""
        costs = self.costs[: self.counted]
        return float(np.minimum(costs, 1 - costs).sum())

    def regrets(self, labels: NDArray[np.integer]) -> NDArray[np.float64]:
        """What each counted pair costs beyond its cheaper value."""
        counted = slice(self.counted)
        gains = 1 - 2 * self.costs[counted]
        together = labels[self.left[counted]] == labels[self.right[counted]]
        return np.where(together, -gains, gains).clip(0)

    def cost(self, labels: NDArray[np.integer]) -> float:
        """Equation 1: w for each counted pair inside a set, 1 - w for each across sets."""
        counted = slice(self.counted)
        together = labels[self.left[counted]] == labels[self.right[counted]]
        return float(np.where(together, self.costs[counted], 1 - self.costs[counted]).sum())


def numbered_problem(
    n: int,
    pairs: Rows,
    cannot_link: Rows,
    bound: Iterable[int],
    constraints: Iterable[Constraint[int, Any]],
    objective: str,
) -> Problem:
    """State a problem whose mentions are the numbers below n."""
    if not hasattr(n, "__index__") or n < 0:
        raise CongruoError(f"n is the number of mentions, not {n!r}.")
    apart = _indices("cannot_link", cannot_link, 2, n)
    given = [CannotLink(zip(*apart.T.tolist(), strict=True))] if len(apart) else []
    rules = [*given, *constraints]
    return Problem(
        range(operator.index(n)), pairs, rules, bound, objective=objective, unscored=True
    )


def check_constraints(constraints: Iterable[Constraint[Any, Any]]) -> list[Constraint[Any, Any]]:
    """List the constraints, refusing anything else."""
    listed = list(constraints)
    for constraint in listed:
        if not isinstance(constraint, Constraint):
            raise CongruoError(f"{constraint!r} is not an instance of congruo.Constraint.")
    return listed


def _table(name: str, rows: Rows, width: int) -> NDArray[np.float64]:
    try:
        table = np.asarray(rows if hasattr(rows, "__array__") else list(rows), dtype=np.float64)
    except (TypeError, ValueError):
        table = np.zeros(1)
    if table.size and table.shape[1:] != (width,):
        raise CongruoError(f"Each row of {name} must be {width} number{'s' * (width > 1)}.")
    return table.reshape(-1, width)


def _indices(name: str, rows: Rows, width: int, n: int) -> NDArray[np.int64]:
    table = _table(name, rows, width)
    valid = (table >= 0) & (table < n) & (table == np.floor(table))
    _refuse(
        name, table, ~valid.all(axis=1), f"mentions are whole numbers from 0 to n - 1 = {n - 1}"
    )
    if width == 2:
        _refuse(name, table, table[:, 0] == table[:, 1], "a pair needs two different mentions")
    return table.astype(np.int64)


def _refuse(name: str, table: NDArray[np.float64], wrong: NDArray[np.bool_], rule: str) -> None:
    if wrong.any():
        row = int(wrong.argmax())
        values = ", ".join(f"{value:g}" for value in table[row])
        raise CongruoError(f"{name}[{row}] has ({values}), but {rule}.")
