"""What kind of thing an entity is."""

from __future__ import annotations

from collections.abc import Sequence

from congruo.coref.lang.lexicon import CLASSES
from congruo.coref.mentions.markable import Markable

_CATEGORIES = ("person", "group", "place", "time")


def category(members: Sequence[Markable]) -> str:
    """What most of an entity's mentions say that it is."""
    votes = dict.fromkeys(("thing", *_CATEGORIES), 0.0)
    for m in members[:50]:
        if m.pronoun is None:
            for name in _CATEGORIES:
                votes[name] += m.traits[name]
            votes["thing"] += sum(m.traits[name] for name in CLASSES if name not in _CATEGORIES)
        elif m.person in (1, 2):
            votes["group" if m.family == "we" else "person"] += 1
        elif m.family in ("he", "she"):
            votes["person"] += 0.3  # a German pronoun's gender may be only grammatical
    best = max(votes, key=votes.__getitem__)
    several = any(m.kind == "coordination" for m in members[:50])
    return "group" if best == "person" and several else best
