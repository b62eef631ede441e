"""Labelled pairs from an annotated corpus, for training and for the experiments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.coref.mentions.analysis import Analysis
from congruo.coref.rules.schemes import Scheme
from congruo.coref.scorers.paper.pairs import Indices, pair_vectors, window_pairs
from congruo.coref.training.gold import align_gold, gold_mentions
from congruo.formats.conllu import ConlluDocument

SETTINGS = ("all", "true")  # all markables, or only those in a gold chain


class Instances(NamedTuple):
    """One document's pairs, and its gold chains. A mention without a markable is negative there."""

    admitted: NDArray[np.bool_]
    pairs: tuple[Indices, ...]
    vectors: NDArray[np.int32]
    labels: NDArray[np.int32]
    chains: list[list[int]]


def make_instances(
    source: ConlluDocument,
    analysis: Analysis,
    scheme: Scheme,
    setting: str,
    number: Callable[[str], int],
) -> Instances:
    """Pair up the markables of a document, which must have some."""
    markables, mentions = analysis.markables, list(dict.fromkeys(gold_mentions(source)))
    sizes = Counter(mention.entity for mention in mentions)
    index = {gold: k for k, gold in align_gold(analysis, mentions).items()}
    chains: dict[str, list[int]] = {entity: [] for entity, size in sizes.items() if size > 1}
    for k, gold in enumerate(mentions):
        chains.get(gold.entity, []).append(index.get(gold, -1 - k))
    entities = np.full(len(markables), -1)
    for k, chain in enumerate(chains.values()):
        entities[[member for member in chain if member >= 0]] = k
    admitted = entities >= 0 if setting == "true" else np.array(list(map(scheme.admits, markables)))
    i, j = pairs = window_pairs(markables, admitted)
    labels = ((entities[i] == entities[j]) & (entities[i] >= 0)).astype(np.int32)
    vectors = pair_vectors(markables, admitted, pairs, number)
    return Instances(admitted, pairs, vectors, labels, list(chains.values()))
