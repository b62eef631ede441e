"""Who *I* and *you* are outside quotations: in a first-person story, a letter or a chat."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from congruo.coref.lang.readings import PLURAL
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.letters import Letter
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.narrator import narrators_names
from congruo.coref.rules.base import Pairs, Rule, Values
from congruo.solve.constraints import Constraint

_LONGEST_MESSAGE = 80  # words. In a longer turn, *you* is often anyone


def _chain(markables: Sequence[Markable], referent: Markable | None) -> Pairs:
    linked = [referent, *markables] if referent else markables
    return ((later, earlier) for earlier, later in pairwise(linked))


class Narrator(Rule):
    """A narrator who takes part in the talk is one person, and has the name that others use."""

    name = "narrator"
    confidence = 0.95

    def links(self, analysis: Analysis) -> Pairs:
        selves = analysis.dialogue.narrator
        yield from _chain(selves, None)
        for name in narrators_names(analysis.dialogue):
            place = bisect_left(selves, name.index, key=lambda markable: markable.index)
            yield name, selves[max(place - 1, 0)]


class Letters(Rule):
    """In a letter, *I* is who signs it, and *you* is someone else: whom it greets."""

    name = "letter"
    confidence = 0.95

    def links(self, analysis: Analysis) -> Pairs:
        for addressee, writer, body in analysis.dialogue.letters:
            pronouns = [m for m in body if m.kind != "coordination"]
            several = addressee is not None and addressee.likely & PLURAL and not addressee.names
            families = ("you", "ye") if several else ("you",)
            yield from _chain([m for m in pronouns if m.family == "I"], writer)
            yield from _chain([m for m in pronouns if m.family in families], addressee)

    def constraint(self, analysis: Analysis) -> Constraint[Markable, Any] | None:
        letters = analysis.dialogue.letters
        return Correspondents(letters) if letters else None


class Correspondents(Values):
    """A summary gives the grammatical person that the set has in each letter."""

    name = "letter"

    def __init__(self, letters: Sequence[Letter]) -> None:
        self._persons = {
            markable: (number, markable.family)
            for number, letter in enumerate(letters)
            for markable in letter.body
            if markable.family in ("I", "we", "you")
        }

    def summarise(self, mention: Markable) -> dict[int, str] | None:
        return dict([self._persons[mention]]) if mention in self._persons else None


class Chat(Rule):
    """In a turn under a name, *you* is whom it calls on, or else whom it answers or asks."""

    name = "chat"
    confidence = 0.85

    def links(self, analysis: Analysis) -> Pairs:
        tokens, sentences = analysis.parse.tokens, analysis.parse.sentences
        for turn in analysis.dialogue.labelled:
            for you in turn.hearers:
                sentence = you.head.sentence
                asks = tokens[sentences[sentence].words[-1]].form == "?"
                names = [m for m in turn.called if m.kind == "name" and m.head.sentence <= sentence]
                hearer = names[-1] if names else turn.listener
                quoted = analysis.voices[you.voice].kind == "quote"
                if hearer and not quoted and (asks or turn.last - turn.first < _LONGEST_MESSAGE):
                    yield you, hearer


class Polite(Rule):
    """A *Sie* that opens its sentence is *you* if the sentence goes on to address someone.

    So it is if the text has just done so, and the sentence speaks of *me* or *us*.
    """

    name = "polite"

    def links(self, analysis: Analysis) -> Pairs:
        if not any(m.may_be_polite for m in analysis.dialogue.narration):
            return
        by_sentence = defaultdict(list)
        for markable in analysis.dialogue.narration:
            if markable.pronoun and markable.kind != "reflexive":
                by_sentence[markable.head.sentence].append(markable)
        latest = None
        for pronouns in by_sentence.values():
            polite = [m for m in pronouns if m.family == "you" and m.head.form.istitle()]
            for opening in (m for m in pronouns if m.may_be_polite and m.kind == "personal"):
                if any(_are_arguments(opening, other) for other in polite):
                    continue  # "Sie helfen Ihnen"
                if polite:
                    yield opening, polite[0]
                elif latest and latest.voice == opening.voice and _meets_writer(opening, pronouns):
                    yield opening, latest
            latest = polite[-1] if polite else latest


def _are_arguments(a: Markable, b: Markable) -> bool:
    return b.kind == "personal" and a.head.clause is b.head.clause


def _meets_writer(opening: Markable, pronouns: Sequence[Markable]) -> bool:
    """*Sie erreichen mich*; but *Sie haben mir gefallen* is as often said of things."""
    verb = opening.head.head
    present = verb is not None and verb.morph.get("Tense") == "Pres" and verb.lemma != "sein"
    return present and any(m.person == 1 and m.role == "obj" for m in pronouns)
