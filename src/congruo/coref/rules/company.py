"""Who appears beside whom. A sentence seldom has two names for one person."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import combinations, groupby

from congruo.coref.lang.syntax import ARGUMENTS
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable

_SURE = 3  # points for one clause or coordination; one sentence gives 1
_SHARE = 0.08  # the points needed for each use of the rarer name, since parsers and authors slip
_MOST_IN_SENTENCE = 12


class Company:
    """Counts the meetings of kinds of phrases. `kinds` is in text order."""

    def __init__(self, analysis: Analysis, kinds: Mapping[Markable, Hashable]) -> None:
        self._language = analysis.language
        self._uses = Counter(kinds.values())
        self._points = Counter[frozenset[Hashable]]()
        listed = (markable for markable in kinds if not self._describes(markable))
        for _, together in groupby(listed, lambda m: (m.head.sentence, m.voice)):
            best: dict[frozenset[Hashable], int] = {}
            for a, b in combinations(list(together)[:_MOST_IN_SENTENCE], 2):
                if len(pair := frozenset((kinds[a], kinds[b]))) == 2:
                    best[pair] = max(best.get(pair, 0), _SURE if _surely_two(a, b) else 1)
            self._points.update(best)

    def ever_meet(self, a: Hashable, b: Hashable) -> bool:
        """Tell whether any sentence has both."""
        return self._points[frozenset((a, b))] > 0

    def side_by_side(self, a: Hashable, b: Hashable) -> bool:
        """Tell whether the two meet too often to be one person."""
        points = self._points[frozenset((a, b))]
        return points >= max(_SURE, _SHARE * min(self._uses[a], self._uses[b]))

    def _describes(self, markable: Markable) -> bool:
        """*Known as Bob*, *she was Miss Hamilton then*, *Anne, dear Miss Elliot!*"""
        head = markable.head
        preposition, verb = head.child("case"), head.head
        return (
            markable.role in ("appos", "pred")
            or (markable.set_off and head.rel != "conj" and not head.child("conj"))
            or (preposition is not None and preposition.lower in self._language.as_words)
            or (verb is not None and verb.lemma in self._language.copulas and head.rel != "subj")
        )


def _surely_two(a: Markable, b: Markable) -> bool:
    if a.parent is not None and a.parent is b.parent and a.parent.kind == "coordination":
        return any(m.head.child("cc") for m in (a.parent, a, b))
    one_verb = a.head.head is not None and a.head.head is b.head.head
    return one_verb and a.head.rel != b.head.rel and {a.head.rel, b.head.rel} <= ARGUMENTS
