"""The instance base as a trie, and the compiled search for its nearest distances."""

from __future__ import annotations

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

OVERLAP, NUMERIC, MVDM = range(3)
EQUAL = 1e-12  # distances this close are one distance: sums of floats depend on their order
Codes = NDArray[np.int32]
Floats = NDArray[np.float64]


class Trie(NamedTuple):
    """Nodes are numbered level by level, so those under one parent are neighbours, by value."""

    rows: Codes  # the distinct instances, sorted
    value: Codes  # of each node
    children: Codes  # node n has the nodes from children[n] to children[n + 1]
    only_row: Codes  # the one instance under a node, or -1 if there are more
    row_starts: Codes  # row r has the entries from row_starts[r] to row_starts[r + 1] below
    classes: Codes
    counts: Codes


class Metric(NamedTuple):
    """Per feature: its kind and weight. Per value code: its number, or its class shares."""

    kinds: Codes
    weights: Floats  # for a numeric feature, divided by its range
    numbers: Floats
    shares: Floats
    frequent: NDArray[np.bool_]


def distinct_rows(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """The distinct rows in lexical order, and where each given row is among them."""
    keys, size = np.zeros(len(codes), np.int64), 1
    for column in codes.T:
        low, span = int(column.min()), int(np.ptp(column)) + 1
        if size * span >= 2**62:
            keys, size = np.unique(keys, return_inverse=True)[1], len(codes)
        keys, size = keys * span + (column - low), size * span
    _, firsts, where = np.unique(keys, return_index=True, return_inverse=True)
    return np.ascontiguousarray(codes[firsts]), where


def build_trie(codes: Codes, labels: NDArray[np.intp]) -> Trie:
    """Merge duplicates, and branch on the columns from left to right."""
    rows, where = distinct_rows(codes)
    kinds = int(labels.max()) + 1
    entries, counts = np.unique(where * kinds + labels, return_counts=True)
    row_starts = np.searchsorted(entries // kinds, np.arange(len(rows) + 1))
    opens = np.zeros(len(rows) + 1, bool)  # the rows at which a node of this level begins
    opens[[0, -1]] = True
    starts, shared = np.zeros(1, np.intp), np.ones(len(rows), bool)
    values, children, only_rows, total = [np.zeros(1)], [], [np.full(1, -1)], 1
    for column in rows.T:
        opens[1:-1] |= column[1:] != column[:-1]
        below = np.flatnonzero(opens[:-1] & shared)  # a lone instance gets no further nodes
        children.append(total + np.searchsorted(below, starts))
        shared = ~(opens[:-1] & opens[1:])
        values.append(column[below])
        only_rows.append(np.where(shared[below], -1, below))
        starts, total = below, total + len(below)
    children.append(np.full(len(starts) + 1, total))
    nodes = [np.concatenate(parts) for parts in (values, children, only_rows)]
    return Trie(rows, *(a.astype(np.int32) for a in (*nodes, row_starts, entries % kinds, counts)))


def _compiled(function: Any) -> Any:
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # nowhere to keep the compiled code
        return numba.njit(nogil=True)(function)


@_compiled
def search(
    trie: Trie, metric: Metric, queries: Codes, numbers: Floats, distances: Floats, votes: Floats
) -> None:
    """Fill in each query's nearest distances, and the instances of each class at each.

    A query's codes are negative for unseen values. `distances` start as infinity, `votes` as 0.
    """
    rows, value, children, only_row, row_starts, classes, counts = trie
    kinds, weights, known, shares, frequent = metric
    depth, k = rows.shape[1], distances.shape[1]
    # Per level: the distance so far, the child that matches best, and the next one to try.
    so_far, matched = np.zeros(depth), np.zeros(depth, np.int32)
    cursor, parent = np.zeros(depth, np.int32), np.zeros(depth, np.int32)
    for q in range(len(queries)):
        query, nearest = queries[q], distances[q]
        level, limit, entering = 0, np.inf, True
        while level >= 0:
            low, high = children[parent[level]], children[parent[level] + 1]
            if entering:
                entering, cursor[level], high = False, low, high - 1
                while low < high:
                    middle = (low + high) >> 1
                    if kinds[level] == NUMERIC:
                        before = known[value[middle]] < numbers[q, level]
                    else:
                        before = value[middle] < query[level]
                    low, high = (middle + 1, high) if before else (low, middle)
                node = matched[level] = low
            else:
                node = cursor[level] + (cursor[level] == matched[level])
                cursor[level] = node + 1
                hopeless = kinds[level] == OVERLAP and so_far[level] + weights[level] > limit
                if node >= high or hopeless:
                    level -= 1
                    continue
            row, distance = only_row[node], so_far[level]
            for f in range(level, level + 1 if row < 0 else depth):
                ours, theirs = query[f], value[node] if f == level else rows[row, f]
                if kinds[f] == NUMERIC:
                    distance += weights[f] * abs(numbers[q, f] - known[theirs])
                elif ours == theirs:
                    continue
                elif kinds[f] == MVDM and ours >= 0 and frequent[ours] and frequent[theirs]:
                    apart = 0.0
                    for c in range(shares.shape[1]):
                        apart += abs(shares[ours, c] - shares[theirs, c])
                    distance += weights[f] * apart / 2
                else:
                    distance += weights[f]
                if distance > limit:
                    break
            if distance > limit:
                continue
            if row < 0:
                level, entering = level + 1, True
                parent[level], so_far[level] = node, distance
                continue
            rank = 0
            while nearest[rank] + EQUAL < distance:
                rank += 1
            if distance < nearest[rank] - EQUAL:
                for later in range(k - 1, rank, -1):
                    nearest[later] = nearest[later - 1]
                    for c in range(votes.shape[2]):
                        votes[q, later, c] = votes[q, later - 1, c]
                nearest[rank], votes[q, rank] = distance, 0
                limit = nearest[k - 1] + EQUAL
            for entry in range(row_starts[row], row_starts[row + 1]):
                votes[q, rank, classes[entry]] += counts[entry]
