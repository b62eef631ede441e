"""Find the markable that stands for each annotated mention."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from congruo.coref.analysis import Analysis
from congruo.coref.markables import Markable, conjuncts
from congruo.formats.conllu import ConlluDocument


class Gold(NamedTuple):
    """An annotated mention, in words. Of a discontinuous one, the part with the head."""

    entity: str
    first: int
    last: int
    head: int | None


def gold_mentions(document: ConlluDocument) -> list[Gold]:
    """The document's mentions that have words."""
    words, mentions = document.word_nodes, []
    for span in document.spans:
        nodes = set(span.nodes)
        low = high = span.nodes[0] if span.head is None else span.head
        while low - 1 in nodes:
            low -= 1
        while high + 1 in nodes:
            high += 1
        first, last = bisect_left(words, low), bisect_right(words, high) - 1
        if first <= last:
            head = None if span.head is None else bisect_left(words, span.head)
            mentions.append(Gold(span.entity, first, last, head))
    return mentions


def align_gold(analysis: Analysis, mentions: Iterable[Gold]) -> dict[int, Gold]:
    """Map markables, by index, to mentions. Short mentions choose first: they are surest."""
    tokens = analysis.parse.tokens
    headed: dict[int, list[Markable]] = defaultdict(list)
    for markable in analysis.markables:
        headed[markable.head.index].append(markable)
    aligned: dict[int, Gold] = {}
    for gold in sorted(mentions, key=lambda gold: gold.last - gold.first):
        inside = tokens[gold.first : gold.last + 1]
        options = []
        for token in inside:
            # A markable under a word of the same mention is just a part of it. A name's parts
            # have no markables of their own, so they pass to its head.
            if token.head is not None and gold.first <= token.head.index <= gold.last:
                continue
            partners = conjuncts(token)
            coordinated = bool(partners) and partners[0].index <= gold.last
            for markable in headed[token.index]:
                if (
                    markable.index not in aligned
                    and (markable.kind == "coordination") == coordinated
                ):
                    covered = min(token.right, gold.last) - max(token.left, gold.first)
                    options.append((token.index == gold.head, covered, markable.index))
        if options:
            aligned[max(options)[2]] = gold
    return aligned
