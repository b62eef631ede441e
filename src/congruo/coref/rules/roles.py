"""Descriptions that serve a story as names: *the Queen*, *der Prokurist*."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from congruo.coref.lang.readings import PLURAL
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.namings import namings

_LEAST_USES = 8
_LONGEST_GAP = 1500  # words between two uses for one figure
_LEADING = 1000  # with a use in so many words, a description keeps its figure through any gap
_OTHER_USES = 0.25  # indefinite ones, for each definite one: they show that there are several


def descriptions(analysis: Analysis) -> dict[str, list[Markable]]:
    """The uses of each noun for a person with just the definite article, if it singles one out."""
    people, names = analysis.language.people, namings(analysis)
    plain, others = defaultdict(list), defaultdict[str, int](int)
    for markable in analysis.markables:
        head = markable.head
        if markable.kind not in ("noun", "name") or markable in names.of:
            continue
        titled = people.honorific(head) is not None and head.form[0].isupper()
        if markable.traits["person"] < 0.7 and not titled:
            continue
        if markable.likely == PLURAL or markable.role in ("pred", "compound", "appos"):
            continue
        if markable.determiner == "indefinite":
            others[markable.stem] += 1
        elif markable.determiner == "definite" and _is_plain(markable):
            capital = head.form[0].isupper() and not people.capital_nouns
            if capital or not {head.lower, head.lemma} & people.anybody:
                plain[markable.stem].append(markable)
    return {stem: uses for stem, uses in plain.items() if others[stem] <= _OTHER_USES * len(uses)}


def figures(uses: Sequence[Markable], length: int) -> Iterator[list[Markable]]:
    """The runs of a description's uses that are each one figure's, in a text of this length."""
    runs: list[list[Markable]] = []
    leading = len(uses) * _LEADING >= length
    for use in uses:
        if not runs or (not leading and use.left - runs[-1][-1].left > _LONGEST_GAP):
            runs.append([])
        runs[-1].append(use)
    return (run for run in runs if len(run) >= _LEAST_USES)


def _is_plain(markable: Markable) -> bool:
    return (not markable.modifiers and markable.right == markable.head.index) or (
        not markable.modifiers and markable.role == "poss"
    )
