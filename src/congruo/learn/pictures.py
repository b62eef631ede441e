"""Pictures of a joint model. They need no display, and leave pyplot's state alone."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from congruo.learn.correlation import Correlation

_MOST_LABELS = 6  # of a task, besides those on a path
_BOX = {"boxstyle": "round,pad=0.35", "facecolor": "white", "edgecolor": "0.4"}
_TEXT: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False}


def network_figure(tasks: Sequence[Hashable], edges: Sequence[Correlation]) -> Figure:
    """Tasks on a circle. An edge is the thicker, the stronger it is."""
    figure = Figure(figsize=(6.5, 6), layout="constrained")
    axes = figure.subplots()
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(tasks)) / len(tasks)
    places = dict(zip(tasks, np.column_stack([np.cos(angles), np.sin(angles)]), strict=True))
    for edge in edges:
        a, b = places[edge.first], places[edge.second]
        width, shade = 0.5 + 6 * edge.strength**2, 0.2 + 0.7 * edge.strength
        axes.plot(*np.column_stack([a, b]), color="tab:blue", linewidth=width, alpha=shade)
        plain = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        x, y = 0.58 * a + 0.42 * b  # off the middle, where opposite edges cross
        axes.text(x, y, f"{edge.strength:.2f}", size=8, bbox=plain, **_TEXT)
    for task, (x, y) in places.items():
        axes.text(x, y, str(task), size=11, bbox=_BOX, **_TEXT)
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.15, 1.15), title="Contingency coefficients")
    axes.set_axis_off()
    return figure


def lattice_figure(
    tasks: Mapping[Hashable, Mapping[Any, float]], paths: Mapping[str, Sequence[Any]]
) -> Figure:
    """A column for each task, with its likeliest labels on top, and a line for each path."""
    figure = Figure(figsize=(max(6, 1.3 * len(tasks)), 4.4), layout="constrained")
    axes, columns = figure.subplots(), []
    for x, shares in enumerate(tasks.values()):
        ranked = sorted(shares, key=lambda label: -shares[label])
        kept = {*ranked[:_MOST_LABELS], *(path[x] for path in paths.values())}
        columns.append([label for label in ranked if label in kept])
        for y, label in enumerate(columns[-1]):
            axes.text(x, -y, f"{label}\n{shares[label]:.2f}", size=8, bbox=_BOX, **_TEXT)
    styles = (("tab:orange", "--", -0.07), ("tab:blue", "-", 0.07))
    for (name, path), (colour, dashes, shift) in zip(paths.items(), styles, strict=False):
        heights = [shift - column.index(label) for column, label in zip(columns, path, strict=True)]
        axes.plot(heights, color=colour, linestyle=dashes, linewidth=2.5, label=name)
    axes.set(xlim=(-0.5, len(tasks) - 0.5), ylim=(0.5 - max(map(len, columns)), 0.5), yticks=[])
    axes.set_xticks(range(len(tasks)), list(map(str, tasks)), parse_math=False)
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure
