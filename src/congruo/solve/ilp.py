"""Equations 1 to 6 of Klenner & Ailloud as an integer linear program.

The variable of a pair is 1 if it is coreferent. Equation 2 is substituted into the objective.
Each bound mention has a dear slack variable, so that the program always has a solution.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import chain, combinations, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from congruo.errors import CongruoError
from congruo.solve import greedy
from congruo.solve.conflicts import Conflicts, bits
from congruo.solve.exact import build_sets, conclude, describe, improves
from congruo.solve.highs import Program
from congruo.solve.passes import each_pair
from congruo.solve.problem import Clustering, Problem
from congruo.solve.sets import Sets

MAX_EXTENSIONAL = 200  # mentions, which make 3,940,200 transitivity rows
MAX_ON_DEMAND = 20_000
Pair = tuple[int, int]


def ilp(problem: Problem, deadline: float) -> Clustering:
    """Add transitivity rows as solutions break them."""
    return Formulation(problem, extensional=False).solve(deadline)


def ilp_full(problem: Problem, deadline: float) -> Clustering:
    """State every transitivity row from the start."""
    return Formulation(problem, extensional=True).solve(deadline)


class Formulation:
    """The program for a problem. `options` go to HiGHS."""

    def __init__(self, problem: Problem, extensional: bool, **options: Any) -> None:
        n, limit = problem.n, MAX_EXTENSIONAL if extensional else MAX_ON_DEMAND
        if n > limit:
            advice = "ilp, optimal or first" if extensional else "optimal or first"
            raise CongruoError(
                f"{n:,} mentions have {3 * math.comb(n, 3):,} transitivity rows. This program "
                f"takes at most {limit:,} mentions; use the decoder {advice}."
            )
        self.problem, self.conflicts = problem, Conflicts(problem, range(n))
        self.program = Program(**{"mip_heuristic_run_feasibility_jump": False} | options)
        self.columns: dict[Pair, int] = {}
        self.slacks: dict[int, int] = {}
        costs = problem.costs[: problem.counted]
        counted = [(i, j) for _, i, j in each_pair(problem, np.arange(len(costs)))]
        self._add(counted, 2 * costs - 1)
        self.program.highs.changeObjectiveOffset(float((1 - costs).sum()))
        self.penalty = len(costs) + 1
        for mention in sorted(problem.bound):
            row = self._columns([(i, mention) for i in problem.antecedents(mention)])
            self.slacks[mention] = int(self.program.add_variables([self.penalty])[0])
            self.program.add_rows([*row, self.slacks[mention]], 1, low=1)
        if extensional:
            self._add_all_triangles()

    def _add(self, pairs: list[Pair], costs: Any) -> None:
        """An exclusive pair's variable is fixed at 0: equations 4 and 5."""
        allowed = [not self.conflicts.excluded[i] >> j & 1 for i, j in pairs]
        columns = self.program.add_variables(costs, allowed)
        self.columns.update(zip(pairs, columns.tolist(), strict=True))

    def _columns(self, pairs: Iterable[Pair]) -> list[int]:
        ordered = [(i, j) if i < j else (j, i) for i, j in pairs]
        if new := [pair for pair in dict.fromkeys(ordered) if pair not in self.columns]:
            self._add(new, np.zeros(len(new)))
        return [self.columns[pair] for pair in ordered]

    def _add_all_triangles(self) -> None:
        n = self.problem.n
        table = np.zeros((n, n), np.int32)
        table[np.triu_indices(n, 1)] = self._columns(combinations(range(n), 2))
        triples = np.fromiter(chain.from_iterable(combinations(range(n), 3)), np.int32)
        i, j, k = triples.reshape(-1, 3).T
        sides = np.column_stack([table[i, j], table[j, k], table[i, k]])
        for factors in ([1, 1, -1], [-1, 1, 1], [1, -1, 1]):
            self.program.add_rows(sides, factors, high=1)

    def solve(self, deadline: float) -> Clustering:
        """At the deadline the answer is Balas-First, unless HiGHS has a better consistent one."""
        problem, lower_bound = self.problem, self.problem.least_cost()
        while True:
            outcome = self.program.solve(deadline)
            if outcome.bound is not None and outcome.bound < self.penalty:
                lower_bound = max(lower_bound, outcome.bound)
            clusters = None if outcome.values is None else self._check(outcome.values > 0.5)
            if clusters is not None or outcome.status != "optimal":
                break
        best = greedy.first(problem, deadline)
        if clusters is not None:
            found = describe(problem, build_sets(problem, clusters))
            best = best if improves(best, found) else found
        return conclude(best, outcome.status == "optimal", lower_bound)

    def _check(self, chosen: Any) -> list[list[int]] | None:
        """The solution's sets if they are consistent. If not, add rows that it breaks."""
        n, sets = self.problem.n, Sets(self.problem.mentions, ())
        neighbours: list[list[int]] = [[] for _ in range(n)]
        apart = list(self.conflicts.excluded)
        for (i, j), column in self.columns.items():
            if chosen[column]:
                sets.join(i, j)
                neighbours[i].append(j)
                neighbours[j].append(i)
            else:
                apart[i] |= 1 << j
        clusters = [sorted(sets.members(m)) for m in range(n) if sets.first(m) == m]
        triangles: dict[tuple[int, int, int], None] = {}
        consistent = True
        for members in (members for members in clusters if len(members) > 2):
            mask = sum(1 << m for m in members)
            broken = [m for m in members if apart[m] & mask]
            for m in broken:
                triangles |= _triangles(m, apart[m], neighbours)
            if not broken and not self.conflicts.admit(mask):
                first, *others = bits(self.conflicts.cores[-1])
                row = self._columns((first, other) for other in others)
                self.program.add_rows(row, 1, high=len(row) - 1)
                consistent = False
        sides = self._columns(p for i, j, k in triangles for p in ((i, j), (j, k), (i, k)))
        self.program.add_rows(np.reshape(sides, (-1, 3)), [1, 1, -1], high=1)
        return clusters if consistent and not triangles else None

    def write(self, path: str | Path) -> None:
        """Export the program as it stands."""
        names = [(column, f"c_{i}_{j}") for (i, j), column in self.columns.items()]
        self.program.write(path, names + [(c, f"unbound_{m}") for m, c in self.slacks.items()])


def _triangles(
    start: int, apart: int, neighbours: list[list[int]]
) -> dict[tuple[int, int, int], None]:
    """Those along each shortest chain of links from `start` to a mention that is apart from it."""
    paths, order = {start: [start]}, [start]
    found: dict[tuple[int, int, int], None] = {}
    for u in order:
        for v in neighbours[u]:
            if v not in paths:
                paths[v] = [*paths[u], v]
                if apart >> v & 1:
                    found |= dict.fromkeys((start, a, b) for a, b in pairwise(paths[v][1:]))
                else:
                    order.append(v)
    return found
