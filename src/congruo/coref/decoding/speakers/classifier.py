"""The learned costs of a turn's speaker and addressee, and of the ties between two turns."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from congruo.coref.decoding.speakers.scene import Array, Scene

WEIGHTS = Path(__file__).with_name("weights.npz")  # made by tools/speakers/train.py
# How a turn's two people can stand to those of the turn before it. The costs add up.
TIES = (
    "same speaker",
    "was addressed",
    "addresses the last speaker",
    "same addressee",
    "both the same",
    "both swapped",
)
Weights = Mapping[str, Any]


class Costs(NamedTuple):
    """In nats: turns x candidates for the two roles, and turns x `TIES`."""

    speaker: Array
    addressee: Array
    ties: Array


@functools.cache
def load_weights(path: Path = WEIGHTS) -> Weights:
    """Those of both languages."""
    with np.load(path, allow_pickle=False) as stored:
        return dict(stored)


def costs(scene: Scene, weights: Weights) -> Costs:
    """Two small networks, each with a linear part. The weights can be arrays or tensors."""
    own = scene.cues @ weights["cues"] + (scene.setting @ weights["setting"])[:, None]
    roles = (own + weights["bias"]).clip(0) @ weights["roles"] + scene.cues @ weights["direct"]
    way = (scene.setting @ weights["way"] + weights["way_bias"]).clip(0)
    ties = way @ weights["ties"] + scene.setting @ weights["ties_direct"] + weights["ties_bias"]
    return Costs(roles[..., 0], roles[..., 1], ties)
