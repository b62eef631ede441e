"""The turns of a chat, a play or a transcript, which each open with their speaker's name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.quotations import Quote
from congruo.coref.mentions.speech_tags import Tag
from congruo.coref.mentions.turns import Turn, sort_markables

if TYPE_CHECKING:
    from congruo.coref.mentions.analysis import Analysis


def labelled_turns(analysis: Analysis) -> list[Turn]:
    """Each has its label as its tag, and the label of the one spoken to as its listener."""
    found = list(_turns(analysis))
    turns = [turn for _, _, turn in found]
    sort_markables(turns, analysis)
    earlier, later = _others(found), _others(found[::-1])[::-1]
    for turn, before, after in zip(turns, earlier, later, strict=True):
        asks = analysis.parse.tokens[turn.last].form == "?"
        turn.listener = (after or before) if asks else (before or after)
    return turns


def _turns(analysis: Analysis) -> Iterator[tuple[str, Markable, Turn]]:
    tokens, labels = analysis.parse.tokens, analysis.labels
    for label, stop in zip(labels, [*(b.start for b in labels[1:]), len(tokens)], strict=False):
        first = label.stop + (tokens[label.stop].form in (":", "."))
        if first < stop and (subject := analysis.by_head.get(label.head)):
            tag = Tag(subject, label.head, range(label.start, first), True)
            yield label.name, subject, Turn([Quote(first, stop - 1)], tag)


def _others(found: list[tuple[str, Markable, Turn]]) -> list[Markable | None]:
    """For each turn, the last label before it that has another name."""
    others: list[Markable | None] = []
    for number, (name, _, _) in enumerate(found):
        last_name, last, _ = found[number - 1]
        others.append(None if number == 0 else last if last_name != name else others[-1])
    return others
