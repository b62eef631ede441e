"""Find the markable that stands for each annotated or given mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from congruo.coref.lang.syntax import Token
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.markables import conjuncts


class Gold(NamedTuple):
    """An annotated mention, in words. Of a discontinuous one, the part with the head."""

    entity: str
    first: int
    last: int
    head: int | None


def align(
    markables: Sequence[Markable], tokens: Sequence[Token], mentions: Iterable[Gold]
) -> dict[int, Gold]:
    """Map markables, by index, to mentions. Short mentions choose first: they are surest."""
    headed: dict[int, list[Markable]] = defaultdict(list)
    for markable in markables:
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
