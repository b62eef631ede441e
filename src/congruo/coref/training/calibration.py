"""Fit and measure how well the links' confidences match their precision."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from congruo.coref.decoding.offers import calibrated
from congruo.document import Document
from congruo.formats.conllu import ConlluDocument
from congruo.formats.corefud import key_entities
from congruo.metrics.errors import key_entity_of


class Judged(NamedTuple):
    """A link that the model made, and whether the key has its ends in one entity."""

    confidence: float
    right: bool


def judge_links(resolved: Document, key: ConlluDocument) -> list[Judged]:
    """Judge the model's links; those of rules have their own figures."""
    entity = key_entity_of(key_entities(key), resolved.entities)
    return [
        Judged(link.confidence, entity.get(link.earlier, -1) == entity.get(link.later, -2))
        for link in resolved.links
        if link.reason == "model"
    ]


def fit_calibration(links: Sequence[Judged]) -> tuple[float, float]:
    """The slope and intercept that fit some uncalibrated links best."""
    shares, right = np.array(links).T
    odds = logit(shares.clip(1e-4, 1 - 1e-4))

    def loss(line: np.ndarray) -> float:
        return np.logaddexp(0, (1 - 2 * right) * (line[0] * odds + line[1])).mean()

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.1, 3), (-3, 3)]).x.round(3).tolist()
    return slope, intercept


def calibration_error(links: Sequence[Judged], calibration: tuple[float, float]) -> float:
    """The mean gap between confidence and precision in ten equal groups of uncalibrated links."""
    if not links:
        return 0.0
    shares, right = np.array(sorted(links, key=lambda link: link.confidence)).T
    gaps = np.array_split(calibrated(shares, calibration) - right, 10)
    return float(sum(abs(group.sum()) for group in gaps) / len(links))
