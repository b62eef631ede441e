"""How often a third-person pronoun is given its right referent."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from congruo.coref.mentions.markable import Markable
from congruo.coref.results.resolution import Resolution
from congruo.coref.training.gold import align_gold, gold_mentions
from congruo.formats.conllu import ConlluDocument


def judge_pronouns(resolved: Resolution, key: ConlluDocument) -> Iterator[bool]:
    """Judge each personal or possessive pronoun whose gold chain has a name or a noun.

    It is right if the nearest name or noun of its entity, by preference an earlier one, is in that
    chain. A link to other pronouns alone tells a reader nothing, and counts as wrong.
    """
    analysis = resolved._evidence.analysis
    markables, gold = analysis.markables, align_gold(analysis, gold_mentions(key))
    named: dict[str, set[int]] = defaultdict(set)
    for index, mention in gold.items():
        if markables[index].pronoun is None:
            named[mention.entity].add(index)
    for cluster in resolved._settlement.clusters:
        phrases = [index for index in cluster if markables[index].pronoun is None]
        for index in cluster:
            if index in gold and _counts(markables[index]) and named[gold[index].entity]:
                yield _nearest(phrases, index) in named[gold[index].entity]


def _counts(markable: Markable) -> bool:
    return markable.kind in ("personal", "possessive") and markable.is_third_person


def _nearest(phrases: Sequence[int], index: int) -> int | None:
    return min(phrases, key=lambda phrase: (phrase > index, abs(phrase - index)), default=None)
