"""The entities of a draft, as far as they matter to who speaks."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from congruo.coref.lang.readings import FEMININE, HUMAN, MASCULINE, PLURAL
from congruo.coref.mentions.analysis import Analysis, once_per_document
from congruo.coref.mentions.markable import Markable
from congruo.solve.problem import labels_of

NOBODY = -1
_SEXES = {MASCULINE: 1.0, FEMININE: -1.0}


def sex(markable: Markable) -> float:
    """From 1 for a man to -1 for a woman."""
    if markable.pronoun:
        return _SEXES.get(markable.readings & HUMAN, 0.0) if markable.person == 3 else 0.0
    sure = _SEXES.get(markable.readings & HUMAN)
    return markable.traits["male"] - markable.traits["female"] if sure is None else sure


class Roster:
    """An entity goes by its first markable's index. Each array has a place for `NOBODY` at its end.

    Attributes:
        of: Each markable's entity.
        size: How many mentions an entity has.
        names, nouns: How many of them are names, and descriptions.
        person, plural, narrator: The shares of them that are of a person, plural, or *I*.
        sex: Their mean `sex`, where it shows.
    """

    def __init__(self, analysis: Analysis, clusters: Sequence[Sequence[int]]) -> None:
        self._markables = markables = analysis.markables
        self._members = {cluster[0]: cluster for cluster in clusters if cluster[1:]}
        self._anchors: dict[int, list[int]] = {}
        self.of = labels_of(clusters)

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(self.of, values, len(markables) + 1)

        own = _traits(analysis)
        self.size = total(np.ones(len(markables)))
        self.names, self.nouns, size = total(own["name"]), total(own["noun"]), self.size.clip(1)
        self.person = total(own["person"]) / size
        self.plural = total(own["plural"]) / size
        self.narrator = total(own["narrator"]) / size
        self.sex = total(own["sex"]) / (total(np.abs(own["sex"])) + 0.5)

    def entity(self, markable: Markable | None) -> int:
        return NOBODY if markable is None else int(self.of[markable.index])

    def anchor(self, entity: int, word: int) -> Markable:
        """The mention that stands for an entity near a word: a name if it has one."""
        markables = self._markables
        if entity not in self._anchors:
            members = self._members.get(entity, [entity])
            names = [m for m in members if markables[m].kind == "name"]
            nouns = [m for m in members if markables[m].pronoun is None]
            self._anchors[entity] = names or nouns or list(members)
        options = self._anchors[entity]
        place = bisect_left(options, word, key=lambda m: markables[m].left)
        return markables[options[max(place - 1, 0)]]


@once_per_document
def _traits(analysis: Analysis) -> dict[str, np.ndarray]:
    markables, gendered = analysis.markables, analysis.language.grammatical_gender
    return {
        "name": np.array([m.kind == "name" for m in markables]),
        "noun": np.array([m.kind in ("noun", "coordination") for m in markables]),
        "person": np.array([_personhood(m, gendered) for m in markables]),
        "plural": np.array([_is_plural(m) for m in markables]),
        "narrator": np.array([m.family == "I" for m in markables]),
        "sex": np.array([sex(m) for m in markables]),
    }


def _personhood(markable: Markable, gendered: bool) -> float:
    if markable.describes:
        return 0.0
    if markable.pronoun is None:
        return 1.0 if markable.head.entity == "person" else markable.traits["person"]
    if markable.family in ("he", "she", "he/it", "she/they"):
        return 0.6 if gendered else 1.0
    return float(markable.family == "I")


def _is_plural(markable: Markable) -> bool:
    several = markable.kind == "coordination" or markable.family in ("we", "they", "ye")
    return several or markable.likely == PLURAL
