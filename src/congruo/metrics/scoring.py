"""Score a response against a key, document by document."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from congruo.errors import InputError, require_choice
from congruo.formats.conllu import DEPS, FORM, ID, ConlluDocument
from congruo.formats.trees import Trees
from congruo.metrics import measures
from congruo.metrics.matching import MATCHES, Dependencies, Dependency, Extent, align, align_zeros

_MEASURES = {
    "muc": measures.muc,
    "bcub": measures.b_cubed,
    "ceafm": measures.ceaf_m,
    "ceafe": measures.ceaf_e,
    "lea": measures.lea,
    "together": measures.coreference_links,
    "apart": measures.non_coreference_links,
}


class Score(NamedTuple):
    """Shares from 0 to 1."""

    recall: float
    precision: float
    f1: float


def score(
    key: Sequence[ConlluDocument],
    response: Sequence[ConlluDocument],
    match: str = "head",
    singletons: bool = False,
) -> dict[str, Score]:
    """MUC, B³, CEAF-m, CEAF-e, LEA, BLANC, and "conll", the mean of MUC, B³ and CEAF-e."""
    require_choice("match", match, MATCHES)
    return summarise(count(k, r, match, singletons) for k, r in paired(key, response))


def count(
    key: ConlluDocument, response: ConlluDocument, match: str, singletons: bool
) -> NDArray[np.float64]:
    """One document's counts, a row per measure."""
    trees = Trees(key)
    sides = [
        _entities(document, numbers, trees, len(key.nodes), singletons)
        for document, numbers in ((key, range(len(key.nodes))), (response, _shared(key, response)))
    ]
    wanted, given = (sorted({mention for entity in side for mention in entity}) for side in sides)
    zeros = align_zeros(_zeros(sides[0], wanted), _zeros(sides[1], given))
    aligned = align(wanted, given, match, zeros)
    names = {mention: wanted[aligned[r]] if r in aligned else r for r, mention in enumerate(given)}
    return count_entities(sides[0], [[names[m] for m in entity] for entity in sides[1]])


def count_entities(key: measures.Entities, response: measures.Entities) -> NDArray[np.float64]:
    """The same for entities whose mentions match only if they are equal."""
    overlap = measures.Overlap.of(key, response)
    return np.array([measure(overlap) for measure in _MEASURES.values()], np.float64)


def summarise(counts: Iterable[NDArray[np.float64]]) -> dict[str, Score]:
    """Add up documents' counts and take the ratios."""
    totals = dict(zip(_MEASURES, sum(counts, np.zeros((len(_MEASURES), 4))), strict=True))
    scores = {name: _ratios(*row.tolist()) for name, row in totals.items()}
    # BLANC averages over the kinds of link that either side has.
    halves = {name: scores.pop(name) for name in ("together", "apart")}
    scores["blanc"] = _mean([half for name, half in halves.items() if totals[name].any()])
    scores["conll"] = _mean([scores["muc"], scores["bcub"], scores["ceafe"]])
    return scores


def _ratios(recalled: float, wanted: float, correct: float, given: float) -> Score:
    recall, precision = recalled / wanted if wanted else 0.0, correct / given if given else 0.0
    return Score(recall, precision, 2 * recall * precision / (recall + precision or 1))


def _mean(scores: list[Score]) -> Score:
    return Score(*np.mean(scores or [Score(0, 0, 0)], axis=0).tolist())


def _entities(
    document: ConlluDocument, numbers: Sequence[int], trees: Trees, known: int, singletons: bool
) -> list[dict[Extent, Dependencies]]:
    """Each entity's mentions, with their dependencies if they are zeros."""
    entities, empty_nodes = [], _empty_nodes(document)
    for spans in document.entities():
        extents = {}  # a mention repeated in an entity counts once
        for span in spans:
            words = tuple(sorted(numbers[node] for node in span.nodes))
            if trees.present and words[0] < known:
                head = trees.head([word for word in words if word < known])
            else:
                head = words[0] if span.head is None else numbers[span.head]
            declared = span.nodes[0] if span.head is None else span.head
            extents[words] = Extent(words, head), empty_nodes.get(declared, frozenset())
        if singletons or len(extents) > 1:
            entities.append(dict(extents.values()))
    return entities


def _empty_nodes(document: ConlluDocument) -> dict[int, Dependencies]:
    """Their dependencies, by node."""
    found, nodes, words = {}, 0, 0
    for block in document.blocks:
        sentence = words
        for row in block.nodes:
            if "." in row[ID]:
                entries = (entry.split(":", 1) for entry in row[DEPS].split("|") if ":" in entry)
                found[nodes] = frozenset(Dependency(sentence, *entry) for entry in entries)
            else:
                words += 1
            nodes += 1
    return found


def _zeros(
    entities: list[dict[Extent, Dependencies]], mentions: Sequence[Extent]
) -> dict[int, Dependencies]:
    """The dependencies of those `mentions` that have any, by index."""
    zeros = {mention: own for entity in entities for mention, own in entity.items() if own}
    return {index: zeros[mention] for index, mention in enumerate(mentions) if mention in zeros}


def _shared(key: ConlluDocument, response: ConlluDocument) -> list[int]:
    """Number the response's nodes as the key does. Empty nodes that the key lacks come last."""
    ours, theirs = _places(key), _places(response)
    wanted, given = ([place for place in side if not place[1]] for side in (ours, theirs))
    for place, other in zip(wanted, given, strict=False):
        if (word := ours[place][1]) != (found := theirs[other][1]) and "_" not in (word, found):
            cause = f"has {found!r} where the key has {word!r} (its line {ours[place][2]})"
            raise InputError(response.source, theirs[other][2], cause)
    if len(wanted) != len(given):
        cause = f"document {response.id} has {len(given)} words, the key's has {len(wanted)}"
        raise InputError(response.source, next(iter(theirs.values()))[2], cause)
    return [ours[place][0] if place in ours else len(ours) + k for k, place in enumerate(theirs)]


def _places(document: ConlluDocument) -> dict[tuple[int, str], tuple[int, str, int | None]]:
    """(words so far, an empty node's id) -> (node number, form, line)."""
    places: dict[tuple[int, str], tuple[int, str, int | None]] = {}
    words = 0
    for block in document.blocks:
        for k, row in enumerate(block.rows):
            if "-" not in row[ID]:
                empty = row[ID] if "." in row[ID] else ""
                words += not empty
                line = block.lines[k] if block.lines else None
                places[words, empty] = (len(places), row[FORM], line)
    return places


def paired(
    key: Sequence[ConlluDocument], response: Sequence[ConlluDocument]
) -> Iterable[tuple[ConlluDocument, ConlluDocument]]:
    """Pair documents by id where both sides have the same ids, else by order."""
    by_id = {document.id: document for document in response}
    if len(by_id) == len(response) and sorted(by_id) == sorted(document.id for document in key):
        return [(document, by_id[document.id]) for document in key]
    if len(key) != len(response):
        missing = next((f" ({d.id} is missing)" for d in key if d.id not in by_id), "")
        source = response[0].source if response else "the response"
        cause = f"has {len(response)} documents, the key has {len(key)}{missing}"
        raise InputError(source, None, cause)
    return zip(key, response, strict=True)
