"""From a draft of the entities to the speaker and the addressee of each turn."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from congruo.coref.decoding.corrections import Corrections
from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.memory import Memory
from congruo.coref.decoding.settling import Said
from congruo.coref.decoding.speakers.classifier import Weights, costs, load_weights
from congruo.coref.decoding.speakers.conversations import pair_probabilities
from congruo.coref.decoding.speakers.opinions import with_opinions
from congruo.coref.decoding.speakers.roster import NOBODY, Roster
from congruo.coref.decoding.speakers.scene import Array, find_scene
from congruo.coref.mentions.markable import Markable
from congruo.coref.mentions.turns import Turn
from congruo.coref.rules.base import Mask
from congruo.coref.rules.speech import SpeakerLinks
from congruo.coref.rules.turns import Attributed, Role
from congruo.errors import CongruoError

_PLAIN_TAG = SpeakerLinks.confidence  # no speaker is surer than one whom a tag names
_LEAST_SPEAKER, _LEAST_ADDRESSEE = 0.2, 0.3  # probabilities below which there is none


def attribute(
    evidence: Evidence,
    clusters: Sequence[Sequence[int]],
    corrections: Corrections,
    weights: Weights | None = None,
    memory: Memory | None = None,
) -> list[Attributed]:
    """All turns with their people, in text order."""
    analysis, dialogue = evidence.analysis, evidence.analysis.dialogue
    given = _linked_speakers(evidence, corrections) | given_speakers(evidence, corrections)
    found = [_as_tagged(turn) for turn in dialogue.nested + dialogue.labelled]
    if dialogue.turns and not analysis.markables:
        found += map(Attributed, dialogue.turns)
    elif dialogue.turns:
        roster = Roster(analysis, clusters)
        known = {turn: roster.entity(speaker) for turn, speaker in given.items()}
        scene = find_scene(analysis, dialogue, roster, known)
        learned = costs(scene, weights or load_weights())
        pairs = pair_probabilities(scene, with_opinions(learned, scene, evidence, roster), memory)
        rows = zip(dialogue.turns, scene.candidates, pairs, strict=True)
        found += [_likeliest(*row, roster) for row in rows]
    found = [_corrected(one, given[one.turn]) if one.turn in given else one for one in found]
    return sorted(found, key=lambda one: one.turn.first)


def _likeliest(turn: Turn, candidates: Array, pairs: Array, roster: Roster) -> Attributed:
    """A sure tag's subject is always the speaker, but can turn out to be another entity."""
    speakers, hearers = pairs.sum(axis=1), pairs.sum(axis=0)
    best = int(speakers[:-1].argmax())
    entity, share = int(candidates[best]), min(float(speakers[best]), _PLAIN_TAG)
    hearers[best] = 0
    other = int(hearers[:-1].argmax())
    speaker = addressee = identity = None
    if hearers[other] >= _LEAST_ADDRESSEE:
        hearer = int(candidates[other])
        named = [m for m in (*turn.called, turn.listener) if m and roster.entity(m) == hearer]
        mention = named[0] if named else roster.anchor(hearer, turn.first)
        addressee = Role(mention, min(float(hearers[other]), _PLAIN_TAG))
    if entity != NOBODY and share >= _LEAST_SPEAKER:
        speaker = Role(roster.anchor(entity, turn.first), share)
    if turn.tag and (own := roster.entity(turn.tag.subject)) == entity:
        speaker = Role(turn.tag.subject, share)
    elif turn.tag and turn.tag.sure:
        least = speakers[-1] if turn.tag.subject.pronoun else 0.5
        identity = speaker if share > least else None
        share = share if identity else min(float(speakers[-1] + speakers[candidates == own][0]), 1)
        speaker = Role(turn.tag.subject, share)
    return Attributed(turn, speaker, addressee, identity)


def _as_tagged(turn: Turn) -> Attributed:
    """A turn within another, or under a label, has its speaker beside it."""
    speaker = turn.tag.subject if turn.tag else None
    hearer = next((m for m in turn.called if m.kind == "name"), turn.listener)
    return Attributed(turn, _role(speaker, _PLAIN_TAG), _role(hearer, _PLAIN_TAG))


def _role(mention: Markable | None, confidence: float) -> Role | None:
    return None if mention is None else Role(mention, confidence)


def _corrected(found: Attributed, speaker: Markable | None) -> Attributed:
    return found._replace(speaker=_role(speaker, 1.0), identity=None)


def _linked_speakers(evidence: Evidence, corrections: Corrections) -> dict[Turn, Markable | None]:
    """Those whom the user has linked to the *I* of a turn without a tag."""
    turns = evidence.analysis.dialogue.turns if corrections.must_link else []
    says = {m: turn for turn in turns if turn.tag is None for m in turn.selves}
    pairs = ([evidence.lookup.find(end) for end in pair] for pair in corrections.must_link if says)
    return {
        says[m]: others[0]
        for pair in pairs
        for selves, others in (pair, pair[::-1])
        for m in selves
        if m in says and others[0].is_third_person
    }


def given_speakers(evidence: Evidence, corrections: Corrections) -> dict[Turn, Markable | None]:
    """Those that the user has set, each for the innermost turn at its offset."""
    if not corrections.speakers:
        return {}
    words, dialogue = evidence.analysis.parse.words, evidence.analysis.dialogue
    turns = dialogue.nested + dialogue.turns + dialogue.labelled
    quotes = [(turn, words[a].start, words[b].end) for turn in turns for a, b in turn.quotes]
    starts, ends = np.array([quote[1:] for quote in quotes]).reshape(-1, 2).T
    given = {}
    for offset, who in corrections.speakers:
        if not (around := np.flatnonzero((starts <= offset) & (offset < ends))).size:
            raise CongruoError(f"A speaker is given for offset {offset}, which is in no quotation.")
        given[quotes[around[0]][0]] = None if who is None else evidence.lookup.find(who)[0]
    return given


def quotations(attributed: Sequence[Attributed], admitted: Mask) -> list[Said]:
    """One for each part of a turn that a tag interrupts. Only a mention can have a role."""
    found = []
    for one in attributed:
        turn, roles = one.turn, (one.speaker, one.addressee)
        speaker, addressee = (
            role if role and admitted[role.mention.index] else None for role in roles
        )
        who, confidence = (speaker.mention.index, speaker.confidence) if speaker else (None, 0.0)
        hearers = (addressee.mention.index,) if addressee else ()
        found += [Said(*quote, who, hearers, confidence) for quote in turn.quotes]
    return sorted(found, key=lambda said: (said.first, -said.last))
