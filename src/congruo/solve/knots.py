"""Divide a set into groups by its weights alone. Whatever allows the set allows its parts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from congruo.solve.contraction import TINY

Edges = Sequence[dict[int, float]]  # for each node, what it gains with each neighbour

# Chosen on planted partitions and on the problems of Klenner & Ailloud's experiment.
SWEEPS = 2
RESOLUTION = 0.8


def regroup(edges: Edges, members: Iterable[int]) -> list[int]:
    """Let each member in turn join the group that it gains most with, or open one.

    Returns the first member of each one's group.
    """
    groups: dict[int, int] = {}
    for member in members:
        pulls = pulls_on(edges[member], groups)
        pulls[member] = TINY
        groups[member] = max(pulls, key=pulls.__getitem__)
    return list(groups.values())


def find_knots(edges: Edges, members: Sequence[int]) -> list[list[int]]:
    """Groups that hold together more tightly than chance: the Louvain method's first step."""
    loads = {member: max(0.0, sum(edges[member].values())) for member in members}
    knot_of, totals = {member: member for member in members}, dict(loads)
    whole = sum(loads.values()) or 1
    for member in [*members] * SWEEPS:
        pulls, choice = pulls_on(edges[member], knot_of), knot_of[member]
        totals[choice] -= loads[member]
        chance = RESOLUTION * loads[member] / whole
        best = pulls.get(choice, 0) - chance * totals[choice] + TINY
        for knot, weight in pulls.items():
            if (gain := weight - chance * totals[knot]) > best:
                best, choice = gain, knot
        knot_of[member] = choice
        totals[choice] += loads[member]
    knots = defaultdict(list)
    for member, knot in knot_of.items():
        knots[knot].append(member)
    return list(knots.values())


def pulls_on(row: dict[int, float], groups: dict[int, int]) -> dict[int, float]:
    """Sum a node's edges for each group. Neighbours that are in none do not count."""
    pulls: dict[int, float] = {}
    for other, weight in row.items():
        if other in groups:
            group = groups[other]
            pulls[group] = pulls.get(group, 0) + weight
    return pulls
