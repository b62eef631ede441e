"""Who says *I*, and who is *you*."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from congruo.coref.lang.readings import HUMAN, PLURAL
from congruo.coref.mentions.address import answers, listeners
from congruo.coref.mentions.analysis import Analysis
from congruo.coref.mentions.markable import Markable
from congruo.coref.rules.base import Candidates, Mask, Pairs, Rule, Values
from congruo.coref.rules.turns import Provisional


class SpeakerLinks(Provisional):
    """*I* is whoever said *I* last in this quotation or role, or else its speaker.

    *We* is the speakers, if they are several.
    """

    name = "speaker"
    confidence = 0.98

    def links(self, analysis: Analysis) -> Pairs:
        yield from self._singular(analysis)
        yield from self._plural(analysis)

    def _singular(self, analysis: Analysis) -> Pairs:
        latest: dict[int | str, Markable] = {}
        for markable in analysis.markables:
            voice = analysis.voices[markable.voice]
            labelled = voice.kind == "turn" and markable is voice.speaker
            if not markable.voice or not (markable.family == "I" or labelled):
                continue
            role = voice.name if voice.kind == "turn" else markable.voice
            if role in latest:
                yield markable, latest[role]
            elif voice.sure and voice.speaker is not None and voice.speaker is not markable:
                yield markable, voice.speaker
            latest[role] = markable

    def _plural(self, analysis: Analysis) -> Pairs:
        firsts = {m.voice: m for m in reversed(analysis.markables) if m.family == "we"}
        for we in firsts.values():
            voice = analysis.voices[we.voice]
            speaker = voice.speaker if voice.sure and voice.kind == "quote" else None
            if speaker is not None and speaker.likely == PLURAL and speaker.person == 3:
                yield we, speaker


class Addressee(Provisional):
    """*You* is whom the sentence calls on, or else whom the quotation is said to."""

    name = "addressee"
    cost = 0.05

    def links(self, analysis: Analysis) -> Pairs:
        return (dict(listeners(analysis)) | analysis.vocatives).items()


class Latter(Rule):
    """*Sagte diese* is the last one named before the quotation who fits, and seldom its subject."""

    name = "latter"
    confidence = 0.85

    def links(self, analysis: Analysis) -> Pairs:
        dialogue, start = analysis.dialogue, 0
        for turn in dialogue.turns:
            if turn.tag and turn.tag.subject.head.lower in analysis.language.speech.latter:
                latter = turn.tag.subject
                narrated = dialogue.narrated_in(start, min(turn.first, latter.left))
                people = [m for m in narrated if m.traits["person"] > 0.5 and not m.parent]
                fitting = [m for m in people if m.likely & latter.readings & HUMAN]
                yield from ((latter, last) for last in fitting[-1:])
            start = turn.last


class SpeakerAfterQuote(Rule):
    """A speaker who is named after the quotation must find an antecedent outside it."""

    name = "speech-tag"

    def withholds(self, analysis: Analysis) -> Pairs:
        for markable in analysis.markables:
            voice = analysis.voices[markable.voice]
            if markable.family == "I" and voice.sure and voice.kind == "quote" and voice.speaker:
                yield voice.speaker, markable


class SpeakerAndHearer(Rule):
    """The narrator's *I* is not a *you* close by, nor the one called on: *Tom, help me, will you?*

    Farther apart they can be one, in a conversation whose turns are not marked. Nor is *you*
    the one who probably goes on speaking: *"Sit," said Ida. "You are tired."*
    """

    name = "hearer"

    def bans(self, analysis: Analysis, candidates: Candidates) -> Mask:
        markables, called = analysis.markables, set(analysis.vocatives.values())
        sides = [(m.family == "I") - (m.family == "you" or m in called) for m in markables]
        side = np.where([m.voice == 0 for m in markables], sides, 0)
        sentence = np.array([m.head.sentence for m in markables])
        close = sentence[:, None] - sentence[candidates] <= 1
        speakers = [
            analysis.voices[m.voice].speaker if m.family == "you" else None for m in markables
        ]
        own = np.array([speaker.index if speaker else -1 for speaker in speakers])
        return ((side[:, None] * side[candidates] < 0) & close) | (own[:, None] == candidates)


class Speaker(Values):
    """Within a quotation or turn the speaker is *I*, and neither *you* nor the one called on.

    In a quotation the speaker is not *he* or *she* either; a turn may hold a stage direction.
    Whoever answers a turn or a quotation under another name is someone else. A summary gives the
    grammatical person that the set has in each voice.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.voices = voices = analysis.voices
        self.called = set(analysis.vocatives.values())
        self.roles: dict[Markable, dict[Any, int]] = defaultdict(dict)
        for number, voice in enumerate(voices):
            if voice.sure and voice.speaker:
                self.roles[voice.speaker][number] = 1
                before = voices[voice.previous]
                if before.speaker and answers(voice, before):
                    self.roles[voice.speaker]["answer", number] = 1
                    self.roles[before.speaker]["answer", number] = 2
        for number, turn in enumerate(analysis.dialogue.turns):
            if turn.tag and turn.tag.sure and turn.tag.subject.pronoun is None:
                speaker = turn.tag.subject
                self.roles[speaker]["call", number] = 1
                for name in (m for m in turn.called if m.stem != speaker.stem):  # "Now, Alice!"
                    self.roles[name]["call", number] = 2

    def summarise(self, mention: Markable) -> dict[Any, int] | None:
        voice = self.voices[mention.voice]
        place, persons = mention.voice, dict[Any, int]()
        if place and mention.family == "I":
            persons[place] = 1
        elif place and (mention.family == "you" or mention in self.called):
            persons[place] = 2
        elif mention.family in ("he", "she") and mention.person and voice.kind == "quote":
            persons[place] = 3
        persons |= self.roles.get(mention, {})
        if voice.kind == "turn" and persons.get(place) == 1:
            # These keys stand for the change from one turn to the next, with a side each.
            persons["change", mention.voice] = 1
            if voice.previous and voice.name != self.voices[voice.previous].name:
                persons["change", voice.previous] = 2
        return persons or None
