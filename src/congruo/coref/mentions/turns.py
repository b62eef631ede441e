"""What one speaker says at a stretch, and the part that each markable plays in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from congruo.coref.lang.readings import PLURAL
from congruo.coref.lang.syntax import VERBS
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.quotations import Quote
from congruo.coref.mentions.speech_tags import Tag

if TYPE_CHECKING:
    from congruo.coref.mentions.analysis import Analysis


@dataclass(eq=False)
class Turn:
    """A quotation, or several that a tag interrupts."""

    quotes: list[Quote]
    tag: Tag | None
    listener: Markable | None = None  # to whom the text around it says that it is said
    selves: list[Markable] = field(default_factory=list)  # I, me, my
    hearers: list[Markable] = field(default_factory=list)  # you, your
    called: list[Markable] = field(default_factory=list)  # forms of address
    others: list[Markable] = field(default_factory=list)  # all that is talked about

    @property
    def first(self) -> int:
        return self.quotes[0].first

    @property
    def last(self) -> int:
        return self.quotes[-1].last


def sort_markables(turns: list[Turn], analysis: Analysis) -> list[Markable]:
    """Give each turn its markables, and return all others. Later turns lie inside earlier ones."""
    if not turns:
        return list(analysis.markables)
    owners: list[Turn | None] = [None] * len(analysis.parse.tokens)
    for turn in turns:
        for first, last in turn.quotes:
            owners[first : last + 1] = [turn] * (last + 1 - first)
    capitals = {m.head.lower for m in analysis.markables if _shows_a_name(m)}
    outside = []
    for markable in analysis.markables:
        if (owner := owners[markable.head.index]) is None:
            outside.append(markable)
        elif markable.kind == "coordination":
            owner.others.append(markable)
        elif markable.family == "I":
            owner.selves.append(markable)
        elif markable.family == "you" or _is_polite(markable, analysis):
            owner.hearers.append(markable)
        elif _is_person(markable, capitals) and _is_called(markable, analysis):
            owner.called.append(markable)
        else:
            owner.others.append(markable)
    return outside


def _shows_a_name(markable: Markable) -> bool:
    """Interjections get their capital only from opening a sentence, and are seldom subjects."""
    head = markable.head
    return head.pos == "PROPN" and (not head.initial or (head.rel == "subj" and not markable.voice))


def _is_person(markable: Markable, capitals: set[str]) -> bool:
    head, traits = markable.head, markable.traits
    if head.pos != "PROPN":
        hailed = not head.row and any(child.lower == "o" for child in head.children)  # o Scheik
        return hailed or traits["person"] > 0.5
    first_name = bool(markable.first_name) or max(traits["male"], traits["female"]) > 0.9
    is_name = (head.lower in capitals or first_name) and traits["time"] < 0.5  # "Tuesday, I think"
    return is_name and (traits["person"] > 0.5 or head.entity != "place")


def _is_polite(markable: Markable, analysis: Analysis) -> bool:
    """A *Sie* that opens a sentence of speech, with a plural verb, is nearly always *you*."""
    if not markable.may_be_polite or markable.kind != "personal":
        return False
    verb = analysis.parse.tokens[min(markable.right + 1, len(analysis.parse.tokens) - 1)]
    return verb.pos in VERBS and verb.morph.get("Number") == "Plur"


def _is_called(markable: Markable, analysis: Analysis) -> bool:
    """A name or a bare noun between commas: *Come, my dear Tom, sit down.*"""
    tokens, head = analysis.parse.tokens, markable.head
    if markable.pronoun or markable.likely == PLURAL or head.rel in ("compound", "poss"):
        return False
    owner = analysis.by_head.get(head.child("poss"))
    if markable.determiner != "none" and not (owner and owner.family == "I"):
        return False
    if head.lower in analysis.language.speech.exclamations or head.child("cc"):
        return False
    left = markable.left
    while left > 0 and tokens[left - 1].pos in ("ADJ", "INTJ", "CCONJ"):
        left -= 1
    if markable.right + 1 == len(tokens) or left == 0:
        return False
    before, after = tokens[left - 1], tokens[markable.right + 1]
    if before.form[-1].isalnum() or after.form[0].isalnum() or after.form in ("'s", "-", "’"):
        return False
    above = analysis.by_head.get(head.head) if head.rel in ("appos", "conj") else None
    described = above and above.kind == "noun" and above.determiner != "none"
    echoes = before.form != "," and after.form in ("?", ".")  # "Tom?" asks about him
    return not echoes and not (described and above and above.traits["person"] > 0.65)
