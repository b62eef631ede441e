"""Places on a page for the labelled nodes of a small graph."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray

_ROUNDS = 300


def lay_out(
    graphs: Sequence[nx.Graph], boxes: Mapping[str, tuple[float, float]], size: tuple[int, int]
) -> dict[str, tuple[float, float]]:
    """One layout for several graphs: strong ties are short, and no two nodes' boxes overlap.

    `boxes` has each node's width and height. A place is the centre of a box.
    """
    nodes, page = list(boxes), np.array(size, float)
    places = np.zeros((len(nodes), 2))
    if len(nodes) > 1:
        found = nx.kamada_kawai_layout(nx.empty_graph(nodes), dist=_distances(graphs, nodes))
        places = np.array([found[node] for node in nodes])
        places -= places.mean(axis=0)
        places = places @ np.linalg.svd(places, full_matrices=False)[2].T  # the long way across
        places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-3) - 0.5
    halves = np.array(list(boxes.values()), float).reshape(-1, 2) / 2
    places = _parted(page / 2 + places * page * min(0.9, 0.3 + 0.06 * len(nodes)), halves, page)
    return {node: (x, y) for node, (x, y) in zip(nodes, places.tolist(), strict=True)}


def _distances(graphs: Sequence[nx.Graph], nodes: list[str]) -> dict[str, dict[str, float]]:
    """Along the shortest paths, on which even strangers are a step apart."""
    strength = np.zeros((len(nodes), len(nodes)))
    for graph in graphs:
        whole = nx.compose(nx.empty_graph(nodes), graph.subgraph(nodes))
        weights = np.log1p(nx.to_numpy_array(whole, nodes))
        strength += weights / max(weights.max(), 1) / len(graphs)
    steps = nx.from_numpy_array(np.where(strength > 0, 2 - 1.2 * strength, 3.5))
    lengths = nx.floyd_warshall_numpy(steps).tolist()
    return {a: dict(zip(nodes, row, strict=True)) for a, row in zip(nodes, lengths, strict=True)}


def _parted(
    places: NDArray[np.float64], halves: NDArray[np.float64], page: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Push overlapping boxes apart, each pair along the axis on which that is quickest."""
    order = np.arange(len(places))
    for _ in range(_ROUNDS):
        places = places.clip(halves, page - halves)
        gaps = places[:, None] - places + 1e-3 * np.subtract.outer(order, order)[..., None]
        overlaps = (halves[:, None] + halves - np.abs(gaps)).clip(0)
        least = overlaps.min(axis=2, keepdims=True, initial=np.inf)
        pushes = (np.sign(gaps) * (overlaps == least) * least).sum(axis=1)
        if not pushes.any():
            break
        places += 0.6 * pushes
    return places.clip(halves, page - halves)
