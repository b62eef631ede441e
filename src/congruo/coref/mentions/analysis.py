"""Everything that is known about a document before any model sees it."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

from congruo.coref.lang.base import Language
from congruo.coref.lang.lexicon import Lexicon
from congruo.coref.lang.readings import ANY
from congruo.coref.lang.syntax import Token, retie, ties
from congruo.coref.mentions.address import vocatives
from congruo.coref.mentions.alignment import Gold, align
from congruo.coref.mentions.dialogue import Dialogue, find_dialogue
from congruo.coref.mentions.markable import Markable, Span
from congruo.coref.mentions.markables import (
    arrange,
    find_markables,
    markable_for,
    outermost,
)
from congruo.coref.mentions.phrases import mark_missed_people
from congruo.coref.mentions.voices import Label, Voice, find_labels, find_voices
from congruo.coref.parsing.parser import Parse

T = TypeVar("T")


@dataclass
class Analysis:
    """A parsed document with its markables and voices."""

    language: Language
    lexicon: Lexicon
    parse: Parse
    markables: list[Markable]
    labels: list[Label]
    voices: list[Voice]
    spoken: list[int]  # each word's voice
    given: dict[Markable, Span] | None = None  # the only mentions, if the user named them

    @cached_property
    def by_head(self) -> dict[Token | None, Markable]:
        """The outermost markable of each head word."""
        return outermost(self.markables)

    @cached_property
    def vocatives(self) -> dict[Markable, Markable]:
        """Each sentence's first *you*, and the one person whom it calls on."""
        return dict(vocatives(self))

    @cached_property
    def dialogue(self) -> Dialogue:
        """Its direct speech, as turns."""
        return find_dialogue(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"ties": ties(self.parse.tokens)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        retie(state["parse"].tokens, state.pop("ties"))
        vars(self).update(state)


def once_per_document(work: Callable[[Analysis], T]) -> Callable[[Analysis], T]:
    """Keep a result as long as its analysis lives. It must not refer to that analysis."""
    results: dict[int, T] = {}

    @wraps(work)
    def cached(analysis: Analysis) -> T:
        if id(analysis) not in results:
            results[id(analysis)] = work(analysis)
            weakref.finalize(analysis, results.pop, id(analysis), None)
        return results[id(analysis)]

    return cached


def analyse(
    parse: Parse, language: Language, lexicon: Lexicon, spans: Iterable[Span] | None = None
) -> Analysis:
    """Look up the words, then find markables and voices."""
    rows: dict[str, int] = {}
    for token in parse.tokens:
        if token.form not in rows:
            rows[token.form] = lexicon.row(token.form, language.compounds)
        token.row = rows[token.form]
    mark_missed_people(parse.tokens, lexicon)
    labels = find_labels(parse.tokens, language, lexicon)
    heads = {label.head.index for label in labels}
    markables = find_markables(parse.tokens, language, lexicon, heads)
    given = None
    if spans is not None:
        wanted = [Gold("", first, last, None) for first, last in sorted(set(spans))]
        found = {gold: markables[k] for k, gold in align(markables, parse.tokens, wanted).items()}
        for gold in (gold for gold in wanted if gold not in found):
            found[gold] = markable_for(gold.first, gold.last, parse.tokens, language, lexicon)
            markables.append(found[gold])
        given = {markable: (gold.first, gold.last) for gold, markable in found.items()}
        arrange(markables, parse.tokens)
    voices, spoken = find_voices(parse, labels, markables, language)
    _allow_address(markables)
    return Analysis(language, lexicon, parse, markables, labels, voices, spoken, given)


def _allow_address(markables: list[Markable]) -> None:
    """Where someone is spoken to, a *Sie* that opens a sentence can be one man: *Sie irren.*"""
    addresses = any(m.family == "you" and m.head.form.istitle() and not m.voice for m in markables)
    for markable in markables:
        if markable.person == 0 and (markable.voice or addresses):
            markable.readings = ANY
