"""Decode each conversation jointly. A turn is a task, and its labels are pairs of people."""

from __future__ import annotations

import math
from functools import partial
from itertools import pairwise

import numpy as np

from congruo.coref.decoding.memory import Memory, recall
from congruo.coref.decoding.speakers.classifier import Costs
from congruo.coref.decoding.speakers.roster import NOBODY
from congruo.coref.decoding.speakers.scene import Array, Scene
from congruo.solve.labelling import LabelModel

_LONGEST = 400  # turns that are decoded at once, which bounds the memory


def possible_pairs(scene: Scene) -> Array:
    """Turns x speakers x addressees. The speaker is not the addressee, and is the `fixed` one."""
    candidates, fixed = scene.candidates, scene.fixed[:, None]
    real = candidates != NOBODY
    real[:, -1] = True
    speaks = real & ((fixed == NOBODY) | (candidates == fixed))
    differ = ~np.eye(candidates.shape[1], dtype=bool)
    differ[-1, -1] = True
    return speaks[:, :, None] & real[:, None, :] & differ


def pair_probabilities(scene: Scene, costs: Costs, memory: Memory | None = None) -> Array:
    """Turns x speakers x addressees, each given its whole conversation."""
    possible = possible_pairs(scene)
    own = costs.speaker[:, :, None] + costs.addressee[:, None, :]
    found = np.zeros(possible.shape)
    starts = scene.opens | (np.arange(len(found)) % _LONGEST == 0)
    for first, stop in pairwise([*np.flatnonzero(starts).tolist(), len(found)]):
        tables = [table[first:stop] for table in (scene.candidates, possible, own, costs.ties)]
        inputs, work = [table.tobytes() for table in tables], partial(_conversation, *tables)
        found[first:stop] = recall(memory, f"conversation {first}", inputs, work)
    return found


def _conversation(candidates: Array, possible: Array, own: Array, ties: Array) -> Array:
    labels = [np.nonzero(pairs) for pairs in possible]
    people = [(row[s], row[a]) for row, (s, a) in zip(candidates, labels, strict=True)]
    separation = {
        (turn - 1, turn): _tie_costs(people[turn - 1], people[turn], ties[turn])
        for turn in range(1, len(labels))
    }
    unary = {turn: own[turn][pairs][None] for turn, pairs in enumerate(labels)}
    found = np.zeros(possible.shape)
    for turn, shares in LabelModel(separation).marginals(unary, base=math.e).items():
        found[turn][labels[turn]] = shares[0]
    return found


def _tie_costs(last: tuple[Array, Array], now: tuple[Array, Array], ties: Array) -> Array:
    """The last turn's labels by this one's. Two people who are both unknown are not tied."""
    spoke, heard = (np.where(role == NOBODY, NOBODY - 1, role)[:, None] for role in last)
    stays, answers = spoke == now[0], heard == now[0]
    turns_to, keeps = spoke == now[1], heard == now[1]
    holding = (stays, answers, turns_to, keeps, stays & keeps, answers & turns_to)
    return np.stack(holding, axis=2) @ ties
