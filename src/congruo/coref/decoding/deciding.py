"""All decisions about a scored document."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from congruo.coref.decoding.evidence import Evidence
from congruo.coref.decoding.memory import recall
from congruo.coref.decoding.settling import Options, Settlement, partition, settle
from congruo.coref.decoding.speakers.attribution import attribute, quotations
from congruo.coref.decoding.speakers.classifier import Weights
from congruo.coref.decoding.verdicts import Verdict
from congruo.coref.mentions.turns import Turn
from congruo.coref.rules.base import Mask, Rule
from congruo.coref.rules.turns import Attributed, FollowsTurns, Provisional, TurnAddressee


def decide(evidence: Evidence, options: Options, weights: Weights | None = None) -> Settlement:
    """Find its entities and its speakers. `weights` replace those of the attribution.

    Who speaks depends on the entities, and *I* and *you* depend on who speaks. So a text with
    direct speech is decoded twice, first without them.
    """
    follows = any(isinstance(verdict.rule, FollowsTurns) for verdict in evidence.verdicts)
    if follows and evidence.analysis.dialogue.turns:
        clusters, corrections = draft(evidence, options), options.corrections
        attributed = recall(
            options.memory,
            "attribute",
            (clusters, corrections.speakers, corrections.must_link),
            lambda: attribute(evidence, clusters, corrections, weights, options.memory),
        )
        informed = evidence.but(verdicts=_informed(evidence, attributed, clusters))
        settled = settle(informed, options)
        settled.verdicts = informed.verdicts
    else:
        settled = settle(evidence, options)
        attributed = attribute(evidence, settled.clusters, options.corrections, weights)
    settled.said = quotations(attributed, settled.admitted)
    return settled


def draft(evidence: Evidence, options: Options) -> list[list[int]]:
    """The entities without the words that wait for a speaker, and so cannot fuse two of them."""
    admitted, dialogue = evidence.admitted.copy(), evidence.analysis.dialogue
    for rule, *_ in evidence.verdicts:
        if isinstance(rule, FollowsTurns):
            admitted[[markable.index for markable in rule.awaits(dialogue)]] = False
    quick = replace(options, decoder="first", min_confidence=0)
    return partition(evidence.but(admitted=admitted), quick, with_links=False).clusters


def _informed(
    evidence: Evidence, attributed: Sequence[Attributed], clusters: list[list[int]]
) -> list[Verdict]:
    """The verdicts with the links that follow from the turns, and without any that differ."""
    dialogue = evidence.analysis.dialogue
    followed: dict[Rule, dict[tuple[int, int], float]] = {}
    labelled = set(dialogue.labelled)  # other rules have settled these
    anyone = {
        m for one in attributed if _means_anyone(one.turn, evidence) for m in one.turn.hearers
    }
    for rule, *_ in evidence.verdicts:
        if isinstance(rule, FollowsTurns):
            followed[rule] = {
                (markable.index, role.mention.index): role.confidence
                for one in attributed
                if one.turn not in labelled
                for markable, role in rule.follows(dialogue, one)
                if markable is not role.mention and markable not in anyone
            }
    target = dict(link for links in followed.values() for link in links)
    verdicts = []
    for verdict in evidence.verdicts:
        if (own := followed.get(verdict.rule)) is not None:
            hears = isinstance(verdict.rule, TurnAddressee)
            banned = _said_to_oneself(evidence, attributed, clusters) if hears else None
            verdicts.append(verdict._replace(links=list(own), banned=banned, confidences=own))
        elif isinstance(verdict.rule, Provisional):
            links = [(a, b) for a, b in verdict.links if target.get(a, b) == b]
            verdicts.append(verdict._replace(links=links))
        else:
            verdicts.append(verdict)
    return verdicts


def _said_to_oneself(
    evidence: Evidence, attributed: Sequence[Attributed], clusters: list[list[int]]
) -> Mask:
    """The model's links between a *you* without an addressee and the one who probably says it."""
    candidates = evidence.scores.antecedents.candidates
    entity, said_by = np.arange(len(candidates)), np.full(len(candidates), -1)
    for cluster in clusters:
        entity[cluster] = cluster[0]
    for turn, speaker, addressee, identity in attributed:
        selves, hearers = ([m.index for m in words] for words in (turn.selves, turn.hearers))
        if addressee:
            entity[hearers] = entity[addressee.mention.index]
        if (role := identity or speaker) and role.confidence > 0.5:
            entity[selves] = entity[role.mention.index]
            said_by[hearers] = -1 if addressee else entity[role.mention.index]
    return (said_by[:, None] == entity[candidates]) | (entity[:, None] == said_by[candidates])


def _means_anyone(turn: Turn, evidence: Evidence) -> bool:
    """In *"You never know," the coach said*, nobody is called on, and the model sees no mention."""
    given = evidence.analysis.given is not None
    if not evidence.knows_scheme or given or turn.called or turn.listener:
        return False
    referring = sum(evidence.scores.is_mention[you.index] for you in turn.hearers)
    return 2 * referring < len(turn.hearers)
