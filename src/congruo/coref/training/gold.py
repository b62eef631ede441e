"""A CorefUD document's mentions, in words."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from congruo.coref.mentions.alignment import Gold, align
from congruo.coref.mentions.analysis import Analysis
from congruo.formats.conllu import ConlluDocument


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
    """Map markables, by index, to mentions."""
    return align(analysis.markables, analysis.parse.tokens, mentions)
