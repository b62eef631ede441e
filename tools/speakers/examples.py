"""Conversations whose speakers are known, in part: from annotated chains, and from hidden tags."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from congruo.coref.decoding.deciding import draft
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.settling import Options
from congruo.coref.decoding.speakers.conversations import possible_pairs
from congruo.coref.decoding.speakers.roster import NOBODY, Roster
from congruo.coref.decoding.speakers.scene import Array, Scene, find_scene
from congruo.coref.mentions.alignment import Gold
from congruo.coref.mentions.dialogue import Dialogue
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.turns import Turn
from congruo.coref.training.gold import align_gold

UNLABELLED = -2
_HIDDEN_SHARE = 0.35  # of the plain tags, in one copy of a text
Quoted = Sequence[Mapping[str, Sequence[int]]]  # LitBank's quotation layer


class Example(NamedTuple):
    """A document's turns, with their entities in the draft, `NOBODY` or `UNLABELLED`."""

    scene: Scene
    speakers: Array
    addressees: Array
    hidden: Array  # whether a turn's tag was taken away

    def right(self) -> tuple[Array, Array]:
        """Turns x candidates for both roles. Whoever is no candidate is in the last place."""
        masks = []
        for labels in (self.speakers[:, None], self.addressees[:, None]):
            mask = (self.scene.candidates == labels) & (labels != NOBODY)
            mask[:, -1] = ~mask.any(axis=1)
            masks.append(mask | (labels == UNLABELLED))
        return masks[0], masks[1]

    def right_pairs(self) -> Array:
        """Labels that the scene rules out teach nothing."""
        possible, (speaks, hears) = possible_pairs(self.scene), self.right()
        pairs = possible & speaks[:, :, None] & hears[:, None, :]
        return np.where(pairs.any(axis=(1, 2), keepdims=True), pairs, possible)


def examples(
    evidence: Evidence, gold: Sequence[Gold], quoted: Quoted, copies: int, chance: random.Random
) -> Iterator[Example]:
    """The document as it is, if it is annotated, and then copies with some tags hidden."""
    analysis, dialogue = evidence.analysis, evidence.analysis.dialogue
    if not dialogue.turns or not analysis.markables:
        return
    roster = Roster(analysis, draft(evidence, Options()))
    labels = np.array(list(_labels(evidence, roster, gold, quoted))).T
    scene = find_scene(analysis, dialogue, roster, {})
    if gold:
        yield Example(scene, *labels, np.zeros(len(scene.fixed), bool))
    speakers = np.where(scene.fixed != NOBODY, scene.fixed, labels[0])
    known = speakers >= 0
    plain = known & [_is_plain(turn, dialogue) for turn in dialogue.turns]
    for _ in range(copies if plain.any() else 0):
        hidden = plain & [chance.random() < _HIDDEN_SHARE for _ in plain]
        scene = find_scene(analysis, _without_tags(dialogue, hidden), roster, {})
        yield Example(scene, speakers, labels[1], hidden)


def _is_plain(turn: Turn, dialogue: Dialogue) -> bool:
    """Its tag is short, and shares its paragraph."""
    if turn.tag is None or not turn.tag.sure or len(turn.tag.words) > 10:
        return False
    return dialogue.paragraphs[turn.tag.words.start] == dialogue.paragraphs[turn.first]


def _without_tags(dialogue: Dialogue, hidden: Array) -> Dialogue:
    turns, narrated = list(dialogue.turns), list(dialogue.narrated)
    for number in np.flatnonzero(hidden):
        turn = turns[number]
        assert turn.tag is not None
        for word in turn.tag.words:
            narrated[word] = False
        turns[number] = replace(turn, tag=None, listener=None)
    narration = [m for m in dialogue.narration if narrated[m.head.index]]
    return replace(dialogue, turns=turns, narration=narration, narrated=narrated)


def _labels(
    evidence: Evidence, roster: Roster, gold: Sequence[Gold], quoted: Quoted
) -> Iterator[tuple[int, int]]:
    """An annotated entity is the drafted one with most of its names, or else of its mentions."""
    markables = evidence.analysis.markables
    chain = {m: mention.entity for m, mention in align_gold(evidence.analysis, gold).items()}
    waiting = {m for turn in evidence.analysis.dialogue.turns for m in turn.selves + turn.hearers}
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for markable in (markables[m] for m in chain if markables[m] not in waiting):
        weight = 100 if markable.kind == "name" else 1 if markable.pronoun else 3
        votes[chain[markable.index]][roster.entity(markable)] += weight
    by_span = {(mention.first, mention.last): mention.entity for mention in gold}

    def chain_of(mentions: Sequence[Markable]) -> str | None:
        found = Counter(chain[m.index] for m in mentions if m.index in chain)
        return found.most_common(1)[0][0] if found else None

    def label(entity: str | None) -> int:
        if entity is None:
            return UNLABELLED
        return votes[entity].most_common(1)[0][0] if votes[entity] else NOBODY

    for turn in evidence.analysis.dialogue.turns:
        first, last = turn.quotes[0]
        spans = (q["speaker"] for q in quoted if q["words"][0] < last and first < q["words"][1])
        layer = next((by_span.get(tuple(span)) for span in spans if span), None)
        tagged = [turn.tag.subject] if turn.tag and turn.tag.sure else []
        speaker = layer or chain_of(turn.selves) or chain_of(tagged)
        yield label(speaker), label(chain_of(turn.hearers + turn.called))
